"""What every file format's reader takes and gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.errors import RefusedFile, UserError
from rowledger.findings import FileFinding


class Refusal(UserError):
    """The file cannot be read safely. Whoever knows the file's name puts it in front, with `about`."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line

    def about(self, file: object) -> RefusedFile:
        return RefusedFile(f"{file}{f', line {self.line}' if self.line else ''}: {self}")


@dataclass(frozen=True)
class Flags:
    """The command-line options that override detection."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    no_header: bool = False
    records: str | None = None
    one_batch: bool = False


class Page(NamedTuple):
    """What an API's page says of itself and the others."""

    records: int
    all_records: int
    next: list[str]
    previous: list[str]
    last_values: set[str]


@dataclass
class Reading:
    """One file being read. `columns` and the counts are complete once `chunks` has run out.

    A chunk is a table of deliveries in file order. It has `_line`, and only those of `_place`, `_raw_text`,
    `_native` and the source columns that it needs.
    """

    chunks: Iterator[pa.Table] = field(default_factory=lambda: iter(()))
    columns: dict[str, str] = field(default_factory=dict)
    """Each source column's name, with its header as written."""
    repeated: dict[str, str] = field(default_factory=dict)
    detected: list[str] = field(default_factory=list)
    findings: list[FileFinding] = field(default_factory=list)
    flagged_lines: dict[int, str] = field(default_factory=dict)
    """The lines that are to be quarantined, each with its mark."""
    delimiter: str | None = None
    sheet: str | None = None
    next_page: str | None = None
    """The key under which an API's page points to another."""
    page: Page | None = None
    header_line: int | None = None
    titles: list[str] = field(default_factory=list)
    blank_lines: int = 0
    continued_lines: int = 0
    """Lines that carry on a quoted cell of the line before."""
    marked_totals: set[int] = field(default_factory=set)
    """The lines that a workbook itself marks as totals."""
    mended: Callable[[Callable[[], Iterable[pa.Table]]], Iterator[pa.Table] | None] = lambda _chunks: None
    """Given all the chunks, returns them again with their short lines padded, or None if there are none."""
    code_page: tuple[str, str] | None = None
    """The encoding of a text that is not Unicode, and some words as it reads them."""

    @property
    def is_laid_out(self) -> bool:
        """Whether it is text or a sheet, where not every line need be a record."""
        return bool(self.delimiter or self.sheet)

    def note(self, *choices: str) -> None:
        """Record a choice between several ways to read the file, unless it is recorded already."""
        found = (FileFinding("file_reading", choice) for choice in choices)
        self.findings += [finding for finding in found if finding not in self.findings]


def text_table(
    lines: Sequence[int], names: Sequence[str], rows: Sequence[Sequence[str | None]], **added: Sequence[str | None]
) -> pa.Table:
    """Return a chunk. `added` holds `_raw_text` and `_native`."""
    columns = {"_line": pa.array(lines, pa.int64())}
    columns |= {name: pa.array(values, pa.string()) for name, values in added.items() if any(values)}
    cells = zip(*rows, strict=True) if rows else [()] * len(names)
    columns |= {name: pa.array(column, pa.string()) for name, column in zip(names, cells, strict=False)}
    return pa.table(columns)


def native_list(names: Sequence[str]) -> str | None:
    """Return the value of `_native` for a delivery whose cells in `names` were typed numbers."""
    return f",{','.join(names)}," if names else None


def excerpt(text: str, length: int = 70) -> str:
    """Return the start of a user's text, on one line, for a message."""
    flat = " ".join(text[: length * 4].split())
    return flat if len(flat) <= length else f"{flat[: length - 3]}..."


def stored_text(values: pa.ChunkedArray) -> bytes:
    """Return a column's raw buffers, to rule a text out quickly. They may also hold bytes that are in no value."""
    return b"".join(chunk.buffers()[2] or b"" for chunk in values.chunks)


def first_bytes(values: pa.ChunkedArray, count: int) -> pa.ChunkedArray:
    """Return how each text begins, for Arrow's ASCII functions. That is several times as quick as a pattern."""
    starts = pc.binary_slice(values.cast(pa.binary()), 0, count)
    return starts.cast(options=pc.CastOptions(pa.string(), allow_invalid_utf8=True))


def source_columns(chunk: pa.Table) -> list[str]:
    """The file's own columns, without `_line` and the others that the reader adds."""
    return [name for name in chunk.column_names if not name.startswith("_")]


def with_column(chunk: pa.Table, name: str, values: pa.Array) -> pa.Table:
    place = chunk.schema.get_field_index(name)
    return chunk.append_column(name, values) if place < 0 else chunk.set_column(place, name, values)
