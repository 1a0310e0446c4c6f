"""Lines that lack their last cells. They are records where the file makes a habit of it, as Excel does."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.wording import listed

_USUAL_SHARE = 0.1
_USUAL_RUN = 8
_EXCEL_RUN = 16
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
    _runs: "array[int]" = field(default_factory=lambda: array("q"))
    """The number of each line's run: neighbouring lines with as many cells."""
    _run_lengths: "array[int]" = field(default_factory=lambda: array("q"))
    _next_line: int = 0
    _last_width: int = 0

    def add(self, line: int, lines: int, width: int, *, like_a_record: bool) -> None:
        """Any line with too few cells counts towards a run, since Excel also shortens blank lines and headings."""
        if (line, width) != (self._next_line, self._last_width):
            self._run_lengths.append(0)
        self._run_lengths[-1] += 1
        self._next_line, self._last_width = line + lines, width
        if like_a_record:
            self._lines.append(line)
            self._widths.append(width)
            self._runs.append(len(self._run_lengths) - 1)

    def mended(self, chunks: Callable[[], Iterable[pa.Table]], warnings: list[str]) -> Iterator[pa.Table] | None:
        """A line that ends where few others do may have been cut off: it stays malformed, or `warnings` names it."""
        counts = Counter(self._widths)
        if not (widths := {width for width, lines in counts.items() if lines > 1}):
            return None
        usual = _USUAL_SHARE * self.deliveries
        empty_after = self._count_empty_after(widths, chunks())
        common = {width for width in widths if counts[width] + empty_after[width] >= usual}
        records: list[int] = []
        doubtful: list[int] = []
        for line, width, run in zip(self._lines, self._widths, self._runs, strict=True):
            if width in widths and (len(self._lines) >= usual or self._is_like_excel(run, is_common=width in common)):
                records.append(line)
                if width not in common:
                    doubtful.append(line)
        if doubtful:
            warnings.append(
                f"lines {listed(list(map(str, doubtful)))} lack last cells that most lines have, and are taken as "
                "records. Check that they were not cut off. If they were, replace the file with a whole one."
            )
        return map(partial(self._with_cells, pa.array(records, pa.int64())), chunks()) if records else None

    def _is_like_excel(self, run: int, *, is_common: bool) -> bool:
        length = self._run_lengths[run]
        ends_the_file = length > 1 and run == len(self._run_lengths) - 1 and self._next_line > self.last_line
        return length % _EXCEL_RUN == 0 or (is_common and (length >= _USUAL_RUN or ends_the_file))

    def _count_empty_after(self, widths: set[int], chunks: Iterable[pa.Table]) -> Counter[int]:
        """Count, for each width, the whole lines that have nothing after so many cells."""
        found = Counter[int]()
        for chunk in chunks:
            empty = pc.is_valid(chunk["_line"])
            for width in reversed(range(min(widths), len(self.names))):
                empty = pc.and_(empty, pc.equal(chunk[self.names[width]], ""))
                found[width] += pc.sum(empty).as_py() or 0
        return found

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
