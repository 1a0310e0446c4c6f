"""What lies in an inbox, and which of it is complete.

A file is left for the next run while it has changed within `--settle` seconds, while a program of the same user has it
open for writing (on Linux), or while its name has an ending such as `.part`. Hidden files and Excel's `~$` files are
never touched.
"""

import os
import re
import stat
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

DONE, REFUSED = "done", "refused"
TOTALS, WHY = ".totals", ".why.txt"
_NO_DATA = re.compile(
    r"(?is)(\.|~\$).*|.*(~|\.why\.txt)|thumbs\.db|desktop\.ini|readme(\.(md|txt))?|lost\+found|__macosx"
)
"""Hidden files, the lock files of Excel and LibreOffice, and what else systems and people leave in a folder."""
_UNFINISHED = re.compile(r"(?is).*\.(part|partial|filepart|tmp|temp|crdownload|download)")
_MOST_LOOKS = 5


class Stamp(NamedTuple):
    path: Path
    size: int
    modified_ns: int
    identity: tuple[int, int]


@dataclass(frozen=True)
class Arrival:
    """A file, or a folder of pages, as it was at one moment."""

    path: Path
    stamps: tuple[Stamp, ...]
    """Of the file, or of all files in the folder."""

    @classmethod
    def at(cls, path: Path) -> "Arrival":
        stamps = []
        for file in sorted(path.rglob("*"), key=_in_reading_order) if path.is_dir() else [path]:
            with suppress(FileNotFoundError):
                found = file.stat() if file.exists() else file.lstat()  # A link that leads nowhere is to be refused.
                if stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode):
                    stamps.append(Stamp(file, found.st_size, found.st_mtime_ns, (found.st_dev, found.st_ino)))
        return cls(path, tuple(stamps))

    @property
    def folder(self) -> str:
        return self.path.parent.name

    @property
    def entity(self) -> str:
        return self.folder.removesuffix(TOTALS)

    @property
    def name(self) -> str:
        return f"{self.folder}/{self.path.name}"

    @property
    def data(self) -> list[Stamp]:
        """The files to load, with page2 before page10."""
        inside = self.path.parent
        return [one for one in self.stamps if not any(map(_NO_DATA.fullmatch, one.path.relative_to(inside).parts))]

    @property
    def modified_ns(self) -> int:
        return max(one.modified_ns for one in self.data)

    @property
    def has_changed(self) -> bool:
        return Arrival.at(self.path) != self


def find_arrivals(inbox: Path, entities: Collection[str], settle: float) -> tuple[list[Arrival], list[Arrival]]:
    """Return those that are complete, the oldest first, and those that are still being written.

    One is complete when it has not changed for `settle` seconds, no program that can be seen has it open for writing,
    and it has no name that says otherwise.
    """
    found = _listed(inbox, entities)
    busy: list[Arrival] = []
    for _ in range(_MOST_LOOKS if found else 0):
        time.sleep(settle)
        before, found, written = set(found), _listed(inbox, entities), set(_open_for_writing())
        busy = [one for one in found if one not in before or any(file.identity in written for file in one.stamps)]
        if not busy:
            break
    unfinished = [one for one in found if any(_UNFINISHED.fullmatch(path.name) for path in _paths(one))]
    waiting = [one for one in found if one in busy or one in unfinished]
    return [one for one in found if one not in waiting], waiting


def find_strays(inbox: Path, entities: Collection[str]) -> list[Arrival]:
    """What lies in the inbox itself, or in a folder that names no entity."""
    known = {DONE, REFUSED, *_folders(entities)}
    paths = (path for path in sorted(inbox.iterdir()) if path.name not in known or not path.is_dir())
    return [one for one in map(Arrival.at, paths) if one.data]


def find_stalled(inbox: Path, entities: Collection[str], waiting: Collection[str]) -> list[Arrival]:
    """Of those that are waiting, by name, the ones to which nothing has been written for a day."""
    since = time.time_ns() - 24 * 3600 * 10**9
    return [one for one in _listed(inbox, entities) if one.name in waiting and one.modified_ns < since]


def _folders(entities: Collection[str]) -> list[str]:
    return [entity + kind for entity in entities if entity not in (DONE, REFUSED) for kind in ("", TOTALS)]


def _listed(inbox: Path, entities: Collection[str]) -> list[Arrival]:
    folders = (inbox / name for name in _folders(entities))
    arrivals = (Arrival.at(path) for folder in folders if folder.is_dir() for path in folder.iterdir())
    return sorted((one for one in arrivals if one.data), key=lambda one: (one.modified_ns, _in_reading_order(one.path)))


def _paths(arrival: Arrival) -> list[Path]:
    return [arrival.path, *(one.path for one in arrival.data)]


def _in_reading_order(path: Path) -> list[tuple[str, int]]:
    return [(text, int(number or -1)) for text, number in re.findall(r"(\D*)(\d*)", str(path))]


def _open_for_writing() -> Iterator[tuple[int, int]]:
    """Linux shows the open files of this user's processes, and to root those of all."""
    for descriptors in Path("/proc").glob("[0-9]*/fd"):
        with suppress(OSError):
            for name in os.listdir(descriptors):  # noqa: PTH208
                with suppress(OSError):
                    if (descriptors / name).lstat().st_mode & stat.S_IWUSR:
                        found = (descriptors / name).stat()
                        yield found.st_dev, found.st_ino
