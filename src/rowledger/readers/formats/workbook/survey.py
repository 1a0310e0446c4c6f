"""What calamine does not tell about a sheet. Each kind of workbook has a module that fills this in."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

_LITERALS = re.compile(r'"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]|[_*].')
_COLUMN_SUM = re.compile(r"(?i)(?:SUM\(|SUBTOTAL\(\d+[,;] ?)([A-Z]+)(\d+):\1(\d+)\)")
ALL_PLACES = 30


class Merged(NamedTuple):
    first_row: int
    last_row: int
    column: int


class NumberFormat(NamedTuple):
    is_date: bool = False
    digits: int = 0
    """The width to which zeros pad the number: 5 for the format 00000."""
    places: int = 0


@dataclass
class Survey:
    """Rows count from 1, and columns from 0."""

    rows: int = 0
    columns: int = 0
    values: dict[int, dict[int, str | float]] = field(default_factory=lambda: defaultdict(dict))
    """Cells that would be misread: errors, formulas that were never calculated, and negative numbers shown as dates."""
    formats: dict[int, dict[int, NumberFormat]] = field(default_factory=lambda: defaultdict(dict))
    """Cells that show zeros in front, or more than two decimals."""
    merged: list[Merged] = field(default_factory=list)
    totals: set[int] = field(default_factory=set)
    uncalculated: set[tuple[int, int]] = field(default_factory=set)

    def reach(self, row: int, column: int) -> None:
        self.rows, self.columns = max(self.rows, row), max(self.columns, column + 1)

    def take_number(self, row: int, column: int, number: float, shown: NumberFormat) -> None:
        if shown.is_date and number < 0:
            self.values[row][column] = number
        elif shown.digits or (shown.places > 2 and not number.is_integer()):
            self.formats[row][column] = shown

    def take_formula(self, row: int, column: int, formula: str) -> None:
        """A formula that sums its own column above it marks a total."""
        found = _COLUMN_SUM.fullmatch(re.sub(r"[$\[\].]", "", formula))
        if found and column_index(found[1].upper()) == column and int(found[2]) <= int(found[3]) < row:
            self.totals.add(row)

    def take_uncalculated(self, row: int, column: int, formula: str) -> None:
        self.values[row][column] = f"={formula}"
        self.uncalculated.add((row, column))


@cache
def number_format(code: str) -> NumberFormat:
    bare = _LITERALS.sub("", code.split(";")[0]).lower()
    decimals = re.search(r"\.([0#?]+)", bare)
    places = ALL_PLACES if "e+" in bare or "e-" in bare else len(decimals[1]) + 2 * ("%" in bare) if decimals else 0
    return NumberFormat(bool(re.search("[dy]|mmm", bare)), len(code) if re.fullmatch("00+", code) else 0, places)


@cache
def column_index(letters: str) -> int:
    index = 0
    for letter in letters:
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1
