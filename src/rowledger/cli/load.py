"""`rowledger load`: land files, each as one batch."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from rowledger.cli.file_options import files_and_flags
from rowledger.project import Project


def _moment(_context: click.Context, _option: click.Parameter, text: str | None) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(text.strip().upper().replace(" UTC", "Z"))
    except ValueError as error:
        raise click.BadParameter(f"{text!r} is no instant. Write it like 2025-10-27T08:30:00Z.") from error


@click.command()
@click.argument("entity")
@files_and_flags
@click.option(
    "--arrived-at",
    metavar="INSTANT",
    callback=_moment,
    help="When the files came, like 2025-10-27T08:30:00Z; with no offset, in the contract's time zone. Default: now.",
)
@click.option("--totals", is_flag=True, help="The files hold the source's control totals, by day or by period.")
@click.option("--again", is_flag=True, help="Land a file even if the latest batch of its name has the same bytes.")
@click.option(
    "--replaces",
    metavar="BATCH",
    help="Withdraw this batch, given by its id or its file's name, and keep the decisions on unchanged lines.",
)
@click.option("--by", metavar="NAME", help="Who withdraws it. Default: your git or system name.")
@click.option("--note", metavar="TEXT", help="Why it is withdrawn.")
@click.option("--target", "-t", metavar="NAME", help="The dbt target. For Databricks, upload to the landing volume.")
def load(
    entity: str,
    files: tuple[Path, ...],
    arrived_at: datetime | None,
    totals: bool,
    again: bool,
    replaces: str | None,
    by: str | None,
    note: str | None,
    target: str | None,
    **flags: Any,
) -> None:
    """Land files, each as one batch, in the order given.

    Reads CSV, TSV, xlsx, xls, ods, JSON, JSON Lines and Parquet, also gzipped. If one file is refused, none lands.
    The next dbt build takes the batches into Bronze.

    A file is skipped when the target's latest batch of that name and sheet has the same bytes, so the command is safe
    to run again, also after it was killed. With --arrived-at, the file is compared with the latest batch up to that
    time, and a full extract is skipped only if the time is the same too.

    With --replaces, the new file takes the old one's place in the order of arrival, so it does not undo later files.
    Decisions on unchanged lines are carried over, and those that cannot be are listed. To replace a file a second
    time, name its replacement.

    A load needs room in the landing folder for about twice the files' unpacked size. Several loads may run at once.
    """
    from rowledger.loading.control_totals import load_totals
    from rowledger.loading.loader import Request, load_files
    from rowledger.readers.reading import Flags

    if replaces is None and (by or note):
        raise click.UsageError("--by and --note describe a withdrawal. Add --replaces BATCH, or leave them out.")
    if replaces is not None and len(files) > 1 and not flags["one_batch"]:
        raise click.UsageError(
            "--replaces takes one file. Load the others with a command of their own, or add --one-batch."
        )
    if totals and (arrived_at or by or note or flags["one_batch"] or flags["no_header"]):
        raise click.UsageError("--totals does not go with --arrived-at, --by, --note, --one-batch or --no-header.")
    request = Request(Flags(**flags), arrived_at, again, target, replaces, by, note)
    (load_totals if totals else load_files)(Project.open(), entity, files, request)
