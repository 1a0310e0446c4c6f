"""Dates like 25-03-14, whose year may stand first or last. Over a file, the day varies more than the year."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.column_types import TIMES
from rowledger.readers.expected import Expected
from rowledger.readers.inference.conventions import Example
from rowledger.readers.reading import source_columns
from rowledger.values.spellings import DATE_MARKS

_SHORT = rf"^\s*(?P<first>[0-9]{{2}})[{DATE_MARKS}](?P<middle>[0-9]{{2}})[{DATE_MARKS}](?P<last>[0-9]{{2}})(?:$|[\sT,])"


class ShortYears:
    def __init__(self, expected: Expected) -> None:
        self._expected = expected
        self.example: Example | None = None
        self._seen: dict[str, set[int]] = {"first": set(), "middle": set(), "last": set()}

    def take(self, chunk: pa.Table) -> None:
        for name in filter(self._may_hold_dates, source_columns(chunk)):
            first = next((value for value in chunk[name][:100].to_pylist() if value and value.strip()), "")
            if re.match(_SHORT, first):
                line = chunk["_line"][pc.index(chunk[name], first).as_py()].as_py()
                self.example = self.example or Example(line, first.strip())
                parts = pc.extract_regex(pc.unique(chunk[name]), _SHORT).drop_null()
                for part, seen in self._seen.items():
                    seen.update(map(int, pc.unique(pc.struct_field(parts, part)).to_pylist()))

    @property
    def year_first_score(self) -> int:
        """By how many more years the dates would be spread with the year last than with the year first."""
        first, last = self._seen["first"], self._seen["last"]
        if not self.example or max(last) > 31 or max(self._seen["middle"]) > 12:
            return -100 if self.example else 0
        return 100 if max(first) > 31 else (max(last) - min(last)) - (max(first) - min(first))

    @property
    def may_come_first(self) -> bool:
        """With dashes, year first is usual enough to leave even a single date in doubt."""
        return self.example is not None and self.year_first_score >= ("-" not in self.example.value[:8])

    def _may_hold_dates(self, name: str) -> bool:
        if column := self._expected.column_of(name):
            return column.type.name in TIMES and not column.formats
        return not self._expected.has_contract
