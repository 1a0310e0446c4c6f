"""Knowing that a sync would change nothing, without the third of a second that it takes to load the compiler."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import rowledger
from rowledger.project import PROJECT_FILE, Project


class LastSync:
    """A digest of all that a sync reads, but for variables. It is taken first, so an edit meanwhile is not missed."""

    def __init__(self, project: Project, folder: Path) -> None:
        self._stamp = folder / "rowledger_last_sync"
        self._digest = hashlib.sha256(b"\0".join(_what_a_sync_reads(project))).digest()

    def still_holds(self) -> bool:
        with suppress(OSError):
            return self._stamp.read_bytes() == self._digest
        return False

    def record(self) -> None:
        with suppress(OSError):
            self._stamp.write_bytes(self._digest)


def _what_a_sync_reads(project: Project) -> Iterator[bytes]:
    yield (project.root / PROJECT_FILE).read_bytes()
    for path in sorted(Path(rowledger.__file__).parent.rglob("*.py")):
        yield os.fsencode(f"{path} {path.stat().st_mtime_ns}")
    for folder in (folder for kind in ("model", "snapshot", "seed") for folder in project.folders(kind)):
        yield os.fsencode(folder)
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            yield os.fsencode(path)
            yield path.read_bytes() if path.suffix in (".sql", ".yml", ".yaml") else b""
