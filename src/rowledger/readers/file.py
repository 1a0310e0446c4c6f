"""Detecting a file's format from its bytes, and handing it to that format's reader."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.errors import UserError
from rowledger.findings import FileFinding
from rowledger.readers import limits
from rowledger.readers.expected import Expected
from rowledger.readers.formats.delimited.fast_path import is_blank
from rowledger.readers.formats.delimited.reader import read_delimited
from rowledger.readers.formats.json.reader import is_json, read_json
from rowledger.readers.formats.parquet import read_parquet
from rowledger.readers.reading import Flags, Reading, Refusal, source_columns
from rowledger.readers.source import Source, open_source
from rowledger.readers.text import detect_encoding, words_as_read
from rowledger.values.encodings import display_name

_CHUNK_BYTES = 2 * limits.MIB


@contextmanager
def read_file(
    path: Path, flags: Flags, expected: Expected, scratch: Path | None = None
) -> Iterator[tuple[Source, Reading]]:
    """Start reading a file. With NO_CONTRACT, the row most like a header is taken as the header."""
    if flags.no_header and flags.header_row:
        raise UserError("--no-header and --header-row contradict each other. Leave one out.")
    try:
        with open_source(path, scratch) as source:
            reading = _start(source, flags, expected)
            reading.detected += ["gzipped"] if source.gzipped else []
            if flags.records and reading.is_laid_out:
                raise Refusal("--records is for JSON, and this file is not. Leave it out.")
            expected.refuse_double_match(reading)
            reading.chunks = _finish_chunks(reading.chunks, reading, expected)
            yield source, reading
    except Refusal as refusal:
        raise refusal.about(path) from refusal


def _start(source: Source, flags: Flags, expected: Expected) -> Reading:
    head = source.head(5)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        from rowledger.readers.formats.workbook.reader import read_workbook

        return read_workbook(source, flags, expected)
    if head.startswith(b"PAR1") and not head[4:].decode("latin-1").isprintable():
        return read_parquet(source, expected)
    detected = detect_encoding(source)
    if detected.startswith("utf"):
        # Only plain UTF-8 can be another encoding by chance.
        encoding = (detected == "utf-8" and flags.encoding) or detected
    else:
        encoding = flags.encoding or expected.spec.encoding or detected
    reading = (read_json if is_json(source, encoding) else read_delimited)(source, encoding, flags, expected)
    reading.detected.append(display_name(encoding))
    if not (encoding.startswith("utf") or source.sample.isascii()):
        reading.code_page = encoding, (words := words_as_read(source, encoding))
        if not (flags.encoding or expected.spec.encoding):
            message = f"its encoding is taken to be {encoding}, so it has {words}. If that is wrong, use --encoding."
            reading.findings.append(FileFinding("guessed_encoding", message, {"encoding": encoding}))
    return reading


def _finish_chunks(chunks: Iterable[pa.Table], reading: Reading, expected: Expected) -> Iterator[pa.Table]:
    """Pass the chunks on. A column after the last header becomes a source column only if it holds something."""
    for chunk in _coalesced(chunks):
        for name in source_columns(chunk):
            if name not in reading.columns and pc.all(is_blank(chunk[name])).as_py() is False:
                reading.columns[name] = ""
        yield chunk
    expected.refuse_double_match(reading)


def _coalesced(chunks: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Join small chunks, so that the work done once for each stays small."""
    waiting: list[pa.Table] = []
    size = 0
    for chunk in chunks:
        if chunk.num_rows:
            waiting.append(chunk)
            size += max(chunk.nbytes, _CHUNK_BYTES // 256)
        if size >= _CHUNK_BYTES:
            yield pa.concat_tables(waiting, promote_options="default").combine_chunks()
            waiting, size = [], 0
    if waiting:
        yield pa.concat_tables(waiting, promote_options="default").combine_chunks()
