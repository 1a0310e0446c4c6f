"""`rowledger match`, `pair` and `unpair`."""

import sys
from pathlib import Path

import click

from rowledger.cli.options import list_options, signature_options, target_option
from rowledger.contracts.contract import match_sides
from rowledger.deciding.matches import decide_on_match
from rowledger.deciding.session import DecisionSession, Signature
from rowledger.decisions import seed
from rowledger.matching.render import as_sheet, show_items
from rowledger.output import sheets
from rowledger.output.screen import Screen, print_json
from rowledger.output.terminal import say, warn
from rowledger.output.wording import counted
from rowledger.project import Project
from rowledger.warehouse import open_warehouse
from rowledger.warehouse.matches import OPEN, Matched

_TABLE_ITEMS = 50


@click.command()
@click.argument("name")
@click.option("--status", type=click.Choice(OPEN), help="Only the items with this status.")
@click.option("--all", "waived", is_flag=True, help="Waived items too.")
@click.option("--limit", metavar="N", type=click.IntRange(min=1), help=f"The N oldest. A table has {_TABLE_ITEMS}.")
@list_options
@target_option
def match(
    name: str,
    status: str | None,
    waived: bool,
    limit: int | None,
    form: str | None,
    output: Path | None,
    target: str | None,
) -> None:
    """List the open items of a match, the oldest first: pairs that differ, and records with no counterpart."""
    project = Project.open()
    sides = match_sides(project, name)
    if output:
        sheets.expect_sheet_file(output)
    form = "file" if output else form or ("table" if sys.stdout.isatty() else "csv")
    with open_warehouse(project, target) as warehouse:
        state, limit = warehouse.match(name), limit or (_TABLE_ITEMS if form == "table" else None)
        with warehouse.what_if(seed.recorded(project), state.subjects):
            items = Matched(state).open_items(status=status, waived=waived, limit=limit)
        for entity in (entity for entity in sides if warehouse.entity(entity).waiting_batches):
            warn(f"batches of {entity} are landed but not built, and are left out here. Run: dbt build")
    if output:
        sheets.save(output, as_sheet(items))
        say(f"Wrote {counted(min(items.count, limit or items.count), 'open item')} to {output}.")
    elif form == "table":
        show_items(items, Screen())
    elif form == "json":
        print_json({"match": name, "count": items.count, "records": items.records})
    else:
        click.echo(sheets.as_csv(as_sheet(items)), nl=False)


def _command(decision: str, arguments: str, description: str) -> click.Command:
    @click.command(decision, help=description)
    @click.argument("name")
    @click.argument("ids", metavar=arguments, nargs=-1, required=True)
    @signature_options
    def run(name: str, ids: tuple[str, ...], signature: Signature) -> None:
        with DecisionSession.open(match_sides(Project.open(), name)[0], signature) as session:
            decide_on_match(session, name, decision, ids)

    return run


pair = _command(
    "pair",
    "ID ID...",
    "Make these records one pair, whatever the passes say. It takes at least one of each side.\n\n"
    "Name a record by its id, or by its key as in ticket=T7. Where both sides have that, write ENTITY: before it.",
)
unpair = _command(
    "unpair",
    "ID...",
    "Take apart the pairs of these records.\n\n"
    "The records of a pair that a pass made are then left out of the passes, as unmatched. "
    "A pair that a person made is taken back.",
)
