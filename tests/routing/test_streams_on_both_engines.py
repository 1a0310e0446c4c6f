"""The same trial as in test_streams.py, in two builds, so that it is affordable on Spark."""

import pytest

from routing.streams import DAYS
from routing.trial import Trial


@pytest.mark.both_engines
@pytest.mark.long
def test_keyed_keyless_and_related_entities_follow_the_reference(project):
    trial = Trial(project, ["versions", "postings", "accounts", "invoices"], count=120, seed=2)
    for batch in range(3):
        trial.land(batch, hour=10 + batch)
    trial.build()

    trial.decide(0)
    trial.close(*DAYS[:2])
    trial.land(3, hour=5)
    trial.land(4, hour=20)
    trial.build()
    assert trial.reasons_met["versions"] >= {"period_closed", "key_conflict", "superseded", "deleted", "withdrawn"}
