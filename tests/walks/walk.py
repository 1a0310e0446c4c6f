"""A walk: a new project and a build, then steps whose files, notes and choices are drawn from a seed."""

from contextlib import contextmanager
from random import Random

from walks.audit import Audit
from walks.team import Teammate

CHANGES = [
    *("load", "load_same_name", "replace", "change_parent", "list_fewer", "go_back"),
    *("repair", "waive", "accept", "withdraw", "undo"),
    *("prepare_close", "close", "try_closing", "restate", "adjust", "reopen"),
    *("edit_contract", "edit_totals", "move", "copy"),
    *("branch", "restore", "kill_build", "kill_replacement", "try_in_dev"),
]
COMMANDS = ["build", "full_refresh", "run", "seed", "retry", "select_tag", "select_from_staging", "select_up_to_report"]
# A parent's change is cheap, and few of them are of the kind that a build could miss.
WEIGHTS = {"change_parent": 3, "close": 3, "adjust": 3, "build": 3, "retry": 3}
CURES = ["restate", "adjust", "reopen", "waive"]


def take_any_step(user):
    """A dbt command follows about every second change. A HOLD is soon cured, since it hides wrong figures."""
    random, done = user.random, False
    while not done:
        if user.audit.built and user.last_dbt_failed and random.random() < 0.5:
            kinds = CURES
        else:
            kinds = COMMANDS if random.random() < (0.1 if user.audit.built else 0.45) else CHANGES
        done = user.take(*random.choices(kinds, [WEIGHTS.get(kind, 1) for kind in kinds]))


@contextmanager
def walking(project, seed):
    """Give the user of a project that is built once. A failure lists all the steps that led to it."""
    audit = Audit(project)
    user = Teammate(audit, Random(seed))
    try:
        user.begin()
        yield user
    except Exception as error:
        steps = "\n".join(f"{number:4}  {step}" for number, step in enumerate(audit.steps, 1))
        error.add_note(f"The last command: {audit.last_result}")
        error.add_note(f"Seed {seed}, in {audit.project.root}:\n{steps}")
        raise
