"""Compute and settings that could give other answers, or expose rows, are refused."""

import pytest
from support.project import Project
from support.spark.statements import NO_TEMPORARY_TABLES_VARIABLE, RUNTIME_VARIABLE
from support.warehouses import Databricks
from support.workspaces import open_stand_in

CLUSTER = "/sql/protocolv1/o/1/0101-000000-local"


@pytest.fixture(scope="module")
def stand_in(workspace, tmp_path_factory):
    """A real workspace cannot pretend to be an older one."""
    if workspace.offline:
        yield workspace
    else:
        with open_stand_in(tmp_path_factory.mktemp("spark")) as opened:
            yield opened


@pytest.fixture
def project(stand_in, tmp_path):
    made = Project.init(tmp_path, Databricks(stand_in))
    made.contract("loads", {"columns": {"kg": "integer"}})
    made.sync()
    yield made
    made.drop()


def test_a_cluster_below_the_lowest_runtime_is_refused_and_one_at_it_builds(project):
    project.env["DATABRICKS_HTTP_PATH"] = CLUSTER
    refused = project.build(ok=False, env={RUNTIME_VARIABLE: "17.2.x-scala2.13"})
    assert "needs Databricks Runtime 17.3 or later" in refused.output
    assert project.relations() == {}
    built = project.build(env={RUNTIME_VARIABLE: "17.3.x-scala2.13"})
    assert "loads: 0 = 0 accepted + 0 quarantined + 0 excluded  PASS" in built.output


def test_a_command_says_the_same_on_compute_that_has_no_temporary_tables(project):
    project.load("loads", "kg\n5\n20\n")
    project.build()
    project.contract("loads", {"columns": {"kg": "integer"}, "rules": {"light": "kg < 10"}})
    usual = project.cli("preview", "loads")
    without = project.cli("preview", "loads", env={NO_TEMPORARY_TABLES_VARIABLE: "1"})
    assert "light" in usual.stdout
    assert without.stdout == usual.stdout
    assert [
        any("temporary table rowledger_preview" in write for write in result.writes) for result in (usual, without)
    ] == [True, False]


def test_a_warehouse_outside_ansi_mode_is_refused(project):
    setting = "type: databricks\n      session_properties: {ansi_mode: false}"
    project.write("profiles.yml", project.read("profiles.yml").replace("type: databricks", setting))
    assert "needs ANSI mode" in project.build(ok=False).output
    assert project.relations() == {}


def test_a_config_that_would_be_ignored_is_refused_and_a_missing_volume_is_told(project):
    project.write(
        "models/ours.yml",
        """
        models:
          - name: silver_loads
            config: {row_filter: {function: own_rows, columns: [kg]}, tblproperties: {a: b}, liquid_clustered_by: kg}
            columns: [{name: kg, column_mask: {function: hidden}}]
        """,
    )
    output = project.dbt("build", "-s", "+silver_loads", ok=False, env={"ROWLEDGER_LANDING": None}).output
    assert (
        "silver_loads has the config row_filter, tblproperties, liquid_clustered_by, column_mask on the column kg"
        in output
    )
    assert "note: no_landing" in output
    assert "silver_loads" not in project.relations()


def test_a_listing_that_is_cut_short_stops_the_build(project, stand_in):
    folder = stand_in.local(f"{project.warehouse.landing}/loads")
    folder.mkdir(parents=True)
    for number in range(1_002):
        (folder / f"b{number:012}.{'0' * 32}.parquet").write_text("x")
    assert "lists only 1,001 of the files" in project.build(ok=False).output


def test_a_collation_that_ignores_case_stops_the_build(project):
    project.execute("create table rowledger_progress (subject string collate utf8_lcase) using delta")
    assert "different keys may count as one" in project.build(ok=False).output
