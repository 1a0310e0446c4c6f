"""`dbt build` alone follows an edit. Where dbt runs without rowledger, the committed models do, or stop."""

import json
import re
import shutil

import pytest

from rowledger.contracts.variables import Variables
from rowledger.generating import plugin
from rowledger.generating import sync as syncing
from rowledger.project import Project

NO_WHEEL = {"ROWLEDGER_NO_SYNC": "1"}
LOADS = """
    key: [id]
    columns:
      id: {type: text, description: The ticket.}
      kg: {type: integer, max: "{{ var('most', 100) }}"}
      site: "{{ var('site_type', 'text') }}"
    exclude:
      elsewhere: site = '{{ env_var("SKIPPED_SITE", target.name) }}'
    rules:
      heavy: kg >= {{ var('least', 5) }}
      even: kg % 2 = 0
    quarantine: {keep_days: "{{ var('keep', 10) | as_number }}"}
    reports:
      totals: {measures: {kg: sum(kg)}}
"""


def reasons(project):
    return dict(project.rows("select id, _reason from stg_loads"))


def generated(project):
    return {path: path.read_bytes() for path in project.root.glob("[ms]*/**/*") if path.is_file()}


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("loads", LOADS)
    project.load("loads", "id,kg,site\nA,2,N\nB,50,N\nC,200,S\nD,3,N\n")
    assert "rowledger: synced the generated files" in project.build().output
    return project


def test_a_reviewer_finds_the_columns_the_rules_and_the_dedup_on_one_screen(built):
    model = built.read("models/generated/loads/stg_loads.sql")
    for text in ["'kg': 'integer'", "kg % 2 = 0", "var('least', 5)", "first_of_each_key(run, key=['id'])"]:
        assert text in model
    assert len(model.splitlines()) < 40


def test_each_compiled_step_has_a_comment_and_each_staged_column_its_docs(built):
    (compiled,) = built.root.glob("target/compiled/**/stg_loads.sql")
    steps = re.findall(r"(?m)^(.*)\n+(\S+) as (?:materialized )?\($", compiled.read_text())
    assert len(steps) > 10 and [name for before, name in steps if not before.startswith("--")] == []
    assert not re.search(r"'' = ''|false as _held|when _late|when _deletes", compiled.read_text())
    documented = json.loads(built.read("target/manifest.json"))["nodes"]["model.plant.stg_loads"]["columns"]
    assert {name for name, column in documented.items() if column["description"]} == set(
        built.records("from stg_loads")[0]
    )
    assert documented["id"]["description"] == "The ticket."


@pytest.mark.both_engines
def test_with_no_wheel_variables_still_work_and_an_edit_stops_the_build(built):
    assert reasons(built) == {"A": "heavy", "B": None, "C": "out_of_range_kg", "D": "heavy"}
    project = built.copy()
    project.dbt("run", "--vars", "{most: 40, least: -1, keep: 1}", env=NO_WHEEL | {"SKIPPED_SITE": "S"})
    assert reasons(project) == {"A": None, "B": "out_of_range_kg", "C": "elsewhere", "D": "even"}
    project.sync("--check", env={"SKIPPED_SITE": "S"})

    project.contract("loads", LOADS.replace("% 2", "% 5"))
    stale = "models/loads.yml: rules: this has changed since its models were written. Run: rowledger sync"
    assert stale in project.build(ok=False, env=NO_WHEEL).output


def test_with_no_wheel_a_new_order_a_new_or_deleted_contract_an_edited_model_and_an_old_stub_each_stop_it(built):
    project = built.copy()
    project.dbt("parse")
    heavy, even = re.findall(r"      (?:heavy|even):.*\n", LOADS)
    project.contract("loads", LOADS.replace(heavy + even, even + heavy))
    assert "rules: this has changed since" in project.build(ok=False, env=NO_WHEEL).output
    project.contract("loads", LOADS)

    sites = project.contract("sites", {"columns": {"id": "text"}})
    assert "stg_sites, which has no models yet. Run: rowledger sync" in project.build(ok=False, env=NO_WHEEL).output
    sites.unlink()

    (project.root / "models/loads.yml").unlink()
    assert "the contract of loads is gone" in project.build(ok=False, env=NO_WHEEL).output
    project.contract("loads", LOADS)

    model = "models/generated/loads/stg_loads.sql"
    project.write(model, project.read(model).replace("% 2", "% 5"))
    assert "Edit the contract, not the model" in project.dbt("run", "-s", "stg_loads", ok=False, env=NO_WHEEL).output

    project.write(model, "{{ rowledger.staging('loads') }} {#- Written by rowledger sync #}")
    (project.root / "models/generated/loads/rowledger_contract_loads.sql").unlink()
    assert "Run: rowledger init ." in project.build(ok=False, env=NO_WHEEL).output
    project.dbt("parse")
    project.sync("--check")


@pytest.mark.parametrize(("old", "new"), [("% 2", "% 5"), ("\n}) }}", "\n    'allow': ['one_unit'],\n}) }}")])
def test_with_no_wheel_an_edited_compiled_contract_publishes_nothing(built, old, new):
    project, compiled = built.copy(), "models/generated/loads/rowledger_contract_loads.sql"
    project.write(compiled, project.read(compiled).replace(old, new, 1))
    run = project.dbt("run", "-s", "published_totals", ok=False, env=NO_WHEEL)
    assert "rowledger_contract_loads.sql" in run.output
    assert [write for write in run.writes if "published_totals" in write] == []


def test_a_changed_rule_is_a_modified_model_and_reading_changes_no_file(built):
    project = built.copy()
    project.dbt("parse", "--target-path", "before")
    project.contract("loads", LOADS.replace("% 2", "% 3"))
    files = generated(project)
    assert "The contract has changed" in project.cli("status").output
    assert "stg_loads.sql" in project.sync("--check", ok=False).output
    assert generated(project) == files
    project.build("--select", "state:modified+", "--state", "before")
    assert reasons(project)["B"] == "even"


def test_a_contract_that_is_put_back_with_its_old_time_is_followed(built):
    project = built.copy()
    project.dbt("parse")
    backup = shutil.copytree(project.root / "models", project.root / "backup")
    project.contract("loads", LOADS.replace("% 2", "% 3"))
    project.dbt("parse")
    shutil.copytree(backup, project.root / "models", dirs_exist_ok=True)
    assert "4 = 1 accepted + 3 quarantined" in project.build().output


def test_a_mistake_is_one_message_with_no_trace_of_macros(built):
    project = built.copy()
    output = project.build("--vars", "{most: 1.5}", ok=False).output
    assert "models/loads.yml, line 9: columns.kg.max: 1.5 does not fit integer" in output
    assert "macro" not in output and "Traceback" not in output


PLAIN = "columns: {id: text, kg: integer}\nrules: {heavy: kg > 5}"
MODEL = "models/generated/loads/stg_loads.sql"


def syncs_at_a_start(project, monkeypatch):
    """Whether the plugin ran a sync, as dbt was about to parse."""
    calls, whole, opened = [], syncing.sync, Project.open(project.root)
    with monkeypatch.context() as patched:
        patched.setattr(syncing, "sync", lambda *given, **named: calls.append(1) or whole(*given, **named))
        opened.target_folder.mkdir(exist_ok=True)
        plugin._sync(opened, Variables(opened), opened.target_folder)
    return bool(calls)


def test_a_sync_is_passed_over_only_while_nothing_that_it_reads_has_changed(project, monkeypatch):
    project.contract("loads", PLAIN)
    assert [syncs_at_a_start(project, monkeypatch) for _ in range(3)] == [True, True, False]
    for change in [
        lambda: project.contract("loads", PLAIN.replace("5", "6")),
        lambda: project.write(MODEL, project.read(MODEL).replace("kg > 6", "kg > 7")),
        lambda: (project.root / MODEL).unlink(),
        lambda: (project.root / "seeds/decisions/rowledger_decisions.csv").unlink(),
        lambda: project.write("seeds/history_loads.csv", "id\n"),
        lambda: project.write("dbt_project.yml", project.read("dbt_project.yml") + "\n"),
    ]:
        change()
        assert syncs_at_a_start(project, monkeypatch)
        syncs_at_a_start(project, monkeypatch)
        assert "kg > 6" in project.read(MODEL) and not syncs_at_a_start(project, monkeypatch)


def test_a_contract_with_a_variable_is_synced_at_every_start(project, monkeypatch):
    project.contract("loads", """columns: {id: text, kg: "{{ env_var('KG_TYPE', 'integer') }}"}""")
    assert all(syncs_at_a_start(project, monkeypatch) for _ in range(3))
    monkeypatch.setenv("KG_TYPE", "decimal(9,2)")
    syncs_at_a_start(project, monkeypatch)
    assert "decimal(9,2)" in project.read(MODEL)
