"""Reading a file to its end before anything lands, with the deliveries kept on disk meanwhile."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.loading.evidence import DATE_ORDER, DECIMAL_MARK, Evidence, Sighting
from rowledger.loading.expected import Expected
from rowledger.loading.reading import KEPT_TITLES, Reading
from rowledger.loading.source import Source

Progress = Callable[[str, float], None]
"""Takes what is being done, and the share of it that is done."""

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
    malformed: int = 0
    first_malformed: list[int] = field(default_factory=list)
    decimal_marks: dict[str, Sighting] = field(default_factory=dict)
    date_orders: dict[str, Sighting] = field(default_factory=dict)

    def chunks(self) -> Iterator[pa.Table]:
        for start, end in self.spans:
            self.spool.seek(start)
            yield pa.ipc.open_stream(self.spool.read(end - start)).read_all()

    def add(self, chunk: pa.Table) -> None:
        start = self.spool.seek(0, os.SEEK_END)
        with pa.ipc.new_stream(self.spool, chunk.schema) as writer:
            writer.write_table(chunk)
        self.spool.flush()
        self.spans.append((start, self.spool.tell()))
        self.deliveries += chunk.num_rows
        if "_raw_text" in chunk.column_names:
            lines = chunk["_line"].filter(pc.is_valid(chunk["_raw_text"]))
            self.malformed += len(lines)
            self.first_malformed += lines[: _MALFORMED_LINES_SHOWN - len(self.first_malformed)].to_pylist()

    @property
    def notes(self) -> dict[str, Any]:
        reading = self.reading
        return {
            "deliveries": self.deliveries,
            "columns": list(reading.columns),
            "title_lines": len(reading.titles),
            "blank_lines": reading.blank_lines,
            "malformed": self.malformed,
            "repeated": reading.repeated,
            "headers": list(reading.columns.values()),
            "header_line": reading.header_line,
            "titles": reading.titles[:KEPT_TITLES],
            "detected": reading.detected,
            "sheet": reading.sheet,
            "source_file": self.source_file,
            "content_id": self.content_id,
        }


def stage(source: Source, reading: Reading, expected: Expected, spool: BinaryIO, progress: Progress) -> Staged:
    staged = Staged(source.name, source.content_id(reading.sheet), reading, spool)
    marks, orders = Evidence(DECIMAL_MARK, expected), Evidence(DATE_ORDER, expected)
    for chunk in reading.chunks:
        marks.take(chunk)
        orders.take(chunk)
        staged.add(chunk)
        progress(f"Reading {source.name}", source.stream.tell() / source.size)
    staged.decimal_marks, staged.date_orders = marks.shown, orders.shown
    return staged
