"""A mistake in a match names its place and its cure."""

import pytest
from support.compiling import mistake_in

SIDE = {"columns": {"id": "text", "kg": "integer", "at": "timestamp", "day": "date"}}
MATCH = {"with": "scale", "amount": {"own": "kg", "theirs": "kg"}, "passes": [{"name": "one", "by": ["id"]}]}


def one_pass(**keys):
    return {"passes": [{"name": "one", "by": ["id"], **keys}]}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"with": "scales"}, "m.with: unknown entity 'scales'. Did you mean 'scale'?"),
        ({"with": "loads"}, "m.with: an entity cannot be matched with itself."),
        ({"passes": []}, "m: `passes` is missing."),
        ({"passes": {"name": "one"}}, "m.passes: write the passes as a list"),
        ({"amount": {"own": "kg"}}, "m.amount: `theirs` is missing."),
        ({"amount": {"own": "kg", "theirs": "kgs"}}, "m.amount.theirs: unknown column 'kgs'"),
        ({"amount": {"own": "id", "theirs": "kg"}}, "m.amount.own: id is text."),
        ({"amount": {"own": "kg / 1000", "theirs": "kg"}}, "m.amount.own: a quotient is no exact amount."),
        ({"tolerance": {"share": 5}}, "m.tolerance.share: write a share from 0 to 1"),
        ({"tolerance": 1e-9}, "m.tolerance.amount: a tolerance has at most 8 decimal places."),
        (one_pass(name="manual"), "m.passes.name: the name 'manual' is taken."),
        (one_pass(by={"id": "kg"}), "m.passes.by: id is text and scale.kg is integer."),
        (one_pass(by=["ticket"]), "m.passes.by: unknown column of loads 'ticket'"),
        (one_pass(window={"own": "at", "theirs": "kg"}), "m.passes.window.theirs: kg is integer."),
        (one_pass(window={"own": "at", "theirs": "at", "before": 2}), "m.passes.window.before: write a whole number"),
        (one_pass(window={"own": "at", "theirs": "day", "after": "3 hours"}), "m.passes.window.after: one of the two"),
        (one_pass(window={"own": "at", "theirs": "at"}, group="own"), "m.passes.window: a group has no one time"),
    ],
)
def test_a_mistake_in_a_match_is_placed(change, said):
    assert f": matches.{said}" in mistake_in(scale=SIDE, loads=SIDE | {"matches": {"m": MATCH | change}})
