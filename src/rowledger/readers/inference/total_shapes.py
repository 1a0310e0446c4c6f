"""Finding the lines that may be totals: they have an amount, and a total's label or less than a record has."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal, get_args

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.readers.inference.roles import Roles
from rowledger.readers.reading import first_bytes, source_columns
from rowledger.values.headers import names_no_sum
from rowledger.values.patterns import is_amount
from rowledger.values.spellings import BALANCE, BALANCE_WORDS, TOTAL_WORDS

_COUNT = "[0-9,.]+ (records?|items?|rows?|lines?|entries|transactions?)"
_LABEL = rf"(?i)^[^\w]*((.*[ (])?({TOTAL_WORDS}|{BALANCE_WORDS})([ :(-].*)?|{_COUNT})[^\w]*$|^[* ]*\*[* ]*$"
_IS_LABEL = re.compile(_LABEL)
_IS_PLAIN = re.compile(rf"(?i)\W*({TOTAL_WORDS})\W*(\b[^\W\d]{{1,3}}\W*)?")
"""It may have a unit, as in `Total (EUR)`."""
_AS_OF = r"([\W\d]*|\W+(as )?(of|at|on|per|for|from|to|am|zum)\b.*)$"
"""What may follow a balance's name: `Opening balance at 1 March` is one, and `Opening Balance Equity` an account."""
_IS_BALANCE = re.compile(rf"(?i).*({BALANCE_WORDS}){_AS_OF}")
_SAYS_BALANCE = rf"(?i){BALANCE}|balance{_AS_OF}"
_LONGEST_LABEL, _LONGEST_UNIT = 200, 3

Label = Literal["balance", "plain", "within", ""]
Names = Literal["a record", "a group", "a number", "nothing"]


@dataclass(frozen=True)
class Shape:
    amounts: dict[str, str]
    label: Label
    """`Total` is plain. In `Total Gas Ltd` it stands within other words, which may be a name."""
    names: Names
    """What it has beside its label: a date or a key; another text that records have; or what may be an id."""
    lacks: bool
    """Whether it lacks a cell that every record has."""
    says_balance: str = ""
    """The letters of its text, if it has no other and that speaks of a balance, as `Saldo do dia` does."""
    wording: str = ""
    """The letters of all its cells but the dates, by which lines of one kind are known, such as `Bank charge`."""

    @property
    def sum_columns(self) -> list[str]:
        """The columns in which a total's figures should be sums: not a price or a rate."""
        return [name for name in self.amounts if not names_no_sum(name)]


class Shapes:
    def __init__(self, roles: Roles, marked: set[int]) -> None:
        """`marked` has the lines that a workbook itself marks as totals."""
        records = [record for record in roles.records if not any(map(_label, record.values()))]
        self.roles = roles = replace(roles, records=records or roles.records)
        self._marked, self._keys = marked, [*roles.dates, *roles.ids]
        texts = [name for name in roles.usual if name not in roles.amounts]
        always = [name for name in texts if len(roles.values(name)) == len(roles.records)]
        same = {name: roles.values(name)[0] for name in always if len({*roles.values(name)}) == 1}
        # A total repeats a unit such as EUR or kg, which is short and the same in every record.
        self._units = {
            name: unit for name, unit in same.items() if len(unit) <= _LONGEST_UNIT and name not in self._keys
        }
        self._texts, self._constant = [name for name in texts if name not in self._units], same
        # In a short statement, the balances may be most of the lines.
        entries = [one for one in roles.records if not any(map(_speaks_of_balance, one.values()))]
        usual = {*texts, *replace(roles, records=entries).usual}
        self._usual_keys = [name for name in self._keys if name in usual]
        # A first column of whole numbers may be an id, though it is not named as one.
        first = [name for name in roles.usual[:1] if name in roles.amounts and roles.amounts[1:]]
        self._counter = [name for name in first if all(map(str.isdigit, roles.values(name)))]
        self._always = {*always, *self._usual_keys, *self._counter}

    def undated(self, chunk: pa.Table) -> pa.Table:
        """Leave out, quickly, most of the rows that have a date."""
        day = self.roles.day
        return (
            chunk.take(pc.indices_nonzero(pc.invert(pc.ascii_is_decimal(first_bytes(chunk[day], 1))))) if day else chunk
        )

    def unnamed(self, rows: pa.Table) -> pa.Table:
        """Keep the rows whose dates and keys, or with none whose usual texts, are empty or labels."""
        for name in self._usual_keys or self._texts:
            rows = rows.filter(pc.match_substring_regex(rows[name], rf"{_LABEL}|^[\s\p{{Zs}}]*$"))
        return rows

    def marked(self, chunk: pa.Table) -> Iterator[tuple[int, Shape]]:
        rows = chunk.filter(pc.is_in(chunk["_line"], pa.array(self._marked, pa.int64()))) if self._marked else chunk[:0]
        for line, _, amounts in self._cells(rows):
            yield line, Shape(amounts, "plain", "nothing", lacks=True)

    def among(self, rows: pa.Table) -> Iterator[tuple[int, Shape]]:
        """Yield the line and the shape of each row that may be a total."""
        if not (len(rows) and self.roles.amounts):
            return
        signs = [pc.match_substring_regex(rows[name], f"{_LABEL}|{_SAYS_BALANCE}") for name in source_columns(rows)]
        empty = {
            name: pc.equal(pc.utf8_trim_whitespace(rows[name]), "") for name in {*self.roles.usual, *self._usual_keys}
        }
        signs += [empty[name] for name in self._usual_keys]
        if naming := self._texts or [*self._units, *self._counter]:
            signs.append(reduce(pc.and_, (empty[name] for name in naming)))
        for line, cells, amounts in self._cells(rows.filter(reduce(pc.or_kleene, signs))):
            labels = {name: label for name, text in cells.items() if (label := _label(text))}
            label = next((label for label in get_args(Label) if label in labels.values()), "")
            kinds = zip(get_args(Names), (self._keys, self._texts, self._counter), strict=False)
            names: Names = next((names for names, among in kinds if (cells.keys() - labels) & {*among}), "nothing")
            has = cells.keys() - (labels.keys() & self.roles.dates)
            if amounts:
                wording = _letters(text for name, text in cells.items() if name not in self.roles.dates)
                yield line, Shape(amounts, label, names, not has >= self._always, self._says_balance(cells), wording)

    def _says_balance(self, cells: dict[str, str]) -> str:
        said = [text for name, text in cells.items() if name not in self._constant and _speaks_of_balance(text)]
        others = (cells.get(name, "") for name in {*self._texts} - {*self.roles.dates, *self._constant})
        is_all = all(text in said or len(text) <= _LONGEST_UNIT for text in others)
        return _letters(said) if is_all else ""

    def _cells(self, rows: pa.Table) -> Iterator[tuple[int, dict[str, str], dict[str, str]]]:
        """Yield each row's line, its cells that hold something, and the amounts among them."""
        for row in rows.to_pylist():
            cells = {name: text for name, cell in row.items() if name[0] != "_" and (text := (cell or "").strip())}
            yield (
                row["_line"],
                cells,
                {name: cells[name] for name in self.roles.amounts if is_amount(cells.get(name, ""))},
            )


def _letters(texts: Iterable[str]) -> str:
    return "".join(filter(str.isalpha, "".join(texts)))


def _speaks_of_balance(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and bool(re.search(_SAYS_BALANCE, text))


def _label(text: str) -> Label:
    if len(text) > _LONGEST_LABEL or not _IS_LABEL.match(text):
        return ""
    return "balance" if _IS_BALANCE.fullmatch(text) else "plain" if _IS_PLAIN.fullmatch(text) else "within"
