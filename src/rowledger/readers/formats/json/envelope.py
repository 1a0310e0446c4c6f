"""A JSON file that is one object: an API's page with records inside it, an error, or a record itself."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rowledger.readers.expected import Expected
from rowledger.readers.formats.json.values import Cursor, JsonObject, Value, json_text
from rowledger.readers.reading import Page, Refusal, excerpt
from rowledger.values.headers import match_key

Keys = tuple[str, ...]
_DEEPEST = 3
_RECORDS = ("value", "data")
_RECORDS_TOO = (*_RECORDS, "items", "results", "records", "rows")
_ERRORS = ("error", "errors", "odataerror", "fault")
_NEXT = ("odatanextlink", "nextlink", "next", "nextpage", "nextpagetoken", "nextcursor", "nextrecordsurl", "hasmore")
_PREVIOUS = ("prev", "previous", "previouspage", "prevpage")
_COUNTS = ("odatacount", "count", "totalcount", "totalsize", "totalresults", "totalrecords")


@dataclass
class Envelope:
    plain: dict[Keys, Any] = field(default_factory=dict)
    arrays: dict[Keys, Any] = field(default_factory=dict)
    """The first item of each array of objects, or None for an empty one."""
    items: int = 0
    last_item: Any = ()

    @property
    def next_page(self) -> str | None:
        return next((".".join(path) for path, to in self.plain.items() if to and match_key(path[-1]) in _NEXT), None)

    @property
    def page(self) -> Page:
        def under(keys: Keys, depth: int) -> list[str]:
            return [str(value) for path, value in self.plain.items() if {*map(match_key, path[-depth:])} & {*keys}]

        stated = max((int(count) for count in under(_COUNTS, 1) if count.isdecimal() and len(count) < 19), default=0)
        return Page(self.items, stated, under(_NEXT, 2), under(_PREVIOUS, 2), {str(to) for _, to in self.last_item})

    @property
    def error(self) -> str | None:
        errors = [value for path, value in (self.plain | self.arrays).items() if value and _is_error(path)]
        return excerpt(", ".join(json_text(error, 1) for error in errors), 200) or None

    def records(self, expected: Expected) -> Keys | None:
        """Return where the records are, or None if the object is itself the one record."""
        arrays = {path: first for path, first in self.arrays.items() if not _is_error(path)}
        filled = {path: [key for key, _ in first] for path, first in arrays.items() if first is not None}
        own = [".".join(path) for path in self.plain]
        inner = max((len(expected.found_in(keys)) for keys in filled.values()), default=0)
        if expected.fits(own, len(own)) and len(expected.found_in(own)) >= inner:
            return None
        found = (
            [path for path in filled if expected.fits(filled[path], len(filled[path]))]
            or [path for path in arrays if path[-1].lower() in _RECORDS]
            or [path for path in arrays if path[-1].lower() in _RECORDS_TOO]
            or [*filled]
            or [path for path in arrays if expected.has_contract]
        )
        found = [path for path in found if path[-1].lower() in _RECORDS] or found
        if self.error and not any(path in filled for path in found):
            raise Refusal(f"this is an error from the API, and holds no records: {self.error}. Fetch the page again.")
        if len(found) > 1:
            paths = ", ".join(".".join(path) for path in found)
            raise Refusal(f"the records could be under any of {excerpt(paths, 200)}. Name one with --records.")
        return found[0] if found else None


def survey_envelope(blocks: Iterator[bytes], *, may_be_lines: bool) -> Envelope | None:
    """Look through a text, if it is a single object."""
    cursor, envelope = Cursor(blocks), Envelope()
    try:
        if cursor.peek() != "{":
            return None
        _survey(cursor, (), envelope)
    except Refusal:
        # This may be JSON Lines with a broken first line, but not once it has shown itself to be a page.
        if envelope.items > 1 and not may_be_lines:
            raise
        return None
    return None if cursor.peek() else envelope


def values_under(cursor: Cursor, path: Keys) -> Iterator[Value]:
    """Read the array at `path` of the object that begins here."""
    for key in cursor.keys():  # noqa: SIM118
        if key != path[0]:
            _survey(cursor, (key,), Envelope())
        elif path[1:]:
            yield from values_under(cursor, path[1:])
        else:
            yield from cursor.items()


def _is_error(path: Keys) -> bool:
    return match_key(path[0]) in _ERRORS


def _survey(cursor: Cursor, path: Keys, envelope: Envelope) -> None:
    if cursor.peek() == "{" and len(path) < _DEEPEST:
        for key in cursor.keys():  # noqa: SIM118
            _survey(cursor, (*path, key), envelope)
    elif cursor.peek() == "[":
        first, count = None, 0
        for count, item in enumerate(cursor.items(), 1):  # noqa: B007
            if isinstance(item.content, JsonObject):
                first = item.content if first is None else first
                envelope.items, envelope.last_item = envelope.items + 1, item.content
        if first is not None or not count:
            envelope.arrays[path] = first
    else:
        envelope.plain[path] = cursor.value().content
