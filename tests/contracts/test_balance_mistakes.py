"""A mistake in a balance names its place and its cure."""

import pytest
from support.compiling import mistake_in

COLUMNS = {"pile": "text", "kg": "integer", "day": "date", "closing": "integer"}
DATED = {"columns": COLUMNS, "business_day": "day"}
COUNTED = {"stated": {"in": "counts", "closing": "kg"}}


@pytest.mark.parametrize(
    ("change", "counts", "said"),
    [
        ({"change": None}, DATED, "b: `change` is missing."),
        ({"change": "pile"}, DATED, "b.change: pile is text."),
        ({"change": "kg / 3"}, DATED, "b.change: a quotient is no exact amount."),
        ({"by": ["piles"]}, DATED, "b.by: unknown column of loads 'piles'. Did you mean 'pile'?"),
        ({"by": ["closing"]}, DATED, "b.by: a balance has a column closing of its own."),
        ({"order_by": "turn"}, DATED, "b.order_by: unknown column of loads 'turn'"),
        ({"stated": {"in": "counts"}}, DATED, "b.stated: name the column with the `opening` or the `closing`"),
        ({"stated": {"in": "count", "closing": "kg"}}, DATED, "b.stated.in: unknown entity 'count'."),
        (COUNTED, {"columns": COLUMNS}, "b: a balance goes by business days, and counts has none."),
        (COUNTED, DATED | {"columns": COLUMNS | {"pile": "integer"}}, "b.by: pile is text and counts.pile is integer."),
    ],
)
def test_a_mistake_in_a_balance_is_placed(change, counts, said):
    balances = {"b": {"by": ["pile"], "change": "kg"} | change}
    assert f": balances.{said}" in mistake_in(counts=counts, loads=DATED | {"balances": balances})
