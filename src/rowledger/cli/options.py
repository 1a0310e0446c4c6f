"""The options that several commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from rowledger.deciding.session import Signature
from rowledger.errors import cause_of
from rowledger.output.terminal import say_aside

target_option = click.option("--target", "-t", metavar="NAME", help="The dbt target to read.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


@contextmanager
def failing_with_2() -> Iterator[None]:
    """For the commands that a scheduler runs, where 1 means a HOLD and nothing else."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        say_aside(f"Error: {cause_of(error) if isinstance(error, Exception) else 'It was stopped.'}")
        sys.exit(2)


def list_options(command: Callable[..., None]) -> Callable[..., None]:
    """The `form` in which a list is printed, or the `output` to which it is written."""
    table = click.option("--table", "form", flag_value="table", help="A table; the default on a terminal.")
    csv = click.option("--csv", "form", flag_value="csv", help="CSV; the default when the output is redirected.")
    json = click.option("--json", "form", flag_value="json", help="JSON.")
    output = click.option("--output", "-o", type=OUTPUT_FILE, help="Write a .xlsx or .csv file.")
    return table(csv(json(output(command))))


def signature_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that every decision has, as one argument `signature`."""

    @click.option("--by", metavar="NAME", help="Who decides. By default, git's user.name.")
    @click.option("--note", metavar="TEXT", default="", help="Why. Required.")
    @click.option("--dry-run", is_flag=True, help="Say what it would do, and record nothing.")
    @target_option
    @wraps(command)
    def signed(by: str | None, note: str, target: str | None, dry_run: bool, **arguments: Any) -> None:
        command(signature=Signature(by, note, target, dry_run), **arguments)

    return signed
