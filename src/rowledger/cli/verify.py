"""`rowledger verify`: check packs."""

import sys

import click

from rowledger.output.terminal import say
from rowledger.verify import report


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--digest",
    "digests",
    metavar="SHA256",
    multiple=True,
    help="What `rowledger pack` printed, once for each pack. It shows a pack that was rewritten.",
)
def verify(files: tuple[str, ...], digests: tuple[str, ...]) -> None:
    """Work a pack's figures out again from its lines. It needs no project, warehouse or dbt.

    Of several packs, named in order, each must also begin where the one before ended.
    """
    holds, lines = report(*files, digests=digests)
    for line in lines:
        say(line.replace("\n", "\\n"))
    sys.exit(0 if holds else 1)
