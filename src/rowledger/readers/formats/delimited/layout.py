"""What a record of one delimited file looks like, learned from its header and first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rowledger.readers.inference.headers import Row

_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Layout:
    names: list[str]
    width: int
    """The number of cells in a usual line. It differs from the header if only one of them has trailing separators."""
    named: int
    """The number of cells up to the last one that has a header."""
    unnamed_are_empty: bool
    whole: list[Row]
    """The first rows that have that width."""

    @classmethod
    def learn(cls, names: list[str], header: Row, sample: Sequence[Row]) -> "Layout":
        rows = [row for row in sample if row.reach]
        width = _usual_width(header, rows)
        whole = [row for row in rows if len(row.cells) == width]
        return cls(names[:width], width, header.reach, all(row.reach <= header.reach for row in whole), whole)

    def lines_up(self, cells: Sequence[str]) -> bool:
        if len(cells) == self.width:
            return self.width == len(self.names) or not "".join(cells[len(self.names) :]).strip()
        # Accept `1,a` among lines like `1,a,`. A short line that ends in a separator may have lost a cell.
        return len(cells) == self.named and self.unnamed_are_empty and bool(cells[-1].strip())

    def resembles_record(self, cells: Sequence[str], neighbour: Sequence[str], places: range | None = None) -> bool:
        """Whether cells line up and, in `places`, have a digit where all of the sample do, or else `neighbour` does."""
        return self.lines_up(cells) and self._has_usual_digits(cells, neighbour, places)

    def _has_usual_digits(self, cells: Sequence[str], neighbour: Sequence[str], places: range | None) -> bool:
        seen: list[Sequence[str]] = [row.cells for row in self.whole[:200] if row.line == row.last_line]
        for place in (place for place, cell in enumerate(cells) if cell.strip() and not _DIGIT.search(cell)):
            others = [cell for row in seen or [neighbour] for cell in row[place : place + 1] if cell.strip()]
            if others and all(map(_DIGIT.search, others)) and (places is None or place in places):
                return False
        return bool("".join(cells).strip())

    def begins_record(self, cells: Sequence[str]) -> bool:
        return self.is_short(cells) and self._has_usual_digits(cells, (), None)

    def is_short(self, cells: Sequence[str]) -> bool:
        return (
            1 < len(cells) < self.width and not self.lines_up(cells) and not "".join(cells[len(self.names) :]).strip()
        )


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
