"""Cutting JSON text into its records, one at a time, with numbers kept as written."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rowledger.readers import limits
from rowledger.readers.reading import Reading, Refusal
from rowledger.readers.text import LineTooLong, decoded, whole_lines

_SPACE = re.compile(r"[ \t\r\n]*")


class Number(str):
    """A JSON number, as it was written."""

    __slots__ = ()


class JsonObject(tuple[tuple[str, Any], ...]):
    """A JSON object's keys and values, with repeated keys kept."""

    __slots__ = ()


class Value(NamedTuple):
    line: int
    text: str
    content: Any
    """None where the text is not JSON."""


DECODER = json.JSONDecoder(
    object_pairs_hook=JsonObject, parse_float=Number, parse_int=Number, parse_constant=str, strict=False
)


def too_deep(line: int) -> Refusal:
    return Refusal(f"this is nested deeper than the limit of {limits.NESTING} levels. Export flatter records.", line)


def json_text(content: Any, line: int, depth: int = 2) -> str:
    """Write a nested value, or a boolean, as JSON again."""
    if not isinstance(content, JsonObject | list):
        return content if isinstance(content, Number) else json.dumps(content, ensure_ascii=False)
    if depth > limits.NESTING:
        raise too_deep(line)
    if isinstance(content, list):
        return f"[{','.join(json_text(item, line, depth + 1) for item in content)}]"
    return f"{{{','.join(f'{json_text(key, line)}:{json_text(item, line, depth + 1)}' for key, item in content)}}}"


def values_by_line(blocks: Iterator[bytes], reading: Reading) -> Iterator[Value]:
    """Read JSON Lines, where a broken line spoils only itself."""
    number = 0
    try:
        for block in whole_lines(blocks):
            for line in map(decoded, block.splitlines()):
                number += 1
                if not line.strip():
                    reading.blank_lines += 1
                    continue
                try:
                    content = DECODER.decode(line.removeprefix("\ufeff"))
                except ValueError:
                    content = None
                yield Value(number, line, content)
    except LineTooLong as error:
        raise error.at(number + 1) from error
    except RecursionError as error:
        raise too_deep(number) from error


def values_in_document(blocks: Iterator[bytes]) -> Iterator[Value]:
    """Read an array, or objects one after another. After a fault nobody can tell where the next record starts."""
    cursor = Cursor(blocks)
    while first := cursor.peek():
        yield from cursor.items() if first == "[" else [cursor.value()]


def _broken(cause: str, line: int) -> Refusal:
    return Refusal(f"the JSON is cut off or broken here ({cause}). Fetch or export the file again.", line)


class Cursor:
    """A position in streamed JSON text. The buffer ahead of it always holds the longest allowed record."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = codecs.iterdecode(blocks, "utf-8", "surrogateescape")
        self._text = ""
        self._place = 0
        self.line = 1

    def peek(self) -> str:
        """Move past white space, and return the next character, or nothing at the end."""
        while True:
            while len(self._text) - self._place <= limits.LINE_BYTES and (block := next(self._blocks, "")):
                self._text, self._place = self._text[self._place :] + block, 0
            space = _SPACE.match(self._text, self._place)
            if not space or not space[0]:
                return self._text[self._place : self._place + 1]
            self._move_to(space.end())

    def skip(self, character: str) -> bool:
        found = self.peek() == character
        self._place += found
        return found

    def items(self) -> Iterator[Value]:
        """Read the array that begins here."""
        for _ in self._entries("[", "]"):
            yield self.value()

    def keys(self) -> Iterator[str]:
        """Yield each key of the object that begins here. Its value is to be read before the next is asked for."""
        for _ in self._entries("{", "}"):
            key = self.value().content
            if type(key) is not str or not self.skip(":"):
                raise _broken("Expecting a key and ':'", self.line)
            yield key

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        self.skip(opening)
        while not self.skip(closing):
            yield
            if not self.skip(",") and self.peek() != closing:
                raise _broken(f"Expecting ',' or '{closing}'", self.line)

    def value(self) -> Value:
        self.peek()
        line, start = self.line, self._place
        try:
            content, end = DECODER.raw_decode(self._text, start)
        except json.JSONDecodeError as error:
            reached = len(self._text) if error.msg.startswith("Unterminated") else error.pos
            if reached - start > limits.LINE_BYTES:
                raise LineTooLong().at(line) from error
            raise _broken(error.msg, line + self._text.count("\n", start, error.pos)) from error
        except RecursionError as error:
            raise too_deep(line) from error
        if end - start > limits.LINE_BYTES:
            raise LineTooLong().at(line)
        self._move_to(end)
        return Value(line, self._text[start:end], content)

    def _move_to(self, place: int) -> None:
        self.line += self._text.count("\n", self._place, place)
        self._place = place
