"""Reading CSV, TSV and their kin."""

import re
from collections.abc import Iterator, Sequence
from statistics import mode
from typing import NamedTuple

import pyarrow as pa

from rowledger.readers import limits
from rowledger.readers.expected import Expected
from rowledger.readers.formats.delimited.blocks import BLOCK_BYTES, Blocks, Lines
from rowledger.readers.formats.delimited.cells import Splitter, is_blank_line
from rowledger.readers.formats.delimited.fast_path import CleanBlocks
from rowledger.readers.formats.delimited.layout import Layout
from rowledger.readers.formats.delimited.records import read_record
from rowledger.readers.formats.delimited.short_rows import ShortRows
from rowledger.readers.inference.headers import Row, find_header, no_header, take_header
from rowledger.readers.inference.roles import Roles
from rowledger.readers.reading import Flags, Reading, Refusal, text_table
from rowledger.readers.source import Source
from rowledger.readers.text import DAMAGED, NAME_IT, escape_damaged, utf8_blocks, whole_lines
from rowledger.values.encodings import display_name
from rowledger.values.patterns import TIMESTAMP

DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe"}
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*[\r\n]*', re.IGNORECASE)
_GAP = re.compile(r"\S {2,}\S")
_SAMPLE_ROWS = 1_000
_SAMPLE_CELLS = 200_000


class _Attempt(NamedTuple):
    """The first rows as one delimiter splits them."""

    splitter: Splitter
    rows: list[Row]
    header: Row | None


def read_delimited(source: Source, encoding: str, flags: Flags, expected: Expected) -> Reading:
    blocks = Blocks(whole_lines(utf8_blocks(source, encoding, BLOCK_BYTES)))
    lines, reading = Lines(blocks), Reading()
    declared = _SEP_LINE.fullmatch(lines.get(0) or "")
    if declared:
        reading.titles.append(declared[0].strip())
    given = flags.delimiter or (declared and declared[1])
    attempts = []
    for splitter in map(Splitter, [given] if given else DELIMITERS):
        rows = _rows(lines, 1 if declared else 0, splitter, limits.HEADER_SEARCH_ROWS, flags.header_row or 0)
        attempts.append(_Attempt(splitter, rows, find_header(rows, expected, flags)))
    best = max(attempts, key=lambda attempt: _score(attempt, expected))
    splitter, rows, header = best
    if not (expected.has_contract or given):
        reading.note(*_ambiguity_warnings(best, attempts))
    shown = header or next((row for row in rows if row.reach), None)
    if shown and DAMAGED.search("".join(lines.read[max(0, shown.line - 1) : shown.last_line])):
        raise Refusal(f"this is not text in {display_name(encoding)}, nor a workbook or Parquet. {NAME_IT}", shown.line)
    if not header:
        raise no_header(rows, expected, flags, "--header-row, --delimiter or --encoding")
    names = take_header(reading, rows, header, expected, flags)
    if flags.no_header and declared:
        header = header._replace(last_line=1)
    first_rows = _rows(lines, header.last_line, splitter, _SAMPLE_ROWS)
    layout = Layout.learn(names, header, first_rows)
    lines.consume(header.last_line)
    reading.delimiter = splitter.delimiter
    reading.detected.append(f"{_delimiter_name(splitter)}-separated")
    padded = [(row.cells + [""] * layout.width)[: layout.width] for row in first_rows if row.reach <= layout.width]
    roles = Roles.learn(text_table(range(len(padded)), layout.names, padded), expected)
    short = ShortRows(layout, roles.amounts, splitter.split_record, reading.flagged_lines)
    reading.chunks, reading.mended = _chunks(blocks, splitter, layout, reading, short), short.mended
    return reading


def _delimiter_name(splitter: Splitter) -> str:
    return DELIMITERS.get(splitter.delimiter, repr(splitter.delimiter))


def _score(attempt: _Attempt, expected: Expected) -> tuple[int, ...]:
    """Rank a delimiter by the contract's columns that it finds, then by the dates and rows that it lines up."""
    filled = [row for row in attempt.rows if row.reach]
    if not filled or (expected.has_contract and not attempt.header):
        return -1, sum(len(row.cells) > 1 for row in filled)
    # With no contract, a table that lacks its header must not pass for a narrower one that has one.
    width = mode(len(row.cells) for row in filled)
    header = attempt.header or next(row for row in filled if len(row.cells) == width)._replace(line=0)
    lined_up = sum(row.reach <= len(header.cells) and header.reach <= len(row.cells) for row in attempt.rows)
    return (
        len(expected.found_in(header.cells)),
        header.reach > 1 and 2 * lined_up >= len(attempt.rows) - header.line,
        0 if expected.has_contract else sum(any(re.match(TIMESTAMP, cell) for cell in row.filled) for row in filled),
        lined_up * (header.reach > 1),
        header.reach,
        any(len(row.cells) == len(header.cells) for row in attempt.rows if row.line > header.line and row.reach),
    )


def _ambiguity_warnings(best: _Attempt, attempts: Sequence[_Attempt]) -> list[str]:
    """Warn if another separator may be the right one, and refuse a fixed-width file."""
    start = best.header.line if best.header else 0
    rows = [row for row in best.rows if row.reach and row.line >= start]
    if rows and all(len(row.cells) == 1 for row in rows):
        if 2 * sum(bool(_GAP.search(row.cells[0])) for row in rows) > len(rows):
            raise Refusal(
                "the columns are lined up with spaces, and a file of fixed width cannot be read. Export it as CSV or "
                "xlsx. If it is one column after all, use --delimiter.",
                rows[0].line,
            )
        return ["it is read as one column. If its cells are parted by some other sign, use --delimiter."]
    for other in (other for other in attempts if other is not best and rows):
        widths = {len(row.cells) for row in other.rows if row.reach and row.line >= start}
        if len(widths) == 1 and widths != {1}:
            chosen, rival = _delimiter_name(best.splitter), _delimiter_name(other.splitter)
            message = f"it is read as {chosen}-separated, but each line has a {rival} too."
            return [f"{message} If that is the separator, use --delimiter."]
    return []


def _rows(lines: Lines, index: int, splitter: Splitter, wanted: int, header_row: int = 0) -> list[Row]:
    """Return rows from `index` on, until `wanted` of them hold something. Quotes that make no sense are dropped."""
    rows: list[Row] = []
    filled = size = 0
    while (index < header_row or (filled < wanted and size < _SAMPLE_CELLS)) and (line := lines.get(index)):
        cells, count = read_record(lines, index, splitter, None)
        if cells is None or index + 1 < header_row <= index + count:
            cells, count = line.rstrip("\r\n").replace('"', "").split(splitter.delimiter), 1
        rows.append(Row(index + 1, index + count, [escape_damaged(cell) for cell in cells]))
        filled += bool(rows[-1].reach)
        size += len(cells) + len(line) // 50
        index += count
    return rows


def _chunks(
    blocks: Blocks, splitter: Splitter, layout: Layout, reading: Reading, short: ShortRows
) -> Iterator[pa.Table]:
    """Read each clean block with Arrow. Split any other into pieces, and parse only the faulty ones line by line."""
    clean = CleanBlocks(splitter.delimiter, layout)
    blocks.pass_through(clean.reading_ahead)
    while block := blocks.take():
        if read := clean.read(block, blocks.line):
            table, count = read
            blocks.line += count
            reading.blank_lines += count - table.num_rows
            yield table
        elif not blocks.put_back_in_pieces(block):
            yield _read_carefully(Lines(blocks, block), splitter, layout, reading, short)


def _read_carefully(lines: Lines, splitter: Splitter, layout: Layout, reading: Reading, short: ShortRows) -> pa.Table:
    numbers: list[int] = []
    rows: list[Sequence[str | None]] = []
    raw_texts: list[str | None] = []
    absent: list[str | None] = [None] * layout.width
    index, end = 0, len(lines.read)
    any_damaged = DAMAGED.search("".join(lines.read))
    while index < end:
        cells, count = read_record(lines, index, splitter, layout)
        if cells is not None and is_blank_line(cells):
            reading.blank_lines += count
        else:
            numbers.append(lines.first + index)
            reading.continued_lines += count - 1
            if cells and (any_damaged or count > 1) and DAMAGED.search("".join(cells)):
                cells = None
            if cells and layout.lines_up(cells):
                rows.append([*cells, *absent[len(cells) :]])
                raw_texts.append(None)
            else:
                rows.append(absent)
                raw_texts.append(escape_damaged("".join(lines.read[index : index + count]).rstrip("\r\n")))
        if cells and layout.is_short(cells):
            short.add(lines.first + index, count, cells, is_blank=is_blank_line(cells))
        index += count
    lines.consume(index)
    return text_table(numbers, layout.names, rows, _raw_text=raw_texts)
