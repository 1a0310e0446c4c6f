"""The place where one entity's batches land, and the local folder that is such a place on DuckDB."""

import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from rowledger import Json
from rowledger.errors import UserError, nearest
from rowledger.loading.batch_file import NOTES_KEY
from rowledger.loading.batch_ids import FILE_NAME, file_mark, landed_at
from rowledger.project.profiles import mark_of
from rowledger.readers.staging import Staged


@dataclass(frozen=True)
class Origin:
    """The file that a batch came from."""

    source_file: str
    sheet: str | None
    content_id: str

    @classmethod
    def of(cls, staged: Staged) -> "Origin":
        return cls(staged.source_file, staged.reading.sheet, staged.content_id)


@dataclass(frozen=True)
class Landed:
    batch_id: str
    origin: Origin
    ranked_at: datetime
    """When it arrived or, for a replacement, when the first file that it stands for did."""
    notes: Json

    @property
    def place(self) -> str:
        """Breaks a tie in `ranked_at`: its own id or, for a replacement, that of the first batch it stands for."""
        return str(self.notes.get("place", self.batch_id))


@dataclass(frozen=True)
class OwningTarget:
    """The target that batches are loaded for."""

    name: str
    mark: str
    takes: Sequence[str]
    """The names and places of the other targets whose batches count in it."""


def _in_file_name(target_name: str) -> str:
    return re.sub(r"(?a)\W", "_", str(target_name))[:40]


class Landing(ABC):
    def __init__(self, scratch: Path, owner: OwningTarget | None) -> None:
        self.scratch = scratch
        """A local folder for the lock and for work in progress."""
        self.owner = owner
        """None where there is no profile. Such a batch belongs to all targets."""
        self._described: dict[str, Landed | None] = {}
        self._listed: dict[str, str] | None = None

    @abstractmethod
    def file_names(self) -> list[str]: ...

    @abstractmethod
    def metadata(self, file_name: str) -> pq.FileMetaData: ...

    @abstractmethod
    def open(self, file_name: str) -> AbstractContextManager[BinaryIO]: ...

    @abstractmethod
    def store(self, written: Path, file_name: str) -> None:
        """Make a finished file appear under `file_name`, whole or not at all."""

    def put(self, written: Path, name: str) -> None:
        """`name` is the batch's id and checksum."""
        file_name = f"{name}{f'.{_in_file_name(self.owner.name)}-{self.owner.mark}' if self.owner else ''}.parquet"
        self.store(written, file_name)
        self.batches()[file_name.partition(".")[0]] = file_name

    @contextmanager
    def locked(self) -> Iterator[Path]:
        """Keep other loads on this machine waiting, and give the path to write each batch to."""
        written = self.scratch / ".batch.part"
        with FileLock(self.scratch / ".lock"):
            self._listed = None
            try:
                written.unlink(missing_ok=True)
                yield written
            finally:
                written.unlink(missing_ok=True)

    def batches(self) -> dict[str, str]:
        """Return the file name of each landed batch by its id, in load order. Taking the lock lists them anew."""
        if self._listed is None:
            self._listed = {
                found[1]: name for name in sorted(self.file_names()) if (found := FILE_NAME.fullmatch(name))
            }
        return self._listed

    def own_batches(self) -> list[str]:
        """The ids of the batches that count in this target. macros/bronze/targets.sql has the same rule."""
        if not self.owner:
            return list(self.batches())
        files = {batch_id: found for batch_id, name in self.batches().items() if (found := FILE_NAME.fullmatch(name))}
        names = set(map(_in_file_name, self.owner.takes))
        marks = {None, self.owner.mark, *(mark_of(str(place)) for place in self.owner.takes)}
        marks |= {file["target"] for file in files.values() if file["name"] in names}
        return [batch_id for batch_id, file in files.items() if file["target"] in marks]

    def described(self, batch_id: str) -> Landed | None:
        """Say what a batch is, opening it only once. None for a damaged one, which the next build reports."""
        file_name = self.batches()[batch_id]
        if file_name not in self._described:
            self._described[file_name] = None
            with suppress(pa.ArrowException, OSError, LookupError, TypeError, ValueError):
                self._described[file_name] = _describe(batch_id, self.metadata(file_name))
        return self._described[file_name]

    def repeats(self, files: Sequence[Origin], arrived_at: datetime) -> list[str]:
        """Return the batches that the leading `files`, all of one name and sheet, would only repeat.

        Files repeat if the latest batches of that name came from them, in the same order. With contents A and then B
        landed, loading A alone is new, but loading A and B is a repeat.
        """
        history = self._history(files, arrived_at)
        landed = [one.origin for one in history]
        wanted = [file for place, file in enumerate(files) if not place or file != files[place - 1]]
        overlap = next((n for n in range(min(len(wanted), len(landed)), 0, -1) if wanted[:n] == landed[-n:]), 0)
        found, place = [], len(history) - overlap
        for number, file in enumerate(files):
            place += number > 0 and file != files[number - 1]
            if place < len(history):
                found.append(history[place].batch_id)
        return found

    def _history(self, files: Sequence[Origin], until: datetime) -> list[Landed]:
        """Return by arrival the batches of that name and sheet, as far back as the files go, and each change once."""
        marks = tuple({file_mark(file.source_file, file.content_id) for file in files})
        batches = self.own_batches() if any(batch_id.endswith(marks) for batch_id in self.batches()) else []
        marked = [self.described(batch_id) for batch_id in batches if batch_id.endswith(marks)]
        alike = [one for one in marked if one and one.origin in files]
        if not alike:
            return []
        # What landed before any of these arrived is older than they are, and need not be opened.
        since = min(min(one.ranked_at, landed_at(one.batch_id)) for one in alike)
        later = [self.described(batch_id) for batch_id in batches if landed_at(batch_id) >= since]
        name = (files[0].source_file, files[0].sheet)
        named = [one for one in later if one and (one.origin.source_file, one.origin.sheet) == name]
        named = [one for one in named if one.ranked_at <= until] or named
        named.sort(key=lambda one: (one.ranked_at, one.place))
        return [
            one for one, after in zip(named, [*named[1:], None], strict=True) if not after or after.origin != one.origin
        ]

    def batch_named(self, name: str, withdrawn: Container[str]) -> str:
        """Return the batch that the user means by its id or by its file's name. One that still counts comes first."""
        batches = self.batches()
        if name in batches:
            return name
        sources = {
            batch_id: one.origin.source_file if (one := self.described(batch_id)) else batch_id for batch_id in batches
        }
        found = [batch_id for batch_id, source_file in sources.items() if source_file == Path(name).name]
        own = self.own_batches()
        found = [batch_id for batch_id in found if batch_id in own] or found
        found = [batch_id for batch_id in found if batch_id not in withdrawn] or found[-1:]
        if len(found) > 1:
            raise UserError(f"--replaces: several batches came from {name}: {', '.join(found)}. Give the id of one.")
        if not found:
            known = {*list(sources)[-10:], *list(sources.values())[-10:]}
            raise UserError(f"--replaces: no landed batch has the id or file name '{name}'. {nearest(name, known)}")
        return found[0]


def _describe(batch_id: str, metadata: pq.FileMetaData) -> Landed:
    notes = json.loads(metadata.metadata[NOTES_KEY])
    arrived_at = datetime.fromisoformat(notes["arrived_at"]) if "arrived_at" in notes else landed_at(batch_id)
    if "ranked_at" in notes:
        arrived_at = datetime.fromisoformat(notes["ranked_at"])
    elif metadata.num_rows:
        stored = metadata.row_group(0).column(metadata.schema.names.index("_arrived_at")).statistics
        arrived_at = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=stored.min_raw) if stored else arrived_at
    return Landed(batch_id, Origin(notes["source_file"], notes.get("sheet"), notes["content_id"]), arrived_at, notes)


class Folder(Landing):
    def file_names(self) -> list[str]:
        return [path.name for path in self.scratch.glob("*.parquet")] if self.scratch.is_dir() else []

    def metadata(self, file_name: str) -> pq.FileMetaData:
        with self.open(file_name) as file:
            return pq.read_metadata(file)

    def open(self, file_name: str) -> BinaryIO:
        return (self.scratch / file_name).open("rb")

    def store(self, written: Path, file_name: str) -> None:
        written.rename(self.scratch / file_name)
        # So that the new name outlives a power cut. Windows and some network drives cannot do this.
        with suppress(OSError):
            folder = os.open(self.scratch, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
