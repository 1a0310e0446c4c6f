import sys

import click

from rowledger.cli.options import json_option, target_option
from rowledger.output.screen import Screen, print_json
from rowledger.project import Project
from rowledger.status.answers import open_status
from rowledger.status.render import show_status


@click.command()
@click.argument("entity", required=False)
@click.option("--period", metavar="NAME", help="Show the bridge of this period, not of the latest two.")
@json_option
@target_option
def status(entity: str | None, period: str | None, as_json: bool, target: str | None) -> None:
    """Say of each entity, or of ENTITY: does it balance, is it complete, and how much is held back in quarantine?

    Then list its open quarantine by owner and deadline, what is past its keep-until date, and its open periods.
    Exits with 1 if an entity is on HOLD or has never been built.

    After a PASS it runs the gate's checks again, so a row that was changed by hand shows as HOLD. A PASS that is out
    of date still exits with 0; to act on that, test `current` in the JSON.
    """
    with open_status(Project.open(), entity, target=target) as (found, _):
        pass
    if as_json:
        print_json(found)
    else:
        show_status(Screen(), found, period)
    if found["entities"] and found["verdict"] != "PASS":
        sys.exit(1)
