"""A seal is a head of JSON and some tables of text, in one Parquet file. macros/seals/store.sql reads it too.

A row keeps its signed cells apart from the others, and the head has a digest of each kind. So the signed cells can be
checked with the others gone. The seal's id is the SHA-256 of its head.
"""

import hashlib
import json
import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rowledger import Json

FORMAT = 1
Row = dict[str, str | None]
Stored = tuple[str | None, str, str]
"""A row's business day, its signed cells and its other cells."""
_SCHEMA = pa.schema(
    {"part": pa.string(), "place": pa.int64(), "business_day": pa.string(), "cells": pa.string()}
    | {"other_cells": pa.string(), "_format": pa.int32()}
)
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[tuple[str | None, Sequence[object]]]
    """Each with the business day that it is of, if any."""
    others: Collection[str] = ()
    """The columns that are not signed."""
    numbers: Collection[str] = ()
    """The columns that a build reads back as numbers. The head says how many decimal places they need."""
    about: Json = field(default_factory=dict)

    @classmethod
    def of(cls, columns: Sequence[str], rows: Iterable[Json], day: str = "", **rest: Collection[str]) -> "Table":
        """From mappings. `day` is the key of each one's business day."""
        listed = ((row.get(day), [row.get(name) for name in columns]) for row in rows)
        about = {"grain": [*rest["grain"]]} if "grain" in rest else {}
        return cls(columns, listed, rest.get("others", ()), rest.get("numbers", ()), about)


@dataclass(frozen=True)
class Seal:
    id: str
    head: Json
    read: Callable[[str, Collection[str] | None], Iterator[Stored]]
    """The rows of a part in order: all, or those of some days and of none."""

    def columns(self, part: str) -> list[str]:
        return list(self.head["tables"].get(part, {}).get("columns", []))

    def rows(self, part: str, days: Collection[str] | None = None) -> Iterator[Row]:
        """Each also has its `_day`."""
        if not (table := self.head["tables"].get(part)) or not table["rows"]:
            return
        names = [*table["signed"], *table["others"], "_day"]
        for day, cells, other_cells in self.read(part, days):
            values = [*_split(cells, table["signed"]), *_split(other_cells, table["others"]), day]
            yield dict(zip(names, values, strict=True))


@dataclass(frozen=True)
class Written:
    """A seal that has not landed."""

    id: str
    head: Json
    path: Path

    @property
    def file_name(self) -> str:
        with self.path.open("rb") as file:
            return f"{self.id}.{hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()}"

    def stored_rows(self) -> Iterator[list[Json]]:
        return (batch.to_pylist() for batch in pq.ParquetFile(self.path).iter_batches(5_000))


def write_seal(folder: Path, head: Json, tables: Iterable[tuple[str, Table]]) -> Written:
    """The tables are read one after another, and not kept. `head` is read last, so their source may still add to it."""
    draft, listed, sums = folder / "draft", {}, [1, 0, 0]
    with pq.ParquetWriter(draft, _SCHEMA, compression="zstd", write_statistics=["part"]) as file:
        for part, table in tables:
            listed[part] = _write_table(file, part, table, sums)
        text = head_text(head | {"format": FORMAT, "tables": listed, "sums": list(map(str, sums))})
        _write_rows(file, "head", 0, [None], [text], [""])
    digest = hashlib.sha256(text.encode()).hexdigest()
    return Written(digest, json.loads(text), draft.replace(folder / f"{digest}.parquet"))


def head_text(head: Json) -> str:
    return json.dumps(head, separators=(",", ":"))


def signed_part(head: Json) -> Json:
    """A head without its digest of the cells that are not signed."""
    return head | {"sums": head["sums"][:2]}


def _write_table(file: pq.ParquetWriter, part: str, table: Table, sums: list[int]) -> Json:
    """`sums` has the count of rows, and the sums of 60 bits of the MD5 of each one's signed and other cells."""
    signed, others = ([n for n, name in enumerate(table.columns) if (name in table.others) == side] for side in (0, 1))
    numbers = {n: 0 for n, name in enumerate(table.columns) if name in table.numbers}
    digest, count, rows = hashlib.sha256(), 0, iter(table.rows)
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        days, texts = [day for day, _ in chunk], list(map(_escaped, zip(*(row for _, row in chunk), strict=True)))
        cells, other_cells = (_joined([texts[n] for n in side], len(chunk)) for side in (signed, others))
        digest.update("\n".join([*cells, ""]).encode())
        starts = [f"{part}\t{place}\t{day or ''}\t" for place, day in enumerate(days, count + 1)]
        for side, lines in ((1, cells), (2, other_cells)):
            sums[side] += sum(map(_md5_bits, map(operator.add, starts, lines)))
        for n, most in numbers.items():
            numbers[n] = max(most, _decimal_places(texts[n]))
        _write_rows(file, part, count + 1, days, cells, other_cells)
        count += len(chunk)
    sums[0] += count
    return table.about | {
        "columns": list(table.columns),
        "signed": [table.columns[n] for n in signed],
        "others": [table.columns[n] for n in others],
        "places": {table.columns[n]: most for n, most in numbers.items() if most},
        "rows": count,
        "sha256": digest.hexdigest(),
    }


def _write_rows(file: pq.ParquetWriter, part: str, first: int, *columns: Sequence[str | None]) -> None:
    """`columns` are the rows' days, their signed cells and their other cells."""
    count = len(columns[0])
    places = range(first, first + count)
    file.write_table(pa.table([[part] * count, places, *columns, [FORMAT] * count], schema=_SCHEMA))


def _escaped(column: Sequence[object]) -> pa.Array:
    texts = pa.array([None if cell is None else str(cell) for cell in column], pa.string())
    return pc.replace_substring(pc.replace_substring(texts, "%", "%25"), "\t", "%09").fill_null("%00")


def _joined(columns: Sequence[pa.Array], count: int) -> list[str]:
    return pc.binary_join_element_wise(*columns, "\t").to_pylist() if columns else [""] * count


def _md5_bits(line: str) -> int:
    """The first 60, as the macros take them."""
    return int.from_bytes(hashlib.md5(line.encode(), usedforsecurity=False).digest()[:8]) >> 4


def _decimal_places(numbers: pa.Array) -> int:
    """The most that one of them needs."""
    places = pc.utf8_rtrim(pc.replace_substring_regex(numbers, "^[^.]*[.]?", "", max_replacements=1), "0")
    return int(pc.max(pc.utf8_length(places)).as_py())


def _split(cells: str, names: Sequence[str]) -> list[str | None]:
    texts = cells.split("\t") if names else []
    return [None if text == "%00" else text.replace("%09", "\t").replace("%25", "%") for text in texts]
