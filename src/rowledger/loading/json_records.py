"""Reading a JSON array of objects, or JSON Lines."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import pyarrow as pa

from rowledger.loading import limits
from rowledger.loading.expected import Expected
from rowledger.loading.headers import refuse_too_wide
from rowledger.loading.json_values import DECODER, Members, Number, Value, too_deep, values_by_line, values_in_document
from rowledger.loading.names import column_names
from rowledger.loading.reading import Reading, Refusal, excerpt, native_list
from rowledger.loading.source import Source
from rowledger.loading.text import DAMAGED, Encoding, decoded, spelled_out, utf8_blocks

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_START = re.compile(r'\s*(\[\s*(\{\s*["}]|\]\s*\Z)|\{\s*("[^"\n]*"\s*:|\}))')
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_CHUNK_TEXT = 2 * limits.MIB
_CHUNK_CELLS = 1_000_000


def is_json(source: Source, encoding: Encoding) -> bool:
    head = _head(source, encoding)
    return bool(_START.match(head)) or (source.suffix in _SUFFIXES and bool(re.search(r"(?m)^\s*[\[{]", head)))


def read_json(source: Source, encoding: Encoding, expected: Expected | None) -> Reading:
    by_line = _is_json_lines(_head(source, encoding))
    reading = Reading(detected=["JSON Lines" if by_line else "JSON"])
    blocks = utf8_blocks(source, encoding, limits.MIB)
    reading.chunks = _chunks(
        values_by_line(blocks, reading) if by_line else values_in_document(blocks), reading, expected
    )
    return reading


def _head(source: Source, encoding: Encoding) -> str:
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


class _Chunk:
    def __init__(self) -> None:
        self.lines: list[int] = []
        self.places: list[int | None] = []
        self.cells: dict[str, list[str | None]] = defaultdict(list)
        self.size = 0

    def add(self, value: Value, place: int, cells: dict[str, str | None]) -> None:
        before = len(self.lines)
        for name, cell in cells.items():
            column = self.cells[name]
            if len(column) < before:
                column += [None] * (before - len(column))
            column.append(cell)
        self.lines.append(value.line)
        self.places.append(place if place > 1 else None)
        self.size += len(value.text)

    @property
    def is_full(self) -> bool:
        return self.size > _CHUNK_TEXT or len(self.lines) * len(self.cells) > _CHUNK_CELLS

    def table(self) -> pa.Table:
        count = len(self.lines)
        cells = {
            name: pa.array(cells + [None] * (count - len(cells)), pa.string()) for name, cells in self.cells.items()
        }
        return pa.table(
            {"_line": pa.array(self.lines, pa.int64()), "_place": pa.array(self.places, pa.int32())} | cells
        )


def _chunks(values: Iterator[Value], reading: Reading, expected: Expected | None) -> Iterator[pa.Table]:
    @lru_cache(maxsize=256)
    def names_of(keys: tuple[str, ...]) -> list[str]:
        refuse_too_wide(len(keys), line)
        names, repeated = column_names(keys)
        for name, key in zip(names, keys, strict=True):
            reading.columns.setdefault(name, key)
        reading.repeated |= repeated
        refuse_too_wide(len(reading.columns), line)
        return names

    chunk, line, place = _Chunk(), 0, 0
    for value in values:
        line, place = value.line, place + 1 if value.line == line else 1
        chunk.add(value, place, _cells(value, names_of))
        if chunk.is_full:
            yield chunk.table()
            chunk = _Chunk()
    yield chunk.table()
    if line and not reading.columns:
        raise Refusal("no record in it is a JSON object. Export an array of objects, or one object to a line.")
    if line and expected and not expected.fits(reading.columns, len(reading.columns)):
        raise expected.misfit(
            f"The keys are: {excerpt(', '.join(reading.columns.values()), 200)}.",
            "; if the records lie under one of these keys, save that array as a file of its own",
        )


def _cells(value: Value, names_of: Callable[[tuple[str, ...]], list[str]]) -> dict[str, str | None]:
    if isinstance(value.content, Members) and not DAMAGED.search(value.text):
        members = dict(value.content)
        texts = [
            cell if isinstance(cell, str) or cell is None else _json(cell, value.line) for cell in members.values()
        ]
        whole = "\\u" not in value.text or not _HALF_CHARACTER.search("".join(filter(None, [*members, *texts])))
        if whole and len(members) == len(value.content):
            names = names_of(tuple(members))
            numbers = [name for name, cell in zip(names, texts, strict=True) if type(cell) is Number]
            return dict(zip(names, texts, strict=True), _native=native_list(numbers))
    return {"_raw_text": spelled_out(value.text)}


def _json(content: Any, line: int, depth: int = 2) -> str:
    """Write a nested value, or a boolean, as JSON again."""
    if not isinstance(content, Members | list):
        return content if isinstance(content, Number) else json.dumps(content, ensure_ascii=False)
    if depth > limits.NESTING:
        raise too_deep(line)
    if isinstance(content, list):
        return f"[{','.join(_json(item, line, depth + 1) for item in content)}]"
    return f"{{{','.join(f'{_json(key, line)}:{_json(item, line, depth + 1)}' for key, item in content)}}}"
