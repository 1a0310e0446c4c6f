"""What every file format's reader takes and gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from rowledger.errors import UserError

KEPT_TITLES = 10
"""How many title lines a batch keeps the text of."""


class Refusal(UserError):
    """The file cannot be read safely. Whoever knows the file's name puts it in front, with `about`."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line

    def about(self, file: object) -> UserError:
        return UserError(f"{file}{f', line {self.line}' if self.line else ''}: {self}")


@dataclass(frozen=True)
class Flags:
    """What the user has settled, so that it need not be detected."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None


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
    warnings: list[str] = field(default_factory=list)
    sheet: str | None = None
    header_line: int | None = None
    titles: list[str] = field(default_factory=list)
    blank_lines: int = 0
    continued_lines: int = 0
    """Lines that carry on a quoted cell of the line before."""


def text_table(
    lines: Sequence[int], names: Sequence[str], rows: Sequence[Sequence[str | None]], **added: Sequence[str | None]
) -> pa.Table:
    """Return a chunk. `added` holds `_raw_text` and `_native`."""
    columns = {"_line": pa.array(lines, pa.int64())}
    columns |= {name: pa.array(values, pa.string()) for name, values in added.items() if any(values)}
    columns |= {name: pa.array(cells, pa.string()) for name, cells in zip(names, zip(*rows, strict=True), strict=False)}
    return pa.table(columns)


def native_list(names: Sequence[str]) -> str | None:
    """Return the value of `_native` for a delivery whose cells in `names` were typed numbers."""
    return f",{','.join(names)}," if names else None


def excerpt(text: str, length: int = 70) -> str:
    """Return the start of a user's text, on one line, for a message."""
    flat = " ".join(text[: length * 4].split())
    return flat if len(flat) <= length else f"{flat[: length - 3]}..."


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"
