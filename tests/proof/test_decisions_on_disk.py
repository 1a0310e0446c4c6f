"""A build uses the decisions as they stand on disk, or publishes nothing."""

import shutil

import pytest
from support.project import Project

from rowledger.decisions.seed import Decision, record
from rowledger.project import Project as Folder

LOADS = {"columns": {"id": "text", "kg": "integer"}, "reports": {"totals": {"measures": {"kg": "sum(kg)"}}}}
NOT_LOADED = "rowledger_decisions.csv holds decisions that are not in the warehouse yet"


def published(project):
    return project.value("select kg from published_totals")


@pytest.fixture(scope="module")
def replaced(new_project):
    """From these notes DuckDB would guess that the seed is quoted with apostrophes."""
    project = new_project()
    project.contract("loads", LOADS)
    for kg, note in {1: "+1 kg after reweighing", 10: "resent", 100: "the mistake was the drivers'"}.items():
        project.load("loads", f"id,kg\nL{kg},{kg}\n", name=f"{kg}.csv")
        project.load("loads", f"id,kg\nL{kg},{2 * kg}\n", "--replaces", f"{kg}.csv", "--note", note, name=f"{kg}b.csv")
    project.build()
    return project


@pytest.mark.both_engines
def test_a_command_that_does_not_load_a_new_withdrawal_publishes_nothing(replaced):
    assert published(replaced) == 222
    project = replaced.copy()
    project.load("loads", "id,kg\nL100,300\n", "--replaces", "100b.csv")
    assert NOT_LOADED in project.dbt("run", ok=False).output
    assert published(project) == 222
    project.build("--select", "tag:rowledger")
    assert project.column("select kg from snapshot_totals order by dbt_valid_from") == [222, 322]


def test_a_decision_that_was_taken_out_of_the_table_by_hand_is_missed(replaced):
    project = replaced.copy()
    project.execute("delete from rowledger_decisions where note = 'resent'")
    assert NOT_LOADED in project.dbt("run", ok=False).output
    assert published(project) == 222


def test_a_copy_of_a_built_project_uses_its_own_decisions_and_a_renamed_one_builds(replaced, tmp_path):
    original = replaced.copy()
    original.dbt("parse")
    copy = Project(shutil.copytree(original.root, tmp_path / "copy", symlinks=True))
    batch = original.value("select batch_id from rowledger_batches where source_file = '100b.csv'")
    record(Folder.open(original.root), [Decision("loads", "withdraw", batch_id=batch)], by="Ada", note="Sent in error")
    copy.build()
    assert published(copy) == 222
    renamed = Project(original.root.rename(tmp_path / "renamed"))
    renamed.build()
    assert published(renamed) == 22


def test_a_repair_after_21000_waivers_is_read_and_a_seed_past_a_megabyte_is_still_checked(project):
    project.contract("loads", LOADS)
    project.load("loads", "id,kg\n" + "".join(f"L{n},x\n" for n in range(21_002)))
    (batch,) = (file.name.split(".")[0] for file in project.root.glob("landing/loads/*.parquet"))
    folder = Folder.open(project.root)
    waivers = [Decision("loads", "waive", f"{batch}-{line}", reason="invalid_kg") for line in range(2, 21_002)]
    record(folder, waivers, by="Ada", note="Never weighed")
    record(folder, [Decision("loads", "repair", f"{batch}-21002", details={"kg": "7"})], by="Ada", note="Found")
    project.build()
    assert published(project) == 7
    record(folder, [Decision("loads", "repair", f"{batch}-21003", details={"kg": "1"})], by="Ada", note="Found")
    assert NOT_LOADED in project.dbt("run", ok=False).output
