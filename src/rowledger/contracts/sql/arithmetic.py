"""Arithmetic that one delivery's values cannot stop, and that never gives infinity.

Left alone, an overflow stops the whole build on both engines, and a division by zero gives `inf` on DuckDB. Here each
such operation is rewritten to give NULL, and a condition says when one did. A float is rounded as `floats.py` says. All
else stays as it was written.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rowledger.contracts.mistakes import Mistake
from rowledger.contracts.sql.floats import FLOATS, ROUNDINGS, Engine, Kinds, in_decimals, names_a_decimal, rounded_back
from rowledger.contracts.sql.groups import (
    AFTER_A_SUM,
    Group,
    Item,
    arguments_of,
    ends_an_argument,
    function_of,
    grouped,
    is_binary,
    split,
)
from rowledger.contracts.sql.tokens import Token

AGGREGATES = frozenset(
    """any_value arg_max arg_min array_agg avg bool_and bool_or count count_if countif every favg first fsum kahan_sum
    last list max max_by mean median min min_by mode percentile product quantile_cont quantile_disc stddev stddev_pop
    stddev_samp string_agg sum sumkahan try_avg try_sum var_pop var_samp variance""".split()  # noqa: SIM905
)
_COUNTS = ("count", "count_if", "countif")
_FIRST_NOT_NULL = ("coalesce", "ifnull", "nvl")
_ON_SPARK = {"+": "try_add", "-": "try_subtract", "*": "try_multiply", "/": "try_divide", "%": "try_mod"}
_DIVISIONS = ("/", "%", "//", "div")


@dataclass(frozen=True)
class Piece:
    """A part of an expression, rewritten. Each condition is SQL, or empty if it can never hold."""

    sql: str
    fails: str = ""
    """True of a row where an operation in it fails, as on a division by zero."""
    blank: str = ""
    """True of a row where a column that it needs is NULL."""
    constant: bool = False
    spaced: bool = False


@dataclass
class Rewriter:
    engine: Engine
    columns: Mapping[str, str] = field(default_factory=dict)
    """The kind of number that each column holds, by its name in the SQL."""
    of_rows: bool = True
    """False outside the aggregates of a measure, where only a division by zero is caught."""
    aggregated: list[Piece] = field(default_factory=list)
    """What a measure's aggregates take from each row."""
    blanks: Mapping[str, str] | None = None
    """For each column, SQL that says when it is blank; unlisted ones never are. With None, blank means NULL."""

    def rewrite(self, tokens: Sequence[Token]) -> Piece:
        return self._arguments(grouped(iter(tokens))[0])

    def _is_float(self, items: Sequence[Item]) -> bool:
        return Kinds(self.engine, self.columns).of(items) == "float"

    def _in_decimals(self, items: Sequence[Item]) -> Piece:
        piece = self._arguments(items)
        return replace(piece, sql=in_decimals(piece.sql, self.engine))

    def _arguments(self, items: Sequence[Item]) -> Piece:
        if any(item.word in ("lambda", "->") for item in items):
            return _concatenated(map(_verbatim, items))
        parts = split(items, lambda place: ends_an_argument(items, place))
        return _concatenated(_verbatim(part) if isinstance(part, Token) else self._condition(part) for part in parts)

    def _condition(self, items: Sequence[Item]) -> Piece:
        ends = AFTER_A_SUM | {"||" if self.engine == "duckdb" else "^"}
        parts = split(items, lambda place: items[place].word in ends)
        whole = _concatenated(_verbatim(part) if isinstance(part, Token) else self._sum(part) for part in parts)
        words = {item.word for item in items}
        # `n = 0 or kg / n > 1` is settled whatever the division gives.
        if words & {"and", "or"}:
            whole = replace(whole, fails=_all(whole.fails, f"({whole.sql}) is null"))
        if words & {"and", "or", "is", "isnull", "notnull"}:
            whole = replace(whole, blank=_all(whole.blank, f"({whole.sql}) is null"))
        return whole

    def _sum(self, items: Sequence[Item]) -> Piece:
        operands: list[Piece] = []

        def operand(part: Sequence[Item]) -> Piece:
            operands.append(self._operand(part))
            return operands[-1]

        def product(part: Sequence[Item]) -> Piece:
            return self._fold(part, ("*", *_DIVISIONS), operand)

        whole = self._fold(items, ("+", "-", "||"), product)
        if len(operands) == 1 or whole.constant or not self.of_rows:
            return whole
        if self.engine == "duckdb":
            whole = replace(whole, sql=f"try({whole.sql})")
        return _failing_on_values(whole, operands)

    def _fold(self, items: Sequence[Item], signs: Sequence[str], part_of: Callable[[Sequence[Item]], Piece]) -> Piece:
        parts = split(items, lambda place: items[place].word in signs and is_binary(items, place))
        assert not isinstance(parts[0], Token)
        left = part_of(parts[0])
        for sign, rest in zip(parts[1::2], parts[2::2], strict=True):
            assert isinstance(sign, Token) and not isinstance(rest, Token)
            right = part_of(rest)
            whole = _concatenated([left, _verbatim(sign), right])
            if self.engine == "databricks" and self.of_rows and sign.word in _ON_SPARK and not whole.constant:
                whole = replace(whole, sql=f"{_ON_SPARK[sign.word]}({left.sql}, {right.sql})")
            elif sign.word in _DIVISIONS and not (right.constant and right.sql.strip("-0.()") and right.sql.isascii()):
                whole = replace(whole, sql=f"{left.sql} {sign.text} nullif({right.sql}, 0)", constant=False)
            left = whole
        return left

    def _operand(self, items: Sequence[Item]) -> Piece:
        pieces = [self._item(item, items[place + 1 :]) for place, item in enumerate(items)]
        cast = next((place for place, item in enumerate(items) if item.word == "::"), 0)
        if cast and names_a_decimal(items[cast + 1 :]) and self._is_float(items[:cast]):
            pieces[:cast] = [self._in_decimals(items[:cast])]
        whole = _concatenated(pieces)
        if self.of_rows and [item.word for item in items[-2:-1]] == ["::"] and items[-1].word in FLOATS:
            return _failing_on_values(replace(whole, sql=_finite(whole.sql)), [_concatenated(pieces[:-2])])
        return whole

    def _item(self, item: Item, following: Sequence[Item]) -> Piece:
        if isinstance(item, Token):
            blank = f"{item.text} is null" if self.blanks is None else self.blanks.get(item.text, "")
            return replace(_verbatim(item), blank=blank if item.column else "")
        if item.opening.word == "case":
            return self._case(item)
        function = function_of(item)
        if function in AGGREGATES and not self.of_rows:
            return self._aggregate(item, following)
        inner = Rewriter(self.engine, self.columns, blanks=self.blanks) if function == "filter" else self
        whole = self._rounding(item, function) or _enclosed(item, inner._arguments(item.items))
        if not self.of_rows or not function:
            return whole
        if function in ("if", "iff", *_FIRST_NOT_NULL):
            return _short_circuit(whole, function, [self._arguments(part) for part in arguments_of(item)])
        if function in ("cast", "try_cast") and "as" in (words := [part.word for part in item.items]):
            if words[-1] == "as":
                raise Mistake("name a type after `as`, as in cast(kg as decimal(18,2)).")
            value = self._arguments(item.items[: words.index("as")])
            if function == "cast" and not value.constant:
                whole = replace(whole, sql=f"try_{whole.sql[:4].lower()}{whole.sql[4:]}")
            if words[words.index("as") + 1] in FLOATS:
                whole = replace(whole, sql=_finite(whole.sql))
            return _failing_on_values(whole, [value]) if function == "cast" and not value.constant else whole
        if function in ("pow", "power", "exp"):
            arguments = [self._arguments(part) for part in arguments_of(item)]
            return _failing_on_values(replace(whole, sql=_finite(whole.sql)), arguments)
        return whole

    def _rounding(self, call: Group, function: str) -> Piece | None:
        """The call, if it rounds a float or casts one to a decimal."""
        end = next((place for place, item in enumerate(call.items) if item.word in (",", "as")), len(call.items))
        value, rest = call.items[:end], call.items[end:]
        casts = function in ("cast", "try_cast") and names_a_decimal(rest[1:])
        if not (casts or function in ROUNDINGS) or not self._is_float(value):
            return None
        whole = _enclosed(call, _concatenated([self._in_decimals(value), self._arguments(rest)]))
        return whole if casts else replace(whole, sql=rounded_back(whole.sql, function, self.engine))

    def _aggregate(self, call: Group, following: Sequence[Item]) -> Piece:
        rows = Rewriter(self.engine, self.columns, blanks=self.blanks)
        taken = rows._arguments(call.items)
        blank = "" if function_of(call) in _COUNTS else taken.blank
        if _has_branches(call):
            blank = _all(blank, f"({taken.sql}) is null")
        chosen = Piece("")
        for item in following:
            if isinstance(item, Group) and function_of(item) == "filter":
                chosen = rows._arguments(item.items[1:])
        only = [f"({chosen.sql})"] if chosen.sql else []
        self.aggregated.append(
            Piece("", _any([chosen.fails, _all(taken.fails, *only)]), _any([chosen.blank, _all(blank, *only)]))
        )
        if self.engine == "duckdb" and call.function and call.function.word == "sum" and self._is_float(call.items):
            # fsum carries along what each addition loses, so a long sum keeps its 15 digits.
            call = replace(call, function=replace(call.function, text="fsum"))
        return _enclosed(call, taken)

    def _case(self, case: Group) -> Piece:
        parts = split(case.items, lambda place: case.items[place].word in ("when", "then", "else"))
        pieces = [_verbatim(part) if isinstance(part, Token) else self._condition(part) for part in parts]
        subject, branches = pieces[0], []
        for place in range(1, len(parts), 2):
            word = pieces[place].sql.lower()
            if word == "then":
                test = pieces[place - 1]
                branches.append(
                    (replace(test, sql=f"({subject.sql}) = ({test.sql})") if subject.sql else test, pieces[place + 1])
                )
            elif word == "else":
                branches.append((Piece("true"), pieces[place + 1]))
        chosen = _by_branch(_enclosed(case, _concatenated(pieces)), branches)
        return replace(chosen, fails=_any([subject.fails, chosen.fails]), blank=_any([subject.blank, chosen.blank]))


def _has_branches(call: Group) -> bool:
    """Whether the one argument has a `case` or an `if`, which may give a value though a column in it is NULL."""
    is_one_value = not {",", "distinct", "all", "order"} & {item.word for item in call.items}
    return is_one_value and any(token.word in ("case", "if", "iff") for token in call.tokens())


def _verbatim(item: Item) -> Piece:
    if isinstance(item, Group):
        return _concatenated(map(_verbatim, item.tokens()))
    return Piece(item.text, constant=not item.column, spaced=item.spaced)


def _concatenated(parts: Iterable[Piece]) -> Piece:
    pieces = [piece for piece in parts if piece.sql]
    return Piece(
        "".join(" " * piece.spaced + piece.sql for piece in pieces).strip(),
        _any(piece.fails for piece in pieces),
        _any(piece.blank for piece in pieces),
        all(piece.constant for piece in pieces),
        bool(pieces) and pieces[0].spaced,
    )


def _enclosed(group: Group, inner: Piece) -> Piece:
    before = [_verbatim(token) for token in (group.function, group.opening) if token]
    whole = _concatenated([*before, inner, _verbatim(group.closing)])
    return replace(whole, constant=whole.constant and not group.function)


def _failing_on_values(whole: Piece, operands: Sequence[Piece]) -> Piece:
    """An operation has failed if it gives NULL though all its operands have values."""
    given = dict.fromkeys(f"{_bracketed(operand.sql)} is not null" for operand in operands if not operand.constant)
    return replace(whole, fails=_any([whole.fails, _all(f"{_bracketed(whole.sql)} is null", *given)]), constant=False)


def _short_circuit(whole: Piece, function: str, arguments: Sequence[Piece]) -> Piece:
    """`if` and `coalesce` work out only the arguments that they need."""
    if function not in _FIRST_NOT_NULL:
        return _by_branch(whole, list(zip([arguments[0], Piece("true")], arguments[1:], strict=False)))
    tried = [(replace(argument, sql=f"{_bracketed(argument.sql)} is not null"), Piece("")) for argument in arguments]
    return replace(_by_branch(whole, tried), blank=_all(whole.blank, f"{whole.sql} is null"))


def _by_branch(whole: Piece, branches: Sequence[tuple[Piece, Piece]]) -> Piece:
    """Only the first branch whose test holds is worked out."""

    def condition(of: Callable[[Piece], str]) -> str:
        whens = []
        for test, value in branches:
            whens += [f"when {of(test)} then true"] * bool(of(test)) + [f"when {test.sql} then {of(value) or 'false'}"]
        return f"case {' '.join(whens)} end" if any(of(piece) for branch in branches for piece in branch) else ""

    return replace(whole, fails=condition(lambda piece: piece.fails), blank=condition(lambda piece: piece.blank))


def _finite(sql: str) -> str:
    """NULL for infinity and NaN. One comparison does, since both engines rank NaN above infinity."""
    return f"case when abs({sql}) < cast('inf' as double) then {sql} end"


def _bracketed(sql: str) -> str:
    return sql if sql.isidentifier() else f"({sql})"


def _any(conditions: Iterable[str]) -> str:
    found = list(dict.fromkeys(filter(None, conditions)))
    return found[0] if len(found) == 1 else f"({' or '.join(found)})" if found else ""


def _all(*conditions: str) -> str:
    return "" if not all(conditions) else conditions[0] if len(conditions) == 1 else f"({' and '.join(conditions)})"
