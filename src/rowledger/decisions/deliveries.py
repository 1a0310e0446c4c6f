"""Deciding on deliveries and batches, and saying what the next build will make of it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from rowledger.decisions.asking import Desk, cut
from rowledger.decisions.seed import Decision
from rowledger.inspection.wording import clipped, counted, listed
from rowledger.terminal import warn

_DONE = {"repair": "repaired", "waive": "waived", "accept": "accepted", "withdraw": "withdrawn", "undo": "undone"}
_MOST_LINES = 40


@dataclass(frozen=True)
class Wanted:
    """A decision on one delivery or, with `reason`, on all that are quarantined for it."""

    decision: str
    raw_row_id: str | None = None
    reason: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    note: str | None = None


def decide(desk: Desk, wanted: Sequence[Wanted]) -> None:
    if not all(item.note for item in wanted):
        desk.expect_note()
    answer = desk.judge("decide", wanted=json.dumps([asdict(item) for item in wanted]))
    made = answer["decisions"]
    decisions = [
        Decision(
            desk.entity,
            item["decision"],
            item["raw_row_id"],
            reason=item["reason"],
            details=item["values"] or None,
            note=item["note"],
        )
        for item in made
    ]
    still_open = [item["raw_row_id"] for item in made if _is_open(item["after"]) and item["decision"] != "undo"]
    already = [f"{item['raw_row_id']} is {_DONE[item['decision']]} already." for item in answer["already"]]
    desk.record(decisions, cut([*map(_told, made), *already], _MOST_LINES))
    if still_open:
        warn(f"{counted(len(still_open), 'delivery stays', 'deliveries stay')} in quarantine: {listed(still_open)}.")
    in_silver = {row["business_day"] for item in made for row in _moves(item) if row["outcome"] == "accepted"}
    if days := sorted(in_silver.intersection(answer["closed_days"])):
        warn(
            f"this touches closed days: {listed(days)}. If their figures change, the verdict is HOLD until you sign "
            f"that: rowledger close {desk.entity} {days[0]} {days[-1]} --restate"
        )


def decide_batches(desk: Desk, decision: str, named: Sequence[str]) -> None:
    desk.expect_note()
    answer = desk.judge("decide_batches", decision=decision, named=json.dumps(list(named)))
    done = "withdrawn" if decision == "withdraw" else "no longer withdrawn"
    desk.record(
        [Decision(desk.entity, decision, batch_id=batch["batch_id"]) for batch in answer["decisions"]],
        [
            f"Batch {batch['batch_id']} ({batch['source_file']}, {counted(int(batch['deliveries']), 'delivery')}) "
            f"is {words}."
            for key, words in (("decisions", done), ("already", "withdrawn already"))
            for batch in answer[key]
        ],
    )


def _moves(item: dict[str, Any]) -> list[dict[str, Any]]:
    moved = item["values"] or item["before"]["outcome"] != item["after"]["outcome"]
    return [item["before"], item["after"]] if moved else []


def _is_open(row: dict[str, Any]) -> bool:
    return bool(row["outcome"] == "quarantined" and row["standing"] != "waive")


def _told(item: dict[str, Any]) -> str:
    after = item["after"]
    values = ", ".join(_reading(name, text, item["read_as"][name]) for name, text in item["values"].items())
    reasons = ", ".join(after["failed"].split()) if _is_open(after) and after["failed"] else after["reason"]
    outcome = after["outcome"] + (f" as {reasons}" if reasons else "")
    if item["decision"] == "waive":
        return f"{item['raw_row_id']} waived: it stays out, {outcome}."
    what = f" ({values})" if values else f" despite {item['reason']}" if item["decision"] == "accept" else ""
    return f"{item['raw_row_id']} {_DONE[item['decision']]}{what}: it will be {outcome}."


def _reading(name: str, text: str, typed: str | None) -> str:
    """A repair is read by its own file's spellings, so say how whenever that is not plain to see."""
    how = "" if (typed or "") == text.strip() else f", read as {'no value' if typed is None else typed}"
    return f"{name}={clipped(text, 80)!r}{how}"
