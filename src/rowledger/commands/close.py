"""`rowledger close` and `reopen`: decisions on business days."""

from datetime import datetime

import click

from rowledger.decisions.asking import Command, Desk, signature_options
from rowledger.decisions.periods import close_days, reopen_days


def _period(command: Command) -> Command:
    day = click.DateTime(["%Y-%m-%d"])
    first, last = click.argument("first", metavar="FROM", type=day), click.argument("last", metavar="TO", type=day)
    return click.argument("entity")(first(last(signature_options(command))))


@click.command()
@_period
@click.option("--source-complete", is_flag=True, help="With no control totals: declare that everything has arrived.")
@click.option("--restate", is_flag=True, help="Sign a change to the figures of closed days.")
def close(
    entity: str,
    first: datetime,
    last: datetime,
    by: str | None,
    note: str,
    target: str | None,
    source_complete: bool,
    restate: bool,
) -> None:
    """Make the business days FROM to TO final, both included. Write them as 2025-10-27."""
    desk = Desk.open(entity, by, note, target)
    close_days(desk, first.date(), last.date(), source_complete=source_complete, restate=restate)


@click.command()
@_period
def reopen(entity: str, first: datetime, last: datetime, by: str | None, note: str, target: str | None) -> None:
    """Open the closed business days FROM to TO again."""
    reopen_days(Desk.open(entity, by, note, target), first.date(), last.date())
