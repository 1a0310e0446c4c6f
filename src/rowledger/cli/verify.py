"""`rowledger verify`: check a pack."""

import sys

import click

from rowledger.output.terminal import say
from rowledger.verify import report


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.option("--digest", metavar="SHA256", help="What `rowledger pack` printed. It shows a pack that was rewritten.")
def verify(file: str, digest: str | None) -> None:
    """Work a pack's figures out again from its lines. It needs no project, warehouse or dbt."""
    holds, lines = report(file, digest)
    for line in lines:
        say(line.replace("\n", "\\n"))
    sys.exit(0 if holds else 1)
