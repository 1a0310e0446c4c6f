"""Amounts whose sign is written elsewhere: in a column of D and C, or by standing under Debit or under Credit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.drafting.columns import Column
from rowledger.drafting.spellings import NEGATIVE, SIDES

_MOST_KINDS = 5
"""A column of sides may have a few other values too, such as one for a transfer."""


@dataclass(frozen=True)
class Signed:
    """A sum that takes the place of the plain sums of its `columns`."""

    name: str
    columns: tuple[str, ...]
    sql: str
    evidence: str
    known: str
    """SQL that is true of a line whose signs are written as the sum takes them."""

    @property
    def is_pair(self) -> bool:
        return len(self.columns) > 1


def signed_sums(columns: Sequence[Column], sample: pa.Table, null_words: set[str]) -> list[Signed]:
    # A whole number may be a code, so it comes last.
    amounts = sorted((column for column in columns if column.may_be_summed), key=lambda one: one.type == "integer")
    pairs = list(_pairs(columns, amounts, sample))
    alone = [column for column in amounts if not any(column.name in pair.columns for pair in pairs)]
    found = (_by_side(column, alone, sample, null_words) for column in columns if column.type == "text")
    return pairs + next(filter(None, found), [])


def _pairs(columns: Sequence[Column], amounts: Sequence[Column], sample: pa.Table) -> Iterator[Signed]:
    """Two columns of which most records fill only one. A column with no value yet can be one, by its name."""
    candidates = [column for column in columns if column in amounts or not column.source.filled]
    used = {one: pc.match_substring_regex(sample[one.name], "[1-9]").fill_null(False) for one in candidates}
    debits, credits = ([one for one in candidates if _side_of_header(one) == side] for side in (0, 1))
    named = [
        (debit, credit)
        for debit, credit in product(debits, credits)
        if (debit.is_number or credit.is_number) and (pc.mean(pc.and_(used[debit], used[credit])).as_py() or 0) < 0.5
    ]
    # Under other names, each record must have just one of two neighbours. The debit usually stands first.
    others = [
        (one, other)
        for one, other in pairwise(columns)
        if all(column in amounts and pc.any(used[column]).as_py() for column in (one, other))
        and pc.all(pc.xor(used[one], used[other])).as_py()
    ]
    taken: set[str] = set()
    for debit, credit in ((one.name, other.name) for one, other in named + others):
        if not taken & {debit, credit}:
            taken |= {debit, credit}
            plus, minus = "-" * _mostly_negative(sample[credit]), "+" if _mostly_negative(sample[debit]) else "-"
            sql = f"{plus}coalesce({credit}, 0) {minus} coalesce({debit}, 0)"
            known = " and ".join(_usual_sign(name, sample) for name in (debit, credit))
            yield Signed(f"net_{credit}_{debit}", (debit, credit), sql, _taken(credit, debit), known)


def _by_side(column: Column, amounts: Sequence[Column], sample: pa.Table, null_words: set[str]) -> list[Signed]:
    """Return nothing if the column gives no sides, or if the amounts have their signs already."""
    values, side = pc.utf8_upper(sample[column.name]), f"upper({column.name})"
    distinct = pc.unique(values).drop_null()
    seen = set(distinct.to_pylist() if len(distinct) <= _MOST_KINDS else ())
    for debit, credit in SIDES:
        # One letter alone, such as S, may be anything, unless the header has both.
        is_named = f"{debit}{credit}".lower() in column.source.name.replace("_", "") or len(debit) > 1
        if seen >= {debit, credit} or (is_named and seen in ({debit}, {credit})):
            break
    else:
        return []
    evidence = _taken(credit, debit)
    # A side reaches the sum empty if the file leaves it out, or if it is among the `null_values`, as `-` may be.
    unwritten = {debit, credit} - seen if values.null_count else set()
    if empty := unwritten or {debit, credit} & null_words:
        (blank,) = empty
        values, side = values.fill_null(blank), f"coalesce({side}, '{blank}')"
        evidence += f"; an empty {column.name} counts as {blank}"
    # A fee may be negative beside an amount that has no sign, so only the fullest are asked.
    figures = {one.name: pc.sum(pc.match_substring_regex(sample[one.name], "[1-9]")).as_py() or 0 for one in amounts}
    fullest = [name for name, count in figures.items() if count == max(figures.values())]
    of_sides = (sample[name].filter(pc.equal(values, word)) for name in fullest for word in (debit, credit))
    if any(map(_mostly_negative, of_sides)):
        return []
    sums = []
    for name in (amount.name for amount in amounts):
        sql = f"case {side} when '{credit}' then {name} when '{debit}' then -{name} end"
        known = f"{side} in ('{debit}', '{credit}') and {_usual_sign(name, sample)}"
        sums.append(Signed(f"net_{name}", (name,), sql, evidence, known))
    return sums


def _usual_sign(name: str, sample: pa.Table) -> str:
    return f"coalesce({name}, 0) {'<=' if _mostly_negative(sample[name]) else '>='} 0"


def _taken(credit: str, debit: str) -> str:
    return f"{credit} is taken as positive, and {debit} as negative"


def _side_of_header(column: Column) -> int | None:
    """0 for debit and 1 for credit. A header such as `Amount (debit/credit)` has neither."""
    words = set(re.findall(r"[^\W\d_]+", column.source.name.upper()))
    found = {place for sides in SIDES for place, side in enumerate(sides) if side in words and len(side) > 1}
    return found.pop() if len(found) == 1 else None


def _mostly_negative(values: pa.ChunkedArray) -> bool:
    figures = values.filter(pc.match_substring_regex(values, "[1-9]"))
    return bool(2 * (pc.sum(pc.match_substring_regex(figures, NEGATIVE)).as_py() or 0) > len(figures))
