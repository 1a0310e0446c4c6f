"""The inbox's folders done/ and refused/. Nothing in them is overwritten, and a file gets there by one rename.

A refused file's name gains the time at which it came, as in list.csv.came-20251027T020000.125Z.csv. That stays with it
however it is mended, copied or moved, so that when it is put back it does not undo the files that have come since.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from rowledger.alerting.situation import LeftFile
from rowledger.output.files import write_whole
from rowledger.output.terminal import printable
from rowledger.running.inbox import DONE, REFUSED, TOTALS, WHY, Arrival

_LONGEST_NAME_BYTES = 180
_CAME = re.compile(r"(?s)\.came-(\d{8}T\d{6}\.\d{3}Z).*")
_FOLDER = re.compile(r"(?m)^Folder: (\S+)\s*\Z")


def first_arrival(arrival: Arrival) -> datetime | None:
    """When it first came, if it has been put back."""
    with suppress(ValueError):
        return datetime.fromisoformat(found[1]) if (found := _CAME.search(arrival.path.name)) else None
    return None


def move_to_done(inbox: Path, arrival: Arrival, came: datetime) -> Path:
    """It keeps its own name if that is free."""
    (inbox / DONE).mkdir(exist_ok=True)
    own = inbox / DONE / arrival.path.name
    return arrival.path.rename(_free_place(inbox / DONE, arrival, came) if os.path.lexists(own) else own)


def move_to_refused(inbox: Path, arrival: Arrival, came: datetime, cause: str) -> Path:
    """The reason is written first, so that no refused file is without one."""
    place = _free_place(inbox / REFUSED, arrival, came)
    text = f"""{arrival.name} was refused, and none of it was loaded.

{cause}

When it is mended, move it back to its folder. With the time in its name, it undoes no file that came later.

Folder: {arrival.folder}
"""
    write_whole(_why(place), printable(text))
    return arrival.path.rename(place)


def left_files(inbox: Path, strays: Sequence[Arrival], stalled: Sequence[Arrival]) -> Iterator[tuple[str, LeftFile]]:
    """With all that still lie in refused/, and not only this run's, so that one that was killed loses no alert."""
    for path in sorted((inbox / REFUSED).glob("*")):
        with suppress(OSError):
            if found := _FOLDER.search(why := _why(path).read_text("utf-8", "replace")):
                yield _digest(path.name, why), LeftFile(f"{REFUSED}/{path.name}", found[1].removesuffix(TOTALS))
    others = [(one, LeftFile(one.path.name, "", "stray")) for one in strays]
    for arrival, file in others + [(one, LeftFile(one.name, one.entity, "stalled")) for one in stalled]:
        yield _digest(file.path, *(f"{one.path.name} {one.size}" for one in arrival.data)), file


def _why(path: Path) -> Path:
    return path.with_name(path.name + WHY)


def _digest(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]


def _free_place(folder: Path, arrival: Arrival, came: datetime) -> Path:
    """The name still begins and ends as it did, so the file is found and opened as before."""
    start = os.fsencode(_CAME.sub("", arrival.path.name))[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    stamped = f"{start}.came-{came:%Y%m%dT%H%M%S}.{came.microsecond // 1000:03}Z"
    suffix = "" if arrival.path.is_dir() else Path(_CAME.sub("", arrival.path.name)).suffix[:10]
    places = (folder / f"{stamped}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(place for place in places if not (os.path.lexists(place) or os.path.lexists(_why(place))))
