"""Finding the header among the first rows of a text file or a sheet."""

import re
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

from rowledger.loading import limits
from rowledger.loading.expected import Expected
from rowledger.loading.names import column_names, match_key
from rowledger.loading.reading import Reading, Refusal, excerpt

_VALUE = re.compile(r"[\W\d]*\d[\W\dTZ]*|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}")


class Row(NamedTuple):
    line: int
    last_line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]

    @property
    def reach(self) -> int:
        """The number of cells up to the last one that holds something."""
        return next((place for place in range(len(self.cells), 0, -1) if self.cells[place - 1].strip()), 0)

    @property
    def text(self) -> str:
        return excerpt(" | ".join(self.filled), 200)


def find_header(rows: Sequence[Row], expected: Expected | None, header_row: int | None) -> Row | None:
    """Return the header: the row that the user named, the best fit to the contract, or with none the likeliest."""
    filled = [row for row in rows if row.filled]
    if header_row:
        named = next((row for row in filled if row.line == header_row), None)
        return named if named and (not expected or expected.found_in(named.cells)) else None
    filled = filled[: limits.HEADER_SEARCH_ROWS]
    if not filled:
        return None
    usual = median_low(len(row.filled) for row in filled[len(filled) // 2 :])
    if not expected:
        return _likeliest(filled, usual)
    fitting = [row for row in filled if expected.fits(row.cells, max(len(row.filled), usual))]
    return max(fitting, key=lambda row: len(expected.found_in(row.cells)), default=None)


def no_header(rows: Sequence[Row], expected: Expected | None, header_row: int | None, flags: str) -> Refusal:
    """Say why `find_header` found none. `flags` names those that could settle it."""
    filled = [row for row in rows if row.filled and row.line == (header_row or row.line)]
    if not filled:
        if header_row:
            return Refusal("--header-row names this line, but no header starts there. Count lines from 1.", header_row)
        return Refusal("the file is empty. Export it again; a file with no records still needs its header.")
    if not expected:
        return Refusal(f"no line looks like a header. Add one to the file, or point to it with {flags}.")
    closest = max(filled, key=lambda row: (len(expected.found_in(row.cells)), row is find_header(rows, None, None)))
    return expected.misfit(f"Line {closest.line} comes closest: {closest.text}.", f", or use {flags}")


def take_header(reading: Reading, rows: Sequence[Row], header: Row, *, named_by_user: bool) -> list[str]:
    """Account for the rows down to the header, and return the name of each of its cells."""
    refuse_too_wide(len(header.cells), header.line)
    above = [row for row in rows if row.line < header.line]
    titles = [row for row in above if row.filled]
    if not named_by_user:
        _refuse_records_above(titles, header)
    names, reading.repeated = column_names(header.cells)
    reading.columns = {name: cell.strip() for name, cell in zip(names[: header.reach], header.cells, strict=False)}
    reading.header_line = header.line
    reading.titles += [row.text for row in titles]
    reading.blank_lines += len(above) - len(titles)
    return names


def refuse_too_wide(columns: int, line: int | None) -> None:
    if columns > limits.COLUMNS:
        raise Refusal(
            f"there are {columns:,} columns, and the limit is {limits.COLUMNS:,}. Export fewer columns.", line
        )


def _values_in(row: Row) -> int:
    return sum(bool(_VALUE.fullmatch(cell)) for cell in row.filled)


def _likeliest(rows: Sequence[Row], usual: int) -> Row | None:
    """Return a row about as full as the records, made of words, that stands above the first record."""
    full = [row for row in rows if 3 * len(row.filled) >= 2 * usual]
    for row in full:
        if not _values_in(row):
            return row
        if len(row.filled) >= usual > 2:
            first_cell_is_value = _VALUE.fullmatch(row.filled[0])
            mostly_years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in row.filled if _VALUE.fullmatch(cell))
            return row if mostly_years and not first_cell_is_value else None
    return None


def _refuse_records_above(titles: Sequence[Row], header: Row) -> None:
    """Titles are no deliveries, so rows that may be records must not be passed over as titles."""
    width = len(header.filled)
    records = [row for row in titles if _values_in(row) and len(row.filled) >= max(3, 0.75 * width)]
    named = {match_key(cell) for cell in header.filled}
    earlier_headers = [row for row in titles if len(named & set(map(match_key, row.filled))) >= max(2, width / 2)]
    if len(records) < 2:
        records = [row for row in titles if earlier_headers and row.line > earlier_headers[0].line and _values_in(row)]
    if records:
        raise Refusal(
            f"this looks like a record, but it stands above the header on line {header.line}: {records[0].text}. "
            f"Give each table a file of its own; if all above the header is a title, use --header-row {header.line}.",
            records[0].line,
        )
