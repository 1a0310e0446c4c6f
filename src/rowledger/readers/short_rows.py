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
    _run_starts: "array[int]" = field(default_factory=lambda: array("q"))
    _next: tuple[int, int] = (0, 0)

    def add(self, line: int, lines: int, width: int) -> None:
        if (line, width) != self._next:
            self._run_starts.append(len(self._lines))
        self._next = line + lines, width
        self._lines.append(line)
        self._widths.append(width)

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
        for width, run in self._runs():
            is_long = len(run) >= _USUAL_RUN or (len(run) > 1 and run[-1] == self.last_line)
            is_habit = len(self._lines) >= usual or len(run) % _EXCEL_RUN == 0 or (is_long and width in common)
            if width in widths and is_habit:
                records += run
                doubtful += () if width in common else run
        if doubtful:
            warnings.append(
                f"lines {listed(list(map(str, doubtful)))} lack last cells that most lines have, and are taken as "
                "records. Check that they were not cut off. If they were, replace the file with a whole one."
            )
        return map(partial(self._with_cells, pa.array(records, pa.int64())), chunks()) if records else None

    def _runs(self) -> Iterator[tuple[int, Sequence[int]]]:
        """Yield each stretch of neighbouring lines of one width, with that width."""
        for start, end in zip(self._run_starts, [*self._run_starts[1:], len(self._lines)], strict=True):
            yield self._widths[start], self._lines[start:end]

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
