"""Reading a whole file into a temporary one, to find its totals, decimal mark and date order before it lands."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.reasons import NO_RECORD_REASONS, POSSIBLE_TOTAL, REPEATED_HEADER, TOTAL_LINE
from rowledger.findings import FileFinding
from rowledger.readers.expected import Expected
from rowledger.readers.inference.amounts import Numbers
from rowledger.readers.inference.conventions import DATE_ORDER, DECIMAL_MARK, Evidence, Example, one_answer
from rowledger.readers.inference.roles import Roles
from rowledger.readers.inference.second_header import repeated_headers
from rowledger.readers.inference.short_years import ShortYears
from rowledger.readers.inference.total_shapes import Shapes
from rowledger.readers.inference.totals import Total, Totals
from rowledger.readers.progress import Progress
from rowledger.readers.reading import Reading, with_column
from rowledger.readers.source import Source

LINE_KIND = "_line_kind"
_MALFORMED_LINES_SHOWN = 5


@dataclass
class Staged:
    """A file that has been read whole. A batch's first row and constant columns need all of it."""

    source_file: str
    content_id: str
    reading: Reading
    spool: BinaryIO
    spans: list[tuple[int, int]] = field(default_factory=list)
    deliveries: int = 0
    last_line: int = 0
    malformed: int = 0
    first_malformed: list[int] = field(default_factory=list)
    short_rows: int = 0
    decimal_marks: dict[str, Example] = field(default_factory=dict)
    date_orders: dict[str, Example] = field(default_factory=dict)
    year_first: Example | None = None
    """A date like 25-03-14, if the file's dates may well have their year first."""
    currencies: dict[str, list[str]] = field(default_factory=dict)
    totals: list[Total] = field(default_factory=list)
    kinds: dict[int, str] = field(default_factory=dict)
    """The `_line_kind` of each line that has one, such as total_line or short_line."""
    pages: list[tuple[str, int]] = field(default_factory=list)
    """If several files make the batch, each one's name and the number that is added to its lines."""

    @property
    def decimal_mark(self) -> str | None:
        """Semicolon-separated files mostly have a decimal comma, so with no other evidence 12.500 is unclear."""
        return one_answer(self.decimal_marks) or ("unclear" if self.reading.delimiter == ";" else None)

    @property
    def date_order(self) -> str | None:
        return "unclear" if self.year_first else one_answer(self.date_orders)

    @property
    def records(self) -> int:
        return self.deliveries - sum(kind in NO_RECORD_REASONS for kind in self.kinds.values())

    def lines_marked(self, kind: str) -> list[int]:
        return sorted(line for line, mark in self.kinds.items() if mark == kind)

    def chunks(self) -> Iterator[pa.Table]:
        lines, kinds = pa.array(self.kinds, pa.int64()), pa.array(self.kinds.values(), pa.string())
        for chunk in map(self.chunk_at, self.spans):
            yield with_column(chunk, LINE_KIND, kinds.take(pc.index_in(chunk["_line"], lines))) if self.kinds else chunk

    def chunk_at(self, span: tuple[int, int]) -> pa.Table:
        start, end = span
        self.spool.seek(start)
        return pa.ipc.open_stream(self.spool.read(end - start)).read_all()

    def add(self, chunk: pa.Table) -> None:
        start = self.spool.seek(0, os.SEEK_END)
        with pa.ipc.new_stream(self.spool, chunk.schema) as writer:
            writer.write_table(chunk)
        self.spool.flush()
        self.spans.append((start, self.spool.tell()))
        self.deliveries += chunk.num_rows
        self.last_line = chunk["_line"][-1].as_py()
        if "_raw_text" in chunk.column_names:
            lines = chunk["_line"].filter(pc.is_valid(chunk["_raw_text"]))
            self.malformed += len(lines)
            self.first_malformed += lines[: _MALFORMED_LINES_SHOWN - len(self.first_malformed)].to_pylist()


def stage(source: Source, reading: Reading, expected: Expected, spool: BinaryIO, progress: Progress) -> Staged:
    def read(chunks: Iterable[pa.Table], numbers: Numbers) -> _Scan:
        scan = _Scan(Staged(source.name, source.content_id(reading.sheet), reading, spool), expected, numbers)
        for chunk in chunks:
            scan.take(chunk)
            progress(f"Reading {source.name}", source.stream.tell() / source.size)
        return scan

    done = read(reading.chunks, Numbers(expected))
    if mended := reading.mended(done.staged.chunks):
        malformed, done = done.staged.malformed, read(mended, done.numbers)
        done.staged.short_rows = malformed - done.staged.malformed
    return done.finished()


class _Scan:
    def __init__(self, staged: Staged, expected: Expected, numbers: Numbers) -> None:
        self.staged, self._expected = staged, expected
        self._marks, self._orders = Evidence(DECIMAL_MARK, expected), Evidence(DATE_ORDER, expected)
        self.numbers, self._years = numbers, ShortYears(expected)
        self._totals: Totals | None = None
        self._headers: list[int] = []

    def take(self, chunk: pa.Table) -> None:
        reading = self.staged.reading
        chunk = self.numbers.take(chunk)
        self.staged.add(chunk)
        for survey in (self._marks, self._orders, self._years):
            survey.take(chunk)
        if reading.is_laid_out:
            self._totals = self._totals or Totals(Shapes(Roles.learn(chunk, self._expected), reading.marked_totals))
            undated = self._totals.finder.undated(chunk)
            self._totals.take(chunk, undated)
            self._headers += repeated_headers(undated, reading, self._expected)

    def finished(self) -> Staged:
        staged, reading, spec = self.staged, self.staged.reading, self._expected.spec
        staged.decimal_marks, staged.date_orders = self._marks.shown, self._orders.shown
        staged.currencies = {name: signs for name, signs in self.numbers.currencies.items() if signs}
        if example := self._years.example:
            staged.year_first = example if self._years.may_come_first else None
            if spec.date_order and self._years.year_first_score * (-1 if spec.date_order == "ymd" else 1) > 1:
                message = (
                    f"the contract's date_order is '{spec.date_order}', but that spreads dates such as {example.value} "
                    f"on line {example.line} over many years."
                )
                reading.findings.append(FileFinding("year_order", message, {"date_order": spec.date_order}))
        shown = staged.decimal_mark if len(staged.decimal_marks) == 1 else None
        mark = shown or spec.decimal_mark or ("," if reading.delimiter == ";" else ".")
        staged.totals = self._totals.find(staged.chunks, mark, reading.columns) if self._totals else []
        staged.kinds = reading.flagged_lines | {
            total.line: TOTAL_LINE if total.is_sure else POSSIBLE_TOTAL for total in staged.totals
        }
        staged.kinds |= dict.fromkeys(self._headers, REPEATED_HEADER)
        return staged
