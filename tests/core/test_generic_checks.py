"""The generic tests on hand-written models: every fault, with the rows that it must give. One build runs them all."""

from decimal import Decimal

import pytest
import yaml

pytestmark = pytest.mark.both_engines

IDS = {"id": "string"}
LINES = {"site": "string", "count": "int", "kg": "decimal(9, 2)"}
DETAIL = {"site": "string", "kg": "decimal(9, 2)"}
TEXTS = {"id": "string", "order": "string", "kg": "string"}
TYPED = TEXTS | {"kg": "int"}
D = Decimal


def table(columns, *rows):
    def select(row):
        cells = ("null" if value is None else f"'{value}'" for value in row)
        named = zip(cells, columns.items(), strict=True)
        return "select " + ", ".join(
            f"cast({cell} as {type}) as {{{{ adapter.quote('{name}') }}}}" for cell, (name, type) in named
        )

    return "\nunion all ".join(map(select, rows)) or select([None] * len(columns)) + " where false"


def ids(*values):
    return table(IDS, *([value] for value in values))


TABLES = {
    "came": ids("a", "b", "c"),
    "came_reused": ids("a", "a", "b", "c"),
    "came_null": ids("a", "b", "c", None),
    "nothing": ids(),
    "a": ids("a"),
    "a_a": ids("a", "a"),
    "b_c": ids("b", "c"),
    "c_only": ids("c"),
    "x_null": ids("x", None),
    "detail": table(DETAIL, ("N", 1), ("N", 2), (None, 5), ("S", None)),
    "no_detail": table(DETAIL),
    "summed": table(LINES, ("N", 2, 3), (None, 1, 5), ("S", 1, None)),
    "null_faults": table(LINES, ("N", 2, None), (None, 1, 6), ("S", 1, 0)),
    "split_and_extra": table(LINES, ("N", 1, 1), ("N", 1, 2), ("S", 1, None), ("W", None, None)),
    "doubled_line": table(LINES, ("N", 2, 3), (None, 1, 5), (None, 1, 5), ("S", 1, None)),
    "nearly": table(LINES, ("N", 2, 3.5), (None, 1, 5.51), ("S", 1, None)),
    "no_lines": table(LINES),
    "total": table({"count": "int", "kg": "int"}, (4, 8)),
    "raw": table(TEXTS, ("a", "x", "12.5"), ("b", None, "7.0"), ("c", "z", ""), (None, "n", "1")),
    "kept": table(TYPED, ("b", None, 7), ("c", "z", None), (None, "n", 1)),
    "altered": table(TYPED, ("a", None, 13), ("b", "", 7), ("q", "z", 1), (None, "n", 2)),
    "parents": table({"id": "string", "parts": "int"}, ("a", 2), ("b", 0), ("c", 1)),
    "a_a_c": ids("a", "a", "c"),
}  # fmt: skip


def ref(name):
    return f"ref('{name}')"


def placed(kind, arrived, *outcomes):
    return arrived, kind, {"outcomes": [ref(name) for name in outcomes]} | ({"id": "id"} if "one" in kind else {})


def one(*tables):
    return placed("exactly_one_outcome", *tables)


def counts(*tables):
    return placed("row_count_balance", *tables)


def grain(summary, detail="detail", **more):
    # In alphabetical order, into which dbt 2 puts the keys of a test's arguments.
    measures = {"count": "count(*)", "kg": "sum(kg) -- in kilos"}
    return summary, "grain_balance", {"detail": ref(detail), "grain": ["site"], "measures": measures} | more


def values(model):
    return model, "values_unchanged", {"source": ref("raw"), "id": "id", "columns": ["order", "kg"]}


def fan_out(children, expected="parts"):
    return "parents", "fan_out_balance", {"children": ref(children), "id": "id", "expected": expected}


CASES = {
    "healthy_ids": (one("came", "a", "b_c", "nothing"), []),
    "all_empty": (one("nothing", "nothing"), []),
    "lost_and_doubled": (one("came", "a_a", "c_only"), [("a", "doubled", 1, 2, "a_a"), ("b", "lost", 1, 0, "")]),
    "in_two_outcomes": (one("came", "a", "b_c", "c_only"), [("c", "doubled", 1, 2, "b_c, c_only")]),
    "reused_id": (one("came_reused", "a_a", "b_c"), [("a", "reused", 2, 2, "a_a")]),
    "null_and_unknown_ids": (
        one("came_null", "a", "b_c", "x_null"),
        [("x", "unknown", 0, 1, "x_null"), (None, "null_id", 1, 1, "x_null")],
    ),
    "empty_outcomes": (one("a", "nothing"), [("a", "lost", 1, 0, "")]),
    "empty_bronze": (one("nothing", "a"), [("a", "unknown", 0, 1, "a")]),
    "counts_miss_lost_and_doubled": (counts("came", "a_a", "c_only"), []),
    "counts_short": (counts("came", "a", "nothing"), [(3, 1, -2)]),
    "healthy_lines": (grain("summed"), []),
    "no_lines_no_detail": (grain("no_lines", "no_detail"), []),
    "grand_total": (grain("total", grain=[]), []),
    "null_grains_and_sums": (
        grain("null_faults"),
        [("N", 2, 2, D(3), None, "unequal"), ("S", 1, 1, None, D(0), "unequal"), (None, 1, 1, D(5), D(6), "unequal")],
    ),
    "split_extra_and_missing_lines": (
        grain("split_and_extra"),
        [
            ("N", 2, 1, D(3), D(1), "split"),
            ("N", 2, 1, D(3), D(2), "split"),
            ("W", None, None, None, None, "extra"),
            (None, 1, None, D(5), None, "missing"),
        ],
    ),
    "a_line_twice": (grain("doubled_line"), [(None, 1, 1, D(5), D(5), "split")] * 2),
    "tolerance_is_inclusive": (grain("nearly", tolerance={"kg": 0.5}), [(None, 1, 1, D(5), D("5.51"), "unequal")]),
    "healthy_values": (values("kept"), []),
    "changed_values": (
        values("altered"),
        [
            ("a", "kg", "12.5", "13"),
            ("a", "order", "x", None),
            ("b", "order", None, ""),
            ("q", "(not in the source)", None, None),
            (None, "kg", "1", "2"),
        ],
    ),
    "healthy_fan_out": (fan_out("a_a_c"), []),
    "wrong_fan_out": (fan_out("came"), [("a", "too_few", 2, 1), ("b", "too_many", 0, 1)]),
    "orphans": (
        fan_out("x_null", 0),
        [("x", "no_parent", None, 1), (None, "null_id", None, 1)],
    ),
}


@pytest.fixture(scope="module")
def checked(new_project):
    project = new_project()
    tests = {}
    for case, ((model, kind, arguments), _) in CASES.items():
        tests.setdefault(model, []).append({f"rowledger.{kind}": {"name": case, "arguments": arguments}})
    for name, sql in TABLES.items():
        project.write(f"models/{name}.sql", sql)
    models = [{"name": model, "data_tests": its_tests} for model, its_tests in tests.items()]
    project.write("models/checks.yml", yaml.safe_dump({"models": models}, sort_keys=False))
    project.build(ok=False)
    return project, project.test_results()


@pytest.mark.parametrize("case", CASES)
def test_a_check_gives_exactly_the_offending_rows(checked, case):
    project, results = checked
    expected = CASES[case][1]
    assert (results[case]["status"], results[case]["failures"]) == ("fail" if expected else "pass", len(expected))
    assert sorted(project.rows(results[case]["compiled_code"]), key=repr) == expected
