"""One piece of a contract's SQL, compiled for both engines."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import get_args

from rowledger.contracts.placeholders import call
from rowledger.contracts.sql.arithmetic import Piece, Rewriter
from rowledger.contracts.sql.floats import Engine, Kinds
from rowledger.contracts.sql.groups import grouped
from rowledger.contracts.sql.names import Names
from rowledger.contracts.sql.text import name
from rowledger.contracts.sql.tokens import Token, joined, tokens_of

# Functions that raise no error, whatever their arguments.
_NEVER_RAISING = frozenset(
    """and or not in when then else coalesce ifnull nvl nullif if iff cast try_cast decimal numeric upper lower trim
    ltrim rtrim length concat concat_ws substr substring left right replace contains greatest least year quarter month
    day dayofmonth dayofweek hour minute date_trunc extract last_day floor ceil round sign""".split()  # noqa: SIM905
)

NumberKind = Mapping[Engine, str]
"""Whether a value is a "float" or an "integer" on each engine, where that is sure."""


@dataclass(frozen=True)
class Expression:
    written: str
    """As its author wrote it, on one line and with no comment."""
    plain: str
    """The same, with names and strings as the engine spells them."""
    sql: str
    """What is run. It gives NULL where it cannot be worked out."""
    fails: str = ""
    """SQL that is true of a row for which it cannot be worked out, or empty if there can be none."""
    blank: str = ""
    """Of a measure: SQL that is true of a row that feeds it NULL."""
    partial: bool = False
    """Whether a value may still make it raise an error on an engine that cannot catch one."""
    reads: tuple[str, ...] = ()
    looked_up: tuple[tuple[str, str], ...] = ()
    kind: NumberKind = field(default_factory=dict)
    tokens: tuple[Token, ...] = ()

    def mentions(self, words: Collection[str]) -> bool:
        return any(word in words for word in re.findall(r"\w+|/", self.plain.lower()))


def source_sql(sql: str) -> str:
    """SQL over a relation of the user's, whose columns are not known. Only its names and strings are rewritten."""
    return joined(Names(None).resolve(tokens_of(sql)))


def row_expression(
    sql: str, columns: Mapping[str, str | None], lookups: Mapping[str, Sequence[str]], kinds: Mapping[str, NumberKind]
) -> Expression:
    """SQL over one delivery. `columns` gives the type of each column that it may read, where that is known."""
    written, names = tokens_of(sql), Names(list(columns), lookups)
    tokens = names.resolve(written)
    words = [token.word for token in tokens]
    called = {token.word for token, after in pairwise(tokens) if token.kind == "name" and after.word == "("}
    types = {columns[name] for name in names.read} | {None for _ in names.looked_up}
    types |= {"number" for token in tokens if token.kind == "constant"}
    # An engine casts a text that is compared with anything else.
    converts = "::" in words or ("text" in types and bool(types - {"text", None}))
    may_raise = len(tokens) > 1 and bool(called or converts or None in types) and "error" not in called
    pieces = {engine: Rewriter(engine, _kinds_on(engine, kinds)).rewrite(tokens) for engine in get_args(Engine)}

    def value(engine: Engine) -> str:
        piece = pieces[engine]
        hides_null = called or {"case", "is", "isnull", "notnull", "<=>"} & set(words)
        sql = f"case when ({piece.fails}) is not true then {piece.sql} end" if piece.fails and hides_null else piece.sql
        return f"try({sql})" if may_raise and engine == "duckdb" else sql

    def fails(engine: Engine) -> str:
        piece = pieces[engine]
        if may_raise and engine == "duckdb":
            lacks = f"({piece.sql}) is null" + (f" and ({piece.fails}) is not true" if piece.fails else "")
            return f"(({value(engine)}) is null and try({lacks}) is not true)"
        return piece.fails

    return Expression(
        joined(written),
        joined(tokens),
        _per_engine(value),
        _per_engine(fails),
        partial=bool(called - _NEVER_RAISING or converts),
        reads=tuple(dict.fromkeys(names.read)),
        looked_up=tuple(dict.fromkeys(names.looked_up)),
        kind=_kind(tokens, kinds),
        tokens=tuple(tokens),
    )


def measure(sql: str, columns: Sequence[str], kinds: Mapping[str, NumberKind]) -> Expression:
    """An aggregate over records with these columns."""
    written, names = tokens_of(sql), Names(columns)
    tokens = names.resolve(written)
    rewritten = {engine: _aggregate(engine, tokens, kinds) for engine in get_args(Engine)}
    return Expression(
        joined(written),
        joined(tokens),
        _per_engine(lambda engine: rewritten[engine].sql),
        _per_engine(lambda engine: rewritten[engine].fails),
        _per_engine(lambda engine: rewritten[engine].blank),
        reads=tuple(dict.fromkeys(names.read)),
        kind=_kind(tokens, kinds),
        tokens=tuple(tokens),
    )


def blank_for(
    expression: Expression, blanks: Mapping[str, str], kinds: Mapping[str, NumberKind], *, of_rows: bool
) -> str:
    """SQL that is true of a row where the expression needs a column whose condition in `blanks` holds."""
    by_sql_name = {text: sql for column, sql in blanks.items() for text in (name(column), column)}

    def condition(engine: Engine) -> str:
        if of_rows:
            return Rewriter(engine, _kinds_on(engine, kinds), blanks=by_sql_name).rewrite(expression.tokens).blank
        return _aggregate(engine, expression.tokens, kinds, by_sql_name).blank

    return _per_engine(condition)


def _kinds_on(engine: Engine, kinds: Mapping[str, NumberKind]) -> dict[str, str]:
    """Each column's kind on an engine, by quoted and by bare name: a column such as `day` may stay unquoted."""
    return {text: kind.get(engine, "") for column, kind in kinds.items() for text in (name(column), column)}


def _kind(tokens: list[Token], kinds: Mapping[str, NumberKind]) -> NumberKind:
    return {engine: Kinds(engine, _kinds_on(engine, kinds)).of(grouped(iter(tokens))[0]) for engine in get_args(Engine)}


def _aggregate(
    engine: Engine, tokens: Sequence[Token], kinds: Mapping[str, NumberKind], blanks: Mapping[str, str] | None = None
) -> Piece:
    rewriter = Rewriter(engine, _kinds_on(engine, kinds), of_rows=False, blanks=blanks)
    sql = rewriter.rewrite(tokens).sql
    fails = dict.fromkeys(piece.fails for piece in rewriter.aggregated if piece.fails)
    blank = dict.fromkeys(piece.blank for piece in rewriter.aggregated if piece.blank)
    return Piece(sql, " or ".join(fails), " or ".join(blank))


def _per_engine(sql_for: Callable[[Engine], str]) -> str:
    duckdb, databricks = sql_for("duckdb"), sql_for("databricks")
    return duckdb if duckdb == databricks else call("rowledger._per_engine", duckdb or "false", databricks or "false")
