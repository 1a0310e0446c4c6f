"""Lines that lack their last cells. They are records where the file makes a habit of it, as Excel does."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce

import pyarrow as pa
import pyarrow.compute as pc

_USUAL_SHARE = 0.1
_USUAL_RUN = 8
"""Excel leaves out the empty last cells of sixteen rows at a time."""


@dataclass
class ShortRows:
    """Until the whole file is read such a line is malformed. `mended` then gives it its cells."""

    names: Sequence[str]
    split: Callable[[str], Sequence[str]]
    deliveries: int = 0
    last_line: int = 0
    _lines: "array[int]" = field(default_factory=lambda: array("q"))
    _widths: "array[int]" = field(default_factory=lambda: array("q"))
    _run: int = 0
    _longest_run: int = 0
    _next_line: int = 0

    def add(self, line: int, lines: int, width: int) -> None:
        self._run = self._run + 1 if line == self._next_line else 1
        self._longest_run, self._next_line = max(self._longest_run, self._run), line + lines
        self._lines.append(line)
        self._widths.append(width)

    def mended(self, chunks: Callable[[], Iterable[pa.Table]]) -> Iterator[pa.Table] | None:
        widths = self._usual_widths(chunks())
        lines = [line for line, width in zip(self._lines, self._widths, strict=True) if width in widths]
        return map(partial(self._with_cells, pa.array(lines, pa.int64())), chunks()) if lines else None

    def _usual_widths(self, chunks: Iterable[pa.Table]) -> set[int]:
        """A line that is alone with its width may have been cut off, and so may a few that alone end so early."""
        widths = {width for width, lines in Counter(self._widths).items() if lines > 1}
        if len(self._lines) >= _USUAL_SHARE * self.deliveries:
            return widths
        ends_the_file = self._run > 1 and self._lines[-1] == self.last_line
        if not ends_the_file and self._longest_run < _USUAL_RUN:
            return set()
        return {width for chunk in chunks for width in widths if self._has_a_line_empty_after(width, chunk)}

    def _has_a_line_empty_after(self, width: int, chunk: pa.Table) -> bool:
        empty = (pc.equal(chunk[name], "") for name in self.names[width:])
        return bool(pc.any(reduce(pc.and_, empty, pc.is_valid(chunk["_line"]))).as_py())

    def _with_cells(self, records: pa.Array, chunk: pa.Table) -> pa.Table:
        if "_raw_text" not in chunk.column_names:
            return chunk
        is_short = pc.is_in(chunk["_line"], records).combine_chunks()
        rows = [self.split(text) for text in chunk["_raw_text"].filter(is_short).to_pylist()]
        columns = {name: chunk[name] for name in chunk.column_names}
        columns["_raw_text"] = pc.if_else(is_short, None, chunk["_raw_text"])
        for place, name in enumerate(self.names):
            cells = pa.array([row[place] if place < len(row) else "" for row in rows], pa.string())
            columns[name] = pc.replace_with_mask(chunk[name].combine_chunks(), is_short, cells)
        return pa.table(columns)
