"""`rowledger restore` and `forget`."""

import click

from rowledger.cli.options import signature_options, target_option
from rowledger.contracts.contract import find_contract
from rowledger.deciding.lost import forget_lost, restore_decisions
from rowledger.deciding.session import DecisionSession, Signature
from rowledger.project import Project
from rowledger.warehouse import open_warehouse


@click.command()
@click.argument("entities", metavar="[ENTITY]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Say what it would put back, and write nothing.")
@target_option
def restore(entities: tuple[str, ...], dry_run: bool, target: str | None) -> None:
    """Put back the decisions that this target has built, and that the decisions file no longer has."""
    project = Project.open()
    for entity in entities:
        find_contract(project, entity)
    with open_warehouse(project, target, syncing=not dry_run) as warehouse:
        restore_decisions(project, warehouse, entities or warehouse.entities(), dry_run=dry_run)


@click.command()
@click.argument("entity")
@signature_options
def forget(entity: str, signature: Signature) -> None:
    """Let go of the decisions, or the lines of a dropped Bronze, that this target has built and that are gone.

    This only ends the HOLD. A decision that comes back, as when you switch branches again, counts again.
    """
    with DecisionSession.open(entity, signature) as session:
        forget_lost(session)
