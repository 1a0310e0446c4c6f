"""One test for each private interface of dbt that rowledger uses, so that a new dbt fails here, and by name."""

import json
import re
import subprocess
import sys
from textwrap import dedent

import pytest
from support.commands import plain_environment
from support.files_api import FilesApi
from support.project import REPOSITORY

from rowledger.dbt_internals.parsing import render
from rowledger.dbt_internals.saved_parse import SAVED_PARSE

FILES = {
    "models/writer.sql": """
        {% do rowledger._node_cache('probe').update({'word': 'own'}) %}
        {% do rowledger._invocation_cache('probe').update({'word': 'shared'}) if execute %}
        select '{{ rowledger._node_cache('probe').get('word') }}' as own
    """,
    "models/reader.sql": """
        {{ config(materialized='table') }}
        -- {{ ref('writer') }}
        select
            '{{ rowledger._node_cache('probe').get('word', 'nothing') }}' as of_the_node,
            '{{ rowledger._invocation_cache('probe').get('word') }}' as of_the_invocation,
            {{ rowledger._is_dbt_1() }} as is_dbt_1,
            '{{ rowledger._value_text(run_query("select cast(0 as decimal(38, 10))")[0][0]) if execute }}' as zero
    """,
    "models/tested.sql": "select {{ (graph.nodes | length > 0) if rowledger._is_unit_test() else false }} as has_graph",
    "models/probes.yml": """
        unit_tests: [{name: sees_the_graph, model: tested, given: [], expect: {rows: [{has_graph: true}]}}]
    """,
}

IN_A_PROCESS = """
import json, pathlib
import dbt_rowledger
from dbt.parser import read_files
from rowledger.dbt_internals import parsing
from rowledger.dbt_internals.connection import SYNCED, Connection

found = {"files": [], "logged": []}

def edit(content):
    found["files"] += list(content or {})
    parsing.log(SYNCED)

reader = read_files.yaml_from_file
Connection(pathlib.Path(), None, None).close()
found["reader_is_put_back"] = read_files.yaml_from_file is reader

dbt_rowledger.plugins.clear()  # It would put its own edit in the place of this one.
parsing.edit_property_files(edit)
connection = Connection(pathlib.Path(), None, found["logged"].append)
connection.reconnect()
found["macro"] = connection.macros["literal"]("it's")
found["rows"] = list(connection.stream(f"select 1 as {connection.quote('a b')} union all select 2 order by 1"))
connection.close()
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    for path, text in FILES.items():
        project.write(path, dedent(text))
    project.build("--select", "writer", "reader", "tested")
    return project


@pytest.fixture(scope="module")
def probed(built):
    run = subprocess.run(
        [sys.executable, "-c", IN_A_PROCESS],
        cwd=built.root,
        env=plain_environment() | {"DBT_PARTIAL_PARSE": "false"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_node_cache_lasts_for_one_node(built):
    assert (built.value("select own from writer"), built.value("select of_the_node from reader")) == ("own", "nothing")


def test_invocation_cache_is_shared_between_nodes(built):
    assert built.value("select of_the_invocation from reader") == "shared"


def test_is_dbt_1(built):
    assert built.value("select is_dbt_1 from reader") is True


def test_value_text_has_no_exponent(built):
    assert built.value("select zero from reader") == "0.0000000000"


def test_carry_graph_into_unit_test(built):
    results = json.loads(built.read("target/run_results.json"))["results"]
    assert [one["status"] for one in results if one["unique_id"].endswith("sees_the_graph")] == ["pass"]


def test_connection_gives_the_packages_macros(probed):
    assert probed["macro"] == "'it''s'"


def test_compiled_macros_are_kept_until_their_text_changes(built, tmp_path):
    project = built.copy()
    script = (
        "import pathlib; from rowledger.dbt_internals.connection import Connection;"
        "print(Connection(pathlib.Path(), None, None).macros['_counted'](2, 'line'))"
    )

    def call():
        environment = plain_environment() | {"TMPDIR": str(tmp_path)}
        said = subprocess.check_output([sys.executable, "-c", script], cwd=project.root, env=environment, text=True)
        return said.strip(), {path: path.stat().st_mtime_ns for path in tmp_path.glob("_jinja2-cache-*/*")}

    said, kept = call()
    assert said == "2 lines"
    assert kept
    assert call() == (said, kept)
    (macros,) = (path for path in project.root.glob("packages/**/*.sql") if "macro _counted(" in path.read_text())
    macros.write_text(macros.read_text().replace("noun ~ 's'", "noun ~ 'z'"))
    assert call()[0] == "2 linez"


def test_connection_streams_rows(probed):
    assert probed["rows"] == [[1], [2]]


def test_edit_property_files_sees_each_yaml_file(probed):
    assert {"seeds", "unit_tests"} <= set(probed["files"])


def test_the_edit_of_yaml_files_ends_with_the_dbt_command(probed):
    assert probed["reader_is_put_back"]


def test_log_reaches_the_running_dbt(probed):
    assert set(probed["logged"]) == {"rowledger: synced"}


def test_render_gives_a_number_as_dbt_does_in_yaml():
    assert [render(text, {"days": "30"}) for text in ("{{ days | as_number }}", "{{ days }}")] == [30, "30"]


def test_build_says_which_nodes_failed_and_which_it_skipped(built):
    project = built.copy()
    project.write("models/writer.sql", "select nothing from nowhere")
    script = (
        "import pathlib; from rowledger.dbt_internals.building import build;"
        "stopped = build(pathlib.Path(), None, print);"
        "print([(one.name, one.kind, one.is_skipped, 'nowhere' in one.message) for one in stopped])"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=project.root, env=plain_environment(), capture_output=True, text=True
    )
    assert run.stdout == "[('writer', 'model', False, True), ('reader', 'model', True, False)]\n", run.stderr


def test_settings_are_those_of_the_env_file_and_of_vars_yml(built):
    project = built.copy()
    project.write(".env", "DBT_TARGET=databricks\nDATABRICKS_SCHEMA=from_the_file\nDATABRICKS_CATALOG=\n")
    project.write("vars.yml", "vars: {rowledger_landing: /Volumes/a/b/c}")
    script = (
        "from rowledger.project import Project; from rowledger.project.profiles import find_target;"
        "project = Project.open(); print(find_target(project, None).places, project.volume)"
    )
    found = subprocess.check_output(
        [sys.executable, "-c", script], cwd=project.root, env=plain_environment(), text=True
    )
    assert found == "['main.from_the_file'] /Volumes/a/b/c\n"


def test_saved_parse_is_where_dbt_keeps_it(built):
    assert (built.root / "target" / SAVED_PARSE).is_file()


def test_sign_in_takes_a_targets_token(tmp_path, monkeypatch):
    databricks = pytest.importorskip("rowledger.dbt_internals.databricks", reason="dbt-databricks is not installed")
    monkeypatch.setenv("no_proxy", "*")
    with FilesApi(tmp_path) as api:
        config = databricks.sign_in({"host": api.url, "token": "dummy"})
    assert config.authenticate() == {"Authorization": "Bearer dummy"}


def test_each_macro_of_dbt_internals_has_its_test_here():
    macros = re.findall(r"\{% macro (\w+)", (REPOSITORY / "macros/dbt_internals/context.sql").read_text())
    assert [macro for macro in macros if not any(name.startswith(f"test{macro}") for name in globals())] == []
