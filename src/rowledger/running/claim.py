"""An inbox feeds one target. A file that is taken lands for that target alone, and is then gone for any other."""

import os
from pathlib import Path

from rowledger.errors import UserError
from rowledger.output.files import write_whole
from rowledger.project import Project
from rowledger.project.profiles import find_target
from rowledger.running.inbox import DONE

_CLAIM = ".target"


def claim_inbox(project: Project, inbox: Path, target_name: str | None) -> None:
    """The first run writes into the inbox where its files go. A run that would send them elsewhere is refused."""
    path, own = inbox / _CLAIM, _destination(project, inbox, target_name)
    if not path.exists():
        write_whole(path, f"{own}\n")
    elif (claimed := path.read_text("utf-8", "replace").strip()) != own:
        raise UserError(
            f"{inbox} feeds {claimed}, which would never get a file that this run took for {own}. No file was taken.\n"
            "To try files here, copy them to an inbox of your own.\n"
            f"If the inbox is to feed this target from now on, delete {path}. "
            f"The files that were taken so far are in {inbox / DONE}."
        )


def _destination(project: Project, inbox: Path, target_name: str | None) -> str:
    """Two checkouts spell a DuckDB file alike, and differ in their landing folder.

    That is given from the inbox, so that a project can be moved with its inbox.
    """
    target = find_target(project, target_name)
    if target and target.get("type") == "databricks":
        return target.places[0]
    try:
        landing = os.path.relpath(project.landing.resolve(), inbox.resolve())
    except ValueError:  # Another drive.
        landing = str(project.landing.resolve())
    return f"{target.places[0] if target else 'every target'} (landing in {Path(landing).as_posix()})"
