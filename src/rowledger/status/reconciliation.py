"""A reconciliation as an auditor reads it: one side's total, the items by kind and age, the other side's total."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from rowledger import Json
from rowledger.output.wording import number


class Step(NamedTuple):
    label: str
    records: int | None
    amount: Decimal
    is_total: bool = False


def steps(statement: Json, sides: Mapping[str, str]) -> list[Step]:
    """Each step between the two totals is what leads from the first to the second."""
    between = [Step(_label(one, sides), one["records"], _opposite(one["difference"])) for one in statement["items"]]
    if tolerated := _opposite(statement["within_tolerance"]):
        between.append(Step("Differences within the tolerance", None, tolerated))
    first, last = (
        Step(f"{sides[side]}, up to {statement['last_day']}", None, Decimal(statement[side]), is_total=True)
        for side in ("own", "theirs")
    )
    return [first, *between, last]


def as_rows(statement: Json, sides: Mapping[str, str]) -> list[list[str]]:
    return [
        ["  " * (not one.is_total) + one.label, number(one.records or ""), number(one.amount)]
        for one in steps(statement, sides)
    ]


def _label(item: Json, sides: Mapping[str, str]) -> str:
    kind = item["status"].replace("_", " ") + (f" and {item['settled']}" if item["settled"] else "")
    return f"{sides[item['side']]}: {kind}, {item['age']}"


def _opposite(text: str) -> Decimal:
    return amount.copy_negate() if (amount := Decimal(text)) else amount
