"""What a file's values show of its decimal mark and its date order."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.column_types import NUMBERS, TIMES
from rowledger.readers.expected import Expected
from rowledger.readers.inference.amounts import is_native
from rowledger.readers.reading import first_bytes, source_columns, stored_text
from rowledger.values.patterns import AMOUNT
from rowledger.values.spellings import (
    APOSTROPHE,
    CURLY_APOSTROPHE,
    CURRENCIES,
    DATE_MARKS,
    DAY_OVER_12,
    GROUP_MARK,
    MARKS,
    MINUS,
    MONTH_NUMBER,
    SIGNS,
    YEAR,
)

_AROUND = rf"[\s\p{{Zs}}{re.escape(SIGNS)}{MINUS}{CURRENCIES}]*"
_GAP = rf"\p{{Zs}}{APOSTROPHE}{CURLY_APOSTROPHE}"


def _shows_mark(mark: str) -> str:
    """Return the pattern of numbers that can be read with `mark` only. 1,250 and 1.250 are not among them."""
    other = GROUP_MARK[mark]
    forms = (
        rf"\d*[{mark}](\d{{1,2}}|\d{{4,}})",
        rf"(\d{{4,}}|0\d*)?[{mark}]\d{{3}}",
        rf"\d{{1,3}}([{other}{_GAP}]\d{{2,3}})*[{other}{_GAP}]\d{{3}}[{mark}]\d+",
        rf"[1-9]\d{{0,2}}([{other}]\d{{2,3}})+[{other}]\d{{3}}",
    )
    return f"^{_AROUND}({'|'.join(forms)}){_AROUND}$"


def _date(first: str, second: str) -> str:
    forms = (f"({first})[{mark}]({second})[{mark}]" for mark in DATE_MARKS)
    return rf"^[\s\p{{Zs}}]*({'|'.join(forms)})({YEAR})($|[\s\p{{Zs}}T,])"


def _has_mark(values: pa.Array) -> bool:
    text = stored_text(values)
    return b"." in text or b"," in text


def _may_begin_with_day_or_month(values: pa.Array) -> bool:
    return pc.all(pc.ascii_is_decimal(first_bytes(values, 3))).as_py() is False


@dataclass(frozen=True)
class Convention:
    setting: str
    """The contract's key that sets it."""
    types: tuple[str, ...]
    """The column types whose values can show it."""
    answers: dict[str, str]
    """Each answer, with the pattern of the values that show it."""
    plain: str
    """The pattern that all values of an unlisted column must have."""
    may_match: Callable[[pa.Array], bool]
    """A quick test that rules out columns in which no value can show it."""


DECIMAL_MARK = Convention(
    "decimal_mark",
    NUMBERS,
    {mark: _shows_mark(mark) for mark in MARKS},
    f"{AMOUNT}|^{_AROUND}$",
    _has_mark,
)
DATE_ORDER = Convention(
    "date_order",
    TIMES,
    {"dmy": _date(DAY_OVER_12, MONTH_NUMBER), "mdy": _date(MONTH_NUMBER, DAY_OVER_12)},
    rf"{_date('[0-3]?[0-9]', '[0-3]?[0-9]')}|^\s*$",
    _may_begin_with_day_or_month,
)


class Example(NamedTuple):
    line: int
    value: str


def written_values(chunk: pa.Table, name: str) -> pa.Array:
    """Return a column with its typed numbers as NULL, since those say nothing of how the file writes numbers."""
    if "_native" not in chunk.column_names:
        return chunk[name]
    return pc.if_else(is_native(chunk, name), None, chunk[name])


def add_examples(
    found: dict[str, Example], patterns: dict[str, str], values: pa.Array, lines: pa.Array, null_values: Collection[str]
) -> None:
    """For each answer that `found` still lacks, add the first value that matches its pattern."""
    for answer, pattern in patterns.items():
        if answer not in found and pc.any(showing := pc.match_substring_regex(values, pattern)).as_py():
            place = pc.index(pc.and_not(showing, _is_null_value(values, null_values)), True).as_py()
            if place >= 0:
                found[answer] = Example(lines[place].as_py(), values[place].as_py().strip())


def one_answer(answers: Collection[str]) -> str | None:
    return "mixed" if len(answers) > 1 else next(iter(answers), None)


def _is_null_value(values: pa.Array, null_values: Collection[str]) -> pa.Array:
    return pc.is_in(pc.utf8_trim_whitespace(values), pa.array(list(null_values), pa.string()))


class Evidence:
    """Collects the values of a whole file that show one convention.

    Listed columns of a fitting type decide. Only if they show nothing, and the contract does not say, do unlisted
    ones whose values all fit.
    """

    def __init__(self, convention: Convention, expected: Expected) -> None:
        self._convention = convention
        self._expected = expected
        self._listed: dict[str, Example] = {}
        self._unlisted: dict[str, dict[str, Example]] = defaultdict(dict)
        self._not_plain: set[str] = set()

    @property
    def shown(self) -> dict[str, Example]:
        """Each answer that the file gives, with a value that shows it."""
        return self._listed or {answer: seen for column in self._unlisted.values() for answer, seen in column.items()}

    def take(self, chunk: pa.Table) -> None:
        columns = {name: self._expected.column_of(name) for name in source_columns(chunk)}
        for name, column in columns.items():
            # A column with formats of its own may be written unlike the rest of the file.
            if column and column.type.name in self._convention.types and not column.formats:
                self._collect(chunk, name, self._listed)
        if self._listed or getattr(self._expected.spec, self._convention.setting):
            return
        for name in (name for name, column in columns.items() if not column and name not in self._not_plain):
            if self._is_plain(chunk[name][:100]) and self._is_plain(chunk[name]):
                self._collect(chunk, name, self._unlisted[name])
            else:
                self._not_plain.add(name)
                self._unlisted.pop(name, None)

    def _is_plain(self, values: pa.Array) -> bool:
        others = values.filter(pc.invert(pc.match_substring_regex(values, self._convention.plain)))
        return not len(others) or pc.all(_is_null_value(others, self._expected.spec.null_values)).as_py()

    def _collect(self, chunk: pa.Table, name: str, found: dict[str, Example]) -> None:
        values = written_values(chunk, name)
        if len(found) == len(self._convention.answers) or not self._convention.may_match(values):
            return
        add_examples(found, self._convention.answers, values, chunk["_line"], self._expected.spec.null_values)
