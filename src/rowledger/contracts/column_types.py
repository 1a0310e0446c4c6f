"""The types of a column, and how a value of each is written in a contract and in SQL."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from rowledger.contracts.mistakes import Mistake, flag, suggestion, text
from rowledger.contracts.placeholders import call, has_placeholder
from rowledger.contracts.sql.text import string
from rowledger.values.spellings import TRIMMED


@dataclass(frozen=True)
class Type:
    name: str
    precision: int | None = None
    scale: int | None = None

    def __str__(self) -> str:
        return self.name if self.precision is None else f"{self.name}({self.precision},{self.scale})"

    @property
    def kind(self) -> "Kind":
        return KINDS[self.name]


@dataclass(frozen=True)
class Kind:
    """All that rowledger knows of a type. No other module or macro lists the types."""

    reader: str
    """Names the macro `_type_as_<reader>`, which turns a delivery's text into a value."""
    called: str
    """As in "kg is 12x, which is not a whole number". {scale} is the column's."""
    sql_type: str | None
    """The SQL type, or None if SQL has the same name for it as the contract."""
    options: tuple[str, ...]
    """Those of `min`, `max`, `values`, `rounding` and `formats` that suit it."""
    read: Callable[[Type, Any], str]
    """Checks a `min`, a `max` or one of `values`, and gives its exact text."""
    literal: Callable[[Type, str, str], str]
    """That text as SQL, given the contract's time zone."""
    order: Callable[[str], Any] = str
    two_ways: bool = False
    """Whether a text can be ambiguous, as 1,250 and 03/04/2025 are."""
    also_called: tuple[str, ...] = ()


def read_type(written: Any) -> Type:
    if text(written) in KINDS and written != "decimal":
        return Type(written)
    if size := re.fullmatch(r"decimal *\( *([0-9]+) *, *([0-9]+) *\)", written):
        precision, scale = map(int, size.groups())
        if not (1 <= precision <= 38 and scale <= precision):
            raise Mistake(
                "in decimal(p,s), p counts all digits, from 1 to 38, and s those after the point, at most p. "
                "Write decimal(18,2), for example."
            )
        return Type("decimal", precision, scale)
    if re.fullmatch(r"decimal *\( *[0-9]+", written):
        raise Mistake(f'YAML split this type at its comma: quote it, as in {{type: "{written},2)"}}.')
    word = written.split("(")[0].lower().strip()
    meant = [name.replace("decimal", "decimal(18,2)") for name, kind in KINDS.items() if word in kind.also_called]
    raise Mistake(f"unknown type '{written}'. {suggestion(written, meant or type_names(), listing=not meant)}")


def type_names() -> list[str]:
    return [name.replace("decimal", "decimal(p,s)") for name in KINDS]


def _read_text(_: Type, value: Any) -> str:
    if not text(value) or value != value.strip(TRIMMED):
        raise Mistake(
            f"'{value}' can never match: values are trimmed first, and an empty one passes. "
            "Remove it or its outer spaces."
        )
    return str(value)


def _read_boolean(_: Type, value: Any) -> str:
    return value if value in ("true", "false") else str(flag(value)).lower()


def _read_number(of: Type, value: Any) -> str:
    if not re.fullmatch(r"[-+]?(?=[.]?[0-9])[0-9]*([.][0-9]*)?(e[+-][0-9]{1,3})?", str(value)):
        raise Mistake(f"'{value}' is no plain number. Write digits only, with a point for decimals, as in -1250.5.")
    whole, _, fraction = f"{Decimal(str(value)).copy_abs():f}".partition(".")
    whole, fraction = whole.lstrip("0"), fraction.rstrip("0")
    if isinstance(value, float) and len((whole + fraction).strip("0")) > 15:
        raise Mistake(f"YAML keeps only 15 digits of {value}: quote it.")
    digits = ("-" if Decimal(str(value)) < 0 else "") + (whole or "0") + (f".{fraction}" if fraction else "")
    scale = of.scale or 0
    if len(fraction) > scale or (
        len(whole) > of.precision - scale if of.precision else not -(2**63) <= int(digits) < 2**63
    ):
        raise Mistake(f"{digits} does not fit {of}. Change it, or widen the type.")
    return digits


def _read_date_or_timestamp(of: Type, value: Any) -> str:
    clock = r"([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[+-](0\d|1[0-4]):[0-5]\d)?)?" if of.name == "timestamp" else ""
    try:
        if re.fullmatch(rf"\d{{4}}-\d\d-\d\d{clock}", str(value), re.ASCII):
            return (datetime if clock else date).fromisoformat(value).isoformat()
    except ValueError:
        pass
    others = ", 2025-10-27 08:30:00 or 2025-10-27T08:30:00Z" if clock else ""
    raise Mistake(f"'{value}' is no {of}. Write it as 2025-10-27{others}.")


def _constant(of: Type, value: str, _zone: str) -> str:
    if has_placeholder(value):
        return call("rowledger._constant", value)
    # To compare a wide decimal with another type, an engine would cut its scale.
    return f"cast('{value}' as {of})" if (of.precision or 0) > 18 else value


_RANGED, _NUMBER = ("min", "max"), ("min", "max", "values", "rounding")
KINDS = {
    "text": Kind(
        reader="text",
        called="text",
        sql_type="string",
        options=("values",),
        read=_read_text,
        literal=lambda _, value, __: string(value),
        also_called=("string", "str", "varchar", "char"),
    ),
    "integer": Kind(
        reader="number",
        called="a whole number",
        sql_type="bigint",
        options=_NUMBER,
        read=_read_number,
        literal=_constant,
        order=Decimal,
        two_ways=True,
        also_called=("int", "bigint", "long"),
    ),
    "decimal": Kind(
        reader="number",
        called="a number with at most {scale} decimals",
        sql_type=None,
        options=_NUMBER,
        read=_read_number,
        literal=_constant,
        order=Decimal,
        two_ways=True,
        also_called=("decimal", "numeric", "number", "float", "double", "money"),
    ),
    "date": Kind(
        reader="date",
        called="a date",
        sql_type=None,
        options=(*_RANGED, "values", "formats"),
        read=_read_date_or_timestamp,
        literal=lambda _, value, __: f"date {string(value)}",
        two_ways=True,
    ),
    "timestamp": Kind(
        reader="timestamp",
        called="a date with a time",
        sql_type=call("rowledger.instant_type"),
        options=(*_RANGED, "rounding", "formats"),
        read=_read_date_or_timestamp,
        literal=lambda _, value, zone: call("rowledger._instant_in_zone", value, zone),
        order=datetime.fromisoformat,
        two_ways=True,
        also_called=("datetime",),
    ),
    "boolean": Kind(
        reader="boolean",
        called="yes or no",
        sql_type=None,
        options=("values",),
        read=_read_boolean,
        literal=_constant,
        also_called=("bool",),
    ),
}
NUMBERS = tuple(name for name, kind in KINDS.items() if kind.reader == "number")
TIMES = tuple(name for name, kind in KINDS.items() if kind.reader in ("date", "timestamp"))
