"""Finding lines in a batch's Parquet file, by their ids or by their texts."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rowledger.loading.batch_file import NOTES_KEY
from rowledger.readers.expected import Expected

Texts = tuple[str, ...]
_RAW_TEXT = "_raw_text"


@dataclass(frozen=True)
class Line:
    raw_row_id: str
    number: int
    cells: dict[str, str]
    """By the contract's column or else the file's own, and under `_raw_text` the text of a malformed line."""
    typed_numbers: frozenset[str]
    decimal_mark: str | None
    date_order: str | None

    def texts(self, columns: Sequence[str]) -> Texts:
        return tuple(self.cells.get(column, "") for column in columns)


class BatchLines:
    def __init__(self, file: BinaryIO, expected: Expected) -> None:
        self._file = pq.ParquetFile(file)
        self._listed = expected.columns
        names = json.loads(self._file.metadata.metadata[NOTES_KEY])["columns"]
        self._sources = {expected.listed(name) or name: name for name in names} | {_RAW_TEXT: _RAW_TEXT}

    def columns_to_compare(self, other: "BatchLines") -> list[str]:
        """Return the contract's columns, and all others that both batches have."""
        return sorted({*self._listed, *(self._sources.keys() & other._sources.keys())})

    def named(self, ids: Collection[str]) -> dict[str, Line]:
        parts = (raw_row_id.partition("-")[2].partition("-")[0] for raw_row_id in ids)
        numbers = pa.array([int(part) for part in parts if part.isdecimal() and len(part) < 19], pa.int64())
        chunks = (chunk.filter(pc.is_in(chunk["_line"], numbers)) for chunk in self._chunks())
        return {line.raw_row_id: line for chunk in chunks for line in self._lines(chunk) if line.raw_row_id in ids}

    def copies(self, wanted: Collection[Texts], columns: Sequence[str]) -> dict[Texts, list[Line]]:
        """Return, in file order, the lines that have each of these texts in these columns."""
        sieves = {
            self._sources[column]: pa.array({texts[place] for texts in wanted}, pa.string())
            for place, column in enumerate(columns)
            if column in self._sources
        }
        found = defaultdict(list)
        for chunk in self._chunks():
            likely = chunk
            for name, texts in sieves.items():
                likely = likely.filter(pc.is_in(likely[name].fill_null(""), texts))
            for line in self._lines(likely):
                found[line.texts(columns)].append(line)
        return {texts: found[texts] for texts in wanted}

    def without(self, other: "BatchLines", columns: Sequence[str]) -> list[Line]:
        """Return the lines whose texts in these columns no line of the other batch has."""
        known = pa.chunked_array(
            [part for chunk in other._chunks() for part in other._joined(chunk, columns).chunks], pa.string()
        )
        chunks = (chunk.filter(pc.invert(pc.is_in(self._joined(chunk, columns), known))) for chunk in self._chunks())
        return [line for chunk in chunks for line in self._lines(chunk)]

    def _joined(self, chunk: pa.Table, columns: Sequence[str]) -> pa.ChunkedArray:
        cells = (chunk[self._sources[column]].fill_null("") if column in self._sources else "" for column in columns)
        return pc.binary_join_element_wise(*cells, "\x1f")

    def _chunks(self) -> Iterator[pa.Table]:
        return (self._file.read_row_group(number) for number in range(self._file.num_row_groups))

    def _lines(self, chunk: pa.Table) -> Iterator[Line]:
        for row in chunk.drop_columns("_arrived_at").to_pylist():
            place = "" if row["_place"] is None else f"-{row['_place']:010}"
            typed = (row["_native"] or "").split(",")
            yield Line(
                f"{row['_batch_id']}-{row['_line']}{place}",
                row["_line"],
                {column: row[name] or "" for column, name in self._sources.items()},
                frozenset(column for column, name in self._sources.items() if name in typed),
                row["_decimal_mark"],
                row["_date_order"],
            )
