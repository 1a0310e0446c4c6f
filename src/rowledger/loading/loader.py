"""Landing files. All are read before the first lands, so one that is refused leaves everything as it was."""

import errno
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from rowledger.contracts import Contract, find_contract
from rowledger.errors import UserError
from rowledger.loading.batch_file import write_batch
from rowledger.loading.batch_ids import next_batch_id
from rowledger.loading.expected import Expected
from rowledger.loading.formats import read_file
from rowledger.loading.progress import progress_bar
from rowledger.loading.reading import Flags
from rowledger.loading.staging import Staged, stage
from rowledger.loading.summary import summary, warnings
from rowledger.loading.targets import open_landing
from rowledger.project import Project
from rowledger.terminal import say, warn

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass(frozen=True)
class Request:
    flags: Flags = field(default_factory=Flags)
    arrived_at: datetime | None = None
    """With no offset, it is in the contract's time zone."""
    again: bool = False
    target: str | None = None
    replaces: str | None = None
    by: str | None = None
    note: str | None = None


def load_files(project: Project, entity: str, paths: Sequence[Path], request: Request) -> None:
    """Land each file as one batch, in the order given, and say what became of it."""
    _Load(project, find_contract(project, entity), request).run(paths)


class _Load:
    def __init__(self, project: Project, contract: Contract, request: Request) -> None:
        self._project, self._contract, self._request = project, contract, request
        self._expected = Expected.of(contract)
        self._arrived_at = _instant(request.arrived_at, contract) if request.arrived_at else None
        self._landing = open_landing(project, contract.entity, request.target)
        self._replaced = self._landing.batch_named(request.replaces) if request.replaces is not None else None
        self._done: list[str] = []

    def run(self, paths: Sequence[Path]) -> None:
        self._landing.scratch.mkdir(parents=True, exist_ok=True)
        # The spool has no name, so a load that is killed leaves nothing of it.
        with self._saying_what_landed(), tempfile.TemporaryFile(dir=self._landing.scratch) as spool:
            for path, staged in [(path, self._stage(path, spool)) for path in paths]:
                if staged:
                    self._land(path, staged)

    def _stage(self, path: Path, spool: BinaryIO) -> Staged | None:
        with (
            progress_bar([path]) as progress,
            read_file(path, self._request.flags, self._expected, self._landing.scratch) as (source, reading),
        ):
            earlier = self._earlier_batch(source.name, source.content_id(reading.sheet))
            if not earlier:
                return stage(source, reading, self._expected, spool, progress)
        self._say_skipped(source.name, earlier)
        return None

    def _land(self, path: Path, staged: Staged) -> None:
        with self._landing.turn() as written:
            if earlier := self._earlier_batch(staged.source_file, staged.content_id):
                self._say_skipped(staged.source_file, earlier)
                return
            batch_id = next_batch_id(self._landing.batches(), staged.source_file, staged.content_id)
            with progress_bar([path]) as progress:
                file_name = write_batch(staged, batch_id, self._arrived_at or datetime.now(UTC), written, progress)
            # In this order a failure can leave a batch missing, which shows, but never counted twice.
            if self._replaced:
                self._withdraw(self._replaced, staged)
            self._landing.put(written, file_name)
        self._done.append(f"{staged.source_file} landed")
        say("\n".join(summary(staged, batch_id, self._expected)))
        if self._replaced:
            say(f"  replaces: batch {self._replaced}, which is withdrawn from the next build on")
        for warning in warnings(staged, self._contract):
            warn(warning)

    def _earlier_batch(self, source_file: str, content_id: str) -> str | None:
        return None if self._request.again else self._landing.batch_of(source_file, content_id)

    def _say_skipped(self, source_file: str, batch_id: str) -> None:
        kept = " Nothing is withdrawn." if self._replaced else ""
        say(
            f"{source_file}: skipped, already landed with the same bytes as batch {batch_id}.{kept} "
            "To land it anyway: --again"
        )

    def _withdraw(self, batch_id: str, staged: Staged) -> None:
        from rowledger.decisions.seed import Decision, record

        decision = Decision(entity=self._contract.entity, decision="withdraw", batch_id=batch_id)
        note = self._request.note or f"Replaced by {staged.source_file}"
        record(self._project, [decision], by=self._request.by, note=note)
        self._done.append(f"the withdrawal of batch {batch_id} was recorded")

    @contextmanager
    def _saying_what_landed(self) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError) as error:
            if isinstance(error, UserError):
                cause = str(error)
            elif isinstance(error, BrokenPipeError):
                raise
            elif error.errno in _NO_ROOM:
                cause = (
                    f"{self._landing.scratch}: {error.strerror}. Make room for about twice the files' unpacked size."
                )
            else:
                cause = f"{error.filename or self._landing.scratch}: {error.strerror or error}."
            if not self._done:
                raise UserError(f"{cause} Nothing has landed.") from error
            raise UserError(
                f"{cause} Before that, {', '.join(self._done)}. Run the command again for the rest."
            ) from error


def _instant(moment: datetime, contract: Contract) -> datetime:
    zone = str(contract.keys.get("time_zone") or "UTC")
    try:
        return (
            moment if moment.tzinfo else moment.replace(tzinfo=UTC if zone == "UTC" else ZoneInfo(zone))
        ).astimezone(UTC)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise UserError(
            f"{contract.path}: time_zone '{zone}' is not known. Use a name like America/Chicago."
        ) from error
    except OverflowError as error:
        raise UserError(f"--arrived-at {moment} is outside the calendar. Give the time that the file came.") from error
