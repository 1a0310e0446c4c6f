"""Which decisions wait for a second person, and which have effect.

The rules are a macro, since a build needs them. That macro reads no table, so it is run here with plain Jinja, and
`load` needs no connection.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate
from typing import Any

from jinja2 import Environment

from rowledger import Json
from rowledger.decisions import seed
from rowledger.decisions.seed import Row
from rowledger.errors import UserError
from rowledger.output.wording import listed
from rowledger.project import package_folder

_ASKING = ("request", "approve", "reject")
_MOST_SAID, _MOST_SAID_OF_SEALS = 100_000, 4_000
"""In characters, of what a request tells its approver. A seal holds the rest."""


@dataclass
class Request:
    row: Row
    may: dict[str, list[str]]
    """Who may approve it and who may reject it, in lower case."""
    answer: Row | None
    is_approved: bool
    decisions: list[Row] = field(default_factory=list)

    @property
    def name(self) -> str:
        """Short, and the same whatever else is answered meanwhile."""
        return "r" + "".join(filter(str.isdigit, self.row["decided_at"]))[-6:]

    def may_answer(self, name: str, answer: str) -> bool:
        return name.lower() in self.may[answer]


def requests(rows: Sequence[Row]) -> dict[str, Request]:
    """By their time. `rows` are those of one entity or match, trimmed and in order."""
    asking = [row for row in rows if row["decision"] in _ASKING]
    found: dict[str, Json] = {}
    if asking:
        _rules().read_requests(asking, found)
    made = {time: Request(one["row"], one["may"], one["answer"], one["is_approved"]) for time, one in found.items()}
    for row in rows:
        if seed.format_of(row) == seed.NEEDS_APPROVAL and row["decision"] not in _ASKING and row["decided_at"] in made:
            made[row["decided_at"]].decisions.append(row)
    return made


def in_effect(rows: Sequence[Row]) -> list[Row]:
    released = {id(row) for request in requests(rows).values() if request.is_approved for row in request.decisions}
    return [row for row in rows if seed.format_of(row) != seed.NEEDS_APPROVAL or id(row) in released]


def unanswered(rows: Sequence[Row]) -> list[Request]:
    return [request for request in requests(rows).values() if not request.answer]


def shared_approvers(named: Mapping[str, Sequence[str]], why: str) -> list[str]:
    """One approval answers for all these entities, so it must come from someone whom each of them names."""
    first, *others = named.values()
    shared = [name for name in first if all(name.lower() in map(str.lower, its) for its in others)]
    if not shared:
        raise UserError(
            f"This needs approval, since {why}. Nobody is an approver of {listed(list(named))} together. "
            "Add someone to the `approvers` of each. Nothing was recorded."
        )
    return shared


def as_request(
    decisions: Sequence[seed.Decision], by: str | None, approvers: Iterable[str], why: str, said: Sequence[str]
) -> tuple[list[seed.Decision], str]:
    """Return the decisions as ones that wait, with a request for each entity, and words that say so."""
    names = [seed.signer(name) for name in approvers]
    if not (others := [name for name in names if name.lower() != seed.signer(by).lower()]):
        raise UserError(f"This needs approval, since {why}, and you are the only approver. Nothing was recorded.")
    seals = [one.details["seal"] for one in decisions if one.decision in ("close", "adjust") and one.details]
    lines = [line[:1200] for line in said]
    room = _MOST_SAID_OF_SEALS if seals else _MOST_SAID
    kept = [
        line
        for line, size in zip(lines, accumulate(len(json.dumps(line)) for line in lines), strict=True)
        if size <= room
    ]
    more = [f"and {len(said) - len(kept):,} more lines"] * (len(kept) < len(said))
    details: Json = {"approvers": names, "why": why} | ({"seals": seals} if seals else {})
    first, *further = dict.fromkeys(one.entity for one in decisions)
    told = {"said": [*kept, *more]} | ({"is_cut": True} if kept != list(said) else {})
    asked = [seed.Decision(first, "request", details=details | told, note=decisions[0].note)]
    asked += [seed.Decision(subject, "request", details=details) for subject in further]
    waiting = [replace(one, format=seed.NEEDS_APPROVAL) for one in [*decisions, *asked]]
    return waiting, f"It has no effect until {' or '.join(others)} approves it, since {why}."


@cache
def _rules() -> Any:
    text = (package_folder() / "macros/decisions/approval_rules.sql").read_text(encoding="utf-8")
    template = Environment(extensions=["jinja2.ext.do"]).from_string(text)
    return template.make_module({"fromjson": _fromjson})


def _fromjson(text: str, default: object) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return default
