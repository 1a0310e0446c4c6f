"""The catalogue, its queries and its cases agree."""

import re

import pytest
from findings.cases import GROUPS
from support.project import REPOSITORY

from rowledger.findings import catalogue

MACROS = "".join(file.read_text() for file in (REPOSITORY / "macros").rglob("*.sql"))
PYTHON = "".join(file.read_text() for file in (REPOSITORY / "src").rglob("*.py"))


def named(by):
    return {name for name, entry in catalogue().items() if entry.by == by}


def test_each_finding_of_the_build_has_a_query_and_each_query_a_finding():
    queries = set(re.findall(r"macro _find_(\w+)\(contract, scope\)", MACROS))
    assert queries - named("load") == named("build")


@pytest.mark.parametrize(
    ("by", "pattern"),
    [("load", r'FileFinding\(\s*"(\w+)"'), ("command", r"def _find_(\w+)"), ("status", r'saying\(\s*"(\w+)"')],
)
def test_each_finding_of_python_is_made_there(by, pattern):
    assert named(by) <= set(re.findall(pattern, PYTHON))


def test_nothing_of_the_proof_can_be_accepted_acknowledged_or_allowed():
    proof = [entry for entry in catalogue().values() if entry.answers == "balance"]
    assert {"exactly_one_outcome", "grain_balance"} <= {entry.name for entry in proof}
    assert {(one.level, one.accept, one.acknowledge, one.allow) for one in proof} == {("hold", False, False, False)}


def test_each_finding_has_a_case_in_which_its_cure_is_run():
    """Only Databricks has no_landing. tests/databricks/test_runtime.py has it, and every other test there its cure."""
    cases = {entity.partition("__")[0] for group in GROUPS.values() for entity in group}
    assert cases == catalogue().keys() - {"no_landing"}
