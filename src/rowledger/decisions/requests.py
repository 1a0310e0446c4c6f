"""Decisions that wait for a second person, by the rules of macros/decisions/approvals.sql, with no warehouse."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from rowledger.decisions import seed
from rowledger.decisions.seed import Decision, Row
from rowledger.errors import UserError
from rowledger.wording import Json

ASKING = ("request", "approve", "reject")


@dataclass
class Request:
    row: Row
    approvers: list[str]
    why: str
    said: list[str]
    """What the command printed."""
    decisions: list[Row] = field(default_factory=list)
    answer: Row | None = None

    @property
    def approved(self) -> bool:
        return bool(self.answer and self.answer["decision"] == "approve")

    def may_answer(self, name: str, answer: str) -> bool:
        """Its maker may take it back, and never approve it."""
        if name.lower() == self.row["decided_by"].lower():
            return answer == "reject"
        return name.lower() in map(str.lower, self.approvers)


def details_of(row: Row) -> Json:
    """A build refuses a row whose details cannot be read, and says why."""
    with suppress(ValueError):
        if isinstance(details := json.loads(row["details"], parse_float=str), dict):
            return details
    return {}


def requests(rows: Sequence[Row]) -> dict[str, Request]:
    """By their time. `rows` are those of one entity or match, trimmed and in order."""
    found = {}
    for row in (row for row in rows if row["decision"] == "request"):
        details = details_of(row)
        found[row["decided_at"]] = Request(
            row, details.get("approvers", []), details.get("why", ""), details.get("said", [])
        )
    for row in rows:
        if row["decision"] in ("approve", "reject"):
            request = found.get(str(details_of(row).get("of")))
            if request and not request.answer and request.may_answer(row["decided_by"], row["decision"]):
                request.answer = row
        elif seed.format_of(row) == seed.NEEDS_APPROVAL and row["decision"] != "request" and row["decided_at"] in found:
            found[row["decided_at"]].decisions.append(row)
    return found


def in_effect(rows: Sequence[Row]) -> list[Row]:
    approved = {time for time, request in requests(rows).items() if request.approved}
    return [
        row
        for row in rows
        if seed.format_of(row) != seed.NEEDS_APPROVAL
        or (row["decided_at"] in approved and row["decision"] not in ASKING)
    ]


def unanswered(rows: Sequence[Row]) -> list[Request]:
    return [request for request in requests(rows).values() if not request.answer]


def as_request(
    decisions: Sequence[Decision], by: str | None, approvers: Iterable[str], why: str, said: Sequence[str]
) -> tuple[list[Decision], str]:
    """Return the decisions as ones that wait, with their request, and words that say so.

    What a close records of a match is left as it is: that stands only while the close does.
    """
    subject, names = decisions[0].entity, [seed.signer(name) for name in approvers]
    if not (others := [name for name in names if name.lower() != seed.signer(by).lower()]):
        raise UserError(f"This needs approval, since {why}, and you are the only approver. Nothing was recorded.")
    details = {"approvers": names, "why": why, "said": [line[:1200] for line in said[:60]]}
    request = Decision(subject, "request", details=details, note=decisions[0].note)
    waiting = [
        replace(one, format=seed.NEEDS_APPROVAL) if one.entity == subject else one for one in [*decisions, request]
    ]
    return waiting, f"It has no effect until {' or '.join(others)} approves it, since {why}."
