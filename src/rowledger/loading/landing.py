"""The place where one entity's batches land, and the local folder that is such a place on DuckDB."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from rowledger.errors import UserError, nearest
from rowledger.loading.batch_file import NOTES_KEY
from rowledger.loading.batch_ids import FILE_NAME, file_mark


class Landing(ABC):
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        """A local folder for the lock and for work in progress."""

    @abstractmethod
    def file_names(self) -> list[str]: ...

    @abstractmethod
    def metadata(self, file_name: str) -> pq.FileMetaData: ...

    @abstractmethod
    def put(self, written: Path, file_name: str) -> None:
        """Make a finished file appear under `file_name`, whole or not at all."""

    @contextmanager
    def turn(self) -> Iterator[Path]:
        """Keep other loads on this machine waiting, and give the path to write a batch to."""
        written = self.scratch / ".batch.part"
        with FileLock(self.scratch / ".lock"):
            try:
                written.unlink(missing_ok=True)
                yield written
            finally:
                written.unlink(missing_ok=True)

    def batches(self) -> dict[str, str]:
        """Return the file name of each landed batch by its id, in load order."""
        return {found[1]: name for name in sorted(self.file_names()) if (found := FILE_NAME.fullmatch(name))}

    def notes(self, file_name: str) -> dict[str, Any]:
        """Return a batch's notes. A damaged batch has none, and the next build reports it."""
        with suppress(pa.ArrowException, OSError, LookupError, TypeError, ValueError):
            return dict(json.loads(self.metadata(file_name).metadata[NOTES_KEY]))
        return {}

    def batch_of(self, source_file: str, content_id: str) -> str | None:
        """Return the latest batch that came from a file with this name and these bytes."""
        mark = file_mark(source_file, content_id)
        for batch_id, file_name in reversed(self.batches().items()):
            notes = self.notes(file_name) if batch_id.endswith(mark) else {}
            if (notes.get("source_file"), notes.get("content_id")) == (source_file, content_id):
                return batch_id
        return None

    def batch_named(self, name: str) -> str:
        """Return the batch that the user means by its id or by the name of its source file."""
        batches = self.batches()
        if name in batches:
            return name
        sources = {batch_id: str(self.notes(file).get("source_file", batch_id)) for batch_id, file in batches.items()}
        found = [batch_id for batch_id, source_file in sources.items() if source_file == Path(name).name]
        if len(found) > 1:
            raise UserError(f"--replaces: several batches came from {name}: {', '.join(found)}. Give the id of one.")
        if not found:
            known = {*list(sources)[-10:], *list(sources.values())[-10:]}
            raise UserError(f"--replaces: no landed batch has the id or file name '{name}'. {nearest(name, known)}")
        return found[0]


class Folder(Landing):
    def file_names(self) -> list[str]:
        return [path.name for path in self.scratch.glob("*.parquet")] if self.scratch.is_dir() else []

    def metadata(self, file_name: str) -> pq.FileMetaData:
        with (self.scratch / file_name).open("rb") as file:
            return pq.read_metadata(file)

    def put(self, written: Path, file_name: str) -> None:
        written.rename(self.scratch / file_name)
        # So that the new name outlives a power cut. Windows and some network drives cannot do this.
        with suppress(OSError):
            folder = os.open(self.scratch, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
