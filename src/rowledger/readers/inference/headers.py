"""Finding the header among the first rows of a text file or a sheet."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from statistics import median_low, mode
from typing import NamedTuple

from rowledger.readers import limits
from rowledger.readers.expected import NO_CONTRACT, Expected
from rowledger.readers.formats.delimited.cells import is_blank_line
from rowledger.readers.reading import Flags, Reading, Refusal, excerpt
from rowledger.values.headers import match_key

_VALUE = re.compile(r"[\W\d]*\d[\W\dTZ]*|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}")
_YEAR = r"(19|20)\d\d"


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


def find_header(rows: Sequence[Row], expected: Expected, flags: Flags) -> Row | None:
    """Return the header: the row that the user named, the best fit to the contract, or with none the likeliest."""
    filled = [row for row in rows if not is_blank_line(row.cells)]
    if flags.no_header:
        return _synthetic_header(filled, expected)
    filled = [row for row in filled if row.line >= (flags.header_row or 0)][: limits.HEADER_SEARCH_ROWS]
    if not filled or filled[0].line != (flags.header_row or filled[0].line):
        return None
    usual = median_low(len(row.filled) for row in filled[len(filled) // 2 :])
    pairs = zip(pairwise(filled), filled[2:], strict=False)
    joined = [row for (top, bottom), record in pairs if (row := _joined(top, bottom, record))]
    if flags.header_row:
        fitting = [row for row in (*joined, filled[0]) if row.line == flags.header_row]
    elif expected.has_contract:
        fitting = [row for row in (*joined, *filled) if expected.fits(row.cells, max(len(row.filled), usual))]
    else:
        parts = {line for row in joined for line in range(row.line, row.last_line + 1)}
        return _likeliest(sorted([*joined, *(row for row in filled if row.line not in parts)]), usual)
    if not expected.has_contract:
        return fitting[0]
    best = max(fitting, key=lambda row: len(expected.found_in(row.cells)), default=None)
    return best if best and expected.found_in(best.cells) else None


def no_header(rows: Sequence[Row], expected: Expected, flags: Flags, options: str) -> Refusal:
    """Say why `find_header` found none. `options` names the flags that could settle it."""
    filled = [row for row in rows if row.filled and row.line == (flags.header_row or row.line)]
    if not filled:
        if flags.header_row:
            cause = "--header-row names this line, but no header starts there. Count lines from 1."
            return Refusal(cause, flags.header_row)
        return Refusal("the file is empty. Export it again; a file with no records still needs its header.")
    if flags.no_header and expected.has_contract:
        return Refusal(
            f"with --no-header a line must have the contract's {len(expected.columns)} columns, in its order. "
            f"This one has {len(filled[0].cells)}: {filled[0].text}. Check the file and {options}.",
            filled[0].line,
        )
    if not expected.has_contract:
        return Refusal(f"no line looks like a header. If the file has none, use --no-header; or else {options}.")
    likeliest = find_header(rows, NO_CONTRACT, Flags())
    closest = max(filled, key=lambda row: (len(expected.found_in(row.cells)), row == likeliest))
    return expected.misfit(f"Line {closest.line} comes closest: {closest.text}.", f", or use --no-header, {options}")


def take_header(reading: Reading, rows: Sequence[Row], header: Row, expected: Expected, flags: Flags) -> list[str]:
    """Account for the rows down to the header, and return the name of each of its cells."""
    refuse_too_wide(len(header.cells), header.line)
    above = [row for row in rows if row.line < header.line]
    titles = [row for row in above if not is_blank_line(row.cells)]
    if not (flags.header_row or flags.no_header):
        _refuse_records_above(titles, header)
        if not expected.has_contract:
            reading.note(*_ambiguity_warnings(rows, header, titles))
    names = expected.name_columns(header.cells, reading)
    reading.columns = {name: cell.strip() for name, cell in zip(names[: header.reach], header.cells, strict=False)}
    reading.header_line = header.line or None
    reading.titles += [row.text for row in titles]
    reading.blank_lines += len(above) - len(titles)
    return names


def refuse_too_wide(columns: int, line: int | None) -> None:
    if columns > limits.COLUMNS:
        raise Refusal(
            f"there are {columns:,} columns, and the limit is {limits.COLUMNS:,}. Export fewer columns.", line
        )


def _values_in(row: Row, ignoring: str = "") -> int:
    return sum(bool(_VALUE.fullmatch(cell) and not re.fullmatch(ignoring, cell)) for cell in row.filled)


def _synthetic_header(rows: Sequence[Row], expected: Expected) -> Row | None:
    """Return a header above line 1, of the contract's columns in their order."""
    if not rows:
        return None
    width = mode(len(row.cells) for row in rows)
    reach = max(row.reach for row in rows if len(row.cells) == width)
    names = list(expected.columns) or [f"column_{place + 1}" for place in range(reach)]
    return Row(0, 0, names + [""] * (width - len(names))) if len(names) <= width else None


def _joined(top: Row, bottom: Row, record: Row) -> Row | None:
    """Return two rows as one header, if the upper one groups the lower one's cells: Weight over Gross, Tare."""
    if bottom.line != top.last_line + 1 or _values_in(top) or _values_in(bottom, _YEAR) or not _values_in(record):
        return None
    pairs = [(upper.strip(), lower.strip()) for upper, lower in zip_longest(top.cells, bottom.cells, fillvalue="")]
    has_group = any(all(first) and second[1] and not second[0] for first, second in pairwise(pairs))
    needs_top = any(upper and not lower for upper, lower in pairs) or len(set(bottom.filled)) < len(bottom.filled)
    if not (has_group and needs_top and len(top.filled) > 1):
        return None
    cells, group = [], ""
    for upper, lower in pairs:
        group = (upper or group) if lower else ""
        cells.append(f"{group} {lower}".strip() or upper)
    return Row(top.line, bottom.last_line, cells)


def _is_words(row: Row) -> bool:
    """Years may head columns too, though not the first."""
    values = [cell for cell in row.filled if _VALUE.fullmatch(cell)]
    are_years = all(re.fullmatch(_YEAR, cell) for cell in values) and len(row.filled) > 2
    return not values or (are_years and not _VALUE.fullmatch(row.filled[0]))


def _likeliest(rows: Sequence[Row], usual: int) -> Row | None:
    """Return the fullest row of words that stands above the first record."""
    widest = max(len(row.filled) for row in rows)
    best = None
    for row, below in zip_longest(rows, rows[1:]):
        size = len(row.filled)
        if not _is_words(row):
            if size >= 0.75 * widest or (best and len(best.filled) >= usual and 4 * len(best.filled) >= 3 * widest):
                break
        elif 3 * size >= 2 * usual and (not best or _is_better_header(row, best, below)):
            best = row
    return best


def _is_better_header(row: Row, title: Row, below: Row | None) -> bool:
    """Whether `row` is the header and `title` a title. Being fuller is not enough: a record of words may be too."""
    size, other = len(row.filled), len(title.filled)
    return size >= 2 * other or (size > other and below is not None and _values_in(below) > 0 and not _values_in(row))


def _ambiguity_warnings(rows: Sequence[Row], header: Row, titles: Sequence[Row]) -> list[str]:
    taken = f"line {header.line} is taken for the header: {header.text}."
    below = [row for row in rows if row.line > header.last_line and row.filled]
    if rival := next((row for row in titles if len(row.filled) > 1 and _is_words(row)), None):
        return [f"{taken} If it is line {rival.line} or another, use --header-row."]
    if below and not any(map(_values_in, below)):
        return [f"{taken} The lines below it are all words too. If it is a record, use --no-header or --header-row."]
    if below and len(below[0].filled) > 1 and not _values_in(below[0]):
        return [f"{taken} If it is line {below[0].line}, use --header-row."]
    return []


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
