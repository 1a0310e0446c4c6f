"""A match, checked against the contracts of both sides, as the plain data that the macros read."""

from dataclasses import dataclass
from typing import Any

from rowledger.contracts.amounts import Amounts
from rowledger.contracts.column_types import NUMBERS, TIMES
from rowledger.contracts.match_keys import Match, Pass, seconds
from rowledger.contracts.mistakes import Mistake, one_of, under
from rowledger.contracts.spec import ContractSpec
from rowledger.contracts.sql import expressions

Data = dict[str, Any]
_DAY = 86_400


@dataclass(frozen=True)
class Side:
    entity: str
    spec: ContractSpec
    amounts: Amounts

    @property
    def types(self) -> dict[str, str | None]:
        """The type of each Silver column, or None for a derived one, whose type only the build knows."""
        return dict.fromkeys(self.spec.value_columns) | self.spec.column_types

    def type_of(self, column: str) -> str | None:
        return self.types[one_of(column, self.types, f"column of {self.entity}")]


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
        amount = expressions.row_expression(sql, side.types, {}, side.amounts.kinds)
        if amount.mentions(["/"]) and "float" in amount.kind.values():
            raise Mistake(f"a quotient is no exact amount. Round it: cast(round({amount.written}, 2) as decimal(18,2))")
        if (kind := side.types.get(amount.written.lower())) not in (None, *NUMBERS):
            raise Mistake(f"{amount.written} is {kind}. Name an integer or decimal column.")
    side.amounts.of_matches.append(amount)
    return amount


def _check_pass(one: Pass, own: Side, theirs: Side) -> None:
    with under("by"):
        for ours, its in one.by.items():
            kinds = {own.type_of(ours), theirs.type_of(its)}
            if len(kinds) > 1 and None not in kinds and not kinds <= {*NUMBERS}:
                raise Mistake(
                    f"{ours} is {own.type_of(ours)} and {theirs.entity}.{its} is {theirs.type_of(its)}. "
                    "Give both one type, or match a derived column.",
                    key=ours,
                )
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
