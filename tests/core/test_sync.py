"""`rowledger sync`, and what it refuses."""

import pytest

LOADS = {"columns": {"id": "text", "no": "integer"}, "reports": {"totals": {"measures": {"n": "count(*)"}}}}


def test_an_empty_project_and_an_entity_with_no_batch_build(project):
    assert "rowledger" not in "".join(line for line in project.build().output.splitlines() if "PASS" in line)
    project.contract("loads", LOADS)
    assert "loads: 0 = 0 accepted + 0 quarantined + 0 excluded  PASS" in project.dbt("run").output
    assert project.rows("select n from published_totals") == [(0,)]


def test_check_names_the_files_that_an_edit_has_outdated(project):
    project.contract("loads", LOADS)
    project.sync()
    project.contract("loads", LOADS | {"reports": {"more": {"measures": {"n": "count(*)"}}}})
    output = project.sync("--check", ok=False).output
    assert "Run: rowledger sync" in output and "published_more.sql" in output and "gold_totals.sql" in output
    project.sync()
    project.sync("--check")


def test_the_models_of_a_removed_contract_go_and_the_users_files_stay(project):
    contract = project.contract("loads", LOADS)
    project.sync()
    mine = project.write("models/generated/loads/mine.sql", "select 1")
    contract.unlink()
    project.sync()
    assert [*project.root.glob("models/**/*.sql"), *project.root.glob("snapshots/**/*.sql")] == [mine]


@pytest.mark.parametrize("path", ["models/generated/loads/silver_loads.sql", "models/marts/gold_totals.sql"])
def test_a_file_that_sync_did_not_write_is_never_overwritten(project, path):
    project.contract("loads", LOADS)
    project.write(path, "select 1")
    assert f"{path} was not written by rowledger" in project.sync(ok=False).output
    assert project.read(path) == "select 1"
    assert not (project.root / "models/generated/loads/bronze_loads.sql").exists()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("columns: {id: text}\ncolumns: {no: text}", "models/loads.yml, line 7: not valid YAML"),
        ("columns: {id: {type: text, references: load.id}}", "unknown entity 'load'. Did you mean 'loads'?"),
        ("columns: {id: text}\nfrom: deliveries", "from: write ref('model') or source('name', 'table')"),
        (
            "columns: {id: text}\nreports: {Daily Totals: {}}",
            "line 7: reports: 'Daily Totals' is no name. Use lower case",
        ),
    ],
)
def test_a_contract_that_gives_no_graph_is_refused(project, keys, message):
    project.contract("loads", keys)
    assert message in project.sync(ok=False).output


def test_a_command_in_the_wrong_folder_says_where_to_go(project):
    assert f"Run this in {project.root}." in project.sync(cwd="models", ok=False).output
    assert "rowledger init DIR" in project.sync(cwd="..", ok=False).output
