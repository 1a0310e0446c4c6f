"""Every row of every public relation is the same on dbt 2 as on dbt-core. The commands use dbt-core for both."""

import json

import pytest
from breaks import BREAKS
from support.compare import Twins, assert_same_rows
from support.project import ON_TWO_ENGINES

HEADER = "plant_id,receipt_id,received_at,net_weight_kg\n"
FIGURES = "select * from published_daily_receipts order by business_day"
SIGNED = ("--by", "Ines", "--note", "Checked on paper")


def twins_of(project):
    other = project.copy()
    project.on_dbt_2, other.on_dbt_2 = False, True
    return Twins(project, other)


@pytest.fixture(scope="module")
def receipts(new_project):
    project = new_project(example=True).with_only("receipts")
    project.env = {"TZ": "Pacific/Auckland"}  # Each statement of dbt 2 begins in the machine's zone.
    project.dbt_2("build")
    return project


@pytest.mark.parametrize("kept", ON_TWO_ENGINES)
def test_the_examples_and_then_a_second_batch_a_decision_and_a_close(example, kept):
    twins = twins_of(example.with_only(*kept))
    for build in twins.build():
        assert build.output.count("  PASS\n") == (15 if "shop" in kept else 11)
    twins.assert_same()

    again = ("--select", "+snapshot_daily_receipts")
    twins.load(
        "receipts", f"{HEADER}P1,R2000,2025-10-28T04:30:00Z,100\nP1,R2001,2025-10-28T15:00:00Z,1 t\n", name="2.csv"
    )
    twins.cli("repair", "receipts", "b09", "receipt_id=R\\'é{1}", *SIGNED)
    twins.cli("waive", "receipts", "b10", *SIGNED)
    for build in twins.build(*again):
        assert "receipts: 14 = 10 accepted + 2 quarantined + 2 excluded  PASS" in build.output
    twins.cli("close", "receipts", "2025-10-27", "--source-complete", *SIGNED)
    twins.build(*again)
    assert twins.column("select _period_status from published_daily_receipts order by business_day") == 2 * [
        ["closed", "open"]
    ]
    assert_same_rows(*twins, but=["rowledger_decisions"])  # They were made at other times.

    # Each takes the other's warehouse for up to date.
    for project in twins:
        project.on_dbt_2 = not project.on_dbt_2
    revisions = "select count(*) from rowledger_progress where subject in ('stg_receipts', 'gold_daily_receipts')"
    before = twins.rows(revisions)
    twins.build(*again)
    assert twins.rows(revisions) == before


@pytest.mark.parametrize("fault", BREAKS, ids=range(1, 6))
@pytest.mark.parametrize("command", ["build", "run"])
def test_a_break_is_a_hold_and_publishes_nothing(receipts, fault, command):
    project = receipts.copy()
    before = project.rows(FIGURES)
    project.execute(*fault.statements)
    assert "excluded  HOLD" in project.dbt_2(command, ok=False).output
    assert project.rows(FIGURES) == before
    assert project.column("select verdict from rowledger_runs order by started_at") == ["PASS", "HOLD"]


def test_an_edited_contract_or_model_stops_the_build_until_it_is_synced(receipts):
    project, contract = receipts.copy(), "models/receipts/receipts.yml"
    edited = project.read(contract).replace("net_weight_kg > 0", "|\n              net_weight_kg > 15000")
    project.write(contract, edited.replace("true", "yes"))
    assert (
        "this has changed since its models were written. Run: rowledger sync" in project.dbt_2("build", ok=False).output
    )
    project.sync()
    project.dbt_2("build")
    assert project.value("select min(net_weight_kg) from silver_receipts") > 15000

    model = "models/receipts/generated/receipts/stg_receipts.sql"
    project.write(model, project.read(model).replace("15000", "0"))
    assert "Edit the contract, not the model" in project.dbt_2("build", ok=False).output


def test_a_hold_fails_a_command_that_runs_no_gate_and_a_sample_takes_nothing_in(receipts):
    project = receipts.copy()
    project.load("receipts", f"{HEADER}P1,R2000,2025-10-28T04:30:00Z,100\n")
    project.dbt_2("build", "--sample", "1 day")
    assert project.value("select count(*) from bronze_receipts") == 12
    project.execute(*BREAKS[2].statements)
    assert "HOLD: receipts" in project.dbt_2("run", "--select", "gold_daily_receipts", ok=False).output


def test_long_sums_that_an_earlier_release_stored_as_numbers_are_read_whole(receipts):
    project = receipts.copy()
    unquoted = """regexp_replace(state, ': "([0-9]{18,})"', ': \\1', 'g')"""
    project.execute(f"update rowledger_progress set state = {unquoted} where subject = 'bronze_receipts'")
    state = json.loads(
        project.value("select max_by(state, step) from rowledger_progress where subject = 'bronze_receipts'")
    )
    assert state["sums"]["raw_row_id"] > 2**64
    assert "excluded  PASS" in project.dbt_2("build").output


def test_a_seed_whose_columns_dbt_2_puts_in_lower_case_is_not_copied_again(project):
    project.write("seeds/weights.csv", "ticketNo,netKg\nT1,5\nT2,7\n")
    project.contract("loads", {"from": "ref('weights')", "columns": {"ticket_no": "text", "net_kg": "integer"}})
    project.on_dbt_2 = False
    project.build()
    assert "loads: 2 = 2 accepted + 0 quarantined + 0 excluded  PASS" in project.dbt_2("build", "--full-refresh").output
    assert list(project.records("select * from weights")[0]) == ["ticketno", "netkg"]
