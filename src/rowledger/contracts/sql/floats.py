"""Where an engine works in floating point, and how such a number is rounded to the cent that exact arithmetic gives.

`1005 / 1000` is the float 1.00499999999999989, which would round down. A float holds 15 digits for sure, so it is first
made the decimal of those digits, 1.005, and that is rounded.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rowledger.contracts.sql.groups import Group, Item, arguments_of, function_of, is_binary, runs, split
from rowledger.contracts.sql.tokens import Token

Engine = Literal["duckdb", "databricks"]

FLOATS = ("double", "float", "real", "float4", "float8")
ROUNDINGS = ("round", "round_even", "roundbankers", "bround", "trunc", "floor", "ceil", "ceiling")
_WHOLE_ON_SPARK = ("floor", "ceil", "ceiling")
_INTEGERS = ("int", "integer", "bigint", "smallint", "tinyint", "long")
_GIVE_A_FLOAT = ("pow", "power", "exp", "sqrt", "ln", "log", "log10")
_GIVE_AN_INTEGER = ("count", "count_if", "length", "datediff", "date_diff", "year", "month", "day", "hour", "minute")
_LIKE_THE_FIRST = ("abs", "nullif", "sum", "min", "max", "any_value", "max_by", "min_by", *ROUNDINGS)
_LIKE_ANY = ("coalesce", "ifnull", "nvl", "greatest", "least")


def in_decimals(sql: str, engine: Engine) -> str:
    digits = f"printf('%.15g', {sql})"
    if engine == "databricks":
        digits = f"nullif({digits}, 'null')"
    return f"cast({digits} as decimal(38, 18))"


def rounded_back(sql: str, function: str, engine: Engine) -> str:
    """The result in the type that the engine gives for a float."""
    return f"cast({sql} as {'bigint' if engine == 'databricks' and function in _WHOLE_ON_SPARK else 'double'})"


def names_a_decimal(items: Sequence[Item]) -> bool:
    return _type_named(items) in ("decimal", "numeric")


@dataclass(frozen=True)
class Kinds:
    """Infers whether an expression is a "float" or an "integer". It gives "" where that is not certain."""

    engine: Engine
    columns: Mapping[str, str]

    def of(self, items: Sequence[Item]) -> str:
        terms = runs(split(items, lambda place: items[place].word in ("+", "-") and is_binary(items, place)))
        return _widest(map(self._product, terms))

    def _product(self, items: Sequence[Item]) -> str:
        parts = split(items, lambda place: items[place].word in ("*", "/", "%") and is_binary(items, place))
        kind, *others = map(self._operand, runs(parts))
        for sign, other in zip(parts[1::2], others, strict=True):
            kind = _widest([kind, other])
            if isinstance(sign, Token) and sign.word == "/":
                kind = self._divided(kind)
        return kind

    def _divided(self, kind: str) -> str:
        """Databricks divides decimals as decimals."""
        return "float" if kind or self.engine == "duckdb" else ""

    def _operand(self, items: Sequence[Item]) -> str:
        if casts := [place for place, item in enumerate(items) if item.word == "::"]:
            return _of_type(items[casts[-1] + 1 :])
        values = [item for item in items if item.word not in ("+", "-", "distinct") and function_of(item) != "filter"]
        if len(values) != 1:
            return ""
        if isinstance(value := values[0], Group):
            return self._group(value)
        return self.columns.get(value.text, "") if value.column else "integer" * value.text.isdigit()

    def _group(self, group: Group) -> str:
        if group.opening.word == "case":
            parts = split(group.items, lambda place: group.items[place].word in ("when", "then", "else"))
            pairs = zip(parts[1::2], runs(parts)[1:], strict=True)
            return _widest(self.of(value) for word, value in pairs if isinstance(word, Token) and word.word != "when")
        function, arguments = function_of(group), arguments_of(group)
        words = [item.word for item in group.items]
        if function in ("cast", "try_cast") and "as" in words:
            return _of_type(group.items[words.index("as") + 1 :])
        if function in _GIVE_AN_INTEGER or (function in _WHOLE_ON_SPARK and self.engine == "databricks"):
            return "integer"
        if function in _GIVE_A_FLOAT:
            return "float"
        if function in ("avg", "mean"):
            return self._divided(self.of(arguments[0]))
        if function in _LIKE_THE_FIRST or (group.opening.word, function) == ("(", ""):
            return self.of(arguments[0])
        if function in ("if", "iff", *_LIKE_ANY):
            return _widest(map(self.of, arguments[function not in _LIKE_ANY :]))
        return ""


def _type_named(items: Sequence[Item]) -> str:
    return (items[0].word or function_of(items[0])) if items else ""


def _of_type(items: Sequence[Item]) -> str:
    return "float" if _type_named(items) == "double" else "integer" * (_type_named(items) in _INTEGERS)


def _widest(kinds: Iterable[str]) -> str:
    found = set(kinds)
    return "float" if "float" in found else "integer" * (found == {"integer"})
