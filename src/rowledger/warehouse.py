"""Reading the warehouse. It goes through dbt, so that every target and profile works as it does in a build."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from decimal import Decimal
from io import StringIO
from typing import Any

from rowledger.errors import UserError
from rowledger.project import Project
from rowledger.terminal import say
from rowledger.wording import Json

_NO_SYNC = "ROWLEDGER_NO_SYNC"


class Warehouse:
    """A connection and the package's macros. Whatever a build also needs is called here, never written again."""

    def __init__(self, adapter: Any, macros: dict[str, Any]) -> None:
        self._adapter, self._macros = adapter, macros

    def call(self, macro: str, *arguments: Any, **named: Any) -> Any:
        """All calls share one context, and so what the macros have noted in it."""
        with _as_user_error():
            return self._macros[macro](*arguments, **named)

    def connect(self) -> None:
        """Take a new connection. On DuckDB, one whose query has failed may refuse all others."""
        with _as_user_error():
            self._adapter.release_connection()
            self._adapter.acquire_connection("rowledger")
        self.call("_work_in_utc")

    def rows(self, sql: str) -> list[Json]:
        """Whole numbers, booleans and NULL stay as they are. All else becomes text, so an amount keeps every digit."""
        return [{name: _plain(value) for name, value in row.items()} for row in self.call("_rows", sql)]

    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        """Rows one by one, as the driver gives them. Ask nothing else until the last is read."""
        with _as_user_error():
            yield from iter(self._adapter.add_query(sql, auto_begin=False)[1].fetchone, None)

    def entities(self) -> list[str]:
        """Those that have models."""
        return list(self.call("_entities"))

    def contract(self, entity: str) -> Json:
        """The compiled contract that the models carry: see generating/compiled.py."""
        contract: Json = self.call("contract", entity)
        return contract

    def ancestors(self, entity: str) -> list[str]:
        """Every entity whose Silver this one is made from, by its contract or through the user's models."""
        return list(self.call("_ancestors", entity))

    def relation(self, model: str) -> Any:
        """A model's table. As text, it is the name to use in SQL."""
        return self.call("_relation", model)

    def exists(self, model: str) -> bool:
        return bool(self.call("_exists", self.relation(model)))

    def expect_built(self, model: str, called: str) -> None:
        if not self.exists(model):
            raise UserError(f"{called} has not been built on this target. Run: dbt build")

    def columns(self, model: str) -> dict[str, str]:
        """The type of each column, or nothing if the model is not built."""
        return dict(self.call("_columns_of", self.relation(model)))

    def literal(self, text: str | None) -> str:
        return str(self.call("literal", text))

    def literals(self, texts: Iterable[str]) -> str:
        return ", ".join(map(self.literal, texts))

    def quote(self, name: str) -> str:
        return str(self._adapter.quote(name))

    def names(self, columns: Iterable[str], table: str | None = None) -> str:
        """Columns as a select list."""
        return ", ".join(self.call("_names", list(columns), table))


@contextmanager
def open_warehouse(project: Project, target: str | None, *, syncing: bool = False) -> Iterator[Warehouse]:
    """This starts dbt, so a command does it once. Only with `syncing` are the generated files first written."""
    from dbt.adapters.factory import get_adapter_by_type

    if project.has_macros_of_the_first_release:
        raise UserError("This command cannot read the warehouse through the old dbt package. Run: rowledger init .")
    manifest = _parse(project, target, syncing=syncing)
    adapter = get_adapter_by_type(manifest.metadata.adapter_type)  # type: ignore[no-untyped-call]
    try:
        with _as_user_error():
            macros = adapter.execute_macro("answer", manifest, project="rowledger", kwargs={"question": "macros"})
        warehouse = Warehouse(adapter, macros)
        warehouse.connect()
        with suppress(UserError):
            warehouse.call("_use_temporary_tables")
        yield warehouse
    finally:
        adapter.cleanup_connections()


def _parse(project: Project, target: str | None, *, syncing: bool) -> Any:
    """Return dbt's manifest. Parsing also sets up the target's adapter, and lets the plugin sync."""
    from dbt.cli.main import dbtRunner

    errors: list[str] = []
    synced: list[str] = []

    def listen(event: Any) -> None:
        if event.info.msg.startswith("rowledger: synced"):
            synced.append(event.info.msg)
        elif event.info.level == "error" and event.info.name != "MainStackTrace":
            errors.append(event.info.msg)

    command = ["parse", "--project-dir", str(project.root), *(["--target", target] if target else [])]
    command += ["--log-level", "none", "--log-level-file", "none", "--no-write-json", "--no-send-anonymous-usage-stats"]
    before = os.environ.get(_NO_SYNC)
    if not syncing:
        os.environ[_NO_SYNC] = "1"
    try:
        # dbt shows what a macro prints whatever the log level.
        with redirect_stdout(StringIO()):
            result = dbtRunner(callbacks=[listen]).invoke(command)
    finally:
        os.environ.pop(_NO_SYNC, None)
        os.environ.update({} if before is None else {_NO_SYNC: before})
    for message in synced:
        say(message)
    if not result.success:
        raise UserError(_explained(str(result.exception or "\n".join(errors))))
    return result.result


@contextmanager
def _as_user_error() -> Iterator[None]:
    """dbt, its adapters and their drivers share no kind of error."""
    try:
        yield
    except Exception as error:
        raise UserError(_explained(str(error))) from error


def _explained(failure: str) -> str:
    from rowledger.lock_message import in_use

    if message := in_use(failure):
        return message
    heading = r"(Encountered an error.*|(Compilation|Runtime|Database) Error.*|> (in|called by) .*)"
    lines = [line.strip() for line in failure.splitlines() if not re.fullmatch(heading, line.strip())]
    return "\n".join(dict.fromkeys(line for line in lines if line)) or failure


def _plain(value: Any) -> str | int | None:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Decimal | float):
        return f"{value:f}"
    return str(value.isoformat() if hasattr(value, "isoformat") else value)
