"""Reading CSV, TSV and their kin."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from rowledger.loading import limits
from rowledger.loading.blocks import BLOCK_BYTES, Blocks, Lines
from rowledger.loading.cells import Splitter
from rowledger.loading.clean_blocks import CleanBlocks
from rowledger.loading.expected import Expected
from rowledger.loading.headers import Row, find_header, no_header, take_header
from rowledger.loading.layout import Layout
from rowledger.loading.reading import Flags, Reading, text_table
from rowledger.loading.records import read_record
from rowledger.loading.source import Source
from rowledger.loading.text import DAMAGED, Encoding, spelled_out, utf8_blocks, whole_lines

DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe"}
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*[\r\n]*', re.IGNORECASE)
_SAMPLE_ROWS = 1_000
_SAMPLE_CELLS = 200_000


class _Attempt(NamedTuple):
    """The first rows as one delimiter splits them."""

    splitter: Splitter
    rows: list[Row]
    header: Row | None


def read_delimited(source: Source, encoding: Encoding, flags: Flags, expected: Expected | None) -> Reading:
    blocks = Blocks(whole_lines(utf8_blocks(source, encoding, BLOCK_BYTES)))
    lines, reading = Lines(blocks), Reading()
    declared = _SEP_LINE.fullmatch(lines.get(0) or "")
    if declared:
        reading.titles.append(declared[0].strip())
    settled = flags.delimiter or (declared and declared[1])
    attempts = [
        _attempt(lines, 1 if declared else 0, Splitter(delimiter), flags, expected)
        for delimiter in ([settled] if settled else DELIMITERS)
    ]
    splitter, rows, header = max(attempts, key=lambda attempt: _merit(attempt, expected))
    if not header:
        raise no_header(rows, expected, flags.header_row, "--header-row, --delimiter or --encoding")
    names = take_header(reading, rows, header, named_by_user=bool(flags.header_row))
    layout = Layout.learn(names, header, _rows(lines, header.last_line, splitter, _SAMPLE_ROWS))
    lines.consume(header.last_line)
    reading.detected.append(f"{DELIMITERS.get(splitter.delimiter, repr(splitter.delimiter))}-separated")
    reading.chunks = _chunks(blocks, splitter, layout, reading)
    return reading


def _attempt(lines: Lines, start: int, splitter: Splitter, flags: Flags, expected: Expected | None) -> _Attempt:
    rows = _rows(lines, start, splitter, limits.HEADER_SEARCH_ROWS, flags.header_row or 0)
    return _Attempt(splitter, rows, find_header(rows, expected, flags.header_row))


def _merit(attempt: _Attempt, expected: Expected | None) -> tuple[int, ...]:
    """Rank a delimiter by the contract's columns that it finds, then by the rows that it lines up."""
    if not (header := attempt.header):
        split = [len(row.cells) > 1 for row in attempt.rows if row.reach]
        # With no contract, a table that lacks its header must not pass for one column that has one.
        return (0, 1) if not expected and all(split) else (-1, sum(split))
    lined_up = sum(row.reach <= len(header.cells) and header.reach <= len(row.cells) for row in attempt.rows)
    found = len(expected.found_in(header.cells)) if expected else 0
    return (
        found,
        header.reach > 1 and 2 * lined_up >= len(attempt.rows) - header.line,
        lined_up * (header.reach > 1),
        header.reach,
        any(len(row.cells) == len(header.cells) for row in attempt.rows if row.line > header.line and row.reach),
    )


def _rows(lines: Lines, index: int, splitter: Splitter, wanted: int, header_row: int = 0) -> list[Row]:
    """Return rows from `index` on, until `wanted` of them hold something. Quotes that make no sense are dropped."""
    rows: list[Row] = []
    filled = size = 0
    while (index < header_row or (filled < wanted and size < _SAMPLE_CELLS)) and (line := lines.get(index)):
        cells, count = read_record(lines, index, splitter, None)
        if cells is None or index + 1 < header_row <= index + count:
            cells, count = line.rstrip("\r\n").replace('"', "").split(splitter.delimiter), 1
        rows.append(Row(index + 1, index + count, [spelled_out(cell) for cell in cells]))
        filled += bool(rows[-1].reach)
        size += len(cells) + len(line) // 50
        index += count
    return rows


def _chunks(blocks: Blocks, splitter: Splitter, layout: Layout, reading: Reading) -> Iterator[pa.Table]:
    """Read each block natively if it is clean. If not, narrow the fault down, and read that part carefully."""
    clean = CleanBlocks(splitter.delimiter, layout)
    blocks.pass_through(clean.reading_ahead)
    while block := blocks.take():
        if read := clean.read(block, blocks.line):
            table, count = read
            blocks.line += count
            reading.blank_lines += count - table.num_rows
            yield table
        elif not blocks.put_back_in_pieces(block):
            yield _read_carefully(Lines(blocks, block), splitter, layout, reading)


def _read_carefully(lines: Lines, splitter: Splitter, layout: Layout, reading: Reading) -> pa.Table:
    numbers: list[int] = []
    rows: list[Sequence[str | None]] = []
    raw_texts: list[str | None] = []
    absent: list[str | None] = [None] * layout.width
    index, end = 0, len(lines.read)
    any_damaged = DAMAGED.search("".join(lines.read))
    while index < end:
        cells, count = read_record(lines, index, splitter, layout)
        if cells is not None and not "".join(cells).strip():
            reading.blank_lines += count
        else:
            numbers.append(lines.first + index)
            reading.continued_lines += count - 1
            if cells and layout.lines_up(cells) and not ((any_damaged or count > 1) and DAMAGED.search("".join(cells))):
                padded: list[str | None] = [*cells, *absent[len(cells) :]]
                rows.append(padded)
                raw_texts.append(None)
            else:
                rows.append(absent)
                raw_texts.append(spelled_out("".join(lines.read[index : index + count]).rstrip("\r\n")))
        index += count
    lines.consume(index)
    return text_table(numbers, layout.names, rows, _raw_text=raw_texts)
