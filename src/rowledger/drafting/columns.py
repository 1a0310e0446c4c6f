"""A drafted column: a name that a contract allows, and a type that fits the values."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import chain, count

from rowledger.drafting.profile import Profile, SourceColumn
from rowledger.values.headers import (
    match_key,
    names_a_date,
    names_an_id,
    names_no_sum,
    precise_key,
    precise_name,
    unit_signs,
)
from rowledger.values.spellings import BALANCE

_PLAIN_LETTERS = str.maketrans({"ß": "ss", "ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i"})
_SHORT_DECIMAL, _LONG_DECIMAL, _INTEGER_DIGITS = 18, 38, 18
_HEADROOM = 3
"""Digits that a decimal leaves for values larger than those seen."""


@dataclass(eq=False)
class Column:
    source: SourceColumn
    name: str = ""
    type: str = "text"
    formats: list[str] = field(default_factory=list)
    remark: str = ""

    required: bool = False
    required_with_aliases: bool = False

    @property
    def aliases(self) -> list[str]:
        header = self.source.counts[0].header
        readable = (
            precise_name(header)
            if match_key(header) == match_key(self.source.name) and not unit_signs(header)
            else self.source.name
        )
        return [] if precise_key(self.name) == precise_key(self.source.name) else [readable]

    @property
    def is_id(self) -> bool:
        return names_an_id(self.source.name)

    @property
    def is_number(self) -> bool:
        return self.type.startswith(("integer", "decimal"))

    @property
    def may_be_summed(self) -> bool:
        is_other = self.is_id or names_no_sum(self.name) or re.search(f"{BALANCE}|balance", self.source.name)
        return self.is_number and not is_other

    @property
    def is_money_as_text(self) -> bool:
        return (
            self.type == "text" and not self.is_id and 2 * self.source.matching("money") > self.source.matching("digit")
        )

    @property
    def is_time(self) -> bool:
        return self.type in ("date", "timestamp")


def draft_columns(profile: Profile) -> tuple[list[Column], list[SourceColumn]]:
    """Return the columns to list, and those that cannot be listed because a file has their header twice."""
    taken = {match_key(source.name) for source in profile.columns}
    columns, twice = [], []
    for position, source in enumerate(profile.columns, start=1):
        if len(dict(source.files)) < len(source.files) or any(name in file.repeated for file, name in source.files):
            twice.append(source)
            continue
        # An API's own marks, such as @odata.etag, change when the record does not.
        if source.counts[0].header.startswith("@odata."):
            continue
        column = Column(source)
        _choose_type(column)
        column.name = _allowed_name(column, position, taken, profile.rows)
        taken.add(match_key(column.name))
        columns.append(column)
    return columns, twice


def _allowed_name(column: Column, position: int, taken: set[str], rows: int) -> str:
    own = column.source.name
    plain = unicodedata.normalize("NFKD", own.translate(_PLAIN_LETTERS)).lower()
    name = re.sub("_+", "_", re.sub("[^a-z0-9_]", "", plain)).strip("_") or f"column_{position}"
    if name[0].isdigit():
        name = f"column_{name}"
    if name == "raw_row_id" or (name == "business_day" and (column.type, column.source.filled) != ("date", rows)):
        name = f"source_{name}"
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(name for name in names if match_key(name) == match_key(own) or match_key(name) not in taken)


def _choose_type(column: Column) -> None:
    source = column.source
    filled, numbers, times = source.filled, source.digits.count, source.matching("timestamp")
    letters = source.matching("yes"), source.matching("no")
    if not filled:
        column.type = "decimal(18,2)" if source.errors else "text"
        column.remark = (
            "only errors, or formulas with no value; they will be quarantined"
            if source.errors
            else "no record has a value"
        )
    elif source.matching("boolean") == filled or (all(letters) and sum(letters) == filled):
        column.type = "boolean"
    elif source.matching("packed date") == filled and names_a_date(source.name):
        column.type, column.formats = "date", ["%Y%m%d"]
    elif 2 * times > filled and (times == filled or not column.is_id):
        column.type = "date" if source.matching("date") == times else "timestamp"
        column.remark = _misfits(times, source)
    elif source.matching("leading zero"):
        column.remark = "text, to keep leading zeros"
    elif 2 * numbers > filled and (not column.is_id or source.matching("plain integer") == filled):
        _choose_number_type(column)
    elif column.is_money_as_text:
        column.remark = "text, as the amounts have letters beside them, such as EUR, or words among them"


def _choose_number_type(column: Column) -> None:
    source, digits = column.source, column.source.digits
    scale = max(digits.scale, min(digits.written_scale, 4)) if digits.scale or digits.written_scale > 1 else 0
    if source.matching("digit") > digits.count == source.matching("plain integer"):
        column.remark = "text, as some values are codes"
        return
    if source.reads_two_ways:
        scale = max(scale, 3)
    elif source.may_group_by_points:
        # With fewer than three decimals, 12.500 waits in quarantine for the contract's decimal_mark.
        scale = 2
    needed = digits.whole + scale
    if needed > (_LONG_DECIMAL if scale else _INTEGER_DIGITS):
        column.remark = "text, as it has too many digits for a number"
        return
    precision = _SHORT_DECIMAL if needed + _HEADROOM <= _SHORT_DECIMAL else _LONG_DECIMAL
    column.type = f"decimal({precision},{scale})" if scale else "integer"
    column.remark = _misfits(digits.count, source)


def _misfits(fitting: int, source: SourceColumn) -> str:
    values = source.filled + source.errors
    return f"{values - fitting:,} of {values:,} values do not fit, and will be quarantined" if fitting < values else ""
