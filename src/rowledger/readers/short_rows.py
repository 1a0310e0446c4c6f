"""Lines that lack their last cells. They are records where the file makes a habit of it, as Excel does."""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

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

    @cached_property
    def records(self) -> pa.Array:
        """The lines that are records. One that is alone with its width is not: it may have been cut off."""
        ends_the_file = self._run > 1 and self._lines[-1] == self.last_line
        habit = ends_the_file or self._longest_run >= _USUAL_RUN or len(self._lines) >= _USUAL_SHARE * self.deliveries
        widths = Counter(self._widths if habit else ())
        return pa.array(
            [line for line, width in zip(self._lines, self._widths, strict=True) if widths[width] > 1], pa.int64()
        )

    def mended(self, chunk: pa.Table) -> pa.Table:
        if "_raw_text" not in chunk.column_names or not len(self.records):
            return chunk
        is_short = pc.is_in(chunk["_line"], self.records).combine_chunks()
        rows = [self.split(text) for text in chunk["_raw_text"].filter(is_short).to_pylist()]
        columns = {name: chunk[name] for name in chunk.column_names}
        columns["_raw_text"] = pc.if_else(is_short, None, chunk["_raw_text"])
        for place, name in enumerate(self.names):
            cells = pa.array([row[place] if place < len(row) else "" for row in rows], pa.string())
            columns[name] = pc.replace_with_mask(chunk[name].combine_chunks(), is_short, cells)
        return pa.table(columns)
