"""A cache that skips a sync whose inputs are unchanged. Importing the compiler takes a third of a second."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import rowledger
from rowledger.project import PROJECT_FILE, Project


class LastSync:
    """A digest of a sync's inputs, less variables. It is taken before the sync, so an edit during it is not missed."""

    def __init__(self, project: Project, folder: Path) -> None:
        self._stamp = folder / "rowledger_last_sync"
        self._digest = hashlib.sha256(b"\0".join(_sync_inputs(project))).digest()

    def is_current(self) -> bool:
        with suppress(OSError):
            return self._stamp.read_bytes() == self._digest
        return False

    def record(self) -> None:
        with suppress(OSError):
            self._stamp.write_bytes(self._digest)


def _sync_inputs(project: Project) -> Iterator[bytes]:
    yield (project.root / PROJECT_FILE).read_bytes()
    for path in sorted(Path(rowledger.__file__).parent.rglob("*.py")):
        yield os.fsencode(f"{path} {path.stat().st_mtime_ns}")
    for folder in (folder for kind in ("model", "snapshot", "seed", "macro") for folder in project.folders(kind)):
        yield os.fsencode(folder)
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            yield os.fsencode(path)
            yield path.read_bytes() if path.suffix in (".sql", ".yml", ".yaml") else b""
