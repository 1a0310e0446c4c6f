"""The flags that settle how a file is read, which `load` and `new` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from rowledger.values.encodings import codec_name

Command = TypeVar("Command", bound=Callable[..., Any])
_DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


def encoding_name(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        return None if name is None else codec_name(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def _delimiter(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    delimiter = _DELIMITER_WORDS.get(name.lower(), name)
    if len(delimiter) != 1 or delimiter in '"\r\n' or delimiter.isalnum():
        raise click.BadParameter(f"{name!r} cannot separate cells. Give one character such as ';', or the word tab.")
    return delimiter


def files_and_flags(command: Command) -> Command:
    """Give a command the argument `files`, and an option for each field of `Flags`."""
    file = click.Path(exists=True, dir_okay=False, path_type=Path)
    decorators = (
        click.argument("files", metavar="FILE...", nargs=-1, required=True, type=file),
        click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
        click.option("--encoding", metavar="NAME", callback=encoding_name, help="The encoding of a text file."),
        click.option("--delimiter", metavar="CHAR", callback=_delimiter, help="What separates cells: ';', tab, ..."),
        click.option("--header-row", metavar="N", type=click.IntRange(min=1), help="The header's line, from 1."),
        click.option("--no-header", is_flag=True, help="There is no header: columns come in the contract's order."),
        click.option("--records", metavar="PATH", help="Where the records are in JSON, such as value.lines."),
        click.option("--one-batch", is_flag=True, help="The files are the pages of one export, and land as one batch."),
    )
    for decorator in reversed(decorators):
        command = decorator(command)
    return command
