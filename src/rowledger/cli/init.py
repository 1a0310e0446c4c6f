from pathlib import Path

import click

from rowledger.output.terminal import say
from rowledger.scaffold.init import initialise


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a dbt project in DIR, or add what is missing to the one that is there.

    Run it again after an upgrade: it refreshes the copied dbt package and keeps your files and data.
    """
    for line in initialise(folder):
        say(line)
    first = "" if folder.resolve() == Path.cwd() else f"cd {folder}, then "
    say(f"Next: {first}rowledger new ENTITY FILE, rowledger load ENTITY FILE, dbt build")
