"""What a record of one delimited file looks like, learned from its header and first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rowledger.readers.inference.headers import Row

_DIGIT = re.compile(r"\d")
_AMOUNT = re.compile(r"\W*\d[\d.,' ]*\W*")


@dataclass(frozen=True)
class Layout:
    names: list[str]
    width: int
    """The number of cells in a usual line. It differs from the header if only one of them has trailing separators."""
    named: int
    """The number of cells up to the last one that has a header."""
    unnamed_are_empty: bool
    digits: list[set[bool]]
    """For each column, whether its values were seen with digits, without, or both."""
    last_amount: int
    """The place of the last column that holds a number in every whole line, or -1."""

    @classmethod
    def learn(cls, names: list[str], header: Row, sample: Sequence[Row]) -> "Layout":
        rows = [row for row in sample if row.reach]
        width = _usual_width(header, rows)
        whole = [row for row in rows if len(row.cells) == width]
        digits: list[set[bool]] = [set() for _ in range(width)]
        for row in whole[:200]:
            if row.line == row.last_line:
                for seen, cell in zip(digits, row.cells, strict=True):
                    if cell.strip():
                        seen.add(bool(_DIGIT.search(cell)))
        amounts = (place for place in range(width) if all(_AMOUNT.fullmatch(row.cells[place]) for row in whole[:200]))
        last_amount = max(amounts, default=-1) if whole else -1
        unnamed_are_empty = all(row.reach <= header.reach for row in whole)
        return cls(names[:width], width, header.reach, unnamed_are_empty, digits, last_amount)

    def lines_up(self, cells: Sequence[str]) -> bool:
        if len(cells) == self.width:
            return self.width == len(self.names) or not "".join(cells[len(self.names) :]).strip()
        # Accept `1,a` among lines like `1,a,`. A short line that ends in a separator may have lost a cell.
        return len(cells) == self.named and self.unnamed_are_empty and bool(cells[-1].strip())

    def resembles_record(self, cells: Sequence[str], neighbour: Sequence[str], places: range | None = None) -> bool:
        """Whether cells line up and, in `places`, have digits where the sample does, or else where `neighbour` does."""
        return self.lines_up(cells) and self._has_usual_digits(cells, neighbour, places)

    def may_be_short(self, cells: Sequence[str]) -> bool:
        """Say whether cells are like the first ones of a record. A line that has lost its only amount is not."""
        keeps_an_amount = len(cells) > self.last_amount or any(map(_AMOUNT.fullmatch, cells[1:]))
        fits = 1 < len(cells) < self.width and not "".join(cells[len(self.names) :]).strip()
        return fits and keeps_an_amount and self._has_usual_digits(cells, (), None)

    def _has_usual_digits(self, cells: Sequence[str], neighbour: Sequence[str], places: range | None) -> bool:
        for place, (seen, cell) in enumerate(zip(self.digits, cells, strict=False)):
            known = seen or {bool(_DIGIT.search(other)) for other in neighbour[place : place + 1] if other.strip()}
            counts = known and cell.strip() and (places is None or place in places)
            if counts and bool(_DIGIT.search(cell)) not in known:
                return False
        return bool("".join(cells).strip())


def _usual_width(header: Row, rows: Sequence[Row]) -> int:
    written = len(header.cells)
    widths = Counter(len(row.cells) for row in rows)
    if not widths:
        return written
    width = widths.most_common(1)[0][0]
    with_trailing_separators = sum(len(row.cells) == width and row.reach <= written for row in rows)
    # `1,Smith, J,` looks like a line with a trailing separator, so a bare majority is not enough.
    contrary = widths[written] + widths[width] - with_trailing_separators
    return width if width >= header.reach and with_trailing_separators > 2 * contrary else written
