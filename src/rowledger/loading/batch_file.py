"""The Parquet file of a landed batch, as the macros read it."""

import hashlib
import json
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rowledger.readers.progress import Progress
from rowledger.readers.staging import LINE_KIND, Staged

FORMAT = 3
NOTES_KEY = b"rowledger"
_KEPT_TITLES = 10
# As many as in a row group of DuckDB's, which would otherwise be left part filled and be written again later.
_ROW_GROUP_ROWS = 122_880
_ROW_GROUP_BYTES = 32 << 20
# Arrow writes texts that repeat quickest from a dictionary. With no Arrow schema in the file, readers see plain text.
_REPEATING = pa.dictionary(pa.int32(), pa.string())
_OWN_COLUMNS = [
    pa.field("_format", pa.int32(), nullable=False),
    pa.field("_batch_id", _REPEATING, nullable=False),
    pa.field("_source_file", _REPEATING, nullable=False),
    pa.field("_arrived_at", pa.timestamp("us", "UTC"), nullable=False),
    pa.field("_content_id", _REPEATING, nullable=False),
    pa.field("_decimal_mark", _REPEATING),
    pa.field("_date_order", _REPEATING),
    pa.field("_line", pa.int64(), nullable=False),
    pa.field("_place", pa.int32()),
    pa.field("_raw_text", pa.string()),
    pa.field("_native", _REPEATING),
    pa.field("_batch_notes", pa.string()),
]


def _notes(staged: Staged) -> dict[str, Any]:
    """The loader's own account of a batch. Spark finds it in the footer by its first key."""
    reading = staged.reading
    return {
        "deliveries": staged.deliveries,
        "columns": list(reading.columns),
        "title_lines": len(reading.titles),
        "blank_lines": reading.blank_lines,
        "malformed": staged.malformed,
        "repeated": reading.repeated,
        "headers": list(reading.columns.values()),
        "header_line": reading.header_line,
        "titles": reading.titles[:_KEPT_TITLES],
        "detected": reading.detected,
        "sheet": reading.sheet,
        "source_file": staged.source_file,
        "content_id": staged.content_id,
        "pages": staged.pages,
        "currencies": staged.currencies,
        "totals": sum(total.checked for total in staged.totals),
        "findings": [finding.as_json() for finding in reading.findings],
    }


def write_batch(
    staged: Staged, batch_id: str, arrived_at: datetime, path: Path, progress: Progress, **more_notes: Any
) -> str:
    """Write a batch to `path`, down to the disk, and return its id and checksum, which its name begins with."""
    notes = _notes(staged) | more_notes
    texts = [*[LINE_KIND] * bool(staged.kinds), *staged.reading.columns]
    groups = _row_groups(staged.chunks())
    first = list(islice(groups, 1))
    repeating = [name for rows in first for name in texts if _repeats(rows, name)]
    schema = pa.schema([*_OWN_COLUMNS, *((name, _REPEATING if name in repeating else pa.string()) for name in texts)])
    constants = {
        "_format": FORMAT,
        "_batch_id": batch_id,
        "_source_file": staged.source_file,
        "_arrived_at": arrived_at,
        "_content_id": staged.content_id,
        "_decimal_mark": staged.decimal_mark,
        "_date_order": staged.date_order,
    }
    md5 = hashlib.md5(usedforsecurity=False)
    with pa.OSFile(str(path), "wb") as sink, path.open("r+b") as file:
        # While one row group is encoded, this thread hashes and saves the one before it, and prepares the next.
        with _writer(sink, schema) as writer, ThreadPoolExecutor(1) as encoder:
            encoding, written = None, 0
            for rows in chain(first, groups):
                table = _completed(rows if written else _with_notes(rows, json.dumps(notes)), schema, constants)
                if encoding:
                    encoding.result()
                encoding = encoder.submit(writer.write_table, table)
                md5.update(file.read())
                if written:
                    os.fsync(file.fileno())
                written += len(rows)
                progress(f"Writing {staged.source_file}", written / staged.deliveries)
            if encoding:
                encoding.result()
            # A batch with no row has only its footer to say when it arrived.
            arrival = {} if written else {"arrived_at": arrived_at.isoformat()}
            writer.add_key_value_metadata({NOTES_KEY: json.dumps(notes | arrival)})
        md5.update(file.read())
        os.fsync(file.fileno())
    return f"{batch_id}.{md5.hexdigest()}"


def _repeats(rows: pa.Table, name: str) -> bool:
    return name in rows.column_names and 4 * len(pc.unique(rows[name])) <= len(rows)


def _with_notes(rows: pa.Table, notes: str) -> pa.Table:
    return rows.append_column("_batch_notes", pa.chunked_array([[notes], pa.nulls(len(rows) - 1, pa.string())]))


def _writer(sink: pa.OSFile, schema: pa.Schema) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        sink,
        schema,
        compression="snappy",
        store_schema=False,
        use_dictionary=[field.name for field in schema if field.type != pa.string() and field.name != "_line"],
        column_encoding={"_line": "DELTA_BINARY_PACKED"},
        write_batch_size=8192,
        write_statistics=["_batch_id", "_arrived_at", "_line", "_place", "_raw_text", "_batch_notes"],
    )


def _row_groups(chunks: Iterator[pa.Table]) -> Iterator[pa.Table]:
    waiting: list[pa.Table] = []
    for chunk in chunks:
        waiting.append(chunk)
        if sum(map(len, waiting)) >= _ROW_GROUP_ROWS or sum(table.nbytes for table in waiting) >= _ROW_GROUP_BYTES:
            rows = pa.concat_tables(waiting, promote_options="default")
            whole = len(rows) - len(rows) % _ROW_GROUP_ROWS or len(rows)
            yield from (rows.slice(start, _ROW_GROUP_ROWS) for start in range(0, whole, _ROW_GROUP_ROWS))
            waiting = [rows.slice(whole)] if whole < len(rows) else []
    if waiting:
        yield pa.concat_tables(waiting, promote_options="default")


def _completed(rows: pa.Table, schema: pa.Schema, constants: dict[str, Any]) -> pa.Table:
    present = set(rows.column_names)

    def column(field: pa.Field) -> pa.Array:
        if field.name not in present:
            return _repeated(constants.get(field.name), field.type, len(rows))
        return rows[field.name].dictionary_encode() if field.type == _REPEATING else rows[field.name]

    return pa.table([column(field) for field in schema], schema=schema)


@lru_cache(maxsize=32)
def _repeated(value: Any, kind: pa.DataType, count: int) -> pa.Array:
    if value is None:
        return pa.nulls(count, kind)
    if kind == _REPEATING:
        return pa.DictionaryArray.from_arrays(_repeated(0, pa.int32(), count), pa.array([value]), safe=False)
    return pa.repeat(pa.scalar(value, kind), count)
