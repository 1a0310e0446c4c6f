import sys

import click

from rowledger.inspection.status import read_status
from rowledger.inspection.status_tables import show_status
from rowledger.project import Project
from rowledger.screen import Screen, print_json


@click.command()
@click.argument("entity", required=False)
@click.option("--period", metavar="NAME", help="Show the bridge of this period, not of the latest two.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")
@click.option("--target", "-t", metavar="NAME", help="The dbt target to read.")
def status(entity: str | None, period: str | None, as_json: bool, target: str | None) -> None:
    """Say of each entity, or of ENTITY: does it balance, is it complete, and how much is held back in quarantine?

    Then list its open quarantine by owner and deadline, what is past its keep-until date, and its open periods.
    Exits with 1 if an entity is on HOLD or has never been built.
    """
    found = read_status(Project.open(), entity, target=target)
    if as_json:
        print_json(found)
    else:
        show_status(Screen(), found, period)
    if found["entities"] and found["verdict"] != "PASS":
        sys.exit(1)
