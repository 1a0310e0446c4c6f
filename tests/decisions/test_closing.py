"""Closing, reopening, and what may and may not change afterwards."""

import json
from datetime import UTC, datetime, timedelta

import pytest

SEED = "seeds/decisions/rowledger_decisions.csv"
CONTRACT = """
key: [id]
on_change: latest
sequence_by: version
delete_when: gone
time_zone: Pacific/Auckland
business_day: day
columns: {id: text, version: integer, day: date, amount: "decimal(9,2)", gone: boolean}
derived: {third: amount / 3}
close: {expect_every: day, late_days: 2, signs: [gone]}
control_totals: ref('order_totals')
reports:
  all_orders: {measures: {total: sum(amount), mean: avg(amount)}}
"""
HEADER = "id,version,day,amount,gone\n"
PUBLISHED = (
    "select total, first_day._period_status from published_all_orders cross join "
    "(select _period_status from published_daily_orders order by business_day limit 1) as first_day"
)


def close(project, *words, command="close", **options):
    return project.cli(command, "orders", *words, "--by", "Ines", "--note", "Month end", **options).output


def changes(project):
    recorded = "select first_rows from rowledger_checks where check_name = 'closed_days_unchanged' order by checked_at"
    return {row["business_day"]: row["difference"] for row in json.loads(project.column(recorded)[-1])}


@pytest.fixture(scope="module")
def closed(new_project):
    """The 1st and 2nd are closed. A later batch supersedes A, deletes B and repeats C, and the contract has grown."""
    project = new_project()
    project.contract("orders", CONTRACT)
    totals = "business_day,row_count,total\n2025-10-01,2,30.5\n2025-10-02,1,5\n2025-10-04,9,9\n"
    project.write("seeds/order_totals.csv", totals)
    project.sync()
    rows = "A,1,2025-10-01,10.5,\nB,1,2025-10-01,20,\nC,1,2025-10-02,5,\nD,1,2025-10-04,oops,\n"
    project.load("orders", HEADER + rows)
    project.build()
    close(project, "2025-10-01", "2025-10-02")
    project.closed_at = datetime.now(UTC)
    project.load("orders", HEADER + "A,2,2025-10-04,99,\nB,2,2025-10-04,,true\nC,1,2025-10-02,5,\n")
    project.refusal = close(project, "2025-10-02", str(datetime.now(UTC).date() - timedelta(1)), ok=False)
    grown = CONTRACT.replace("gone: boolean", "gone: boolean, remark: text").replace("mean:", "n: count(*), mean:")
    project.contract("orders", grown + "  daily_orders: {grain: [business_day], measures: {orders: count(*)}}\n")
    project.sync()
    project.build()
    return project


def test_a_refused_close_lists_every_cause(closed):
    for cause in (
        "Batches of orders are landed but not built",
        "Already closed: 2025-10-02.",
        "The late window has not passed",
        "To review: source_balance",
        "business_day=2025-10-04  source_row_count=9  arrived_row_count=1",
        "2025-10-03 is missing",
        "1 quarantined delivery is still open",
    ):
        assert cause in closed.refusal
    assert closed.read(SEED).count(",close,") == 1


def test_a_closed_days_record_is_neither_superseded_nor_deleted_and_additions_to_the_contract_are_no_change(closed):
    assert closed.rows("select id, version, _reason from stg_orders where id < 'D' order by _arrived_at, id") == [
        ("A", 1, None),
        ("B", 1, None),
        ("C", 1, None),
        ("A", 2, "period_closed"),
        ("B", 2, "period_closed"),
        ("C", 1, "exact_replay"),
    ]
    assert closed.rows(PUBLISHED) == [(35.5, "closed")]
    assert changes(closed) == {}


def test_a_change_to_a_closed_day_holds_until_it_is_reopened_and_no_earlier_pass_hides_it(closed):
    project, now = closed.copy(), datetime.now(UTC).isoformat()
    ids = dict(project.rows("select id, raw_row_id from silver_orders"))
    # A leaves its day for an open one, and C stays but for a value that only `signs` names.
    project.write(
        SEED,
        project.read(SEED)
        + f'orders,repair,{ids["A"]},,,,"{{""day"": ""2025-10-05""}}",Tom,{now},Why,\n'
        + f'orders,repair,{ids["C"]},,,,"{{""gone"": ""false""}}",Tom,{now},Why,\n',
    )

    assert "HOLD: orders is not published" in project.build("--exclude-resource-type", "test", ok=False).output
    assert changes(project) == {
        "2025-10-01": "records 2 -> 1 (-1); all_orders.mean 15.25 -> 20 (+4.75); all_orders.total 30.5 -> 20 (-10.5)",
        "2025-10-02": "values in Silver differ",
    }
    assert project.rows(PUBLISHED) == [(35.5, "closed")]

    assert "2 closed days reopened" in close(project, "2025-09-01", "2025-10-31", command="reopen")
    project.build()
    assert project.rows(PUBLISHED) == [(104, "open")]


def test_an_empty_warehouse_gives_the_closed_figures_as_of_a_cutoff(closed):
    project = closed.copy()
    (project.root / "warehouse.duckdb").unlink()

    output = project.build("--vars", json.dumps({"rowledger_cutoff": closed.closed_at.isoformat()})).output

    assert "orders: 4 = 3 accepted + 1 quarantined + 0 excluded  PASS" in output
    assert project.rows(PUBLISHED) == [(35.5, "closed")]
    assert changes(project) == {}


@pytest.mark.long
def test_a_measure_that_was_added_after_the_close_does_not_change_unsigned_either(closed):
    project = closed.copy()
    project.write("models/orders.yml", project.read("models/orders.yml").replace("count(*)", "count(*) * 2"))
    project.dbt("run", ok=False)
    assert changes(project) == {
        "2025-10-01": "daily_orders.orders 2 -> 4 (+2)",
        "2025-10-02": "daily_orders.orders 1 -> 2 (+1)",
    }
    project.cli("waive", "orders", "--reason", "period_closed", "--by", "Ines", "--note", "Came after the close")
    project.build(ok=False)
    close(project, "2025-10-01", "2025-10-02", "--restate")
    project.build()
    assert project.value("select orders from published_daily_orders where business_day = '2025-10-01'") == 4
