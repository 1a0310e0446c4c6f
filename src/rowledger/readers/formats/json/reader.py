"""Reading records from JSON: an array of objects, JSON Lines, or the page of an API."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import pyarrow as pa

from rowledger.findings import FileFinding
from rowledger.readers import limits
from rowledger.readers.expected import NO_CONTRACT, Expected
from rowledger.readers.formats.json.children import children
from rowledger.readers.formats.json.envelope import Envelope, Keys, survey_envelope, values_under
from rowledger.readers.formats.json.values import (
    DECODER,
    Cursor,
    JsonObject,
    Number,
    Value,
    json_text,
    values_by_line,
    values_in_document,
)
from rowledger.readers.inference.headers import refuse_too_wide
from rowledger.readers.reading import Flags, Reading, Refusal, excerpt, native_list
from rowledger.readers.source import Source
from rowledger.readers.text import DAMAGED, decoded, escape_damaged, utf8_blocks
from rowledger.values.headers import match_key, unit_signs

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_START = re.compile(r'\s*(\[\s*(\{\s*["}]|\]\s*\Z)|\{\s*("[^"\n]*"\s*:|\}))')
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_MOST_PATHS = 200
_DEEPEST_PATH = 4
_CHUNK_TEXT = 2 * limits.MIB
_CHUNK_CELLS = 1_000_000


def is_json(source: Source, encoding: str) -> bool:
    head = _head(source, encoding)
    return bool(_START.match(head)) or (source.suffix in _SUFFIXES and bool(re.search(r"(?m)^\s*[\[{]", head)))


def read_json(source: Source, encoding: str, flags: Flags, expected: Expected) -> Reading:
    def blocks() -> Iterator[bytes]:
        return utf8_blocks(source, encoding, limits.MIB)

    envelope = survey_envelope(blocks(), may_be_lines=source.suffix in _SUFFIXES[1:])
    wanted = tuple(flags.records.split(".")) if flags.records else ()
    under = _array_to_read(envelope, wanted, expected) if envelope else ()
    by_line = not under and _is_json_lines(_head(source, encoding))
    reading = Reading(detected=["JSON Lines" if by_line else "JSON"])

    def values() -> Iterator[Value]:
        reading.blank_lines = 0
        if under:
            return values_under(Cursor(blocks()), under)
        return values_by_line(blocks(), reading) if by_line else values_in_document(blocks())

    outer = []
    if envelope and under:
        outer = [(path[-1], item) for path, item in envelope.plain.items() if path[:-1] == under[: len(path) - 1]]
        reading.next_page, reading.page = envelope.next_page, envelope.page
        if envelope.error:
            error = f"beside its records the page reports an error: {envelope.error}"
            reading.findings.append(FileFinding("missing_pages", error))
        if not wanted and (left := [key for key, _ in outer if not key.startswith("@")]):
            message = f"the fields around the records are left out: {excerpt(', '.join(left))}."
            reading.note(f"{message} To have them beside each, use --records {'.'.join(under)}.")
    reading.detected += [f"records under {'.'.join(wanted or under)}"] * bool(wanted or under)
    records = children(values, wanted[len(under) :], outer, reading, expected) if wanted else values()
    reading.chunks = _chunks(records, reading, expected)
    return reading


def _array_to_read(envelope: Envelope, wanted: Keys, expected: Expected) -> Keys:
    """Return the envelope's array that holds the records or their parents, or nothing to read it as one value."""
    if not wanted:
        return envelope.records(expected) or ()
    under = next((path for path in envelope.arrays if wanted[: len(path)] == path), ())
    if envelope.error and envelope.arrays.get(under) is None:
        envelope.records(NO_CONTRACT)  # Refuses a page that holds only an error.
    return under


def _head(source: Source, encoding: str) -> str:
    return decoded(next(utf8_blocks(source, encoding, 64 << 10)))


def _is_json_lines(head: str) -> bool:
    """Tell JSON Lines, whose first line may be broken, from an array and from objects over several lines."""
    text = head.lstrip()
    if text.startswith("["):
        return bool(re.match(r"\[[^{\r\n]*\][ \t]*[\r\n]+\{", text))
    try:
        return "\n" not in text[: DECODER.raw_decode(text)[1]]
    except (ValueError, RecursionError):
        return not re.match(r'\{[ \t]*\r?\n\s*"', text)


def _table(rows: list[dict[str, Any]], names: Iterable[str]) -> pa.Table:
    types = {"_line": pa.int64(), "_place": pa.int32()} | dict.fromkeys(names, pa.string())
    return pa.Table.from_pylist(rows, pa.schema(types))


def _chunks(values: Iterator[Value], reading: Reading, expected: Expected) -> Iterator[pa.Table]:
    @lru_cache(maxsize=256)
    def names_of(keys: tuple[str, ...], paths: tuple[str, ...]) -> dict[str, str]:
        refuse_too_wide(len(keys), line)
        headers = [*keys, *_paths_to_keep(keys, paths, reading, expected)]
        names = dict(zip(headers, expected.name_columns(headers, reading), strict=True))
        for header, name in names.items():
            first = reading.columns.setdefault(name, header)
            if unit_signs(first) != unit_signs(header) and (column := expected.listed(name)):
                raise Refusal(
                    f"the keys '{first}' and '{header}' would both feed the column {column}, in two units. "
                    "In the contract, give each a column of its own, with the key as its alias.",
                    line,
                )
        refuse_too_wide(len(reading.columns), line)
        return names

    rows: list[dict[str, Any]] = []
    columns: dict[str, Any] = {}
    line = place = size = 0
    for value in values:
        line, place = value.line, place + 1 if value.line == line else 1
        cells = _cells(value, names_of)
        rows.append({"_line": line, "_place": place if place > 1 else None, **cells})
        columns |= cells
        size += len(value.text)
        if size > _CHUNK_TEXT or len(rows) * len(columns) > _CHUNK_CELLS:
            yield _table(rows, columns)
            rows, columns, size = [], {}, 0
    yield _table(rows, columns)
    if line and not reading.columns:
        raise Refusal("no record in it is a JSON object. Export an array of objects, or one object to a line.")
    if line and expected.has_contract and not expected.fits(reading.columns, len(reading.columns)):
        raise expected.misfit(
            f"The keys are: {excerpt(', '.join(reading.columns.values()), 200)}.",
            "; if the records lie under one of these keys, name it with --records",
        )


def _paths_to_keep(keys: Sequence[str], paths: Sequence[str], reading: Reading, expected: Expected) -> Iterator[str]:
    """A path such as vendor.id gives way to a key such as vendorId, unless the contract has it as an alias."""
    taken, fed = set(map(match_key, keys)), expected.found_in(keys)
    known = set(reading.columns.values())
    room = _MOST_PATHS - len(reading.columns)
    for path in (path for path in paths if path not in keys):
        is_free = match_key(path) not in taken and expected.listed(path) not in fed
        is_alias = expected.exact_match(path)
        if is_alias or (is_free and (expected.listed(path) or path in known or (room := room - 1) > 0)):
            taken.add(match_key(path))
            yield path


def _nested(members: Iterable[tuple[str, Any]], above: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    """Yield the plain values inside nested objects, each with its path."""
    for key, item in members:
        if isinstance(item, JsonObject):
            if depth < _DEEPEST_PATH and len(dict(item)) == len(item):
                yield from _nested(item, f"{above}{key}.", depth + 1)
        elif above and not isinstance(item, list):
            yield above + key, item


def _cells(
    value: Value, names_of: Callable[[tuple[str, ...], tuple[str, ...]], dict[str, str]]
) -> dict[str, str | None]:
    if isinstance(value.content, JsonObject) and not DAMAGED.search(value.text):
        members = dict(value.content)
        nested = dict(_nested(value.content)) if value.text.count("{") > 1 else {}
        texts = {
            key: cell if isinstance(cell, str) or cell is None else json_text(cell, value.line)
            for key, cell in (nested | members).items()
        }
        may_be_half = "\\u" in value.text or not value.text.isascii()
        whole = not may_be_half or not _HALF_CHARACTER.search("".join(filter(None, [*texts, *texts.values()])))
        if whole and len(members) == len(value.content):
            cells = {name: texts[key] for key, name in names_of(tuple(members), tuple(nested)).items()}
            return cells | {"_native": native_list([name for name, cell in cells.items() if type(cell) is Number])}
    return {"_raw_text": _HALF_CHARACTER.sub(lambda half: ascii(half[0])[1:-1], escape_damaged(value.text))}
