"""A command's connection, and its calls of macros. Nothing outside this package uses it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from rowledger import Json
from rowledger.dbt_internals.connection import Connection
from rowledger.errors import UserError
from rowledger.output.terminal import say
from rowledger.warehouse.contract import FromMacro
from rowledger.warehouse.sql_type import SqlType

T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Session:
    """All calls share one Jinja context, and so what the macros have cached in it."""

    def __init__(self, root: Path, target: str | None, *, syncing: bool) -> None:
        with as_user_error():
            self._connection = Connection(root, target, say if syncing else None)
        self.assumed: list[str | None] = []
        """The decisions of each `WhatIf` that is in force, the innermost last."""
        self._types: dict[str, SqlType] = {}
        self._reconnect()
        with suppress(UserError):
            self.call("_use_temporary_tables")

    def close(self) -> None:
        self._connection.close()

    def _reconnect(self) -> None:
        with as_user_error():
            self._connection.reconnect()
        self.call("_work_in_utc")

    @contextmanager
    def surviving_failure(self) -> Iterator[None]:
        """On DuckDB, a connection whose query has failed may refuse all others. This then takes a new one."""
        try:
            yield
        except UserError:
            self._reconnect()
            raise

    def call(self, macro: str, *arguments: object, **named: object) -> object:
        with as_user_error():
            return self._connection.macros[macro](*map(_for_macro, arguments), **named)

    def ask(self, kind: type[T], macro: str, *arguments: object) -> T:
        """What a macro returns, checked against its type."""
        answer: T = _adapter(kind).validate_python(self.call(macro, *arguments))
        return answer

    def sql(self, macro: str, *arguments: object, **named: object) -> str:
        """The SQL that a macro gives."""
        return str(self.call(macro, *arguments, **named))

    def rows(self, sql: str) -> list[Json]:
        """Whole numbers, booleans and NULL stay as they are. All else becomes text, so an amount keeps every digit."""
        return _plain_rows(self.ask(list[Json], "_rows", sql))

    def query_decisions(self, subject: str, select: str) -> list[Json]:
        """The rows of a `select` from `decisions`, those that count on an entity or a match, or all `decision_rows`."""
        return _plain_rows(self.ask(list[Json], "_ask_decisions", subject, select))

    def fetch(self, kind: type[T], sql: str) -> list[T]:
        """The rows of a query, each as a dataclass."""
        return list(map(_adapter(kind).validate_python, self.rows(sql)))

    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        """Rows one by one, as the driver gives them. Ask nothing else until the last is read."""
        with as_user_error():
            yield from self._connection.stream(sql)

    def temporary(self, name: str, sql: str, *, materialized: bool = True) -> str:
        """Make a relation that ends with the connection, and return its name."""
        self.call("_make_temporary", name, sql, materialized)
        return self.quote(name)

    def entities(self) -> list[str]:
        return self.ask(list[str], "_entities")

    def list_tables(self) -> None:
        """Do this before reading many entities. dbt would search the whole schema for each of their tables."""
        with as_user_error():
            self.call("_note_existing", self._connection.relations())

    def relation(self, model: str) -> object:
        """dbt's own object, for a macro that takes one."""
        return self.call("_relation", model)

    def table(self, model: str) -> str:
        return str(self.relation(model))

    def exists(self, model: str) -> bool:
        return bool(self.call("_exists", self.relation(model)))

    def is_built(self, model: str) -> bool:
        """Like `exists`, for a model that the project may not have yet."""
        return bool(self.call("_find_node", model)) and self.exists(model)

    def columns(self, model: str) -> dict[str, SqlType]:
        """Empty if the model is not built."""
        return self.typed(self.ask(dict[str, str], "_columns_of", self.relation(model)))

    def typed(self, columns: dict[str, str]) -> dict[str, SqlType]:
        for name in {*columns.values()} - self._types.keys():
            self._types[name] = SqlType(name, self.sql("_type_family", name))
        return {column: self._types[name] for column, name in columns.items()}

    def literal(self, text: str | None) -> str:
        return self.sql("literal", text)

    def literals(self, texts: Iterable[str]) -> str:
        return ", ".join(map(self.literal, texts))

    def quote(self, name: str) -> str:
        return self._connection.quote(name)

    def names(self, columns: Iterable[str], table: str | None = None) -> str:
        """Columns as a select list."""
        return ", ".join(self.ask(list[str], "_names", list(columns), table))

    def as_text(self, column: str, sql_type: SqlType | str, table: str | None = None) -> str:
        """SQL for a column as text that is the same on every engine."""
        return self.sql("_canonical_text", self.names([column], table), str(sql_type))


def _for_macro(argument: object) -> object:
    if isinstance(argument, list):
        return list(map(_for_macro, argument))
    return argument.raw if isinstance(argument, FromMacro) else argument


@contextmanager
def as_user_error() -> Iterator[None]:
    """dbt, its adapters and their drivers share no kind of error."""
    try:
        yield
    except Exception as error:
        raise UserError(explained(str(error))) from error


def explained(failure: str) -> str:
    """An error of dbt's, without its headings and the macros that it went through."""
    from rowledger.lock_message import in_use

    heading = r"(Encountered an error.*|(Compilation|Runtime|Database) Error.*|> (in|called by) .*)"
    lines = [line.strip() for line in failure.splitlines() if not re.fullmatch(heading, line.strip())]
    return in_use(failure) or "\n".join(dict.fromkeys(filter(None, lines))) or failure


def _plain_rows(rows: list[Json]) -> list[Json]:
    return [{name: _plain(value) for name, value in row.items()} for row in rows]


def _plain(value: Any) -> str | int | None:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Decimal | float):
        return f"{value:f}"
    return str(value.isoformat() if hasattr(value, "isoformat") else value)
