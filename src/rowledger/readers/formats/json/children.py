"""The records that `--records` names inside others, each with the plain fields of its parents beside it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rowledger.output.wording import counted
from rowledger.readers.expected import Expected
from rowledger.readers.formats.json.values import JsonObject, Value, json_text
from rowledger.readers.reading import Reading, Refusal
from rowledger.values.headers import match_key

Fields = Sequence[tuple[str, Any]]
_WithParents = tuple[Value, list[Fields]]
"""A record, and the plain fields of its parents from the nearest outwards."""


def children(
    values: Callable[[], Iterator[Value]], path: Sequence[str], outer: Fields, reading: Reading, expected: Expected
) -> Iterator[Value]:
    """Yield each record with its parents' fields. A first pass finds clashes: a parent's `id` becomes parent_id."""
    taken: dict[int, set[str]] = defaultdict(set)
    childless: list[int] = []
    for value, parents in _with_parents(values(), path, [_plain(outer)], childless):
        own = value.content if isinstance(value.content, JsonObject) else ()
        for level, fields in enumerate([own, *parents]):
            taken[level].update(key for key, _ in fields)
    if childless and not taken:
        raise Refusal(f"no record is under {'.'.join(path)}. Check --records; upper and lower case count.")
    if childless:
        lacking = counted(len(childless), "parent has", "parents have")
        reading.note(f"{lacking} nothing under {'.'.join(path)}, the first on line {childless[0]}.")
    names = _names(taken, expected)
    for value, parents in _with_parents(values(), path, [_plain(outer)], []):
        if isinstance(value.content, JsonObject):
            beside = [(names[level, key], item) for level, fields in enumerate(parents, 1) for key, item in fields]
            content = JsonObject((*value.content, *beside))
            value = Value(value.line, json_text(content, value.line), content)
        yield value


def _names(taken: dict[int, set[str]], expected: Expected) -> dict[tuple[int, str], str]:
    names, used = {}, set(map(match_key, taken[0]))
    for level in range(1, len(taken)):
        for key in sorted(taken[level]):
            prefixed = "parent_" * level + key
            names[level, key] = prefixed if match_key(key) in used or expected.listed(prefixed) else key
        used.update(map(match_key, taken[level]))
    return names


def _plain(fields: Fields) -> Fields:
    return [(key, item) for key, item in fields if not isinstance(item, JsonObject | list) and not key.startswith("@")]


def _with_parents(
    values: Iterator[Value], path: Sequence[str], parents: list[Fields], childless: list[int]
) -> Iterator[_WithParents]:
    for value in values:
        if not path or not isinstance(value.content, JsonObject):
            yield value, parents
            continue
        found = [inner for key, inner in value.content if key == path[0] and inner is not None]
        items = [item for inner in found for item in (inner if isinstance(inner, list) else [inner])]
        childless += [] if items else [value.line]
        inside = (Value(value.line, json_text(item, value.line), item) for item in items)
        yield from _with_parents(inside, path[1:], [_plain(value.content), *parents], childless)
