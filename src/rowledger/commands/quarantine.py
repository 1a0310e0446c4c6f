"""`rowledger quarantine`: list or export the quarantined deliveries."""

import sys
from pathlib import Path

import click

from rowledger.contracts import find_contract
from rowledger.decisions.asking import target_option
from rowledger.decisions.export import as_csv
from rowledger.decisions.queue import read_queue
from rowledger.decisions.queue_table import show_queue
from rowledger.errors import UserError
from rowledger.inspection.screen import Screen, print_json
from rowledger.inspection.wording import counted
from rowledger.project import Project
from rowledger.terminal import say

_TABLE_ROWS = 50


@click.command()
@click.argument("entity")
@click.option("--reason", metavar="NAME", help="Only those with this reason.")
@click.option("--owner", metavar="NAME", help="Only this owner's.")
@click.option("--all", "waived", is_flag=True, help="Waived deliveries too.")
@click.option("--limit", metavar="N", type=click.IntRange(min=1), help=f"The N due first. A table has {_TABLE_ROWS}.")
@click.option("--table", "form", flag_value="table", help="A table; the default on a terminal.")
@click.option("--csv", "form", flag_value="csv", help="CSV; the default when the output is redirected.")
@click.option("--json", "form", flag_value="json", help="JSON.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Write the CSV to this file.")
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
    """List the deliveries in open quarantine by deadline, or export them to edit in a spreadsheet.

    To read an edited export back: rowledger repair ENTITY FILE
    """
    project = Project.open()
    find_contract(project, entity)
    if output and (form in ("table", "json") or output.suffix.lower() in (".xlsx", ".xls", ".ods", ".json")):
        raise UserError("--output writes CSV, which a spreadsheet opens. Name a .csv file, with no --table or --json.")
    form = form or ("table" if sys.stdout.isatty() and not output else "csv")
    limit = limit or (_TABLE_ROWS if form == "table" else None)
    queue = read_queue(project, entity, target, reason=reason, owner=owner, waived=waived, limit=limit)
    if form == "table":
        show_queue(queue, Screen(), waived=waived)
    elif form == "json":
        rows = [{name: value for name, value in vars(row).items() if name != "marks"} for row in queue.deliveries]
        print_json({"entity": entity, "count": queue.count, "deliveries": rows})
    elif output:
        output.write_bytes(as_csv(queue, delimiter))
        say(f"Wrote {counted(len(queue.deliveries), 'delivery')} to {output}.")
        say(f"Edit values or fill in _decision, then run: rowledger repair {entity} {output} --note WHY")
    else:
        click.echo(as_csv(queue, delimiter), nl=False)
