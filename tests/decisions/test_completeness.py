"""What never arrived, or arrived twice: control totals, expected periods and repeated batches."""

import json

import pytest
from support.project import REPOSITORY

SPENDING = REPOSITORY.parent / "shared" / "data" / "spending"

LOADS = """
key: [id]
business_day: day
columns: {id: text, plant: text, day: date, kg: {type: "decimal(9,2)", required: true}}
rules: {light: kg < 1000}
exclude: {test_ticket: plant = 'TEST'}
close: {expect_every: weekday}
control_totals: ref('scale_totals')
reports:
  daily_loads: {grain: [plant, business_day], measures: {loads: count(*), total_kg: sum(kg)}}
"""
FIRST = """id,plant,day,kg
A,007,2025-10-23,10.50
B,007,2025-10-23,2000
T,TEST,2025-10-23,5
C,007,2025-10-24,20
D,007,2025-10-28,30
E,,2025-10-28,1
F,008,2025-10-28,7
G,009,2025-10-28,8
H,010,2025-10-28,9
"""
TOTALS = """plant,business_day,loads,total_kg
007,23-Oct-2025,2,"2,010.50"
007,2025-10-24,2,45
007,2025-10-26,0,0
007,2025-10-27,1,9
007,2025-10-28,1,30.004
,2025-10-28,1,1
009,2025-10-28,1,lots
010,2025-10-28,1,9
010,2025-10-28,1,9
"""
TEXT_SEED = """
seeds:
  - name: scale_totals
    config:
      column_types: {plant: string, business_day: string, loads: string, total_kg: string}
"""
BY_HAND = """
models:
  - name: weighed
    data_tests:
      - rowledger.source_balance:
          name: weighed_balance
          config: {store_failures: true}
          arguments:
            totals: ref('weighed_totals')
            grain: [plant]
            measures: {n: count(*), kg: sum(kg)}
            distinct: [id, plant, kg]
            tolerance: {kg: 0.5}
"""


def findings(project, entity, check):
    found = project.value(
        f"select first_rows from rowledger_checks where entity = '{entity}' and check_name = '{check}' "
        "order by checked_at desc limit 1"
    )
    return json.loads(found)


@pytest.mark.both_engines
def test_a_build_passes_and_says_what_is_missing_unequal_or_repeated(project):
    project.contract("loads", LOADS)
    project.write("seeds/scale_totals.csv", TOTALS)
    project.write("seeds/scale_totals.yml", TEXT_SEED)
    project.sync()
    project.load("loads", FIRST, name="first.csv")
    project.load("loads", "id,plant,day,kg\nA,007,2025-10-23,10.5\nB,007,2025-10-23,2000.0\n", name="resent.csv")
    project.load("loads", "id,plant,day,kg\nA,007,2025-10-23,10.5\nN,,,\n", name="partly.csv")

    output = project.build().output

    assert "loads: 13 = 7 accepted + 3 quarantined + 3 excluded  PASS" in output
    lines = findings(project, "loads", "source_balance")
    assert {(line["plant"], line["business_day"], line["problem"]) for line in lines} == {
        ("007", "2025-10-24", "unequal"),
        ("007", "2025-10-27", "nothing arrived"),
        ("007", "2025-10-28", "unequal"),
        ("008", "2025-10-28", "no control total"),
        ("009", "2025-10-28", "unreadable total_kg: lots"),
        ("010", "2025-10-28", "several control totals"),
        (None, None, "no control total"),
    }
    (short,) = (line for line in lines if line["business_day"] == "2025-10-24")
    assert (short["source_loads"], short["arrived_loads"], short["source_total_kg"]) == ("2", "1", "45")
    assert len(lines) == 8 and "review: source_balance" in output
    assert [gap["period"] for gap in findings(project, "loads", "expected_periods")] == ["2025-10-27"]
    assert "2025-10-27 is missing" in output
    repeats = findings(project, "loads", "repeated_batch")
    assert [(found["source_file"], found["earlier_file"], found["period"]) for found in repeats] == [
        ("resent.csv", "first.csv", "2025-10-23"),
    ]


@pytest.mark.dbt_1("reads dbt-core's log")
def test_totals_by_hand_warn_and_a_column_that_fits_nothing_is_an_error(project):
    project.write("seeds/weighed_totals.csv", "plant,n,kg\nP1,2,30.25\nP2,2,5\nP3,1,1\n")
    project.write(
        "models/weighed.sql",
        "select * from (values (1, 'P1', 10), (1, 'P1', 10), (2, 'P1', 20), (3, 'P2', 5), (4, null, 1))\n"
        "as weighed (id, plant, kg)",
    )
    project.write("models/weighed.yml", BY_HAND)
    project.contract("loads", LOADS)
    project.write("seeds/scale_totals.csv", "plant,business_day,total_kgs\nP1,2025-10-23,1\n")
    project.sync()

    output = project.build(ok=False).output

    assert "WARN 3 weighed_balance" in output
    stored = "select plant, source_n, arrived_n, problem from main_dbt_test__audit.weighed_balance"
    assert set(project.rows(stored)) == {
        ("P2", "2", 1, "unequal"),
        ("P3", "1", None, "nothing arrived"),
        (None, None, 1, "no control total"),
    }
    assert "models/loads.yml: control_totals: scale_totals: its column 'total_kgs' is neither" in output
    assert "Did you mean 'total_kg'?" in output
    assert project.column("select verdict from rowledger_runs") == ["HOLD"]


@pytest.mark.skipif(not SPENDING.is_dir(), reason="the real files in ../shared/data are not here")
def test_the_spending_files_lack_may_and_bring_june_twice(project):
    project.contract(
        "spend",
        """
        key: [date, supplier, transaction_number, amount]
        business_day: date
        date_order: dmy
        columns:
          date: {type: date, aliases: [Payment Date, Transaction Date]}
          supplier: {type: text, aliases: [Supplier Name]}
          transaction_number: {type: text, aliases: [Invoice No.]}
          amount: {type: "decimal(12,2)", aliases: [Invoice total, Inc VAT (where applicable)]}
        close: {expect_every: month}
        """,
    )
    project.sync()
    project.cli("load", "spend", *sorted(SPENDING.glob("*.csv")))

    output = project.build().output

    assert [gap["period"] for gap in findings(project, "spend", "expected_periods")] == ["May 2012 (2012-05)"]
    assert "May 2012 (2012-05) is missing" in output
    (repeat,) = findings(project, "spend", "repeated_batch")
    assert (repeat["source_file"], repeat["earlier_file"]) == ("RPA-Over-25k-1206.csv", "RPA-Over-25k-1205.csv")
    assert "June 2012 (2012-06) came twice" in output
