"""Where dbt 2.0.0a4 differs from dbt-core, in a project that has no rowledger in it.

Each is worked round in the macros, or named in docs/reference/dbt-versions.md.
One that a later dbt 2 mends fails here.
"""

import re

import pytest
from support.project import Project

ZONE = "run_query(\"select current_setting('TimeZone')\").rows[0][0]"
# name: (Jinja, what dbt-core gives, what dbt 2 gives)
DIFFERENCES = {
    "conditional_return": ("{{ early() }}", "early", ""),
    "chained_comparison": ("{{ 0 < 5 <= 2 }}", "False", "True"),
    "format_fills_a_value": ("{{ '{0} {1}'.format('{1}', 'b') }}", "{1} b", "b b"),
    "fullmatch": ("{{ modules.re.fullmatch('a|ab', 'ab') is not none }}", "True", "False"),
    "word_characters": ("{{ modules.re.sub('\\\\W', '', 'm²') }}", "m²", "m"),
    "hex_escape": ("{{ '\\x41' }}", "A", "\\x41"),
    "sum_of_attribute": ("{{ [{'a': [1]}] | sum(attribute='a', start=[]) | join }}", "1", "a"),
    "sort_by_two": ("{{ ([{'a': 2, 'b': 0}, {'a': 1, 'b': 0}] | sort(attribute='a,b'))[0].a }}", "1", "2"),
    "default_none": ("{{ [] | first | default(none) }}", "None", ""),
    "loop_over_a_growing_list": (
        "{% set l = [1] %}{% for n in l %}{{ n }}{% do l.append(2) if n == 1 %}{% endfor %}",
        "12",
        "1",
    ),
    "long_number_in_json": ("{{ fromjson('[100000000000000000001]')[0] is float }}", "False", "True"),
    "order_of_json": ("{{ tojson({'b': 1, 'a': 2}) }}", '{"b": 1, "a": 2}', '{"a": 2, "b": 1}'),
    "microseconds": ("{{ run_started_at.strftime('%f') | length }}", "6", "9"),
    "quote": ("{{ adapter.quote('a\"b') }}", '"a""b"', '"a"b"'),
    "round_a_half": ("{{ 0.125 | round(2) }}", "0.12", "0.13"),
    "yaml": ("{{ fromyaml('yes') }}", "True", "yes"),
    "session": (f"{{% do run_query(\"set TimeZone = 'Asia/Tokyo'\") %}}{{{{ {ZONE} }}}}", "Asia/Tokyo", "UTC"),
    "hooks_in_the_graph": (
        "{{ graph.nodes | select('in', 'operation.bare.bare-on-run-end-0') | list | length }}",
        "1",
        "0",
    ),
}


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("bare"))
    project.on_dbt_2, project.env = False, {"TZ": "UTC"}
    project.write("dbt_project.yml", "{name: bare, profile: bare, on-run-end: \"select error('stop')\"}")
    outputs = "{prod: {type: duckdb, path: warehouse.duckdb}, ci: {type: duckdb, path: warehouse.duckdb, schema: ci}}"
    project.write("profiles.yml", f"bare: {{target: prod, outputs: {outputs}}}")
    project.write("macros/early.sql", "{% macro early() %}{% do return('early') if true %}{% endmacro %}")
    for name, (jinja, _, _) in DIFFERENCES.items():
        said = f"{{% set said %}}{jinja}{{% endset %}}{{% do print('@{name}=' ~ said) %}}"
        project.write(f"models/{name}.sql", f"{{% if execute %}}{said}{{% endif %}} select 1 as one")
    return project, project.dbt("run", ok=None), project.dbt_2("run", ok=None)


@pytest.mark.parametrize("name", DIFFERENCES)
def test_jinja_gives_another_value(bare, name):
    assert tuple(re.search(f"@{name}=(.*)", run.output)[1] for run in bare[1:]) == DIFFERENCES[name][1:]


def test_an_error_in_a_hooks_select_fails_no_build(bare):
    assert [run.code for run in bare[1:]] == [1, 0]


def test_a_deferred_node_has_productions_schema_in_the_graph(bare):
    project = bare[0].copy()
    project.write("prod/manifest.json", bare[0].read("target/manifest.json"))
    schema = "{% do print('@' ~ graph.nodes['model.bare.quote'].schema) if execute %}"
    project.write("models/reader.sql", schema + "select * from {{ ref('quote') }}")
    assert "@main" in project.dbt_2("run", "-s", "reader", "--defer", "--state", "prod", "--target", "ci").output


def test_it_cannot_give_an_instant_to_a_unit_test_and_keeps_a_seeds_null_as_text(bare):
    project = bare[0].copy()
    project.write("seeds/notes.csv", "id,note\n1,ok\n2,NULL\n")
    project.write("models/times.sql", "select now() as moment, 1 as one")
    project.write("models/reader.sql", "select one from {{ ref('times') }}")
    given = "given: [{input: ref('times'), rows: [{one: 1}]}]"
    project.write(
        "models/unit.yml", f"unit_tests: [{{name: unit, model: reader, {given}, expect: {{rows: [{{one: 1}}]}}}}]"
    )
    assert "CAST(NULL AS STRUCT<timestamp" in project.dbt_2("build", "-s", "notes", "+reader", ok=False).output
    assert project.column("select note from notes order by id") == ["ok", "NULL"]


def test_it_cannot_clone_on_duckdb(bare):
    project = bare[0].copy()
    project.write("prod/manifest.json", bare[0].read("target/manifest.json"))
    assert "materialization_view_duckdb" in project.dbt_2("clone", "--state", "prod", "-t", "ci", ok=False).output
