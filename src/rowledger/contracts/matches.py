"""A match, checked against the contracts of both sides, as the plain data that the macros read."""

from typing import Any

from rowledger.contracts.amounts import Side
from rowledger.contracts.column_types import TIMES
from rowledger.contracts.match_keys import Match, Pass, seconds
from rowledger.contracts.mistakes import Mistake, under
from rowledger.contracts.sql import expressions

Data = dict[str, Any]
_DAY = 86_400


def compile_match(name: str, match: Match, own: Side, theirs: Side) -> Data:
    if own.entity == theirs.entity:
        raise Mistake("an entity cannot be matched with itself. Load the other side as an entity of its own.", "with")
    amounts = {"own": _amount(match.amount.own, own, "own"), "theirs": _amount(match.amount.theirs, theirs, "theirs")}
    for place, one in enumerate(match.passes):
        with under("passes", place):
            _check_pass(one, own, theirs)
    return {
        "name": name,
        "subject": f"match:{name}",
        "description": match.description,
        "entity": {"own": own.entity, "theirs": theirs.entity},
        "amount": {side: amount.written for side, amount in amounts.items()},
        "amount_sql": {side: amount.sql for side, amount in amounts.items()},
        "reads": {side: _reads(match, side, amount) for side, amount in amounts.items()},
        "tolerance": match.tolerance.model_dump(warnings=False),
        "passes": [one.model_dump(exclude_defaults=True) | _window(one) for one in match.passes],
    }


def _reads(match: Match, side: str, amount: expressions.Expression) -> list[str]:
    compared = (name for one in match.passes for name in (one.by if side == "own" else one.by.values()))
    dated = (getattr(one.window, side) for one in match.passes if one.window)
    return list(dict.fromkeys([*compared, *dated, *amount.reads]))


def _window(one: Pass) -> Data:
    return {"window": one.window.model_dump()} if one.window else {}


def _amount(sql: str, side: Side, key: str) -> expressions.Expression:
    with under("amount", key):
        amount = side.exact_amount(sql)
    side.amounts.of_records.append(amount)
    return amount


def _check_pass(one: Pass, own: Side, theirs: Side) -> None:
    with under("by"):
        for ours, its in one.by.items():
            own.expect_comparable(ours, theirs, its)
    if not (window := one.window):
        return
    kinds = set()
    for key, side, column in (("own", own, window.own), ("theirs", theirs, window.theirs)):
        with under("window", key):
            kinds.add(kind := side.type_of(column))
            if kind not in (None, *TIMES):
                raise Mistake(f"{column} is {kind}. Name a date or timestamp column.")
    for key in ("before", "after"):
        if "date" in kinds and seconds(getattr(window, key)) % _DAY:
            raise Mistake("one of the two columns is a date, so write whole days.", "window", key)
