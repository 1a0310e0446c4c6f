"""Builds that are killed, or that meet another, on DuckDB. Each kill leaves its remains to the next."""

import re

import pytest
from support.compare import assert_same_rows
from support.writes import After, Before

from rowledger.decisions.seed import Decision, record
from rowledger.project import Project

pytestmark = pytest.mark.dbt_1("dbt 2 cannot be stopped at a write")
CONTRACT = """
    key: [id]
    on_change: latest
    sequence_by: version
    columns: {id: text, version: integer, plant: text, kg: integer}
    rules:
      has_weight: kg > 0
    reports:
      plants: {grain: [plant], measures: {kg: sum(kg)}}
"""
STRICTER = CONTRACT.replace("kg > 0", "kg > 15")
HEADER = "id,version,plant,kg\n"
# Quarantine and excluded are written just as Silver is.
TABLES = "bronze_loads|stg_loads|silver_loads|ledger_loads|gold_plants|published_plants|snapshot_plants"


def write_to(tables):
    return rf"^(?:create (?:or replace )?table|insert into|merge into|update) \S*\.({tables}) "


def decide(project, *decisions):
    record(Project.open(project.root), decisions, by="Ada", note="Checked against the ticket")


def id_of(project, key):
    return project.value(f"select min(raw_row_id) from bronze_loads where id = '{key}'")


def kill_at_each_write(project, tables=TABLES):
    """Kill builds before and after each write in turn, let one end, and compare with a twin that was left alone."""
    whole = project.copy()
    written = [found[1] for write in whole.build().writes if (found := re.search(write_to(tables), write))]
    assert set(written) == set(tables.split("|"))
    for table in dict.fromkeys(written):
        for moment in (Before, After):
            project.build(kill=moment(write_to(table)))
    project.build()
    assert_same_rows(project, whole, history=False)


@pytest.fixture(scope="module")
def loads(new_project):
    """The tests run in order on this one project, and each leaves it built."""
    project = new_project()
    project.contract("loads", CONTRACT)
    project.sync()
    project.load("loads", HEADER + "A,1,P1,10\nB,1,P2,20\nC,1,P3,30\nD,1,P1,0\nA,1,P1,10\n")
    return project


@pytest.fixture
def built(loads):
    if "gold_plants" not in loads.relations():
        loads.build()
    return loads


@pytest.mark.long
def test_a_first_build_killed_at_any_write_ends_where_a_whole_one_does(loads):
    """Gold and the published table are first made just as Silver is."""
    kill_at_each_write(loads, "bronze_loads|stg_loads|silver_loads|ledger_loads|snapshot_plants")
    assert dict(loads.rows("select plant, kg from published_plants")) == {"P1": 10, "P2": 20, "P3": 30}


def test_a_later_build_with_decisions_and_a_moved_line_killed_at_any_write_ends_where_a_whole_one_does(built):
    built.load("loads", HEADER + "B,2,P1,25\nE,1,P1,0\n")
    decide(
        built,
        Decision("loads", "repair", id_of(built, "C"), details={"plant": "P4"}),
        Decision("loads", "repair", id_of(built, "D"), reason="has_weight", details={"kg": "5"}),
    )
    kill_at_each_write(built)
    assert dict(built.rows("select plant, kg from published_plants")) == {"P1": 40, "P4": 30}


def test_a_contract_or_a_decision_taken_back_after_a_kill_leaves_no_trace(built):
    before = built.copy()
    built.contract("loads", STRICTER)
    built.build(kill=After(write_to("stg_loads")))
    assert built.column("select distinct _reason from stg_loads where id = 'A'") == ["has_weight"]
    built.contract("loads", CONTRACT)
    built.build()
    assert_same_rows(built, before, history=False)

    seed = "seeds/decisions/rowledger_decisions.csv"
    decide(built, Decision("loads", "repair", id_of(built, "C"), details={"plant": "P9", "id": "A", "version": "7"}))
    built.build(kill=After(write_to("stg_loads")))
    assert built.column("select id from stg_loads where plant = 'P9'") == ["A"]
    built.write(seed, before.read(seed))
    assert "decisions_lost" in built.build(ok=False).output
    built.cli("forget", "loads", "--note", "Taken back")
    built.build()
    assert_same_rows(built, before, history=False, but=["rowledger_decisions"])


def test_the_second_of_two_builds_at_once_says_why_it_cannot_run_and_harms_nothing(built):
    built.load("loads", HEADER + "F,1,P7,70\n")
    with built.paused_build(After(write_to("stg_loads"))) as first:
        second = built.build(ok=False)
    assert "The warehouse is open in another program" in second.output and "Traceback" not in second.output
    assert f"PID {first.pid}" in second.output
    assert second.writes == []
    assert first.result.code == 0
    assert built.rows("select kg from published_plants where plant = 'P7'") == [(70,)]
    assert built.value(f"select count(*) from ledger_loads where raw_row_id = '{id_of(built, 'F')}'") == 1
