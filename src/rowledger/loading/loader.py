"""Landing files. All are read before the first lands, so one that is refused leaves everything as it was."""

import errno
import tempfile
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import BinaryIO
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from rowledger import Json
from rowledger.contracts.contract import Contract, find_contract
from rowledger.decisions import seed, standing
from rowledger.errors import RefusedFile, UserError
from rowledger.loading.batch_file import write_batch
from rowledger.loading.batch_ids import landed_at, next_arrival, next_batch_id
from rowledger.loading.file_findings import batch_findings, print_load_findings
from rowledger.loading.landing import Landing, Origin
from rowledger.loading.pages import join_pages
from rowledger.loading.replacing import Replacement, effective
from rowledger.loading.resent import mark_resent
from rowledger.loading.summary import summary
from rowledger.loading.targets import open_landing
from rowledger.loading.unattended import Unattended
from rowledger.output.terminal import say
from rowledger.project import Project
from rowledger.readers.expected import Expected
from rowledger.readers.file import read_file
from rowledger.readers.progress import progress_bar
from rowledger.readers.reading import Flags
from rowledger.readers.staging import Staged, stage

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
    unattended: bool = False
    """Whether the files come from an inbox. `Unattended` then asks more of them."""


@dataclass(frozen=True)
class Loaded:
    batch_id: str
    is_new: bool = True
    """False if the file was skipped on account of this batch."""
    is_withdrawn: bool = False


def load_files(project: Project, entity: str, paths: Sequence[Path], request: Request) -> list[Loaded]:
    """Land each file as one batch, in the order given, and say what became of it."""
    return _Load(project, find_contract(project, entity), paths, request).run()


class _Load:
    def __init__(self, project: Project, contract: Contract, paths: Sequence[Path], request: Request) -> None:
        self._project, self._contract, self._paths, self._request = project, contract, paths, request
        self._expected = Expected.of(contract)
        self._arrived_at = _instant(request.arrived_at, contract) if request.arrived_at else None
        self._landing = open_landing(project, contract.entity, request.target)
        self._replacement = None
        if request.replaces is not None:
            self._replacement = Replacement(project, contract, self._landing, request.replaces, request.target)
        if contract.spec.full_extract and contract.spec.source:
            raise RefusedFile(f"{contract.path}: `from` is the whole list of {contract.entity}, so it takes no files.")
        self._done: list[str] = []
        self._loaded: list[Loaded] = []
        self._unattended = Unattended(contract, self._landing, paths, self._arrived_at) if request.unattended else None

    def run(self) -> list[Loaded]:
        paths = self._paths
        self._landing.scratch.mkdir(parents=True, exist_ok=True)
        names = Counter(path.name for path in paths)
        # The spool has no name, so a load that is killed leaves nothing of it.
        with self._saying_what_landed(), tempfile.TemporaryFile(dir=self._landing.scratch) as spool:
            is_paged = self._request.flags.one_batch and len(paths) > 1
            alone = {path: names[path.name] == 1 and not is_paged for path in paths}
            files = [(path, one) for path in paths if (one := self._stage(path, spool, alone=alone[path]))]
            pages = [staged for _, staged in files] if is_paged else []
            if is_paged:
                files = [(paths[0], join_pages(pages, self._expected))]
            for _, staged in files:
                staged.reading.findings += batch_findings(self._project, self._contract, staged, pages or [staged])
            repeats = self._repeats([Origin.of(staged) for _, staged in files])
            with self._landing.locked() as written:
                for place, (path, staged) in enumerate(files):
                    if earlier := repeats.get(place) or self._earlier_batch(Origin.of(staged)):
                        self._skip(staged.source_file, earlier)
                    else:
                        self._land(path, staged, written, is_last=is_paged or path == paths[-1])
            if not self._done and not self._arrived_at and self._keeps_resent:
                skipped = [one.batch_id for one in self._loaded if not one.is_withdrawn]
                mark_resent(self._open_resent(), paths, skipped)
        return self._loaded

    @property
    def _keeps_resent(self) -> bool:
        """A repeat matters where a feed is late by its last arrival, or where a file may be put back before it."""
        spec = self._contract.spec
        is_ordered = bool(self._unattended) and spec.dedup in ("arrival", "extract")
        return is_ordered or bool(spec.close.expect_every and not spec.business_day)

    def _open_resent(self) -> Landing:
        return open_landing(self._project, f"{self._contract.entity}.resent", self._request.target)

    def _stage(self, path: Path, spool: BinaryIO, *, alone: bool) -> Staged | None:
        """Read a file. One that is `alone` with its name can be skipped unread."""
        with (
            progress_bar(path) as progress,
            read_file(path, self._request.flags, self._expected, self._landing.scratch) as (source, reading),
        ):
            earlier = alone and self._earlier_batch(
                Origin(source.name, reading.sheet, source.content_id(reading.sheet))
            )
            if not earlier:
                staged = stage(source, reading, self._expected, spool, progress)
                if self._unattended:
                    self._unattended.expect_key(staged)
                return staged
        self._skip(source.name, earlier)
        return None

    def _land(self, path: Path, staged: Staged, written: Path, *, is_last: bool) -> None:
        batch_id = next_batch_id(self._landing.batches(), staged.source_file, staged.content_id)
        arrival, replacement = self._arrived_at or max(datetime.now(UTC), landed_at(batch_id)), self._replacement

        notes: Json = replacement.rank if replacement else {}
        if self._unattended:
            self._unattended.expect_no_newer_list(self._withdrawn)
            if self._arrived_at and self._contract.spec.dedup in ("arrival", "extract"):
                self._unattended.expect_nothing_resent(self._open_resent())
            notes = self._unattended.notes(self._landed_before([Origin.of(staged)]))

        def write() -> str:
            with progress_bar(path) as progress:
                return write_batch(staged, batch_id, arrival, written, progress, **notes)

        file_name = write()
        if replacement:
            if left_behind := replacement.findings(written):
                staged.reading.findings += left_behind
                file_name = write()
            note = self._request.note or f"Replaced by {staged.source_file}"
            replacement.record(written, batch_id, by=self._request.by, note=note)
        self._landing.put(written, file_name)
        self._done.append(f"{staged.source_file} landed")
        self._loaded.append(Loaded(batch_id))
        say("\n".join(summary(staged, batch_id, self._expected)))
        if replacement:
            replacement.print_summary()
        print_load_findings(self._contract, staged, batch_id, is_last=is_last)

    def _arrival_of(self, batch_id: str) -> datetime | None:
        landed = self._landing.described(batch_id)
        return landed.ranked_at if landed else None

    def _landed_before(self, files: Sequence[Origin]) -> list[str]:
        """The batches that these files repeat. A full extract with a time repeats only a batch of that same time."""
        is_extract = self._contract.spec.full_extract
        as_of = self._arrival_of(self._replacement.old) if is_extract and self._replacement else self._arrived_at
        batches = self._landing.repeats(files, as_of or next_arrival(self._landing.batches()))
        if is_extract and as_of:
            return [batch for batch in batches if self._arrival_of(batch) == as_of]
        return batches

    def _earlier_batch(self, file: Origin) -> str | None:
        """Return the batch on account of which a file is skipped."""
        if self._request.again:
            return None
        latest = next(iter(self._landed_before([file])), None)
        if self._unattended:
            if own := self._unattended.own_batch(file):
                return own
            if latest and latest not in self._withdrawn and self._unattended.may_have_changed_back(latest, file):
                return None
        return self._replacement.repeated(file, latest) if self._replacement else latest

    def _repeats(self, files: Sequence[Origin]) -> dict[int, str]:
        """Where several files have one name, return by their places those that an earlier run has landed."""
        by_name = defaultdict(list)
        for place, file in enumerate(files):
            by_name[file.source_file, file.sheet].append(place)
        found: dict[int, str] = {}
        for places in by_name.values():
            if len(places) > 1 and not self._request.again:
                batches = self._landed_before([files[place] for place in places])
                found.update(zip(places, batches, strict=False))
        return found

    @cached_property
    def _withdrawn(self) -> Container[str]:
        """A damaged decisions file does not stop a load. The next build reports it."""
        with suppress(UserError):
            return standing.withdrawals(effective(seed.read(self._project), self._contract.entity, self._landing))
        return ()

    def _skip(self, source_file: str, batch_id: str) -> None:
        self._loaded.append(Loaded(batch_id, is_new=False, is_withdrawn=batch_id in self._withdrawn))
        kept = " Nothing is withdrawn." if self._replacement else ""
        gone = ", which is withdrawn and does not count" if batch_id in self._withdrawn else ""
        say(
            f"{source_file}: skipped, already landed with the same bytes as batch {batch_id}{gone}.{kept} "
            "To land it anyway: --again"
        )

    @contextmanager
    def _saying_what_landed(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            if isinstance(error, UserError):
                cause = str(error)
            elif error.errno in _NO_ROOM:
                cause = (
                    f"{self._landing.scratch}: {error.strerror}. Make room for about twice the files' unpacked size."
                )
            else:
                cause = f"{error.filename or self._landing.scratch}: {error.strerror or error}."
            so_far = f"Before that, {', '.join(self._done)}. Run the command again for the rest."
            kind = RefusedFile if isinstance(error, RefusedFile) else UserError
            raise kind(f"{cause} {so_far if self._done else 'Nothing has landed.'}") from error


def _instant(moment: datetime, contract: Contract) -> datetime:
    zone = contract.spec.time_zone
    try:
        if not moment.tzinfo:
            return moment.replace(tzinfo=UTC if zone == "UTC" else ZoneInfo(zone)).astimezone(UTC)
        return moment.astimezone(UTC)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise UserError(
            f"{contract.path}: time_zone '{zone}' is not known. Use a name like America/Chicago."
        ) from error
    except OverflowError as error:
        raise UserError(f"--arrived-at {moment} is outside the calendar. Give the time that the file came.") from error
