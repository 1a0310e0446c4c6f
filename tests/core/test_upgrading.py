"""A project, warehouse, landing folder and decisions that an earlier release made open whole with the present code."""

import re
from collections import Counter
from datetime import date
from decimal import Decimal

import pytest
from closing.yard import table as packed
from support.project import REPOSITORY, Project
from support.releases import FIRST, SECOND, Released, unpacked

ENTITIES = ("plants", "loads")
CLOSED, OPEN = date(2025, 10, 27), date(2025, 10, 28)
HEADER = "ticket,plant,day,kg\n"

PLANTS = """
from: ref('plant_list')
key: [plant]
columns: {plant: text, rate: "decimal(6,2)"}
"""
LOADS = """
key: [ticket]
business_day: day
columns: {ticket: text, plant: text, day: date, kg: {type: "decimal(9,2)", max: 5000}}
lookups:
  site: {to: plants, by: {plant: plant}}
derived:
  fee: kg * site.rate
rules:
  has_weight: kg > 0
control_totals: ref('scale_totals')
reports:
  daily: {grain: [business_day], measures: {tickets: count(*), weight: sum(kg), fees: sum(fee)}}
"""
FIGURES = "select business_day, tickets, weight, fees, _period_status from published_daily order by business_day"
AS_RELEASED = [(CLOSED, 4, Decimal("6330.5"), Decimal("12721"), "closed"), (OPEN, 2, 117, 241, "open")]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return unpacked(FIRST, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module", params=[FIRST, pytest.param(SECOND, marks=pytest.mark.long)])
def released(request, tmp_path_factory):
    release = unpacked(request.param, tmp_path_factory.mktemp("release"))
    project = Released(tmp_path_factory.mktemp("plant"), release)
    project.contract("plants", PLANTS)
    project.contract("loads", LOADS)
    project.write("seeds/plant_list.csv", "plant,rate\nP1,2.00\nP2,3.00\n")
    project.write("seeds/scale_totals.csv", f"business_day,row_count,kg\n{CLOSED},5,6330.5\n{OPEN},2,117\n")
    project.cli("init", ".")
    assert macros(project.root / "packages/rowledger") == macros(release)

    files = {
        "monday.csv": f"A,P1,{CLOSED},250.5\nB,P2,{CLOSED},sixty\nC,P1,{CLOSED},0\nD,P1,{CLOSED},6000\n"
        f"E,P1,{CLOSED},-20\nA,P1,{CLOSED},250.50\n",
        "empty.csv": "",
        "tuesday.csv": f"F,P1,{OPEN},100\nG,P2,{OPEN},7\n",
    }
    project.cli("load", "loads", *(project.write(f"incoming/{name}", HEADER + text) for name, text in files.items()))
    project.build()
    queue = "".join(
        f"{project.id_of(ticket)},{cells}\n"
        for ticket, cells in {"B": "60,", "E": "20,", "C": "0,waive", "D": "6000,accept"}.items()
    )
    project.decide(
        "repair", project.write("queue.csv", "raw_row_id,kg,_decision\n" + queue), note='The 12" scale, again'
    )
    resent = project.write("incoming/resent.csv", f"{HEADER}F,P1,{OPEN},110\nG,P2,{OPEN},7\n")
    project.decide("load", resent, "--replaces", "tuesday.csv")
    project.build()
    project.decide("close", CLOSED, CLOSED)
    project.build()
    assert project.rows(FIGURES) == AS_RELEASED
    return project


@pytest.fixture(scope="module")
def before(released):
    """Every row that the release wrote to the tables that must last, and the bytes of the files that must."""
    tables = [f"{layer}_{entity}" for layer in ("bronze", "ledger") for entity in ENTITIES] + ["snapshot_daily"]
    return {table: released.records(f"select * from {table}") for table in tables} | {"files": kept_files(released)}


@pytest.fixture(scope="module")
def upgraded(released, before):
    project = Project(released.root)
    project.cli("init", ".")
    assert macros(project.root / "packages/rowledger") == macros(REPOSITORY)
    output = project.build().output
    assert "plants: 2 = 2 accepted + 0 quarantined + 0 excluded  PASS" in output
    assert "loads: 10 = 6 accepted + 1 quarantined + 3 excluded  PASS" in output
    assert not re.search(": (hold|review|note): ", output)
    return project


def macros(package):
    return {file.relative_to(package): file.read_bytes() for file in (package / "macros").rglob("*.sql")}


def kept_files(project):
    files = [*project.root.glob("landing/*/*.parquet"), project.root / "seeds/decisions/rowledger_decisions.csv"]
    return {file.name: file.read_bytes() for file in files}


def assert_same_rows(project, table, records):
    """A later version may add columns, but those of the release keep their values."""
    columns = ", ".join(f'"{name}"' for name in records[0])
    assert Counter(map(repr, project.records(f"select {columns} from {table}"))) == Counter(map(repr, records))


@pytest.mark.parametrize("table", [f"{layer}_{entity}" for layer in ("bronze", "ledger") for entity in ENTITIES])
def test_bronze_and_the_ledger_keep_every_row_and_gain_none(upgraded, before, table):
    assert_same_rows(upgraded, table, before[table])


def test_landed_batches_and_decisions_keep_their_bytes(upgraded, before):
    assert kept_files(upgraded) == before["files"]


def test_the_same_figures_are_published_and_the_closed_day_stays_closed(upgraded):
    assert upgraded.rows(FIGURES) == AS_RELEASED
    latest_run = upgraded.value("select max_by(run_id, finished_at) from rowledger_runs")
    assert upgraded.column("select distinct _run_id from published_daily") == [latest_run]


def test_the_snapshot_keeps_its_history_and_gains_no_version(upgraded, before):
    assert Counter(version["business_day"] for version in before["snapshot_daily"]) == {CLOSED: 3, OPEN: 2}
    assert_same_rows(upgraded, "snapshot_daily", before["snapshot_daily"])


def test_the_exact_checks_hold(upgraded):
    assert "WARN=0 ERROR=0 SKIP=0" in upgraded.dbt("test").output


def test_status_reads_the_upgraded_warehouse(upgraded):
    output = upgraded.cli("status", "loads").output
    assert "PASS" in output
    assert str(CLOSED) in output


def test_the_batches_of_the_release_are_listed_the_empty_one_too(upgraded):
    listed = upgraded.records("select * from rowledger_batches order by batch_id")
    loads = [batch for batch in listed if batch["entity"] == "loads"]
    assert [(batch["source_file"], batch["deliveries"]) for batch in loads] == [
        ("monday.csv", 6),
        ("empty.csv", 0),
        ("tuesday.csv", 2),
        ("resent.csv", 2),
    ]
    landed = sorted(file.name for file in upgraded.root.glob("landing/loads/*.parquet"))
    assert [f"{batch['batch_id']}.{batch['checksum']}.parquet" for batch in loads] == landed
    assert {(batch["entity"], batch["batch_id"], batch["arrived_at"]) for batch in listed if batch["deliveries"]} == {
        batch
        for entity in ENTITIES
        for batch in upgraded.rows(f"select '{entity}', _batch_id, _arrived_at from bronze_{entity}")
    }
    assert [batch["deliveries"] for batch in listed if batch["entity"] == "plants"] == [2]


def test_a_further_batch_is_built_and_the_old_close_holds_a_late_delivery(upgraded):
    project = upgraded.copy()
    project.load("loads", f"{HEADER}H,P1,{OPEN},3\nI,P1,{CLOSED},1000\nG,P2,{OPEN},7\n")
    assert "loads: 13 = 7 accepted + 2 quarantined + 4 excluded  PASS" in project.build().output
    assert project.rows(FIGURES) == [AS_RELEASED[0], (OPEN, 3, 120, 247, "open")]
    assert project.value("select _reason from quarantine_loads where ticket = 'I'") == "period_closed"


# Columns that the release named otherwise than a file's headers are named. B2B and b2_c change places in sorting.
SALES = """
select * from (values ('a', 'yes', 'x', 1.250, 'L', 'p', 'q', 'r'), ('b', null, 'y', 2.000, 'S', 'p', 'q', 'r'))
    as sales (sale, "B2B", b2_c, "CO2EKg", "Gro\u0308ße", "X2Y", x2y_, "x2y__")
"""
SALE_COLUMNS = {
    "sale": "text",
    "b2b": "text",
    "co2e_kg": "decimal(9,3)",
    "size": {"type": "text", "aliases": ["Gro\u0308ße"]},
}


@pytest.mark.long
def test_copied_rows_keep_their_ids_and_an_old_bronze_keeps_its_headers(release, tmp_path):
    def state(project, entity):
        bronze = project.records(f"select * from bronze_{entity} order by sale")
        headers = [name for name in bronze[0] if not name.startswith("_")]
        return headers, project.rows(f"select raw_row_id, b2b, co2e_kg, size from silver_{entity} order by sale")

    old = Released(tmp_path, release)
    old.write("models/sales.sql", SALES)
    keys = {"decimal_mark": ",", "columns": SALE_COLUMNS}
    old.contract("digested", keys | {"from": "ref('sales')"})
    old.contract("named", keys | {"from": {"relation": "ref('sales')", "raw_row_id": "sale"}})
    old.cli("init", ".")
    old.build()
    as_released = {entity: state(old, entity) for entity in ("digested", "named")}
    headers = ["raw_row_id", "sale", "b2_b", "b2_c", "co2_ekg", "gro_ße", "x2_y", "x2y", "x2y_8"]
    assert as_released["named"] == (headers, [("a", "yes", Decimal("1.25"), "L"), ("b", None, 2, "S")])

    project = Project(old.root)
    project.cli("init", ".")
    assert not re.search(": (hold|review|note): ", project.build().output)
    assert {entity: state(project, entity) for entity in as_released} == as_released

    (project.root / "warehouse.duckdb").unlink()
    project.build()
    headers = ["raw_row_id", "sale", "b2b", "b2_c", "co2e_kg", "gro_ße", "x2_y", "x2y", "x2y_8"]
    for entity, (_, accepted) in as_released.items():
        assert state(project, entity) == (headers, accepted)


def test_aliased_tables_keep_their_progress_and_a_model_named_as_a_history_keeps_its_name(release, tmp_path):
    old = Released(tmp_path, release)
    old.contract("sites", {"key": ["id"], "on_change": "latest", "sequence_by": "arrival", "columns": {"id": "text"}})
    old.write("models/history_sites.sql", "select count(*) as mine from {{ ref('silver_sites') }}")
    naming = "{% macro generate_alias_name(name, node) %}{{ node.name | replace('bronze_', 'raw_') }}{% endmacro %}"
    old.write("macros/naming.sql", naming)
    old.cli("init", ".")
    old.cli("load", "sites", old.write("sites.csv", "id\nA\nB\n"))
    old.build()

    project = Project(old.root)
    project.cli("init", ".")
    project.execute("update raw_sites set id = 'C' where id = 'B'")
    assert "bronze_unchanged" in project.build(ok=False).output
    project.execute("update raw_sites set id = 'B' where id = 'C'")
    assert "sites: 2 = 2 accepted + 0 quarantined + 0 excluded  PASS" in project.build("--full-refresh").output
    assert project.records("select * from history_sites") == [{"mine": 2}]


def test_the_old_close_is_sealed_when_it_is_adjusted_and_its_figures_stay(upgraded):
    project, signed = upgraded.copy(), ("--by", "Ines", "--note", "Weighed again")
    project.cli("repair", "loads", "ticket=A", "kg=260.5", *signed)
    assert "now has a seal" in project.cli("adjust", "loads", "--into", OPEN, *signed).output
    project.build()
    assert project.rows(FIGURES) == [AS_RELEASED[0], (OPEN, 2, 127, 261, "open")]
    project.cli("pack", "loads", CLOSED, "-o", "pack.zip")
    assert [row["weight"] for row in packed(project.root / "pack.zip", "published/daily.csv")] == ["6330.50"]
