"""The twelve deliveries, the five breaks, and the gate in front of their report."""

import json
import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from breaks import BREAKS, CHECKS, RECEIPTS

AS_BUILT = [("P1", date(2025, 10, 27), 4, 61250), ("P1", date(2025, 10, 28), 4, 65250)]
FIGURES = "select plant_id, business_day, receipt_count, accepted_weight_kg from {} order by business_day"
PASS = "receipts: 12 = 8 accepted + 2 quarantined + 2 excluded  PASS"


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project(example=True).with_only("receipts")
    assert PASS in project.build("--select", RECEIPTS).output
    return project


def published(project):
    return project.rows(FIGURES.format("published_daily_receipts"))


def failing_rows(project):
    """Run the tests, and return the first two columns of the rows that each failed check gives."""
    project.dbt("test", "--select", RECEIPTS, ok=None)
    results = project.test_results()
    assert len(results) == len(CHECKS) + 2
    return {
        name.split("receipts_")[-1]: sorted(project.rows(result["compiled_code"]), key=repr)
        for name, result in results.items()
        if result["status"] != "pass"
    }


@pytest.mark.both_engines
def test_each_of_the_twelve_ends_in_its_place(built):
    assert built.rows(FIGURES.format("gold_daily_receipts")) == published(built) == AS_BUILT
    assert built.rows(
        "select raw_row_id, _reason, _owner, _due_at, _keep_until, _status from quarantine_receipts order by 1"
    ) == [
        (id, reason, "scale-house", datetime(2025, 11, 1, 6, tzinfo=UTC), date(2026, 12, 3), "open")
        for id, reason in [("b09", "missing_receipt_id"), ("b10", "positive_weight")]
    ]
    assert built.rows("select raw_row_id, _reason, _related_raw_row_id from excluded_receipts order by 1") == [
        ("b11", "exact_replay", "b02"),
        ("b12", "exact_replay", "b06"),
    ]
    assert built.value("select business_day from silver_receipts where raw_row_id = 'b04'") == date(2025, 10, 27)
    (run,) = built.records("select * from rowledger_runs")
    assert (run["verdict"], run["time_zone"], run["accepted"]) == ("PASS", "America/Chicago", 8)
    assert json.loads(run["batches"]) == ["scale-2025-10-27", "scale-2025-10-28"]
    assert {"bronze_receipts", "silver_receipts", "gold_daily_receipts"} <= json.loads(run["table_versions"]).keys()


def test_healthy_tables_raise_no_alarm(built):
    assert failing_rows(built) == {}


CAUGHT = [
    {"exactly_one_outcome": [("b01", "doubled", 1, 2, "silver_receipts"), ("b07", "lost", 1, 0, "")]},
    {
        "grain_balance": [
            ("P1", date(2025, 10, 26), None, 4, None, 61250, "extra"),
            ("P1", date(2025, 10, 27), 4, None, 61250, None, "missing"),
        ]
    },
    {"values_unchanged": [("b03", "net_weight_kg", "14500", "15500")]},
    {
        "outcomes_follow_rules": [
            ("b10", "silver_receipts", "quarantined", "positive_weight", "accepted", None, "outcome")
        ]
    },
    {"exactly_one_outcome": [("b09", "lost", 1, 0, "")], "row_count_balance": [(12, 11, -1)]},
]


@pytest.mark.both_engines
@pytest.mark.parametrize(("fault", "caught"), list(zip(BREAKS, CAUGHT, strict=True)), ids=range(1, 6))
def test_a_break_is_caught_by_its_check_and_never_published(built, fault, caught):
    project = built.copy()
    project.execute(*fault.statements)
    assert failing_rows(project) == caught
    output = project.dbt("run", "--select", "published_daily_receipts", ok=False).output
    assert all(check in output for check in caught) and "excluded  HOLD" in output
    assert published(project) == AS_BUILT


def test_a_changed_figure_is_held_under_any_command_until_a_full_refresh(built):
    project = built.copy()
    project.execute(*BREAKS[2].statements)
    for command in (["build", "--select", RECEIPTS], ["run", "--select", "gold_daily_receipts"]):
        assert "excluded  HOLD" in project.dbt(*command, ok=False).output
    assert published(project) == AS_BUILT
    assert PASS in project.build("--select", RECEIPTS, "--full-refresh").output
    assert project.rows("select verdict, held_by from rowledger_runs order by started_at") == [
        ("PASS", None),
        ("HOLD", "values_unchanged"),
        ("HOLD", "values_unchanged"),
        ("PASS", None),
    ]
    assert published(project) == AS_BUILT
    assert project.rows("select count(*), max(_attempt) from ledger_receipts") == [(12, 1)]
    assert project.value("select count(*) from snapshot_daily_receipts") == 2


def test_a_change_made_alike_in_every_table_after_bronze_is_held(built):
    project = built.copy()
    project.execute("update stg_receipts set net_weight_kg = 15500 where raw_row_id = 'b03'", *BREAKS[2].statements)
    project.load("receipts", "plant_id,receipt_id,received_at,net_weight_kg\nP1,R1003,2025-10-27T19:05:00Z,15500\n")
    output = project.dbt("run", "--select", RECEIPTS, ok=False).output
    assert "outcomes_follow_rules" in output and "raw_row_id=b03" in output
    assert published(project) == AS_BUILT


@pytest.mark.both_engines
def test_a_changed_value_of_a_quarantined_or_excluded_line_is_named(built):
    project = built.copy()
    project.execute(
        "update quarantine_receipts set business_day = date '2025-11-30' where raw_row_id = 'b09'",
        "update quarantine_receipts set net_weight_kg = null where raw_row_id = 'b10'",
        "update excluded_receipts set net_weight_kg = 1 where raw_row_id = 'b11'",
    )
    ((check, rows),) = failing_rows(project).items()
    assert check == "outcomes_follow_rules"
    assert [(row[0], row[1], row[-1]) for row in rows] == [
        ("b09", "quarantine_receipts", "business_day"),
        ("b10", "quarantine_receipts", "net_weight_kg"),
        ("b11", "excluded_receipts", "net_weight_kg"),
    ]


@pytest.mark.dbt_1("reads dbt-core's log")
def test_a_hook_that_changes_silver_after_its_test_has_passed_is_held(built):
    project = built.copy()
    hook = {"+post-hook": BREAKS[2].statements}
    for folder in ("gold_daily_receipts", "receipts", "generated", "receipts", "rowledger"):
        hook = {folder: hook}
    project.write("dbt_project.yml", project.read("dbt_project.yml") + f"models: {json.dumps(hook)}\n")
    output = project.build("--select", RECEIPTS, ok=False).output
    assert "PASS receipts_values_unchanged" in output and "excluded  HOLD" in output
    assert published(project) == AS_BUILT


def test_a_changed_bronze_is_held_even_after_a_full_refresh(built):
    project = built.copy()
    project.execute(
        "update bronze_receipts set net_weight_kg = '1' where raw_row_id = 'b03'",
        "insert into ledger_receipts select * replace ('b99' as raw_row_id) "
        "from ledger_receipts where raw_row_id = 'b01'",
    )
    output = project.build("--select", RECEIPTS, "--full-refresh", ok=False).output
    assert "changed=net_weight_kg" in output and "raw_row_id=b99" in output
    assert (
        project.value("select held_by from rowledger_runs where verdict = 'HOLD'")
        == "bronze_unchanged ledger_agrees source_changed"
    )
    assert published(project) == AS_BUILT


@pytest.mark.both_engines
def test_empty_and_sample_builds_change_nothing(built):
    project = built.copy()
    project.load("receipts", "plant_id,receipt_id,received_at,net_weight_kg\nP1,R2000,2025-10-27T19:05:00Z,100\n")
    project.cli("waive", "receipts", "b10", "--by", "Tom", "--note", "No such load")

    def everything():
        return {name: sorted(project.rows(f"select * from {name}"), key=repr) for name in names}

    names = [name for name in project.relations() if "receipts" in name or name == "rowledger_runs"]
    before = everything()
    project.build("--select", RECEIPTS, "--empty", "--full-refresh")
    project.build("--select", RECEIPTS, "--sample", "1 day")
    assert everything() == before


def test_a_build_after_an_empty_one_on_a_new_warehouse_is_whole(example):
    example.build("--select", RECEIPTS, "--empty")
    assert published(example) == []
    assert PASS in example.build("--select", RECEIPTS).output
    assert published(example) == AS_BUILT


@pytest.mark.dbt_1("dbt 2 has no docs generate")
@pytest.mark.long
def test_docs_describe_every_model_and_column_from_seed_to_report(example):
    example.build()
    example.dbt("docs", "generate")
    manifest, catalog = (json.loads(example.read(f"target/{name}.json")) for name in ("manifest", "catalog"))
    assert len(catalog["nodes"]) > 50
    undescribed = []
    for id, table in catalog["nodes"].items():
        node = manifest["nodes"][id]
        described = {name for name, column in node["columns"].items() if column["description"]}
        undescribed += [(node["name"], column) for column in table["columns"].keys() - described]
        undescribed += [] if node["description"] else [(node["name"], None)]
    assert undescribed == []

    ancestors, pending = set(), ["exposure.rowledger.daily_receipts"]
    while pending:
        ancestors.add(id := pending.pop())
        pending += manifest["parent_map"][id]
    assert {"seed.rowledger.receipt_deliveries", "model.rowledger.bronze_receipts_valid"} <= ancestors
    assert example.value("select count(*) from rowledger_runs where entity = 'receipts'") == 1


@pytest.mark.dbt_1("dbt 2 passes over config_options")
def test_duckdb_1_4_reads_every_relation(built):
    client = Path(sys.prefix, "duckdb-1.4")
    script = f"""if True:
        import duckdb
        warehouse = duckdb.connect("warehouse.duckdb", read_only=True, config={{"autoinstall_known_extensions": False}})
        print(duckdb.__version__, [len(warehouse.table(name).fetchall()) for name in {list(built.relations())}])"""
    said = subprocess.check_output(
        [sys.executable, "-c", script], cwd=built.root, env={"PYTHONPATH": client}, text=True
    )
    assert said == f"1.4.5 {[built.value(f'select count(*) from {name}') for name in built.relations()]}\n"
