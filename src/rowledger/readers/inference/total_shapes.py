"""Finding lines that look like totals: they have amounts, and elsewhere only a label, a unit or nothing."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.column_types import NUMBERS, TIMES
from rowledger.readers.expected import Expected
from rowledger.readers.inference.amounts import is_amount
from rowledger.readers.reading import first_bytes, source_columns, stored_text
from rowledger.values.headers import names_no_sum
from rowledger.values.spellings import CURRENCIES, TOTAL_WORDS

_BALANCE = (
    "(opening|closing|beginning|ending|starting) balance|(balance )?(brought|carried) forward|balance [bc]/[fd]"
    "|(anfangs|end)saldo|übertrag"
)
_UNIT = (
    f"[{CURRENCIES}%]|usd|eur|gbp|jpy|chf|cad|aud|nzd|sek|nok|dkk|pln|czk|huf|cny|hkd|sgd|inr|brl|mxn|zar|krw|try"
    "|kg|g|t|mt|tons?|tonnes?|lbs?|l|m|m2|m3|km|kwh|mwh|h|hrs?|pcs?|ea|stk?"
)
_COUNT = "[0-9,.]+ (records?|items?|rows?|lines?|entries|transactions?)"
_LABEL = rf"[^\w]*((.*[ (])?({TOTAL_WORDS}|{_BALANCE})([ :(-].*)?|{_COUNT})[^\w]*|[* ]*\*[* ]*"
_IS_LABEL = re.compile(_LABEL, re.IGNORECASE)
_IS_BARE_LABEL = re.compile(rf"\W*({TOTAL_WORDS})\W*(({_UNIT})\W*)?", re.IGNORECASE)
_IS_BALANCE = re.compile(rf".*({_BALANCE})([\W\d]*|\W+(as )?(of|at|on|per|for|from|to|am|zum)\b.*)", re.IGNORECASE)
"""It matches `Opening balance at 1 March`, but not the account `Opening Balance Equity`."""
_IS_UNIT = re.compile(_UNIT, re.IGNORECASE)
_IS_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d|[A-Za-z]{3,9} \d\d?,? \d{4}")
_ONLY_A_LABEL = rf"(?i)^\s*({_LABEL})\s*$"
_LABEL_UNIT_OR_EMPTY = f"(?i)^[\\s\\p{{Zs}}]*({_LABEL}|{_UNIT})?[\\s\\p{{Zs}}]*$"
_AFTER_A_DATE = ("otal", "OTAL", "rgebnis")
"""A spreadsheet labels the subtotal of a day as in 3/14/2025 Total."""
_SAMPLE_ROWS = 200
_LONGEST_LABEL = 200


@dataclass(frozen=True)
class Shape:
    """The signs that a line is a total."""

    amounts: dict[str, str]
    label: bool
    """Whether it has a total's label."""
    plain: bool
    """Whether the label is all that its cell says, or the workbook marks the line as a total."""
    sure: bool
    """Whether it is a total even if it does not add up. `Total Gas Ltd` as the only text is not: it may be a name."""
    balance: bool
    exact_only: bool
    """Whether it is a total only if it adds up exactly, since it has a group's name or what may be an id."""

    @property
    def sum_columns(self) -> list[str]:
        """The columns in which a total's figures should be sums: not a price or a rate."""
        return [name for name in self.amounts if not names_no_sum(name)]


@dataclass(frozen=True)
class ColumnRoles:
    """What the columns of one file hold, by its contract and its first lines."""

    amounts: list[str]
    identifying: list[str]
    """Dates and keys. A line that has one is no total."""
    dates: list[str]
    usual: list[str]
    """The columns, other than amounts, that at least half of the records fill."""
    always: list[str]
    """Those of `usual` that at least 95% of the records fill."""
    counter: list[str]
    """The first column, if it has only whole numbers. It may be an id though it is not named as one."""

    @classmethod
    def learn(cls, chunk: pa.Table, expected: Expected) -> "ColumnRoles":
        names = source_columns(chunk)
        rows = [[(row[name] or "").strip() for name in names] for row in chunk.slice(0, _SAMPLE_ROWS).to_pylist()]
        rows = [row for row in rows if any(map(is_amount, row))]
        rows = [row for row in rows if not any(map(_is_label, row))] or rows
        amounts, identifying, dates, always = [], [], [], []
        usual: list[str] = []
        counter: list[str] = []
        for place, name in enumerate(names):
            values, kind = [row[place] for row in rows if row[place]], expected.type_of(name)
            dates += [name] * (kind in TIMES or _mostly(_IS_DATE.match, values))
            if name in dates or expected.identifies(name):
                identifying.append(name)
            elif kind in NUMBERS or (_mostly(is_amount, values) and not _are_codes(values, kind)):
                amounts.append(name)
                counter = [name] if not (usual or amounts[1:]) and all(map(str.isdigit, values)) else counter
            if name not in amounts and 2 * len(values) >= len(rows) > 0:
                usual.append(name)
                always += [name] * (len(values) >= 0.95 * len(rows))
        return cls(amounts, identifying, dates, usual, always, counter if amounts[1:] else [])

    def undated(self, chunk: pa.Table) -> pa.Table:
        """Leave out, quickly, most of the rows that have a date. They are neither totals nor headers."""
        name = next((name for name in self.dates if name in self.usual), None)
        if name is None:
            return chunk
        kept, text = pc.invert(pc.ascii_is_decimal(first_bytes(chunk[name], 1))), stored_text(chunk[name])
        for ending in (ending for ending in _AFTER_A_DATE if ending[-1].encode() in text):
            kept = pc.or_(kept, pc.ends_with(chunk[name], ending))
        return chunk.take(pc.indices_nonzero(kept))

    def shapes(self, chunk: pa.Table, undated: pa.Table, marked: pa.Array) -> Iterator[tuple[int, Shape]]:
        """Yield the line and shape of each row that may be a total. Rows that the workbook has `marked` always are."""
        candidates = self._candidates(undated) if len(undated) else undated
        if len(marked):
            lines = pa.concat_arrays([marked, candidates["_line"].combine_chunks()])
            candidates = chunk.filter(pc.is_in(chunk["_line"], lines))
        is_marked = pc.is_in(candidates["_line"], marked).to_pylist()
        for row, by_workbook in zip(candidates.to_pylist(), is_marked, strict=True):
            cells, amounts = self._cells(row)
            if by_workbook:
                yield row["_line"], Shape(amounts, label=True, plain=True, sure=True, balance=False, exact_only=False)
            elif amounts and (shape := self._shape(cells, amounts)):
                yield row["_line"], shape

    def possible_shapes(self, rows: pa.Table) -> Iterator[tuple[int, Shape]]:
        """Yield each row that has a total's label, or lacks its date or key, whatever else it has."""
        named = [name for name in source_columns(rows) if name not in self.amounts]
        signs = [pc.match_substring_regex(rows[name], _ONLY_A_LABEL) for name in named]
        signs += [pc.equal(rows[name], "") for name in self.identifying if name in self.usual]
        for row in rows.filter(reduce(pc.or_kleene, signs)).to_pylist() if signs else []:
            cells, amounts = self._cells(row)
            labels = [text for text in cells.values() if _is_label(text)]
            balance = any(map(_IS_BALANCE.fullmatch, labels))
            bare = any(map(_IS_BARE_LABEL.fullmatch, labels))
            if amounts:
                yield row["_line"], Shape(amounts, bool(labels), bare, sure=False, balance=balance, exact_only=True)

    def _cells(self, row: dict[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
        """The cells that hold something, and the amounts among them."""
        cells = {name: text for name, cell in row.items() if name[0] != "_" and (text := (cell or "").strip())}
        return cells, {name: cells[name] for name in self.amounts if is_amount(cells.get(name, ""))}

    def _candidates(self, chunk: pa.Table) -> pa.Table:
        """Narrow a chunk down by whole columns, so that few rows need a look of their own."""
        for name in [name for name in self.usual if name in self.identifying] or self.usual:
            chunk = chunk.filter(pc.match_substring_regex(chunk[name], _LABEL_UNIT_OR_EMPTY))
        signs = [pc.match_substring_regex(chunk[name], _ONLY_A_LABEL) for name in source_columns(chunk)]
        signs += [pc.equal(pc.utf8_trim_whitespace(chunk[name]), "") for name in [*self.usual, *self.counter]]
        return chunk.filter(reduce(pc.or_kleene, signs))

    def _shape(self, cells: dict[str, str], amounts: dict[str, str]) -> Shape | None:
        labels = [text for text in cells.values() if _is_label(text)]
        words = [
            name
            for name, text in cells.items()
            if name not in amounts and text not in labels and not _IS_UNIT.fullmatch(text)
        ]
        emptied = any(name not in cells for name in [*self.usual, *self.counter])
        bare = any(map(_IS_BARE_LABEL.fullmatch, labels))
        grouped = any(name in self.usual for name in words)
        if any(name in self.identifying or _IS_DATE.match(cells[name]) for name in words):
            return None
        if not (labels or emptied) or (grouped and not (bare and emptied)):
            return None
        balance = any(map(_IS_BALANCE.fullmatch, labels))
        sure = bare or balance or (bool(labels) and any(name not in cells for name in [*self.always, *self.counter]))
        has_id = any(name in amounts for name in self.counter)
        return Shape(amounts, bool(labels), bare or balance, sure, balance, grouped or has_id)


def unlabelled(cells: Sequence[str]) -> list[str]:
    """Return the cells with any label of a total made empty."""
    return ["" if _is_label(cell) else cell for cell in cells]


def _is_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and bool(_IS_LABEL.fullmatch(text))


def _mostly(holds: Callable[[str], object], values: Sequence[str]) -> bool:
    return 2 * sum(bool(holds(value)) for value in values) > len(values)


def _are_codes(values: Sequence[str], kind: str | None) -> bool:
    return all(map(str.isdigit, values)) and (kind == "text" or any(value[0] == "0" != value for value in values))
