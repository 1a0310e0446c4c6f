"""The memory that `pack` gives DuckDB. The benchmark measures its peak."""

import re

import pytest

SHOW = """
{% macro show() %}
    {% for deliveries in (10, 3000000) %}
        {% do run_query("set memory_limit = '2GiB'") %}
        {% do rowledger._spare_memory('range(' ~ deliveries ~ ')') %}
        {% do print('limit ' ~ run_query("select current_setting('memory_limit')")[0][0]) %}
    {% endfor %}
    {% do run_query("set memory_limit = '1GiB'") %}
    {% do rowledger._spare_memory('range(3000000)') %}
    {% do print('limit ' ~ run_query("select current_setting('memory_limit')")[0][0]) %}
{% endmacro %}
"""


@pytest.mark.dbt_1("the commands use dbt-core")
@pytest.mark.parametrize(
    ("setting", "limits"),
    [("", ["476.8 MiB", "1.3 GiB", "1.0 GiB"]), ("memory_limit: 2GiB", ["2.0 GiB", "2.0 GiB", "1.0 GiB"])],
)
def test_the_limit_grows_with_the_table_is_never_raised_and_yields_to_the_profile(project, setting, limits):
    project.write("macros/show.sql", SHOW)
    profile = project.read("profiles.yml").replace("config_options:", f"config_options:\n        {setting}")
    project.write("profiles.yml", profile)
    assert re.findall(r"^limit (.*)", project.dbt("run-operation", "show").output, re.MULTILINE) == limits
