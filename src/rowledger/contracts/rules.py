"""The rules that a delivery must meet, in the order that decides its reason."""

from collections.abc import Iterator
from dataclasses import dataclass

from rowledger.contracts.patterns import compile_pattern
from rowledger.contracts.placeholders import call
from rowledger.contracts.spec import ContractSpec
from rowledger.contracts.sql.text import name as quoted
from rowledger.values.spellings import SHORTENED

SIGNED, SIGNED_EARLIER = "_signed", "_signed_earlier"
"""Columns that say whether a line is in a closed period's figures, and whether an older release closed it."""


@dataclass(frozen=True)
class Rule:
    name: str
    sql: str
    """SQL that a valid delivery makes true."""
    written: str | None
    """The SQL as stg_<entity> shows it. None for a rule that it leaves out, such as that a value fits its type."""
    acceptable: bool = True
    """Whether a person may accept a delivery in spite of it."""
    binds_deletions: bool = False
    of_values: bool = True
    """Whether it reads only typed values, and so can be checked again on a stored row."""
    partial: bool = False
    spares: str | None = None
    """SIGNED or SIGNED_EARLIER: lines where that column is true are exempt, so that closed figures do not change."""


def column_rules(spec: ContractSpec, name: str) -> Iterator[Rule]:
    """The rules that a column's type and options imply."""
    column, value, text = spec.columns[name], quoted(name), quoted(f"_text__{name}")
    identifies = name in spec.identifying

    def literal(written: str) -> str:
        return column.type.kind.literal(column.type, written, spec.time_zone)

    is_text = column.type.kind.reader == "text"
    if spec.is_required(name):
        sql = f"{value if is_text else text} is not null"
        yield Rule(f"missing_{name}", sql, sql, not (identifies or name == spec.business_day), identifies, is_text)
    two_ways = [quoted(f"_ambiguous__{name}")] if column.type.kind.two_ways and not column.formats else []
    if not is_text:
        sql = " or ".join([f"{value} is not null", f"{text} is null", *two_ways])
        yield Rule(f"invalid_{name}", sql, None, False, identifies, of_values=False)
    for ambiguous in two_ways:
        yield Rule(f"ambiguous_{name}", f"not {ambiguous}", None, False, identifies, of_values=False)

    if is_text:
        shortened = f"{value} like '%E+%' and {call('rowledger._matches', value, SHORTENED)}"
        sql = f"({shortened}) is not true"
        yield Rule(f"shortened_{name}", sql, None, binds_deletions=identifies, of_values=False, spares=SIGNED_EARLIER)

    bounds = {">=": column.min, "<=": column.max}
    if in_range := [f"{value} {sign} {literal(bound)}" for sign, bound in bounds.items() if bound is not None]:
        sql = _unless_null(value, in_range)
        yield Rule(f"out_of_range_{name}", sql, sql, binds_deletions=identifies)
    expected = [f"{value} in ({', '.join(map(literal, column.values))})"] if column.values else []
    if column.pattern:
        expected.append(call("rowledger._matches", value if is_text else text, compile_pattern(column.pattern)))
    if expected:
        sql = _unless_null(value, expected)
        yield Rule(f"unexpected_{name}", sql, sql, binds_deletions=identifies, of_values=is_text or not column.pattern)
    if column.references:
        sql = _unless_null(value, [quoted(f"__known__{name}")])
        yield Rule(f"unknown_{name}", sql, sql, of_values=column.references.accepted)


def _unless_null(value: str, conditions: list[str]) -> str:
    return f"{value} is null or " + (f"({' and '.join(conditions)})" if conditions[1:] else conditions[0])
