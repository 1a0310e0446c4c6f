"""Production, and a target for a pull request beside it."""

import json
import shutil

import pytest

from team.plant import HEADER, LOADS, STRICTER, id_of

CI = "    ci: {type: duckdb, path: warehouse.duckdb, schema: ci}\n    databricks:\n"
CI_IN_ITS_OWN_FILE = CI.replace(
    "warehouse.duckdb, schema: ci", "ci.duckdb, attach: [{path: warehouse.duckdb, read_only: true}]"
)
AGAINST_PRODUCTION = ("--target", "ci", "--state", "prod")


@pytest.fixture
def team(built_plant, plant):
    plant.write("profiles.yml", plant.read("profiles.yml").replace("    databricks:\n", CI))
    plant.write("prod/manifest.json", built_plant.read("target/manifest.json"))
    return plant


def production(project):
    return {name: sorted(map(str, project.rows(f"select * from main.{name}"))) for name in project.relations()}


def test_a_changed_entity_is_built_from_productions_bronze(team):
    before = production(team)
    shutil.rmtree(team.root / "landing")
    team.contract("loads", STRICTER)
    build = team.build("-s", "state:modified+", "--defer", *AGAINST_PRODUCTION)
    assert "loads: 4 = 1 accepted + 3 quarantined + 0 excluded  PASS" in build.output
    assert team.rows("select kg, fee from ci.published_daily") == [(100, 200)]
    assert not team.rows(
        "select 1 from information_schema.tables where table_schema = 'ci' and table_name like '%plants'"
    )
    assert production(team) == before
    assert "4 deliveries = 1 accepted + 3 quarantined" in team.cli("status", "loads", "-t", "ci").output


def test_slim_ci_in_a_project_of_their_own_sees_productions_lines(built_plant, plant):
    """Production is another file, attached to the target of the pull request, and the project sets no flag."""
    name = plant.read("dbt_project.yml").split("name: ")[1].split()[0]
    plant.write("profiles.yml", plant.read("profiles.yml").replace("    databricks:\n", CI_IN_ITS_OWN_FILE))
    plant.write("dbt_project.yml", f"{{name: {name}, profile: {name}}}")
    plant.write("prod/manifest.json", built_plant.read("target/manifest.json"))
    shutil.rmtree(plant.root / "landing")
    plant.contract("loads", LOADS | {"rules": {"heavy": "kg > 1000"}})
    build = plant.build("-s", "state:modified+", "--defer", *AGAINST_PRODUCTION)
    assert "loads: 4 = 0 accepted + 4 quarantined + 0 excluded  PASS" in build.output
    ran = [result["unique_id"] for result in json.loads(plant.read("target/run_results.json"))["results"]]
    assert [one for one in ran if "plants" in one or one.endswith(".bronze_loads")] == []


@pytest.mark.parametrize("has_landing", [False, True])
def test_a_deferred_build_that_selects_bronze_starts_from_productions(team, has_landing):
    """The target has its own file. A second schema of production's would take the landed batches by itself."""
    before = production(team)
    team.write("profiles.yml", team.read("profiles.yml").replace(CI, CI_IN_ITS_OWN_FILE))
    if not has_landing:
        shutil.rmtree(team.root / "landing")
    team.contract("loads", STRICTER)
    for _ in range(2):
        build = team.build("--defer", *AGAINST_PRODUCTION)
        assert "loads: 4 = 1 accepted + 3 quarantined + 0 excluded  PASS\n" in build.output
    assert team.in_target("ci").rows("select kg, fee from published_daily") == [(100, 200)]
    assert production(team) == before


@pytest.mark.dbt_1("dbt 2 cannot clone on DuckDB")
def test_a_clone_is_built_on_and_production_stays(team):
    before = production(team)
    team.dbt("clone", *AGAINST_PRODUCTION)
    team.load("loads", HEADER + "E,P1,2025-10-27,1\n")
    assert "loads: 5 = 3 accepted + 2 quarantined + 0 excluded  PASS" in team.build("--target", "ci").output
    assert team.rows("select kg from ci.published_daily") == [(106,)]
    assert production(team) == before


def test_a_decision_on_a_batch_that_the_target_lacks_only_warns(team):
    wrong = id_of(team, "C")
    team.cli("waive", "loads", wrong, "--note", "Never came")
    shutil.rmtree(team.root / "landing/loads")
    team.load("loads", HEADER + "E,P1,2025-10-27,1\n")
    output = team.build("--target", "ci").output
    assert "1 of its decisions name a batch or a source row that this target does not have" in output

    seed = "seeds/decisions/rowledger_decisions.csv"
    here = team.value("select raw_row_id from ci.bronze_loads")
    team.write(seed, team.read(seed).replace(wrong, f"{here}0"))
    assert f"{here}0" in team.build("--target", "ci", ok=False).output


def test_selections_with_their_parents_build(team):
    team.load("plants", "plant,rate\nP3,10\n")
    assert "loads: 4 = 3 accepted + 1 quarantined + 0 excluded  PASS" in team.build("-s", "+published_daily").output
    assert team.value("select sum(fee) from published_daily") == 285
    assert (
        "loads: 4 = 3 accepted + 1 quarantined + 0 excluded  PASS" in team.build("-s", "@stg_loads", "-t", "ci").output
    )


def test_layers_may_share_an_alias(project):
    layers = "".join(f"        {layer}_loads: {{+schema: {layer}, +alias: loads}}\n" for layer in ("bronze", "silver"))
    name = project.read("dbt_project.yml").split("name: ")[1].split()[0]
    project.write(
        "dbt_project.yml",
        f"{project.read('dbt_project.yml')}models:\n  {name}:\n    generated:\n      loads:\n{layers}",
    )
    project.contract("loads", {"columns": {"kg": "integer"}, "reports": {"sums": {"measures": {"kg": "sum(kg)"}}}})
    for kg in (4, 5):
        project.load("loads", f"kg\n{kg}\n")
        assert "PASS\n" in project.build().output
    assert project.rows("select (select count(*) from main_silver.loads), kg from published_sums") == [(2, 9)]
    assert "2 deliveries = 2 accepted" in project.cli("status").output


@pytest.mark.parametrize("variable", ["DBT_TARGET", "DBT_ENGINE_TARGET"])
def test_load_follows_the_target_that_dbt_would(project, variable):
    project.contract("loads", {"columns": LOADS["columns"] | {"plant": "text"}})
    output = project.load("loads", HEADER, env={variable: "databricks"}, ok=False).output
    assert "The target 'databricks' is Databricks" in output
