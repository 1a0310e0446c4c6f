"""What people have decided, what waits for a second person, and what a restatement or an adjustment changed."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rowledger import Json
from rowledger.deciding.showing import show_decisions
from rowledger.decisions import seed
from rowledger.decisions.seed import Row, details_of
from rowledger.output.wording import instant, listed
from rowledger.seals.lines import difference
from rowledger.status.signatures import time_of
from rowledger.warehouse.approvals import Request, in_effect, requests
from rowledger.warehouse.dashboard import adjusted_figures, decisions_here, restated_figures
from rowledger.warehouse.entity import EntityState

_DONE = {
    "repair": "Repaired",
    "accept": "Accepted",
    "waive": "Waived",
    "withdraw": "Withdrawn",
    "undo": "Undone",
    "pair": "Paired",
    "unpair": "Taken apart",
}
WAITS, NOT_BUILT = "waits for approval", "recorded, not built"


@dataclass(frozen=True)
class Decided:
    decisions: list[Json] = field(default_factory=list)
    """Those on lines, files, matches and breaks, the latest first."""
    counts: Mapping[str, int] = field(default_factory=dict)
    """Of each kind, however the list is cut."""
    requests: list[Json] = field(default_factory=list)
    pending: Mapping[str, str] = field(default_factory=dict)
    """Words on each line or batch that has a decision with no effect yet."""
    signed: list[Json] = field(default_factory=list)
    """The closes, reopenings and adjustments, each with its `changes`, the latest first."""


def read_decided(
    entity: EntityState, status: Json, subjects: Sequence[str], recorded: Sequence[Row] | None, most: int
) -> Decided:
    """`subjects` are the matches and balances of the entity's contract."""
    found = {subject: decisions_here(entity, subject, recorded) for subject in [entity.name, *subjects]}
    asked = {subject: requests(rows) for subject, (rows, _) in found.items()}
    every = [one for subject, (rows, new) in found.items() for one in _decisions(rows, asked[subject], new)]
    chosen, own = _in_turn(every, most), found[entity.name][0]
    # The earlier repairs of a line tell what a later one replaced.
    ids = {one["raw_row_id"] for one in chosen}
    on_lines = [one for one in every if one["entity"] == entity.name and one["raw_row_id"] in ids]
    for one, shown in zip(on_lines, show_decisions(entity, on_lines), strict=True):
        repaired = [(name, before, details_of(one).get(name)) for name, before in shown.before.items()]
        one |= {"record": shown.record, "source": shown.source, "repaired": repaired}
    waiting = [one for its in asked.values() for time, one in its.items() if not one.answer and seed.instant(time)]
    pending = [(row, NOT_BUILT) for row in every if row["state"] == NOT_BUILT]
    pending += [(row, WAITS) for one in waiting for row in one.decisions if row["decision"] in _DONE]
    return Decided(
        chosen,
        Counter(one["done"] for one in every),
        list(map(_request, waiting)),
        {
            row["raw_row_id"] or row["batch_id"]: f"{_DONE[row['decision']]} by {row['decided_by']}: {state}"
            for row, state in pending
            if row["entity"] == entity.name
        },
        sorted(_signed(entity, status, own, most), key=lambda one: instant(one["decided_at"]) or "", reverse=True),
    )


def _decisions(rows: Sequence[Row], asked: Mapping[str, Request], unbuilt: Collection[str]) -> Iterator[Json]:
    """Those that have effect, or will have with the next build. A build refuses a row with no time."""
    made = [row for row in in_effect(rows) if row["decision"] in _DONE and seed.instant(row["decided_at"])]
    undone = {_about(row): place for place, row in enumerate(made) if row["decision"] == "undo"}
    for place, row in enumerate(made):
        answer = asked[row["decided_at"]].answer if row["decided_at"] in asked else None
        is_new = (answer or row)["decided_at"] in unbuilt
        records = named if isinstance(named := details_of(row).get("records"), list) else []
        yield row | {
            "done": _DONE[row["decision"]],
            "at": time_of(row),
            "approved_by": answer and answer["decided_by"],
            "state": "undone since" if place < undone.get(_about(row), 0) else NOT_BUILT if is_new else None,
            "record": listed([str(one.get("id")) for one in records if isinstance(one, dict)], 10),
            "source": row["entity"].replace(":", " ") if records else None,
            "repaired": [],
        }


def _about(row: Row) -> str:
    return row["raw_row_id"] or row["batch_id"]


def _in_turn(decisions: Sequence[Json], most: int) -> list[Json]:
    """Each command's first line, then each one's second, so that one of a thousand lines crowds out no other."""
    taken, turns = Counter[str](), []
    for one in sorted(decisions, key=lambda one: one["at"], reverse=True):
        taken[one["at"]] += 1
        turns.append((taken[one["at"]], one))
    return [one for _, one in sorted(turns, key=lambda turn: turn[0])[:most]]


def _request(request: Request) -> Json:
    details, kinds = details_of(request.row), [row["decision"] for row in request.decisions]
    return {
        "name": request.name,
        "decided_by": request.row["decided_by"],
        "at": time_of(request.row),
        "note": request.row["note"],
        "kinds": [kind for kind in dict.fromkeys(kinds) if kind not in ("saw", "seal")],
        "why": details.get("why"),
        "said": details.get("said", []),
        "approvers": [name for name in details.get("approvers", []) if request.may_answer(name, "approve")],
    }


def _signed(entity: EntityState, status: Json, rows: Sequence[Row], most: int) -> Iterator[Json]:
    """A seal that is not whole is not read. Its finding says so."""
    is_whole = all(one["name"] != "seals_whole" for one in status["findings"])
    for one in status["signatures"]:
        closes = [row for row in rows if row["decision"] == "close" and time_of(row) == one["decided_at"]]
        sealed = restated_figures(entity, closes) if is_whole and one["kind"] == "restated" else []
        sealed.sort(key=lambda row: ["total", "record", "line"].index(row["of"]))
        changes = [*sealed, *(change | {"line": "All of the day"} for change in one["changes"])]
        yield one | {"changes": _with_differences(entity, changes[:most]), "all": len(changes)}
    asked = requests(rows)
    for one in status["adjustments"]:
        records, key = adjusted_figures(entity, one["seal"], most), entity.contract.key
        changes = [
            {"business_day": row["_adjusts"], "figure": name, "before": before, "after": after}
            | {"line": " ".join(row.get(column) or "" for column in key) or row["raw_row_id"]}
            for row in records
            for name, before, after in row["changes"]
        ]
        answer = asked[one["decided_at"]].answer if one["decided_at"] in asked else None
        yield one | {
            "kind": f"adjusted into {one['booked_on']}",
            "approved_by": answer and answer["decided_by"],
            "changes": _with_differences(entity, changes),
            "all": len(changes),
            "further_records": records[0]["_all"] - len(records) if records else 0,
        }


def _with_differences(entity: EntityState, changes: Sequence[Json]) -> list[Json]:
    """A text such as 007 is no amount."""
    texts = [name for name, column in entity.contract.column.items() if column.reader != "number"]
    return [
        one | {"difference": None if one["figure"] in texts else difference(one["before"], one["after"])}
        for one in changes
    ]
