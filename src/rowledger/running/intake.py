"""Loading each file of an inbox by itself.

A file lands, and only then is it moved. If the run is killed in between, the next finds it, and the loader skips it.
"""

from collections.abc import Collection, Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import StringIO
from pathlib import Path
from typing import Literal

from rowledger.errors import RefusedFile, UserError, cause_of
from rowledger.loading.control_totals import load_totals
from rowledger.loading.loader import Loaded, Request, load_files
from rowledger.project import Project
from rowledger.readers.reading import Flags
from rowledger.running.archive import first_arrival, move_to_done, move_to_refused
from rowledger.running.claim import claim_inbox
from rowledger.running.inbox import TOTALS, Arrival, find_arrivals

STILL_WRITTEN = "It is still being written."


@dataclass
class Taken:
    file: str
    """Where it lay in the inbox."""
    entity: str
    outcome: Literal["loaded", "skipped", "refused", "waiting", "failed", "stray"]
    cause: str = ""
    moved_to: str | None = None
    batch_id: str | None = None
    lines: dict[str, int] = field(default_factory=dict)
    """How many lines of its batch have each outcome, once it is built."""


def take_in(
    project: Project, inbox: Path, entities: Collection[str], target: str | None, settle: float
) -> Iterator[Taken]:
    """A fault that is not the file's own leaves it in its folder, and the later ones too, to keep their order."""
    claim_inbox(project, inbox, target)
    complete, waiting = find_arrivals(inbox, entities, settle)
    blocked: dict[str, str] = {}
    for arrival in complete:
        if arrival.folder in blocked:
            yield Taken(arrival.name, arrival.entity, "waiting", f"It comes after {blocked[arrival.folder]}.")
            continue
        try:
            yield _take(project, inbox, arrival, target)
        except (UserError, OSError) as error:
            blocked[arrival.folder] = arrival.name
            yield Taken(arrival.name, arrival.entity, "failed", cause_of(error))
    yield from (Taken(one.name, one.entity, "waiting", STILL_WRITTEN) for one in waiting)


def _take(project: Project, inbox: Path, arrival: Arrival, target: str | None) -> Taken:
    taken, loaded = Taken(arrival.name, arrival.entity, "waiting", STILL_WRITTEN), []
    if arrival.has_changed:
        return taken
    came = first_arrival(arrival) or datetime.now(UTC)
    try:
        loaded = _load(project, arrival, target)
    except RefusedFile as error:
        refusal = str(error).removesuffix(" Nothing has landed.").removeprefix(f"{arrival.path.parent}/")
    if arrival.has_changed:
        return taken
    if not loaded:
        place = move_to_refused(inbox, arrival, came, refusal)
        return Taken(arrival.name, arrival.entity, "refused", refusal, str(place))
    place, batch = move_to_done(inbox, arrival, came), loaded[-1]
    if any(one.is_new for one in loaded):
        return Taken(arrival.name, arrival.entity, "loaded", "", str(place), batch.batch_id)
    cause = f"It has the same bytes as batch {batch.batch_id}{', which is withdrawn' * batch.is_withdrawn}."
    return Taken(arrival.name, arrival.entity, "skipped", cause, str(place), batch.batch_id)


def _load(project: Project, arrival: Arrival, target: str | None) -> list[Loaded]:
    """What the loader would print of a file, the build finds again."""
    paths, is_totals = [one.path for one in arrival.data], arrival.folder.endswith(TOTALS)
    flags = Flags(one_batch=arrival.path.is_dir() and not is_totals)
    request = Request(flags, first_arrival(arrival), target=target, unattended=True)
    try:
        for path in paths:
            path.open("rb").close()
    except (PermissionError, FileNotFoundError) as error:
        raise RefusedFile(f"{cause_of(error)}. The user who runs rowledger must be able to read it.") from error
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            return (load_totals if is_totals else load_files)(project, arrival.entity, paths, request)
    except (UserError, OSError):
        raise
    except Exception as error:  # A file that breaks a reader must not block its folder night after night.
        raise RefusedFile(f"{arrival.path}: it could not be read. {cause_of(error)}") from error
