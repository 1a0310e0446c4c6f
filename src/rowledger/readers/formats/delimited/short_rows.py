"""Lines that lack their last cells. Excel leaves out empty ones, but such a line may also have been cut off.

Short lines are usual in a file if a tenth of its lines end there or earlier, and the short ones are as many, are eight
in a row, or are the last. Sixteen in a row that lack only text are usual too. Any other is doubted as `short_line`,
and so is one whose last amount lacks the cents that whole lines have.
"""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.reasons import SHORT_LINE
from rowledger.readers.formats.delimited.layout import Layout
from rowledger.values.patterns import is_amount

_USUAL_SHARE, _USUAL_RUN = 0.1, 8
_EXCEL_RUN = 16
"""Excel leaves out the empty last cells of sixteen rows at a time."""
_has_cents = re.compile(r"[.,]\d\d\D*$").search


class ShortRows:
    """A short line is malformed until the whole file is read. It is then padded, and the contract judges its cells."""

    def __init__(
        self, layout: Layout, amounts: Sequence[str], split: Callable[[str], Sequence[str]], flagged: dict[int, str]
    ) -> None:
        self._names, self._split, self._flagged = layout.names, split, flagged
        self._amounts = [place for place, name in enumerate(layout.names) if name in amounts]
        whole = [[row.cells[place] for place in self._amounts] for row in layout.whole[:200]]
        self._needs_amount = bool(amounts) and all(any(map(is_amount, cells)) for cells in whole)
        seen = zip(self._amounts, ([*filter(is_amount, cells)] for cells in zip(*whole, strict=True)), strict=False)
        self._with_cents = {place for place, values in seen if values and all(map(_has_cents, values))}
        self._lines, self._widths, self._lost_cents = array("q"), array("q"), bytearray()
        self._runs, self._run_lengths = array("q"), array("q")
        """The number of each line's run of neighbours with as many cells, and the length of each run."""
        self._next = (0, 0)

    def add(self, line: int, lines: int, cells: Sequence[str], *, is_blank: bool) -> None:
        """A blank line, or one without the amount that records have, only counts towards a run."""
        if (line, len(cells)) != self._next:
            self._run_lengths.append(0)
        self._run_lengths[-1] += 1
        self._next = line + lines, len(cells)
        amounts = [place for place in self._amounts if place < len(cells) and is_amount(cells[place])]
        if not is_blank and (amounts or not self._needs_amount):
            self._lines.append(line)
            self._widths.append(len(cells))
            self._runs.append(len(self._run_lengths) - 1)
            self._lost_cents.append(len(cells) - 1 in self._with_cents & {*amounts} and not _has_cents(cells[-1]))

    def mended(self, chunks: Callable[[], Iterable[pa.Table]]) -> Iterator[pa.Table] | None:
        """Return the chunks with short lines padded, or None if there are none. Flag those that may be cut off."""
        counts = Counter(self._widths)
        if not (widths := {width for width, lines in counts.items() if lines > 1}):
            return None
        deliveries, last_line, ending = self._survey(min(widths), chunks())
        usual = _USUAL_SHARE * deliveries
        # In a small file a tenth is a line or two, which an accident can cut.
        enough = max(usual, min(_USUAL_RUN, deliveries / 2))
        # Where lines usually end after the third cell, one that ends after the fourth is usual too.
        usual_end = min((one for one in widths if counts[one] + ending[one] >= enough), default=len(self._names))
        last_run = len(self._run_lengths) - 1 if self._next[0] > last_line else None
        padded = []
        for line, width, run, lost_cents in zip(self._lines, self._widths, self._runs, self._lost_cents, strict=True):
            length = self._run_lengths[run]
            is_habit = len(self._lines) >= usual or length >= _USUAL_RUN or (run == last_run and length > 1)
            lacks_only_text = length >= _EXCEL_RUN and width > max(self._amounts, default=0)
            if width in widths:
                padded.append(line)
                if lost_cents or not ((is_habit and width >= usual_end) or lacks_only_text):
                    self._flagged[line] = SHORT_LINE
        return map(partial(self._padded, pa.array(padded, pa.int64())), chunks())

    def _survey(self, narrowest: int, chunks: Iterable[pa.Table]) -> tuple[int, int, Counter[int]]:
        """Return the count of deliveries, the last one's line, and how many whole lines are empty past each width."""
        deliveries, last_line, found = 0, 0, Counter[int]()
        for chunk in chunks:
            deliveries, last_line = deliveries + len(chunk), chunk["_line"][-1].as_py()
            empty = pc.is_valid(chunk["_line"])
            for width in reversed(range(narrowest, len(self._names))):
                empty = pc.and_(empty, pc.equal(chunk[self._names[width]], ""))
                found[width] += pc.sum(empty).as_py() or 0
        return deliveries, last_line, found

    def _padded(self, lines: pa.Array, chunk: pa.Table) -> pa.Table:
        if "_raw_text" not in chunk.column_names:
            return chunk
        is_short = pc.is_in(chunk["_line"], lines).combine_chunks()
        rows = [self._split(text) for text in chunk["_raw_text"].filter(is_short).to_pylist()]
        columns = {name: chunk[name] for name in chunk.column_names}
        columns["_raw_text"] = pc.if_else(is_short, None, chunk["_raw_text"])
        for place, name in enumerate(self._names):
            cells = pa.array([row[place] if place < len(row) else "" for row in rows], pa.string())
            columns[name] = pc.replace_with_mask(chunk[name].combine_chunks(), is_short, cells)
        return pa.table(columns)
