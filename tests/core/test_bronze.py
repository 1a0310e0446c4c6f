"""What Bronze takes in, and what a build says about it."""

from decimal import Decimal

import pytest

LOADS = {
    "key": "id",
    "columns": {"id": {"type": "text", "aliases": ["Ticket"]}, "net_kg": "integer", "site": "text"},
    "reports": {"totals": {"grain": ["site"], "measures": {"kg": "sum(net_kg)"}}},
}


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("loads", LOADS)
    project.sync()
    project.load("loads", "id,Net KG,site\nA,1,N\n", name="first.csv", arrived_at="2025-01-01T00:00:00Z")
    project.build()
    project.load(
        "loads", 'driver,NETKG,Ticket\nJo,2,B\nAl,"1,250",C\n', name="second.csv", arrived_at="2025-01-03T00:00:00Z"
    )
    return project, project.build().output


def landed(project):
    return sorted((project.root / "landing" / "loads").glob("*.parquet"))


def test_headers_that_drift_feed_one_column_and_the_build_says_what_changed(built):
    project, output = built
    assert project.rows("select id, net_kg, site from silver_loads order by 1") == [("A", 1, "N"), ("B", 2, None)]
    assert project.column("select driver from bronze_loads order by _arrived_at, _line") == [None, "Jo", "Al"]
    assert (
        "second.csv" in output and "they stay in Bronze: driver" in output and "lacks the listed columns site" in output
    )
    assert 'Add `decimal_mark: "."` or `decimal_mark: ","` to models/loads.yml' in output


def test_a_landed_file_that_was_altered_or_has_gone_is_reported_and_nothing_is_lost(built):
    project = built[0].copy()
    first, second = landed(project)
    first.unlink()
    second.chmod(0o644)
    second.write_bytes(second.read_bytes()[:-1] + b"x")
    output = project.build("--full-refresh").output
    assert "(first.csv) is missing" in output and f"{second.name} was altered after it landed" in output
    assert "loads: 3 = 2 accepted + 1 quarantined + 0 excluded  PASS" in output


def test_a_file_altered_before_bronze_took_it_holds_the_entity(built):
    project = built[0].copy()
    project.load("loads", "id,net_kg\nD,4\n")
    newest = landed(project)[-1]
    newest.chmod(0o644)
    newest.write_bytes(landed(project)[0].read_bytes())
    output = project.build(ok=False).output
    assert f"{newest.name} was altered after it landed, so nothing was taken from it" in output
    assert "loads: 3 = 2 accepted + 1 quarantined + 0 excluded  HOLD" in output


def test_a_cutoff_reruns_an_earlier_result_in_an_empty_target_only(built):
    project = built[0].copy()
    cutoff = ("--vars", "{rowledger_cutoff: 2025-01-02T00:00:00Z}")
    assert "Rerun an earlier result in an empty target" in project.build(*cutoff, ok=False).output
    (project.root / "warehouse.duckdb").unlink()
    assert "loads: 1 = 1 accepted" in project.build(*cutoff).output
    assert str(project.value("select cutoff from rowledger_runs")) == "2025-01-02 00:00:00+00:00"
    assert "loads: 3 = 2 accepted" in project.build().output


def test_a_measure_that_changes_its_type_is_not_rounded_in_the_snapshot(built):
    project = built[0].copy()
    project.contract(
        "loads", LOADS | {"reports": {"totals": {"grain": ["site"], "measures": {"kg": "sum(net_kg * 0.25)"}}}}
    )
    project.build()
    old, new = project.records("select * from snapshot_totals where site = 'N' order by dbt_valid_from")
    assert new["kg"] == Decimal("0.25")
    assert [value for name, value in old.items() if name.startswith("kg_until_")] == [1]


def test_rows_of_a_source_are_copied_once_and_those_that_cannot_be_told_apart_are_refused(project):
    project.write("models/raw.yml", "sources: [{name: raw, schema: main, tables: [{name: feed}, {name: plain}]}]")
    columns = {"kg": "decimal(9,3)"}
    project.contract(
        "named", {"from": {"relation": "source('raw', 'feed')", "raw_row_id": "'r' || n"}, "columns": columns}
    )
    project.contract("unnamed", {"from": "source('raw', 'plain')", "decimal_mark": ",", "columns": columns})
    project.sync()
    project.execute(
        "create table feed as select * from (values (1, '5'), (2, '6')) rows (n, \"K G\")",
        "create table plain as select * from (values (1.125), (1.125)) rows (kg)",
    )
    project.build()
    project.execute(
        "update feed set \"K G\" = '7' where n = 2",
        "alter table plain add column note string",
        "insert into plain values (1.125, null)",
    )
    assert "such as r2 (kg is now 7 and was 6.000)" in project.build(ok=False).output
    assert project.rows("select raw_row_id, kg from silver_named order by 1") == [("r1", 5), ("r2", 6)]
    assert project.column("select kg from silver_unnamed") == [Decimal("1.125")] * 3

    project.execute("insert into feed values (3, '1'), (3, '2')")
    output = project.build(ok=False).output
    assert "shares its raw_row_id with another (1 of its rows, such as r3), so nothing was copied" in output
    assert project.rows("select entity, verdict from rowledger_runs order by started_at desc, entity limit 2") == [
        ("named", "HOLD"),
        ("unnamed", "PASS"),
    ]
