"""Many long walks. pytest takes this file only when it is named, as by `make test-long SEEDS=1-40 STEPS=80`."""

import os
from random import Random

import pytest

from walks.books import month_of
from walks.files import DAYS
from walks.slips import SLIPS, Plant
from walks.walk import take_any_step, walking

FIRST, _, LAST = os.environ.get("SEEDS", "1-20").partition("-")
STEPS = int(os.environ.get("STEPS", "60"))


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_every_pass_of_a_long_walk_is_what_the_files_give(project, seed):
    with walking(project, seed) as user:
        for _ in range(STEPS):
            take_any_step(user)
        user.build()


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_every_pass_through_slips_in_any_order_is_the_true_figure(project, seed):
    random = Random(seed)
    plant = Plant(project, random)
    for _ in range(STEPS // 6):
        plant.make({entity: random.choice(slips) for entity, slips in SLIPS.items()})
        plant.audit({})


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_every_pass_after_a_close_has_the_signed_lines_and_each_change_once(project, seed):
    kinds = {"adjust": 6, "build": 5, "undo": 2, "repair": 2, "change_parent": 2, "edit_contract": 2, "close": 2}
    kinds |= dict.fromkeys(["restate", "reopen", "load", "accept", "withdraw", "replace"], 1)
    with walking(project, seed) as user:
        user.close(month_of(DAYS[0]))
        for kind in user.random.choices(list(kinds), list(kinds.values()), k=STEPS // 2):
            user.take(kind)
        user.take("adjust")
        user.build()
