"""Decisions under git: an older file, two branches, and a file that a merge or a spreadsheet has spoilt."""

import json
import re

import pytest
from support.branches import DECISIONS, git, on_two_branches

SIGNED = ("--by", "Ines", "--note", "Checked")
LOADS = {
    "key": ["id"],
    "business_day": "day",
    "columns": {"id": "text", "site": "text", "day": "date", "kg": "integer"},
    "reports": {"totals": {"measures": {"kg": "sum(kg)"}}},
}
HEADER = "id,site,day,kg\n"


def held_by(project, *args, **options):
    return re.findall(r"(?m)^(?:\S+ +)?loads: hold: (\w+)", project.build(*args, ok=None, **options).output)


def total(project):
    return project.value("select kg from published_totals")


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("loads", LOADS)
    lines = "A,S,2025-10-27,14000\nB,S,2025-11-03,x\nC,S,2025-11-03,y\n"
    lines += "".join(f"D,S,2025-11-03,{kg}\n" for kg in (1, 2, 3))
    project.load("loads", HEADER + lines, name="first.csv")
    project.build()
    return project


@pytest.fixture
def project(built):
    return built.copy()


def deciding(project, *commands):
    return lambda: [project.cli(word, "loads", *words, *SIGNED) for word, *words in map(str.split, commands)]


@pytest.mark.both_engines
@pytest.mark.long
def test_an_older_file_is_a_hold_in_every_build_until_its_decisions_are_restored_or_let_go(project):
    older = project.read(DECISIONS)
    deciding(project, "close 2025-10 --source-complete")()
    project.load("loads", HEADER + "L,S,2025-10-28,30000\n")
    project.build()
    signed = project.read(DECISIONS)

    project.write(DECISIONS, older)
    deciding(project, "waive id=B")()
    assert held_by(project) == ["decisions_lost"]
    assert "decisions_lost" in project.dbt("run", ok=False).output
    assert total(project) == 14_001
    assert "decisions_lost" in project.cli("close", "loads", "2025-10", "--source-complete", *SIGNED, ok=False).output

    other = project.copy()
    project.cli("restore")
    assert set(signed.splitlines()) < set(project.read(DECISIONS).splitlines())
    assert (held_by(project), total(project)) == ([], 14_001)

    deciding(other, "forget")()
    assert (held_by(other), total(other)) == ([], 44_001)
    let_go = other.read(DECISIONS)
    other.write(DECISIONS, let_go + signed.removeprefix(older))
    assert (held_by(other), total(other)) == ([], 14_001)
    other.write(DECISIONS, let_go)
    assert json.loads(other.cli("preview", "--json").stdout)["entities"][0]["held_by"] == ["decisions_lost"]


@pytest.mark.both_engines
@pytest.mark.long
def test_independent_decisions_merge_and_contrary_ones_hold_until_that_point_is_decided_again(project):
    batch = project.value("select min(_batch_id) from bronze_loads")
    one, other = ("repair id=B kg=10", "waive id=C"), ("repair id=B site=T", "waive id=C")
    on_two_branches(project, deciding(project, *one), deciding(project, *other))
    assert (held_by(project), total(project)) == ([], 14_011)

    one, other = ("repair id=B kg=500", f"accept {batch}-6"), ("repair id=B kg=5000", f"accept {batch}-7")
    on_two_branches(project, deciding(project, *one), deciding(project, *other))
    deciding(project, "repair id=B site=U")()
    assert held_by(project) == ["decisions_conflict"]
    assert (
        project.value(
            "select max_by(failing_rows, checked_at) from rowledger_checks where check_name = 'decisions_conflict'"
        )
        == 2
    )
    assert total(project) == 14_011
    deciding(project, "repair id=B kg=500", f"accept {batch}-6")()
    assert (held_by(project), total(project)) == ([], 14_502)


def test_a_repair_that_is_later_than_a_replacement_which_it_did_not_know_is_a_hold(project):
    resent = HEADER + "A,S,2025-10-27,13000\nB,S,2025-11-03,x\n"
    on_two_branches(
        project, lambda: project.load("loads", resent, "--replaces", "first.csv"), deciding(project, "repair id=B kg=5")
    )
    assert "decisions_conflict" in held_by(project)
    deciding(project, "withdraw --batch first.csv", "repair id=B kg=5")()
    assert (held_by(project), total(project)) == ([], 13_005)


def test_a_replacement_whose_withdrawal_is_on_another_branch_does_not_count_beside_the_old_file(project):
    def leave_it_out():
        assert held_by(project) == ["replaced_lines"]
        deciding(project, "withdraw --batch new.csv")()

    resent = HEADER + "E,S,2025-10-27,13000\n"
    on_two_branches(
        project, lambda: project.load("loads", resent, "--replaces", "first.csv", name="new.csv"), leave_it_out
    )
    assert held_by(project) == ["decisions_conflict"]


def test_what_one_branch_approves_and_another_rejects_is_a_hold(project):
    project.contract("loads", LOADS | {"approval": {"approvers": ["Carla"], "above": {"kg": 100}}})
    deciding(project, "repair id=B kg=500")()
    approve, reject = (
        lambda flags=flags: project.cli("approve", "loads", "--by", "Carla", *flags) for flags in ([], ["--reject"])
    )
    on_two_branches(project, approve, reject)
    assert held_by(project) == ["decisions_conflict"]


@pytest.mark.parametrize("plugin", [True, False])
def test_a_file_with_a_conflict_or_with_semicolons_is_refused_by_name(project, plugin):
    deciding(project, "waive id=B")()
    header, row = project.read(DECISIONS).splitlines(keepends=True)
    env = {} if plugin else {"ROWLEDGER_NO_SYNC": "1"}
    for text, cause in {
        f"{header}<<<<<<< HEAD\n{row}=======\n>>>>>>> other\n": "delete the lines with <<<<<<<",
        (header + row).replace(",", ";"): "line 1: it was saved with semicolons",
    }.items():
        project.write(DECISIONS, text)
        output = project.build(ok=False, env=env).output
        assert "rowledger_decisions.csv" in output and cause in output
    assert project.value("select _status from quarantine_loads where id = 'B'") == "open"


@pytest.mark.both_engines
def test_a_rule_and_its_waivers_reach_a_warehouse_that_has_built_neither(project):
    stricter, branch = LOADS | {"rules": {"heavy": "kg > 100"}}, project.copy()
    branch.contract("loads", stricter)
    branch.build()
    deciding(branch, "waive --reason heavy")()
    project.contract("loads", stricter)
    project.write(DECISIONS, branch.read(DECISIONS))
    project.cli("preview")
    assert (held_by(project), total(project)) == ([], 14_000)
    assert project.column("select distinct _status from quarantine_loads where _reason = 'heavy'") == ["waived"]


def test_git_ignores_what_a_killed_command_leaves(project):
    git(project, "init", "--quiet")
    project.write("seeds/decisions/.rowledger_decisions.csv.123.partial", "")
    assert "partial" not in git(project, "status", "--porcelain", "--untracked-files=all")
