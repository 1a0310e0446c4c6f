"""`rowledger new`: draft a contract from files."""

import shlex
from pathlib import Path
from typing import Any

import click

from rowledger.cli.file_options import files_and_flags
from rowledger.output.terminal import say, warn
from rowledger.output.wording import counted
from rowledger.project import Project


@click.command()
@click.argument("entity")
@files_and_flags
def new(entity: str, files: tuple[Path, ...], **flags: Any) -> None:
    """Draft a contract from files, and sync.

    The draft builds as it stands. A likely key, business day, aliases, rules and a first report come as comments,
    each with its evidence. No file is landed.

    Give it all the files that you have, since a type fits only the values that it has seen. It makes a date or an
    amount required when nearly every record has one; take that off a column that later files may leave empty. It never
    turns a key on, because identical lines are often real business. It looks for keys of one or two columns in the
    first 200,000 rows.
    """
    from rowledger.drafting.draft import write_draft
    from rowledger.readers.reading import Flags

    project = Project.open()
    path, draft = write_draft(project, entity, files, Flags(**flags))
    read = f"{counted(draft.profile.rows, 'row')} in {counted(len(files), 'file')}"
    say(f"Drafted {path}: {counted(len(draft.columns), 'column')}, from {read}.")
    for warning in draft.warnings:
        warn(warning)
    given = [word for flag, value in flags.items() if value for word in _as_typed(flag, value)]
    named = shlex.join(map(str, files)) if len(files) <= 3 else "FILE..."
    say(f"Read its comments, then run:\n  {shlex.join(['rowledger', 'load', entity, *given])} {named}\n  dbt build")


def _as_typed(flag: str, value: object) -> list[str]:
    return [f"--{flag.replace('_', '-')}", *([] if value is True else [str(value)])]
