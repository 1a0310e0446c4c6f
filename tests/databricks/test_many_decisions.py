"""Databricks takes 16 MiB in one statement, and the decisions may be more."""

import re

import pytest
from support.warehouses import Databricks

from rowledger.decisions import seed

REPAIRS, NOTE = 150, "'\\\"é" * 30_000


def test_a_longer_statement_is_refused(workspace):
    schema = Databricks(workspace)
    with pytest.raises(Exception, match=r"(?i)16 MiB|too.large"):
        schema.query(f"select length('{'x' * 2**24}')")
    schema.drop()


@pytest.mark.long
def test_decisions_of_more_than_that_are_previewed_and_built(project):
    project.contract("loads", {"key": ["id"], "columns": {"id": "text", "kg": "integer"}})
    project.load("loads", "id,kg\n" + "".join(f"L{number},x\n" for number in range(REPAIRS)))
    project.build()
    cell = NOTE.replace('"', '""')
    ids = project.column("select raw_row_id from bronze_loads")
    rows = "".join(f'loads,repair,{id},,,,"{{""kg"": ""5""}}",Ines,2025-10-28T06:00:00Z,"{cell}",1\n' for id in ids)
    assert project.write("seeds/decisions/rowledger_decisions.csv", f"{seed.HEADER}\n{rows}").stat().st_size > 2**24

    assert re.search(rf"\b{REPAIRS}\b.*accepted|accepted.*\b{REPAIRS}\b", project.cli("preview", "loads").stdout)
    project.build("--select", "rowledger_decisions")
    assert project.rows("select count(*), min(note), max(note) from rowledger_decisions") == [(REPAIRS, NOTE, NOTE)]
