"""Every slip once."""

from itertools import zip_longest
from random import Random

import pytest

from walks.slips import SLIPS, Plant


@pytest.mark.both_engines
@pytest.mark.long
def test_every_pass_through_every_slip_is_the_true_figure(project):
    plant = Plant(project, Random(1))
    for slips in zip_longest(*SLIPS.values()):
        plant.make({entity: slip for entity, slip in zip(SLIPS, slips, strict=True) if slip})
    plant.audit({})
