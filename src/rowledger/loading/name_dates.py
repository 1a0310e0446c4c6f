"""The dates in the names of files, such as vendors_2025-10-27.csv."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

_YEAR_FIRST = re.compile(r"(?<!\d)(20\d\d)([-_. ]?)(\d\d)(?:\2(\d\d))?(?=\D|$|\d{4}(?:\d\d)?(?!\d))")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-_. ])(\d\d?)\2(20\d\d)(?!\d)")
_CAME = re.compile(r"\.came-\d{8}T[\d.]+Z")


def is_dated_before(name: str, other: str) -> bool:
    """Only if that is so whether day or month comes first. Of several dates in a name, the latest counts."""
    readings = [(_latest(name, day_first), _latest(other, day_first)) for day_first in (True, False)]
    both = [(one, two) for one, two in readings if one and two]
    return bool(both) and all(one[: len(two)] < two[: len(one)] for one, two in both)


def _latest(name: str, day_first: bool) -> tuple[int, ...]:
    """Year, month and any day. The time that the inbox adds to a name is not the file's date."""
    return max(_dates(_CAME.sub("", name), day_first), default=())


def _dates(name: str, day_first: bool) -> Iterator[tuple[int, ...]]:
    found = [(year, two, one) if day_first else (year, one, two) for one, _, two, year in _YEAR_LAST.findall(name)] + [
        (year, month, day) for year, _, month, day in _YEAR_FIRST.findall(_YEAR_LAST.sub("", name))
    ]
    for year, month, day in found:
        with suppress(ValueError):
            yield date(int(year), int(month), int(day or 1)).timetuple()[: 3 if day else 2]
