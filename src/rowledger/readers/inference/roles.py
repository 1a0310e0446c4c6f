"""What the columns of one file hold, and which of them its records fill, by the contract and the first lines."""

from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.column_types import NUMBERS, TIMES
from rowledger.readers.expected import Expected
from rowledger.readers.reading import source_columns
from rowledger.values import patterns

_SAMPLE_LINES = 200
_FOOTER_LINES = 10


@dataclass
class Roles:
    names: list[str]
    records: list[dict[str, str]]
    """The first lines that seem to be records, each with the cells that hold something."""
    dates: list[str] = field(default_factory=list)
    """The one that most records fill comes first."""
    ids: list[str] = field(default_factory=list)
    amounts: list[str] = field(default_factory=list)

    @classmethod
    def learn(cls, chunk: pa.Table, expected: Expected) -> "Roles":
        sample, names = chunk.slice(0, _SAMPLE_LINES), source_columns(chunk)
        texts = {name: pc.utf8_trim_whitespace(sample[name].fill_null("")) for name in names}
        rows = [{name: text for name, text in row.items() if text} for row in pa.table(texts).to_pylist()]
        dates = _matching(texts, {name: patterns.dates_in(name) for name in names})
        numbers = _matching(texts, dict.fromkeys(names, patterns.AMOUNT))
        # The records are the lines with a date, unless more have only an amount than a footer would.
        dated, with_amounts = set().union(*dates.values()), set().union(*numbers.values())
        places = dated if dated and len(with_amounts - dated) <= _FOOTER_LINES else dated | with_amounts
        roles = cls(names, [rows[place] for place in sorted(places)])
        for name in names:
            values, kind = roles.values(name), expected.type_of(name)
            if kind in TIMES or 2 * len(dates[name] & places) > len(values):
                roles.dates.append(name)
            elif expected.identifies(name):
                roles.ids.append(name)
            elif kind in NUMBERS or (2 * len(numbers[name] & places) > len(values) and not _are_codes(values, kind)):
                roles.amounts.append(name)
        roles.dates.sort(key=lambda name: -len(roles.values(name)))
        return roles

    @cached_property
    def usual(self) -> list[str]:
        """The columns that at least half of the records fill."""
        return [name for name in self.names if 2 * len(self.values(name)) >= len(self.records) > 0]

    @property
    def day(self) -> str | None:
        """The date that records have."""
        return next((name for name in self.dates if name in self.usual), None)

    def values(self, name: str) -> list[str]:
        return [record[name] for record in self.records if name in record]


def _matching(texts: dict[str, pa.ChunkedArray], wanted: dict[str, str]) -> dict[str, set[int]]:
    """Return the places at which each column has its pattern. A pattern is compiled once, however wide the file."""
    found: dict[str, set[int]] = {name: set() for name in texts}
    for pattern in set(wanted.values()):
        names = [name for name in texts if wanted[name] == pattern]
        cells = pa.concat_arrays([texts[name].combine_chunks() for name in names])
        for place in pc.indices_nonzero(pc.match_substring_regex(cells, pattern)).to_pylist():
            column, row = divmod(place, len(cells) // len(names))
            found[names[column]].add(row)
    return found


def _are_codes(values: list[str], kind: str | None) -> bool:
    return all(map(str.isdigit, values)) and (kind == "text" or any(value[0] == "0" != value for value in values))
