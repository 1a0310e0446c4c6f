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
@click.option("--allow-gaps", is_flag=True, help="Nothing happened where a line was expected: expected_periods.")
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
    """Make a period final, such as 2025-10, or all from one period or day to another: 2025-10 2025-12.

    It is refused, and says what to do, unless all files and decisions are built and approved, the verdict is PASS, and
    the contract's late_days are over. No line of those days, or of no day, may be in open quarantine. Control totals
    or stated balances must show that everything has arrived, no finding may wait for review, and no match may have an
    open item; the options below let you sign in spite of these three.

    The findings that count are those of these days in the entity, in its matches and in each entity that it reads. If
    such an entity has no business day, as a price list has none, all its findings count.

    A restatement keeps the first close's --source-complete, and cancels the adjustments of its days. It is refused
    while one of those is booked in another closed period: restate that period with it. A period's adjustments are
    cancelled together, so if 2 and 20 October were both adjusted, you cannot restate only one of those days.
    """
    acknowledged, entities = [*acknowledge, *["expected_periods"] * allow_gaps], list(dict.fromkeys([entity, *others]))
    with DecisionSession.open(entity, signature) as session:
        close_days(session, when, Closing(acknowledge=acknowledged, entities=entities, **flags))


@click.command()
@click.argument("entity")
@click.option("--into", metavar="PERIOD | DAY", required=True, help="An open day, or a period for its first day.")
@signature_options
def adjust(entity: str, into: str, signature: Signature) -> None:
    """Book every change to closed days in an open period. The closed lines stay as they were signed.

    It also books changes that are recorded or loaded but not built yet, so there need be no HOLD in between. The day
    of the booking must lie after the days that changed. After replacing a closed month's file, accept the new lines
    first: a record is not booked out while its new line waits as period_closed.

    To take an adjustment back, undo its cause and adjust again.
    """
    with DecisionSession.open(entity, signature) as session:
        adjust_days(session, into)


@click.command()
@click.argument("entity")
@_when
@signature_options
def reopen(entity: str, when: tuple[str, ...], signature: Signature) -> None:
    """Open closed business days again.

    Lines that were quarantined as period_closed are routed again, and the adjustments of these days are cancelled.
    """
    with DecisionSession.open(entity, signature) as session:
        reopen_days(session, when)


@click.command()
@click.argument("entity")
@click.argument("only", metavar="[REQUEST]...", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="Only show what waits.")
@click.option("--reject", is_flag=True, help="Turn it down, or take back your own.")
@signature_options
def approve(entity: str, only: tuple[str, ...], listing: bool, reject: bool, signature: Signature) -> None:
    """Approve what others have decided: all that waits for you, or the requests that you name. It needs no note.

    A close is worked out again first. If it would now be refused or come out otherwise, as when a ticket has arrived
    meanwhile, reject the request and close again. Another decision whose amount has changed is approved only when you
    name its request.

    While a request waits, nothing else can be decided on its line or, if a whole file waits, on that file's lines.
    """
    with DecisionSession.open(entity, signature) as session:
        if listing:
            list_waiting(session)
        else:
            answer(session, "reject" if reject else "approve", only)
