"""Full extracts and dated lookups against the reference."""

import os

import pytest

from routing.extract_trial import EMPTY, ExtractTrial
from routing.streams import DAYS

SEED = int(os.environ.get("ROWLEDGER_TEST_SEED", "1"))
STREAMS = int(os.environ.get("ROWLEDGER_TEST_STREAMS", "150"))


@pytest.mark.both_engines
@pytest.mark.long
def test_lists_follow_the_reference_in_and_out_of_order_with_decisions_and_closes(project):
    trial = ExtractTrial(project, count=STREAMS, seed=SEED)
    trial.land(0, hour=1)
    trial.land(1, hour=10)
    trial.build()

    trial.decide(0)
    trial.land(2, hour=30)
    trial.build()

    trial.land(3, hour=40)
    trial.land(4, hour=50)
    trial.preview_and_build()
    project.dbt("test", "-s", "lists_outcomes_follow_rules", "plant_lists_outcomes_follow_rules")

    trial.decide(1)
    trial.decide_batch("withdraw", 2)
    trial.close(*DAYS[:2])
    trial.land(5, hour=60)
    trial.land(EMPTY, hour=20)
    trial.land(7, hour=70)
    trial.build()

    met = {None, "removed", "superseded", "exact_replay", "key_conflict", "period_closed", "missing_part"}
    assert trial.reasons_met["lists"] & trial.reasons_met["plant_lists"] >= met
    assert trial.reasons_met["orders"] >= {None, "missing_by_latest", "several_by_latest", "several_by_through"}
