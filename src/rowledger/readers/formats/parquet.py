"""Reading a Parquet file, with every value turned into text."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import types

from rowledger.readers import limits
from rowledger.readers.expected import Expected
from rowledger.readers.formats.typed_values import duration_text, float_text, value_text, without_exponent
from rowledger.readers.inference.headers import refuse_too_wide
from rowledger.readers.reading import Reading, Refusal, excerpt, native_list
from rowledger.readers.source import Source

_CHUNK_BYTES = 4 * limits.MIB
_CHUNK_CELLS = 250_000
_PLACES = {"s": 0, "ms": 3, "us": 6, "ns": 9}


def read_parquet(source: Source, expected: Expected) -> Reading:
    with _refusing_damage():
        file = pq.ParquetFile(source.stream, buffer_size=64 << 10, pre_buffer=False, coerce_int96_timestamp_unit="us")
        headers = file.schema_arrow.names
    refuse_too_wide(len(headers), None)
    if expected.has_contract and not expected.fits(headers, len(headers)):
        raise expected.misfit(f"The columns are: {excerpt(', '.join(headers), 200)}.")
    reading = Reading(detected=["Parquet"])
    names = expected.name_columns(headers, reading)
    reading.columns, reading.chunks = dict(zip(names, headers, strict=True)), _chunks(file, names)
    return reading


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise Refusal(
            f"the Parquet file is cut off or damaged ({excerpt(str(error), 200)}). Fetch it again."
        ) from error


def _chunks(file: pq.ParquetFile, names: list[str]) -> Iterator[pa.Table]:
    with _refusing_damage():
        metadata = file.metadata
        size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        rows = min(_CHUNK_BYTES * metadata.num_rows // max(size, 1), _CHUNK_CELLS // max(len(names), 1))
        instants = _spark_instants(file)
        line = 1
        for batch in file.iter_batches(batch_size=max(rows, 1), use_threads=False):
            batch.validate(full=True)
            columns = {"_line": pa.arange(line, line + batch.num_rows)}
            numbers = []
            for name, header, values in zip(names, batch.schema.names, batch.columns, strict=True):
                if types.is_dictionary(values.type):
                    values = values.dictionary_decode()
                if types.is_integer(values.type) or types.is_floating(values.type) or types.is_decimal(values.type):
                    numbers.append(name)
                columns[name] = _text(values.cast(pa.timestamp("us", "UTC")) if header in instants else values)
            yield pa.table(columns | {"_native": pa.repeat(pa.scalar(native_list(numbers), pa.string()), len(batch))})
            line += batch.num_rows


def _spark_instants(file: pq.ParquetFile) -> set[str]:
    """Return the columns in which Spark stored instants in UTC, in a type that cannot say so."""
    if b"org.apache.spark.version" not in (file.metadata.metadata or {}):
        return set()
    return {column.path for column in file.schema if column.physical_type == "INT96"}


def _text(values: pa.Array) -> pa.Array:
    kind = values.type
    if types.is_float64(kind):
        return _rewritten(values.cast(pa.string()), r"e|^.{16}|nan|^-0$", lambda text: float_text(float(text)))
    if types.is_floating(kind) or types.is_decimal(kind):
        return _rewritten(values.cast(pa.string()), "[eE]", without_exponent)
    if types.is_timestamp(kind) or types.is_time(kind):
        zoned = bool(getattr(kind, "tz", None))
        text = (values.cast(pa.timestamp(kind.unit)) if zoned else values).cast(pa.string())
        text = pc.replace_substring_regex(text, r"\.0+$|(\.\d{6})000$", r"\1")
        return pc.binary_join_element_wise(text, "Z", "") if zoned else text
    plain = (types.is_string, types.is_large_string, types.is_integer, types.is_boolean, types.is_date, types.is_null)
    if any(check(kind) for check in plain):
        return values.cast(pa.string())
    if types.is_duration(kind):
        counts, places = values.cast(pa.int64()).to_pylist(), _PLACES[kind.unit]
        return pa.array([None if count is None else duration_text(count, places) for count in counts], pa.string())
    values = values.cast(_without_nanoseconds(kind))
    write = _nested_text if types.is_nested(kind) else value_text
    return pa.array([None if value is None else write(value) for value in values.to_pylist()], pa.string())


def _without_nanoseconds(kind: pa.DataType) -> pa.DataType:
    """Python has no time in nanoseconds, so inside a nested value such a time becomes Arrow's text."""
    if types.is_struct(kind):
        return pa.struct([field.with_type(_without_nanoseconds(field.type)) for field in kind])
    if types.is_map(kind):
        return pa.map_(kind.key_type, _without_nanoseconds(kind.item_type))
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return pa.large_list(_without_nanoseconds(kind.value_type))
    return pa.string() if getattr(kind, "unit", None) == "ns" else kind


def _nested_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=value_text)


def _rewritten(texts: pa.Array, pattern: str, rewrite: Callable[[str], str]) -> pa.Array:
    awkward = pc.match_substring_regex(texts, pattern).fill_null(False)
    better = [rewrite(text) for text in texts.filter(awkward).to_pylist()]
    return pc.replace_with_mask(texts, awkward, pa.array(better, pa.string()))
