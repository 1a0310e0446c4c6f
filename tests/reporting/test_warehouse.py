"""How commands reach the warehouse."""

import json
import subprocess
import sys

import pytest
from support.commands import plain_environment

CONTRACT = {"key": ["id"], "columns": {"id": "text", "kg": "integer"}}

WHAT_IF = """
import json
from rowledger.decisions.seed import Decision
from rowledger.project import Project
from rowledger.warehouse import open_warehouse
from rowledger.warehouse.dry_run import next_outcomes, open_for

with open_warehouse(Project.open(), None) as warehouse:
    loads, found = warehouse.entity("loads"), []
    (row_id,) = open_for(loads, "invalid_kg")
    repaired = warehouse.what_if([], ["loads"]).plus([Decision("loads", "repair", row_id, details={"kg": "5"})])
    with repaired:
        found.append(next_outcomes(loads, [row_id])[row_id].outcome)
        with warehouse.what_if([], ["loads"]).plus([Decision("loads", "withdraw", row_id)]):
            found.append(next_outcomes(loads, [row_id])[row_id].outcome)
        found.append(next_outcomes(loads, [row_id])[row_id].outcome)
    found.append(next_outcomes(loads, [row_id])[row_id].outcome)
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("loads", CONTRACT)
    project.sync()
    project.load("loads", "id,kg\nA,heavy\n")
    project.build()
    return project


def test_a_what_if_ends_with_its_block_and_the_outer_one_holds_again(built):
    output = subprocess.check_output([sys.executable, "-c", WHAT_IF], cwd=built.root, env=plain_environment())
    assert json.loads(output) == ["accepted", "excluded", "accepted", "quarantined"]


def test_a_command_that_only_reads_does_not_sync(built):
    project = built.copy()
    project.contract("loads", CONTRACT | {"rules": {"positive": "kg > 0"}})
    for command in (["status"], ["explain", "loads", "id=A"], ["report"], ["quarantine", "loads"]):
        project.cli(*command)
    assert project.cli("sync", "--check", ok=None).code == 1


def test_a_deciding_command_syncs_and_says_so(built):
    project = built.copy()
    project.contract("loads", CONTRACT | {"rules": {"positive": "kg > 0"}})
    output = project.cli("waive", "loads", "--reason", "invalid_kg", "--note", "Lost", "--by", "Maria").output
    assert "synced the generated files" in output
    assert project.cli("sync", "--check", ok=None).code == 0
