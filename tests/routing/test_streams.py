"""Builds against the reference, and previews against builds, on seeded random streams of deliveries."""

import os

import pytest

from routing.streams import DAYS
from routing.trial import Trial

# For a longer search: ROWLEDGER_TEST_SEED=7 ROWLEDGER_TEST_STREAMS=3000 pytest tests/routing/test_streams.py
SEED = int(os.environ.get("ROWLEDGER_TEST_SEED", "3"))
STREAMS = int(os.environ.get("ROWLEDGER_TEST_STREAMS", "200"))


@pytest.mark.long
def test_every_mode_follows_the_reference_through_late_batches_decisions_closes_and_a_new_contract(project):
    trial = Trial(project, count=STREAMS, seed=SEED)
    trial.land(0, hour=10)
    trial.land(1, hour=20)
    trial.build()

    trial.land(2, hour=5)
    trial.land(3, hour=20)
    trial.land(1, hour=25, name="resent")
    trial.build()

    trial.decide(0)
    trial.decide_batch("withdraw", 1)
    trial.land(4, hour=30)
    trial.preview_and_build()

    trial.decide(1)
    trial.close(*DAYS[:2])
    trial.land(5, hour=40)
    trial.land(6, hour=1)
    trial.land(0, hour=41, name="resent after the close")
    trial.build()

    trial.decide(2)
    trial.decide_batch("undo", 1)
    trial.close(DAYS[2], signs="stream part business_day kind")
    trial.reopen(DAYS[0])
    trial.land(7, hour=35)
    trial.land(4, hour=2, name="older copy")
    trial.preview_and_build()

    trial.reopen(*DAYS[1:3])
    trial.build()

    trial.write_contracts(changed=True)
    trial.preview_and_build()
    trial.build("--full-refresh")
    project.dbt("test")

    always = {None, "withdrawn", "malformed_row", "test_ticket", "invalid_kg", "has_weight", "not_thirty"}
    always |= {"exact_replay", "period_closed", "withdrawn_before"}
    assert trial.reasons_met["tickets"] >= always | {"missing_part", "key_conflict", "superseded"}
    assert trial.reasons_met["versions"] >= always | {"missing_version", "key_conflict", "superseded", "deleted"}
    assert trial.reasons_met["levels"] >= always | {"superseded", "deleted"}
    assert trial.reasons_met["sales"] & trial.reasons_met["postings"] >= always
    assert trial.reasons_met["invoices"] >= {
        "unknown_owner",
        "unknown_payer",
        "within_limit",
        "held_limit",
        "held_group",
    }
