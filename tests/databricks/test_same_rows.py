"""Every row of every public relation is the same on Databricks as on DuckDB."""

import json
from datetime import date
from decimal import Decimal

import pytest
from breaks import BREAKS, RECEIPTS
from support.project import ON_TWO_ENGINES

WEIGHINGS = {
    "key": ["ticket"],
    "on_change": "latest",
    "sequence_by": "version",
    "delete_when": "void",
    "time_zone": "America/New_York",
    "business_day": "weighed_at",
    "columns": {
        "ticket": "text",
        "version": "integer",
        "weighed_at": "timestamp",
        "site": "text",
        "price": "decimal(9,2)",
        "void": "boolean",
    },
    "rules": {"priced": "price > 0"},
    "reports": {"takings": {"grain": ["site", "business_day"], "measures": {"n": "count(*)", "total": "sum(price)"}}},
}
HEADER = "Ticket,Version,Weighed At,Site,Price,Void"


@pytest.mark.parametrize("kept", ON_TWO_ENGINES)
def test_the_examples_and_a_held_build_of_them(new_twins, kept):
    twins = new_twins(example=True)
    twins.with_only(*kept)
    for result in twins.build():
        assert "receipts: 12 = 8 accepted + 2 quarantined + 2 excluded  PASS" in result.output
    twins.assert_same()

    twins.execute(*BREAKS[0].statements)
    for result in twins.dbt("run", "--select", RECEIPTS, ok=False):
        assert "excluded  HOLD" in result.output
    twins.assert_same()


def test_loaded_batches_over_several_builds(new_twins):
    twins = new_twins()
    twins.contract("weighings", WEIGHINGS)
    twins.sync()
    twins.load(
        "weighings",
        f"{HEADER}\n"
        "T1,1,2025-11-02T04:30:00Z,it's \\ ${x},10.50,\n"
        "T2,1,2025-11-02 01:30:00,,£20.25,\n"
        "T3,1,2025-11-03 09:00:00,Süd,30,\n"
        "T4,1,2025-11-03 09:00:00,Süd,1.005,\n"
        "T5,1,too,many,cells,in,this,line\n",
        arrived_at="2025-11-04T08:00:00Z",
    )
    for result in twins.build():
        assert "weighings: 5 = 3 accepted + 2 quarantined + 0 excluded  PASS" in result.output
    twins.assert_same()

    # A change, a deletion that empties a line, a replay and new columns; then an older batch, as JSON, landing later.
    twins.load(
        "weighings",
        f"{HEADER},Größe,2nd Driver\n"
        "T2,2,2025-11-02 01:30:00,,21,,L,Ann\n"
        "T3,2,2025-11-03 09:00:00,Süd,30,true,,\n"
        "T1,1,2025-11-02T04:30:00Z,it's \\ ${x},10.5,,,\n",
        arrived_at="2025-11-05T08:00:00Z",
    )
    older = {"ticket": "T1", "version": 1, "weighed_at": "2025-11-02T04:30:00Z", "site": "Nord", "price": 9.125e1}
    twins.load("weighings", json.dumps([older]), name="older.json", arrived_at="2025-11-03T08:00:00Z")
    twins.build()
    assert twins.databricks.rows("select site, business_day, n, total from published_takings order by total") == [
        (None, date(2025, 11, 2), 1, Decimal("21.00")),
        ("Nord", date(2025, 11, 2), 1, Decimal("91.25")),
    ]
    twins.assert_same()

    # The run record holds each table's own Delta version.
    recorded = json.loads(twins.databricks.column("select table_versions from rowledger_runs order by started_at")[-1])
    assert {"bronze_weighings", "silver_weighings", "gold_takings", "published_takings"} <= recorded.keys()
    for table, version in recorded.items():
        history = twins.databricks.records(f"describe history {table}")
        last_write = next(commit["version"] for commit in history if commit["operation"] != "OPTIMIZE")
        assert last_write <= version <= history[0]["version"]
        assert (last_write == 0) == table.startswith("adjustments_")

    twins.build("--full-refresh")
    twins.assert_same()


def test_a_source_with_no_row_id_whose_rows_come_late_or_join_a_known_batch(new_twins):
    def arrive(*rows):
        values = (f"('{file}', cast('{at}:00Z' as {{}}), '{truck}', {kg})" for file, at, truck, kg in rows)
        statement = f"insert into streamed values {', '.join(values)}"
        for project in twins:
            project.execute(statement.replace("{}", instant[project.engine]))

    twins, instant = new_twins(), {"duckdb": "timestamptz", "databricks": "timestamp"}
    for project in twins:
        project.execute(
            f"create table streamed (file string, seen {instant[project.engine]}, truck string, kg decimal(9, 1))"
        )
    twins.write(
        "models/sources.yml", "sources: [{name: lake, schema: '{{ target.schema }}', tables: [{name: streamed}]}]"
    )
    twins.contract(
        "trips",
        {
            "from": {"relation": "source('lake', 'streamed')", "batch_id": "file", "arrived_at": "seen"},
            "columns": {"truck": "text", "kg": {"type": "integer", "min": 1}},
            "reports": {"hauled": {"grain": ["truck"], "measures": {"kg": "sum(kg)"}}},
        },
    )
    twins.sync()
    twice = ("a.csv", "2025-10-27T10:00", "K1", "100.0")
    arrive(twice, twice, ("a.csv", "2025-10-27T10:00", "K2", "12.5"))
    twins.build()
    twins.assert_same()

    arrive(twice, ("a.csv", "2025-10-27T10:00", "K2", "null"), ("late.csv", "2025-10-27T09:59", "K2", "50.0"))
    for result in twins.build():
        assert "trips: 6 = 5 accepted + 1 quarantined + 0 excluded  PASS" in result.output
    assert twins.databricks.rows("select truck, kg from published_hauled order by truck") == [("K1", 300), ("K2", 50)]
    twins.assert_same()
