from pathlib import Path

import click

from rowledger.cli.options import OUTPUT_FILE, target_option
from rowledger.dashboard.page import write_dashboard
from rowledger.output.terminal import say
from rowledger.project import Project
from rowledger.status.answers import open_status
from rowledger.status.render import verdict_words


@click.command()
@click.option("-o", "--output", type=OUTPUT_FILE, default="report.html", show_default=True, help="The file to write.")
@target_option
def report(output: Path, target: str | None) -> None:
    """Write the data quality dashboard: one HTML file that works offline.

    It is written whatever the verdict. It holds values of quarantined deliveries, so share it as you would the data.
    """
    project = Project.open()
    with open_status(project, target=target) as (status, warehouse):
        write_dashboard(project, warehouse, status, output, target)
    say(f"Wrote {output}: {verdict_words(status)}.")
