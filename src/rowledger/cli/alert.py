"""`rowledger alert`: send the alerts alone."""

import sys
from contextlib import nullcontext

import click

from rowledger.alerting.addresses import SETTING, find_addresses
from rowledger.alerting.alerts import one_at_a_time, send_alerts
from rowledger.alerting.memory import Memory
from rowledger.alerting.render import alert_lines
from rowledger.alerting.situation import read_situations
from rowledger.cli.options import failing_with_2, target_option
from rowledger.contracts.contract import find_contracts
from rowledger.output.terminal import one_line, say
from rowledger.project import PROJECT_FILE, Project
from rowledger.status.answers import open_status


@click.command()
@click.option("--dry-run", is_flag=True, help="Print the messages, and neither send nor remember them.")
@target_option
def alert(dry_run: bool, target: str | None) -> None:
    """Tell each owner what has changed since the last message that reached them.

    The variable rowledger_alerts says whom to tell. Exits with 2 if a message could not be delivered, and else with 0.
    """
    with failing_with_2():
        is_whole = _alert(Project.open(), target, dry_run=dry_run)
    sys.exit(0 if is_whole else 2)


def _alert(project: Project, target: str | None, *, dry_run: bool) -> bool:
    addresses = find_addresses(project)
    if not addresses.variables:
        how = f"No alerts are set up. Under vars in {PROJECT_FILE}, add: {SETTING}: {{OWNER: VARIABLE}}"
        say("\n".join(addresses.mistakes or [f"{how}, and put the owner's Apprise URLs in that environment variable."]))
        return not addresses.mistakes
    with (
        nullcontext() if dry_run else one_at_a_time(project),
        open_status(project, target=target) as (status, warehouse),
    ):
        entities = read_situations(warehouse, find_contracts(project), status) if warehouse else []
        memory = Memory(project, target, warehouse)
        alerted = send_alerts(project, target, addresses, memory, entities, None, dry_run=dry_run)
    say(
        "\n".join(map(one_line, alert_lines(alerted, dry_run=dry_run)))
        or "Nothing has changed since the last messages."
    )
    return not alerted.faults if dry_run else alerted.is_whole
