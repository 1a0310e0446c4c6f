"""Targets share the decisions, and not their batches or their closes. Nor does order go back with a clock."""

import json
import shutil
import time
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from support.branches import DECISIONS

from rowledger.cli import main
from rowledger.loading import batch_ids, loader

SIGNED = ("--by", "Ines", "--note", "Checked")
COLUMNS = {"id": "text", "day": "date", "kg": "integer"}
DAILY = {"business_day": "day", "columns": COLUMNS}
HEADER = "id,day,kg\n"
MORE_TARGETS = """
    dev: {type: duckdb, path: dev.duckdb}
    nightly: {type: duckdb, path: ./warehouse.duckdb}
    ci: {type: duckdb, path: warehouse.duckdb, schema: ci}
"""


def report(name):
    return {"reports": {name: {"grain": ["business_day"], "measures": {"kg": "sum(kg)"}}}}


def figures(project, name, target=None):
    sql = f"select sum(kg), max(_period_status) from {'ci.' * (target == 'ci')}published_{name}"
    return (project.in_target(target) if target == "dev" else project).rows(sql)[0]


@pytest.fixture
def team(project):
    project.write("profiles.yml", project.read("profiles.yml") + MORE_TARGETS)
    return project


def test_a_batch_and_its_replacement_count_only_in_the_target_that_they_were_loaded_for(team):
    team.contract("loads", DAILY | report("loads"))
    team.load("loads", HEADER + "A,2025-10-27,30\n", name="real.csv")
    team.load("loads", HEADER + "B,2025-10-27,5\n", "--target", "nightly", name="more.csv")
    team.load("loads", HEADER + "B,2025-10-27,5\n", "--target", "dev", name="more.csv")
    team.load("loads", HEADER + "T,2025-10-27,900\n", "--target", "dev", "--replaces", "real.csv")
    team.load("loads", "day,kg\n2025-10-27,1\n", "--totals", "--target", "dev")
    team.load("loads", HEADER + "C,2025-10-27,7\n", "--target", "ci")
    output = team.build().output
    assert "loads: 2 = 2 accepted + 0 quarantined + 0 excluded  PASS, but this build leaves out 4 batches" in output
    assert ": review: " not in output
    assert figures(team, "loads")[0] == 35
    team.build("--target", "dev")
    assert figures(team, "loads", "dev")[0] == 905
    team.build("--target", "ci", "--vars", "{rowledger_landing_of: dev}")
    assert figures(team, "loads", "ci")[0] == 912


@pytest.mark.dbt_1("dbt 2 cannot clone on DuckDB")
@pytest.mark.long
def test_a_close_applies_where_it_was_made_and_in_a_clone_and_is_a_note_elsewhere(team):
    team.write("seeds/rows.csv", HEADER + "A,2025-10-27,30\n")
    sources = {"listed": {"key": ["id"], "full_extract": True}, "copied": {}}
    for entity, keys in sources.items():
        team.contract(entity, DAILY | report(entity) | keys | {"from": "ref('rows')"})
    team.build()
    for entity in sources:
        team.cli("close", entity, "2025-10", "--source-complete", *SIGNED)
    team.build()
    shutil.copytree(team.root / "target", team.root / "prod")

    assert team.build("--target", "dev").output.count("note: decided_elsewhere") == 2
    assert [figures(team, entity, "dev") for entity in sources] == [(30, "open")] * 2
    team.dbt("clone", "--target", "ci", "--state", "prod")
    team.build("--target", "ci")
    assert [figures(team, entity, "ci") for entity in sources] == [(30, "closed")] * 2

    team.cli("close", "listed", "2025-10", "--source-complete", "--target", "dev", *SIGNED)
    team.cli("reopen", "listed", "2025-10", "--target", "dev", *SIGNED)
    team.cli("withdraw", "copied", "--batch", "intake-000001", "--target", "dev", *SIGNED)
    team.build()
    assert [figures(team, entity) for entity in sources] == [(30, "closed")] * 2
    status = json.loads(team.cli("status", "listed", "--json").stdout)["entities"][0]
    assert [signature["kind"] for signature in status["signatures"]] == ["closed"]


@pytest.mark.both_engines
def test_a_replacement_that_never_landed_and_totals_that_have_gone_change_nothing_in_silence(project):
    project.contract("loads", DAILY | report("loads"))
    project.load("loads", HEADER + "A,2025-10-27,x\n", name="first.csv")
    project.load("loads", HEADER + "B,2025-10-27,5\n")
    project.load("loads", "day,kg\n2025-10-27,99\n", "--totals")
    project.build()
    project.cli("repair", "loads", "id=A", "kg=30", *SIGNED)
    again = HEADER + "A,2025-10-27,x\nC,2025-10-27,1\n"
    project.load("loads", again, "--replaces", "first.csv", name="again.csv")
    landing, recorded = project.warehouse.landing_folder, project.read(DECISIONS)
    max(landing.glob("loads/*.parquet")).unlink()
    shutil.rmtree(landing / "loads.totals")
    project.build()
    assert figures(project, "loads")[0] == 35
    refused = project.cli("close", "loads", "2025-10", "--source-complete", *SIGNED, ok=False).output
    assert "To review: totals_missing" in refused and "To review: replacement_missing" in refused

    project.load("loads", again, "--replaces", "first.csv", name="again.csv")
    assert "replacement_missing" not in project.build().output
    assert figures(project, "loads")[0] == 36
    assert project.read(DECISIONS).startswith(recorded)


@pytest.mark.long
def test_order_does_not_go_back_with_the_clock(project, monkeypatch):
    latest = DAILY | {"key": ["id"], "on_change": "latest", "sequence_by": "arrival"}
    project.contract("loads", latest | report("loads"))
    project.contract("copied", latest | report("copied") | {"from": "ref('rows')", "allow": ["source_gone"]})
    project.write("seeds/rows.csv", HEADER + "A,2025-10-27,1\n")
    project.load("loads", HEADER + "A,2025-10-27,1\n", name="daily.csv")

    class Tomorrow(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days=1)

    with monkeypatch.context() as fast:
        fast.chdir(project.root)
        fast.setattr(loader, "datetime", Tomorrow)
        fast.setattr(batch_ids.time, "time_ns", lambda real=time.time_ns: real() + 86_400 * 10**9)
        file = project.write("daily.csv", HEADER + "A,2025-10-27,2\n")
        assert CliRunner().invoke(main, ["load", "loads", str(file)]).exit_code == 0
    project.build()
    project.execute("update rowledger_runs set finished_at = finished_at + interval 1 day")

    project.load("loads", HEADER + "A,2025-10-27,1\n", name="daily.csv")
    for kg in (2, 3):
        project.write("seeds/rows.csv", f"{HEADER}A,2025-10-27,{kg}\n")
        project.build()
    assert (figures(project, "loads")[0], figures(project, "copied")[0]) == (1, 3)
    assert project.value("select max(_arrived_at) from bronze_copied") > datetime.now(UTC)
    status = json.loads(project.cli("status", "loads", "--json").stdout)["entities"][0]
    assert (status["balance"]["deliveries"], status["current"]) == (3, True)


def test_a_close_that_rests_on_totals_of_its_own_target_stays_there(team):
    team.write("dbt_project.yml", team.read("dbt_project.yml") + "vars: {rowledger_landing_of: duckdb}\n")
    team.contract("loads", DAILY | report("loads"))
    team.load("loads", HEADER + "A,2025-10-27,30\n")
    team.load("loads", "day,kg\n2025-10-27,30\n", "--totals", "--target", "dev")
    team.build("--target", "dev")
    team.cli("close", "loads", "2025-10", "--target", "dev", *SIGNED)
    team.build()
    assert figures(team, "loads") == (30, "open")
