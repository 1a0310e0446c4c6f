"""A batch with too much in quarantine holds its entity, and those that read its Silver."""

import pytest

from rowledger.decisions.seed import Decision, record
from rowledger.project import Project

PLANTS = {
    "key": ["id"],
    "columns": {"id": "text", "size": "integer"},
    "rules": {"positive": "size > 0", "even": "size % 2 = 0"},
    "quarantine": {"hold_above": 0.25},
}
LOADS = {
    "columns": {"plant": {"type": "text", "references": {"to": "plants.id", "accepted": True}}},
    "reports": {"loads": {"measures": {"n": "count(*)"}}},
}


def verdicts(project):
    latest = (
        "select entity, verdict from rowledger_runs where started_at = (select max(started_at) from rowledger_runs)"
    )
    return dict(project.rows(latest))


@pytest.fixture(scope="module")
def plants(new_project):
    """One of four plants is in quarantine, which is at the limit and not above it."""
    project = new_project()
    project.contract("plants", PLANTS)
    project.contract("loads", LOADS)
    project.sync()
    project.load("plants", "id,size\nA,2\nB,2\nC,2\nD,-1\n")
    project.load("loads", "plant\nA\nE\n")
    project.build()
    return project


@pytest.mark.both_engines
def test_a_batch_above_the_limit_holds_its_entity_and_the_child_until_it_is_waived(plants):
    plants.load("plants", "id,size\nE,2\nF,0\n")
    output = plants.build(ok=False).output
    assert "plants: hold: hold_above" in output and "loads: hold: parents_pass" in output
    failed = {name: one["message"] for name, one in plants.test_results().items() if one["status"] == "error"}
    assert "plants_sound_inputs" in failed and all("hold_above failed for plants" in why for why in failed.values())
    assert "hold_above failed for plants" in plants.dbt("test", "-s", "plants_gate_conditions", ok=False).output
    assert verdicts(plants) == {"plants": "HOLD", "loads": "HOLD"}
    assert plants.value("select n from published_loads") == 1

    waived = plants.value("select raw_row_id from quarantine_plants where id = 'F'")
    waiver = Decision("plants", "waive", waived, reason="positive")
    record(Project.open(plants.root), [waiver], by="Ada", note="Never opened")
    plants.build()
    assert verdicts(plants) == {"plants": "PASS", "loads": "PASS"}
    assert plants.value("select n from published_loads") == 2


def test_a_new_order_of_the_rules_and_nothing_else_changes_the_reason(plants):
    plants.contract("plants", PLANTS | {"rules": dict(reversed(PLANTS["rules"].items()))})
    assert "Unable to do partial parsing" not in plants.build().output
    quarantined = plants.rows("select raw_row_id, _reason, _dq_failed_rules from quarantine_plants where id = 'D'")
    ((id, *why),) = quarantined
    assert why == ["even", ["even", "positive"]]
    assert plants.rows("select raw_row_id, _attempt, _reason from ledger_plants where _attempt > 1") == [
        (id, 2, "even")
    ]


def test_sync_refuses_a_cycle_by_name(project):
    project.contract("plants", PLANTS | {"lookups": {"load": {"to": "loads", "by": {"id": "plant"}}}})
    project.contract("loads", LOADS)
    output = project.sync(ok=False).output
    assert "loads -> plants -> loads" in output or "plants -> loads -> plants" in output
    assert not list(project.root.glob("models/**/stg_loads.sql"))
