"""The macros against the reference, on crowded accounts, and `roll_forward` against tables that were tampered with."""

import os
import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pytest

from balances import reference

pytestmark = pytest.mark.both_engines

FIRST = date(2024, 11, 20)
MONTHS = {f"{day:%Y-%m}": day for day in (FIRST + timedelta(step) for step in range(200))}
FISCAL = {f"P{number}": FIRST + timedelta(28 * number - 5) for number in range(1, 13)}
AMOUNTS = {"change": "decimal(9,2)", "opening": "decimal(9,2)", "closing": "decimal(12,3)"}
COLUMNS = {"id": "text", "site": "integer", "item": "text", "day": "date", "turn": "integer", "held": "boolean"}
KEYS = {"key": ["id"], "business_day": "day", "rules": {"is_sound": "not held"}, "columns": COLUMNS | AMOUNTS}
BOTH, ACCOUNT = ("opening", "closing"), ["site", "item"]
BALANCES = {
    "running": ("moves", {"by": ACCOUNT, "tolerance": 1}, BOTH, None),
    "ordered": ("moves", {"by": ["site"], "order_by": "turn"}, ("closing",), None),
    "unstated": ("moves", {"by": ["item"]}, (), None),
    "counted": ("fiscal", {"by": ACCOUNT, "tolerance": 0.5}, BOTH, "counts"),
    "whole": ("fiscal", {}, ("opening",), None),
}


def generated(draw, prefix, size):
    """Files that run forwards or backwards, overlap in their days, and send some lines or whole files again."""
    files, days = [], [FIRST + timedelta(step) for step in (0, 1, 10, 11, 41, 42, 110, 111)]
    for number in range(4):
        lines = [
            {
                "id": f"{prefix}{number}-{line}",
                "site": draw.randrange(25),
                "item": draw.choice(["a", "a", "b", None]),
                "day": draw.choice(days[number : number + 5]),
                "turn": draw.choice([1, 2, 3, None]),
                "held": draw.random() < 0.05,
                "change": draw.choice([None, Decimal(0), *map(Decimal, ("1", "-1", "2.50", "-0.50"))]),
                **{kind: draw.choice([None] * 6 + [Decimal(0), Decimal(1), Decimal("2.5")]) for kind in BOTH},
            }
            for line in range(size)
        ]
        lines += [line for earlier in files[-1:] for line in earlier if not line["held"] and draw.random() < 0.6]
        draw.shuffle(lines)
        files.append(sorted(lines, key=lambda line: line["day"], reverse=draw.random() < 0.5))
    return files


@pytest.fixture(scope="module")
def built(new_project):
    project, draw = new_project(), random.Random(int(os.environ.get("SEED", 28)))
    balances = {"moves": {}, "fiscal": {}, "counts": {}}
    for name, (entity, keys, kinds, stating) in BALANCES.items():
        stated = {"stated": {"in": stating, **{kind: kind for kind in kinds}}} if kinds else {}
        balances[entity][name] = keys | stated | {"change": "change"}
    periods = (f"{name},{last - timedelta(27)},{last}" for name, last in FISCAL.items())
    project.write("seeds/calendar.csv", "\n".join(["period,first_day,last_day", *periods, ""]))
    files = {entity: generated(draw, entity[0], 60 if entity == "counts" else 250) for entity in balances}
    for entity, own in balances.items():
        calendar = {"close": {"periods": "ref('calendar')"}} if entity == "fiscal" else {}
        project.contract(entity, KEYS | calendar | {"balances": own})
    for turns in (slice(2), slice(2, None)):
        for entity, own in files.items():
            for lines in own[turns]:
                project.load(entity, lines)
        project.build()
    return project, files


def test_generated_balances_are_the_references(built):
    project, files = built
    for name, (entity, keys, kinds, stating) in BALANCES.items():
        by = keys.get("by", [])
        counts = stating and reference.in_order(files[stating], by)
        points = reference.points_of(reference.in_order(files[entity], by, keys.get("order_by")), kinds, counts)
        lines, breaks = reference.rolled(points, by, keys.get("tolerance", 0), FISCAL if entity == "fiscal" else MONTHS)
        for table in (f"balance_{name}", f"published_{name}"):
            rows = project.rows(f"select {', '.join([*by, 'business_period', *reference.FIGURES])} from {table}")
            assert Counter((row[:-5], row[-5:]) for row in rows) == Counter(lines.items()), table
        columns = ", ".join(
            [*(f"found.{column}" for column in by), "found.business_day, id, expected, stated, difference"]
        )
        rows = project.rows(
            f"select {columns} from breaks_{name} as found "
            f"inner join silver_{stating or entity} as records on found.raw_row_id = records.raw_row_id"
        )
        assert Counter((row[:-5], *row[-5:]) for row in rows) == Counter(breaks), name
        assert len(breaks) > 20 or not kinds


def test_roll_forward_names_each_fault_and_holds_the_entity(built):
    project = built[0].copy()
    project.execute(
        "delete from balance_unstated where item = 'a' and business_period = '2025-02'",
        "update balance_unstated set opening = opening + 5, closing = closing + 5"
        " where item = 'b' and business_period >= '2025-01'",
        "update balance_ordered set increase = increase + 1, closing = closing + 1 where site = 2"
        " and business_period = '2025-03'",
        "update balance_ordered set decrease = decrease - 1, closing = closing + 1 where site = 20"
        " and business_period = '2025-03'",
        "update balance_running set opening = opening + 7, closing = closing + 7 where site = 3 and item = 'a'",
        "insert into balance_whole select * from balance_whole where business_period = 'P2'",
        "delete from balance_counted where site = 4 and item = 'a' and business_period = 'P5'",
    )
    assert "HOLD" in project.build(ok=False).output
    project.dbt("test", "--select", "test_name:roll_forward", ok=False)
    results = project.test_results()

    def faults(name):
        return {row[-2:] for row in project.rows(results[f"{name}_roll_forward"]["compiled_code"])}

    assert faults("unstated") >= {
        ("2025-03", "the period before it is missing"),
        ("2025-01", "opening is not the closing before it"),
    }
    assert {problem.split()[0] for _, problem in faults("ordered")} == {"increase", "decrease"}
    assert {problem for _, problem in faults("running")} == {"it is not what the stated balances give"}
    assert faults("whole") == {("P2", "the period has several lines")}
    # On Spark this check reads a temporary view, which ends with dbt's session.
    assert results["counted_roll_forward"]["failures"] == 1
