"""The fast path: Arrow's CSV reader, for blocks in which every line is plainly one record."""

import codecs

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from rowledger.loading.layout import Layout


class CleanBlocks:
    def __init__(self, delimiter: str, layout: Layout) -> None:
        self._delimiter = delimiter
        self._layout = layout
        self._names = [str(place) for place in range(layout.width)]
        mark = f"\\x{{{ord(delimiter):x}}}"
        cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"\r\n{mark}]*)'
        line = f"{cell}(?:{mark}{cell})*"
        self._plainly_quoted = rf"\A(?:{line}[\r\n])*{line}\z"

    def read(self, block: bytes, first_line: int) -> tuple[pa.Table, int] | None:
        """Return a block's deliveries and its number of lines, or None if it needs the careful parser."""
        if not self._delimiter.isascii() or b"\0" in block or block.startswith(codecs.BOM_UTF8):
            return None
        if b'"' in block and not pc.match_substring_regex(pa.scalar(block), self._plainly_quoted).as_py():
            return None
        lines = _count_lines(block)
        table = self._parse(block)
        if table is None or table.num_rows != lines:
            return None
        kept = len(self._layout.names)
        if not all(pc.all(is_blank(surplus)).as_py() for surplus in table.columns[kept:]):
            return None
        numbers = pa.arange(first_line, first_line + lines)
        return _without_blank_rows(pa.table([numbers, *table.columns[:kept]], ["_line", *self._layout.names])), lines

    def _parse(self, block: bytes) -> pa.Table | None:
        try:
            return csv.read_csv(
                pa.BufferReader(block),
                csv.ReadOptions(column_names=self._names, block_size=len(block) + 1, use_threads=False),
                csv.ParseOptions(delimiter=self._delimiter, ignore_empty_lines=False),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(self._names, pa.string()), check_utf8=not block.isascii()
                ),
            )
        except pa.ArrowInvalid:
            return None


def is_blank(cells: pa.Array) -> pa.Array:
    return pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells))


def _count_lines(block: bytes) -> int:
    ends = block.count(b"\n")
    if b"\r" in block:
        ends += block.count(b"\r") - block.count(b"\r\n")
    return ends + (not block.endswith((b"\n", b"\r")))


def _without_blank_rows(table: pa.Table) -> pa.Table:
    blank = True
    for cells in table.columns[1:]:
        blank = pc.and_(blank, is_blank(cells))
        if not pc.any(blank).as_py():
            return table
    return table.filter(pc.invert(blank))
