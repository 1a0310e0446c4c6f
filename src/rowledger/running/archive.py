"""The inbox's folders done/ and refused/. Nothing in them is overwritten, and a file gets there by one rename."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from rowledger.alerting.situation import LeftFile
from rowledger.output.files import write_whole
from rowledger.output.terminal import printable
from rowledger.running.inbox import DONE, REFUSED, TOTALS, Arrival

_WHY = ".why.txt"
_LONGEST_NAME_BYTES = 180
_FACTS = re.compile(
    r"(?P<which>folder: (?P<folder>\S+)\nfile: .*)\ncame: (?P<came>\d{4}-\d\d-\d\dT[\d:.]{15}\+00:00)\s*\Z"
)


def move_to_done(inbox: Path, arrival: Arrival) -> Path:
    return arrival.path.rename(_free_place(inbox / DONE, arrival))


def move_to_refused(inbox: Path, arrival: Arrival, cause: str) -> Path:
    """The reason is written first, so that no refused file is without one."""
    place, came = _free_place(inbox / REFUSED, arrival), first_arrival(inbox, arrival) or datetime.now(UTC)
    text = f"""{arrival.name} was refused, and none of it was loaded.

{cause}

Mend the file or the contract, and move the file back to the folder {arrival.folder}.
Unchanged, it keeps its place before the files that have come since. Changed, it counts as the latest.
If that matters, as it does for a full list, load it by hand with: --arrived-at {came:%Y-%m-%dT%H:%M:%S.%fZ}

{_which(arrival)}
came: {came.isoformat(timespec="microseconds")}
"""
    write_whole(_why(place), printable(text))
    return arrival.path.rename(place)


def first_arrival(inbox: Path, arrival: Arrival) -> datetime | None:
    """When it first came, if it was refused then and has been put back as it was."""
    facts = _facts(_why(inbox / REFUSED / arrival.path.name))
    return datetime.fromisoformat(facts["came"]) if facts and facts["which"] == _which(arrival) else None


def left_files(inbox: Path, strays: Sequence[Arrival], stalled: Sequence[Arrival]) -> Iterator[tuple[str, LeftFile]]:
    """With all that still lie in refused/, and not only this run's, so that one that was killed loses no alert."""
    for path in sorted((inbox / REFUSED).glob("*")):
        if facts := _facts(_why(path)):
            yield _digest(path.name, facts[0]), LeftFile(f"{REFUSED}/{path.name}", facts["folder"].removesuffix(TOTALS))
    others = [(one, LeftFile(one.path.name, "", "stray")) for one in strays]
    for arrival, file in others + [(one, LeftFile(one.name, one.entity, "stalled")) for one in stalled]:
        yield _digest(file.path, *(f"{one.path.name} {one.size}" for one in arrival.data)), file


def _which(arrival: Arrival) -> str:
    size, modified = sum(one.size for one in arrival.data), datetime.fromtimestamp(arrival.modified_ns // 10**9, UTC)
    return f"folder: {arrival.folder}\nfile: {size:,} bytes, last changed {modified.isoformat()}"


def _why(path: Path) -> Path:
    return path.with_name(path.name + _WHY)


def _facts(why: Path) -> re.Match[str] | None:
    try:
        return _FACTS.search(why.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return None


def _digest(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]


def _free_place(folder: Path, arrival: Arrival) -> Path:
    """Its own name or, if that is taken, one such as tickets.csv.20251027T020000Z.csv, which still opens as it did."""
    folder.mkdir(exist_ok=True)
    name, stamp = arrival.path.name, f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    start = (
        name
        if len(spelt := os.fsencode(name)) <= _LONGEST_NAME_BYTES
        else spelt[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    )
    suffix = arrival.path.suffix[:10] if arrival.path.is_file() else ""
    for number in count(start != name):
        place = folder / (f"{start}.{stamp}{f'-{number}' * (number > 1)}{suffix}" if number else name)
        if not (os.path.lexists(place) or os.path.lexists(_why(place))):
            break
    return place
