"""`rowledger export`: published figures for a spreadsheet."""

from pathlib import Path

import click

from rowledger.cli.options import OUTPUT_FILE, target_option
from rowledger.project import Project
from rowledger.status.export import export_report


@click.command()
@click.argument("report")
@click.option("--output", "-o", required=True, type=OUTPUT_FILE, help="A .xlsx or .csv.")
@click.option("--period", metavar="NAME", help="Only the lines of this period.")
@click.option("--delimiter", type=click.Choice([",", ";"]), default=",", help="';' suits Excel with a decimal comma.")
@target_option
def export(report: str, output: Path, period: str | None, delimiter: str, target: str | None) -> None:
    """Write the published figures of a report, a balance or a match. They are those of the last PASS.

    It warns if files or decisions are not built yet, or a finding waits for review. A number with more than 15 digits
    goes into a workbook as text, since a spreadsheet would round it.
    """
    export_report(Project.open(), report, output, period, delimiter, target)
