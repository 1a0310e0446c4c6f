"""The fast path: Arrow's CSV reader, for blocks in which every line is plainly one record."""

import codecs
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from rowledger.readers.formats.delimited.cells import is_blank_line
from rowledger.readers.formats.delimited.layout import Layout
from rowledger.readers.reading import first_bytes
from rowledger.readers.text import LineTooLong

_THREADS = 2


class CleanBlocks:
    def __init__(self, delimiter: str, layout: Layout) -> None:
        self._delimiter = delimiter
        self._layout = layout
        self._names = [str(place) for place in range(layout.width)]
        mark = f"\\x{{{ord(delimiter):x}}}"
        cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"\r\n{mark}]*)'
        line = f"{cell}(?:{mark}{cell})*"
        self._plainly_quoted = rf"\A(?:{line}[\r\n])*{line}\z"
        self._ahead: deque[tuple[bytes, Future[tuple[pa.Table, int] | None]]] = deque()

    def reading_ahead(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        """Yield the blocks, while other threads parse the next ones."""
        with ThreadPoolExecutor(_THREADS) as pool:
            try:
                for block in blocks:
                    self._ahead.append((block, pool.submit(self._cells, block)))
                    yield from self._pass_on(keep=_THREADS)
            except LineTooLong:
                # The lines before it must be counted, for the refusal to name the right one.
                yield from self._pass_on(keep=0)
                raise
            yield from self._pass_on(keep=0)

    def _pass_on(self, keep: int) -> Iterator[bytes]:
        while len(self._ahead) > keep:
            yield self._ahead[0][0]
            self._ahead.popleft()

    def read(self, block: bytes, first_line: int) -> tuple[pa.Table, int] | None:
        """Return a block's deliveries and its number of lines, or None if it needs the careful parser."""
        is_ahead = self._ahead and self._ahead[0][0] is block
        cells = self._ahead[0][1].result() if is_ahead else self._cells(block)
        if cells is None:
            return None
        table, count = cells
        return table.set_column(0, "_line", pc.add(table["_line"], first_line)), count

    def _cells(self, block: bytes) -> tuple[pa.Table, int] | None:
        """Parse a block as `read` does, with its lines counted from 0. None unless each line is surely one row."""
        if not self._delimiter.isascii() or b"\0" in block or block.startswith(codecs.BOM_UTF8):
            return None
        if b'"' in block and (b'"=""' in block or not _matches(block, self._plainly_quoted)):
            return None
        table = self._parse(block)
        if table is None or table.num_rows != _count_lines(block):
            return None
        kept = len(self._layout.names)
        if not all(pc.all(is_blank(surplus)).as_py() for surplus in table.columns[kept:]):
            return None
        numbered = pa.table([pa.arange(0, len(table)), *table.columns[:kept]], ["_line", *self._layout.names])
        return _without_blank_rows(numbered), len(table)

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


def _matches(block: bytes, pattern: str) -> bool:
    return bool(pc.match_substring_regex(pa.scalar(block), pattern).as_py())


def is_blank(cells: pa.Array) -> pa.Array:
    return pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells))


def _count_lines(block: bytes) -> int:
    ends = block.count(b"\n")
    if b"\r" in block:
        ends += block.count(b"\r") - block.count(b"\r\n")
    return ends + (not block.endswith((b"\n", b"\r")))


def _without_blank_rows(table: pa.Table) -> pa.Table:
    """Leave out the rows of which `is_blank_line` holds."""
    blank = True
    for cells in table.columns[1:]:
        blank = pc.and_(blank, pc.invert(pc.ascii_is_alnum(first_bytes(cells, 1))))
        if not pc.any(blank).as_py():
            return table
    candidates = table.filter(blank)
    for name in table.column_names[1:]:
        candidates = candidates.filter(pc.invert(pc.match_substring_regex(candidates[name], r"[\pL\pN]")))
    rows = (row.values() for row in candidates.to_pylist())
    gone = [line for line, *cells in rows if is_blank_line(cells)]
    return table.filter(pc.invert(pc.is_in(table["_line"], pa.array(gone, pa.int64()))))
