"""How commands reach the warehouse."""

import re

from support.project import REPOSITORY


def test_every_macro_that_python_calls_exists():
    macros = "".join(path.read_text() for path in REPOSITORY.glob("macros/**/*.sql"))
    source = "".join(path.read_text() for path in REPOSITORY.glob("src/rowledger/**/*.py"))
    called = set(re.findall(r"""\.call\(\s*["'](\w+)""", source))
    assert len(called) > 40
    assert called - set(re.findall(r"\{% macro (\w+)", macros)) == set()


def test_only_a_deciding_command_syncs_and_it_says_so(project):
    contract = {"key": ["id"], "columns": {"id": "text", "kg": "integer"}}
    project.contract("loads", contract)
    project.sync()
    project.load("loads", "id,kg\nA,heavy\n")
    project.build()
    project.contract("loads", contract | {"rules": {"positive": "kg > 0"}})
    for command in (["status"], ["explain", "loads", "id=A"], ["report"], ["quarantine", "loads"]):
        assert "synced" not in project.cli(*command).output
    project.cli("sync", "--check", ok=False)
    output = project.cli("waive", "loads", "--reason", "invalid_kg", "--note", "Lost", "--by", "Maria").output
    assert "synced the generated files" in output
    project.cli("sync", "--check")
