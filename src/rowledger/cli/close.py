"""`rowledger close`, `adjust`, `reopen` and `approve`."""

import click

from rowledger.cli.options import signature_options
from rowledger.closing.adjusting import adjust_days
from rowledger.closing.approving import answer, list_waiting
from rowledger.closing.closable import Closing
from rowledger.closing.periods import close_days, reopen_days
from rowledger.deciding.session import DecisionSession, Signature

_when = click.argument("when", metavar="PERIOD | FROM TO", nargs=-1, required=True)


@click.command()
@click.argument("entity")
@_when
@click.option("--source-complete", is_flag=True, help="With no control totals: declare that everything has arrived.")
@click.option("--acknowledge", metavar="NAME[=REASON]", multiple=True, help="Close in spite of this finding to review.")
@click.option("--with", "others", metavar="ENTITY", multiple=True, help="Close this one too, with the same signature.")
@click.option("--allow-gaps", is_flag=True, help="Nothing happened where a delivery was expected: expected_periods.")
@click.option("--restate", is_flag=True, help="Sign a change to the figures of closed days.")
@click.option("--carry-forward", is_flag=True, help="List the open items of matches as reconciling items.")
@signature_options
def close(
    entity: str,
    when: tuple[str, ...],
    signature: Signature,
    acknowledge: tuple[str, ...],
    others: tuple[str, ...],
    allow_gaps: bool,
    **flags: bool,
) -> None:
    """Make a period final, such as 2025-10, or all from one period or day to another: 2025-10 2025-12."""
    acknowledged, entities = [*acknowledge, *["expected_periods"] * allow_gaps], list(dict.fromkeys([entity, *others]))
    with DecisionSession.open(entity, signature) as session:
        close_days(session, when, Closing(acknowledge=acknowledged, entities=entities, **flags))


@click.command()
@click.argument("entity")
@click.option("--into", metavar="PERIOD | DAY", required=True, help="An open day, or a period for its first day.")
@signature_options
def adjust(entity: str, into: str, signature: Signature) -> None:
    """Book every change to closed days in an open period. The closed lines stay as they were signed."""
    with DecisionSession.open(entity, signature) as session:
        adjust_days(session, into)


@click.command()
@click.argument("entity")
@_when
@signature_options
def reopen(entity: str, when: tuple[str, ...], signature: Signature) -> None:
    """Open closed business days again."""
    with DecisionSession.open(entity, signature) as session:
        reopen_days(session, when)


@click.command()
@click.argument("entity")
@click.argument("only", metavar="[REQUEST]...", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="Only show what waits.")
@click.option("--reject", is_flag=True, help="Turn it down, or take back your own.")
@signature_options
def approve(entity: str, only: tuple[str, ...], listing: bool, reject: bool, signature: Signature) -> None:
    """Approve what others have decided: all that waits for you, or the requests that you name. It needs no note."""
    with DecisionSession.open(entity, signature) as session:
        if listing:
            list_waiting(session)
        else:
            answer(session, "reject" if reject else "approve", only)
