"""Lines that lack their last cells. They count as records if the file has many such, as Excel writes them."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.reasons import SHORT_LINE

_USUAL_SHARE = 0.1
_USUAL_RUN = 8
_EXCEL_RUN = 16
"""Excel leaves out the empty last cells of sixteen rows at a time."""
_CENTS, _ROUND_CENTS = r"[.,]\d\d\D*$", r"[.,]\d0\D*$"


@dataclass
class ShortRows:
    """A short line is malformed until the whole file has been read. `mended` then pads it with empty cells."""

    names: Sequence[str]
    split: Callable[[str], Sequence[str]]
    _lines: "array[int]" = field(default_factory=lambda: array("q"))
    _widths: "array[int]" = field(default_factory=lambda: array("q"))
    _runs: "array[int]" = field(default_factory=lambda: array("q"))
    """The number of each line's run: neighbouring lines with as many cells."""
    _lack_cents: bytearray = field(default_factory=bytearray)
    """Whether each line ends in a number without two decimals."""
    _run_lengths: "array[int]" = field(default_factory=lambda: array("q"))
    _next_line: int = 0
    _last_width: int = 0

    def add(self, line: int, lines: int, cells: Sequence[str], *, like_a_record: bool) -> None:
        """Any line with too few cells counts towards a run, since Excel also shortens blank lines and headings."""
        if (line, len(cells)) != (self._next_line, self._last_width):
            self._run_lengths.append(0)
        self._run_lengths[-1] += 1
        self._next_line, self._last_width = line + lines, len(cells)
        if like_a_record:
            self._lines.append(line)
            self._widths.append(len(cells))
            self._runs.append(len(self._run_lengths) - 1)
            self._lack_cents.append(_lacks_cents(cells[-1]))

    def mended(self, chunks: Callable[[], Iterable[pa.Table]], flagged: dict[int, str]) -> Iterator[pa.Table] | None:
        """Return the chunks with short lines padded, or None if none is a record.

        A line of a rare width may have been cut off. It stays malformed, or is padded and added to `flagged`.
        """
        if not (widths := {width for width, lines in Counter(self._widths).items() if lines > 1}):
            return None
        cents = {width: _cents_of(self.names[width - 1], chunks()) for width in widths if width <= len(self.names)}
        # For a line that ends in 12.5: whether its column otherwise has two decimals, so that it may be cut off.
        odd = [cents.get(width) if lacks else None for width, lacks in zip(self._widths, self._lack_cents, strict=True)]
        counts = Counter(width for width, has_cents in zip(self._widths, odd, strict=True) if has_cents != "always")
        deliveries, last_line, empty_after = self._survey(widths, chunks())
        usual = _USUAL_SHARE * deliveries
        common = {width for width in widths if counts[width] + empty_after[width] >= usual}
        # In a small file a tenth is a line or two, which an accident can cut.
        enough = max(usual, min(_USUAL_RUN, deliveries / 2))
        many_are_short = counts.total() >= usual
        records: list[int] = []
        for line, width, run, has_cents in zip(self._lines, self._widths, self._runs, odd, strict=True):
            is_habit = counts[width] > 1 and (many_are_short or self._is_like_excel(run, last_line, width in common))
            if is_habit and has_cents != "always":
                records.append(line)
                if has_cents or counts[width] + empty_after[width] < enough:
                    flagged[line] = SHORT_LINE
        return map(partial(self._padded, pa.array(records, pa.int64())), chunks()) if records else None

    def _is_like_excel(self, run: int, last_line: int, is_common: bool) -> bool:
        length = self._run_lengths[run]
        ends_the_file = length > 1 and run == len(self._run_lengths) - 1 and self._next_line > last_line
        is_last_block = ends_the_file and (self._next_line - length) % _EXCEL_RUN == 1
        return length % _EXCEL_RUN == 0 or is_last_block or (is_common and (length >= _USUAL_RUN or ends_the_file))

    def _survey(self, widths: set[int], chunks: Iterable[pa.Table]) -> tuple[int, int, Counter[int]]:
        """Return the count of deliveries, the last one's line, and how many whole lines are empty past each width."""
        deliveries, last_line, found = 0, 0, Counter[int]()
        for chunk in chunks:
            deliveries, last_line = deliveries + len(chunk), chunk["_line"][-1].as_py()
            empty = pc.is_valid(chunk["_line"])
            for width in reversed(range(min(widths), len(self.names))):
                empty = pc.and_(empty, pc.equal(chunk[self.names[width]], ""))
                found[width] += pc.sum(empty).as_py() or 0
        return deliveries, last_line, found

    def _padded(self, records: pa.Array, chunk: pa.Table) -> pa.Table:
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


def _lacks_cents(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell)) and not re.search(_CENTS, cell)


def _cents_of(name: str, chunks: Iterable[pa.Table]) -> Literal["always", "by chance"] | None:
    """Whether every number in the column has two decimals: "always" if one ends in 0, as 12.50 does."""
    has_a_number = has_a_zero = False
    for chunk in chunks:
        numbers = chunk[name].filter(pc.match_substring_regex(chunk[name], r"\d"))
        if not pc.all(pc.match_substring_regex(numbers, _CENTS), min_count=0).as_py():
            return None
        has_a_number = has_a_number or len(numbers) > 0
        has_a_zero = has_a_zero or bool(pc.any(pc.match_substring_regex(numbers, _ROUND_CENTS)).as_py())
    return "always" if has_a_zero else "by chance" if has_a_number else None
