"""`rowledger quarantine`: list or export the quarantined deliveries."""

import sys
from pathlib import Path

import click

from rowledger import Json
from rowledger.cli.options import list_options, target_option
from rowledger.contracts.contract import find_contract
from rowledger.decisions import seed
from rowledger.errors import UserError
from rowledger.output.files import writing_whole
from rowledger.output.screen import Screen, print_json
from rowledger.output.sheets import as_csv
from rowledger.output.terminal import say
from rowledger.output.wording import counted
from rowledger.project import Project
from rowledger.quarantine.export import as_sheet, write_workbook
from rowledger.quarantine.queue import Queued, read_queue
from rowledger.quarantine.render import show_queue
from rowledger.warehouse import open_warehouse

_TABLE_ROWS = 50


@click.command()
@click.argument("entity")
@click.option("--reason", metavar="NAME", help="Only those with this reason.")
@click.option("--owner", metavar="NAME", help="Only this owner's.")
@click.option("--all", "waived", is_flag=True, help="Waived and replaced lines too.")
@click.option("--limit", metavar="N", type=click.IntRange(min=1), help=f"The N due first. A table has {_TABLE_ROWS}.")
@list_options
@click.option("--delimiter", type=click.Choice([",", ";"]), default=",", help="';' suits Excel with a decimal comma.")
@target_option
def quarantine(
    entity: str,
    reason: str | None,
    owner: str | None,
    waived: bool,
    limit: int | None,
    form: str | None,
    output: Path | None,
    delimiter: str,
    target: str | None,
) -> None:
    """List the lines in open quarantine by deadline, or export them to edit in a spreadsheet.

    To read an edited export back: rowledger repair ENTITY FILE

    Only the fix_, _decision and _note columns are read back. You may delete any rows, and any other columns but
    raw_row_id; without _version, only lines with no decision yet can be decided. An export is never written over while
    it has corrections that are not recorded yet.
    """
    project = Project.open()
    find_contract(project, entity)
    if output and (form in ("table", "json") or output.suffix.lower() in (".xls", ".ods", ".json")):
        raise UserError("--output writes a workbook or CSV. Name a .xlsx or .csv file, with no --table or --json.")
    form = form or ("table" if sys.stdout.isatty() and not output else "csv")
    limit = limit or (_TABLE_ROWS if form == "table" else None)
    with open_warehouse(project, target) as warehouse:
        if output and output.exists():
            from rowledger.deciding.from_file import expect_nothing_unrecorded

            expect_nothing_unrecorded(project, warehouse, entity, output)
        queue = read_queue(
            warehouse, entity, seed.recorded(project), reason=reason, owner=owner, waived=waived, limit=limit
        )
    if form == "table":
        show_queue(queue, Screen(), waived=waived)
    elif form == "json":
        print_json(
            {
                "entity": entity,
                "count": queue.count,
                "deliveries": [_as_json(entity, row, target) for row in queue.deliveries],
            }
        )
    elif output:
        is_workbook = output.suffix.lower() == ".xlsx"
        with writing_whole(output) as file:
            write_workbook(queue, file) if is_workbook else file.write(as_csv(as_sheet(queue), delimiter))
        say(f"Wrote {counted(len(queue.deliveries), 'line')} to {output}.")
        how = "Fill in the yellow cells" if is_workbook else "Fill in the fix_ columns or _decision"
        say(f"{how}, then run: rowledger repair {entity} {output} --note WHY")
    else:
        click.echo(as_csv(as_sheet(queue), delimiter), nl=False)


def _as_json(entity: str, row: Queued, target: str | None) -> Json:
    hidden = ("typed", "marks", "skipped_times", "advice", "decided_as", "decided_at")
    plain = {name: value for name, value in vars(row).items() if name not in hidden}
    advice = {"what_is_wrong": row.advice.wrong, "what_to_do": row.advice.to_do}
    choices = [
        {"what": one.words, "command": one.command(entity, row.raw_row_id, target)} for one in row.advice.choices
    ]
    return plain | advice | {"choices": choices}
