"""A target's connection and the package's macros, outside any dbt command."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

NO_SYNC = "ROWLEDGER_NO_SYNC"
SYNCED = "rowledger: synced"
"""How the plugin's message begins when it has written the generated files."""


class Connection:
    """It raises whatever dbt, its adapters and their drivers do."""

    def __init__(self, root: Path, target: str | None, on_sync: Callable[[str], None] | None) -> None:
        """Start dbt. The plugin writes the generated files only if `on_sync` is there to be told of it."""
        from dbt.adapters.factory import get_adapter_by_type

        manifest = _parse(root, target, on_sync)
        self._adapter = get_adapter_by_type(manifest.metadata.adapter_type)  # type: ignore[no-untyped-call]
        self.macros = _bound_once(self._adapter.execute_macro("command_macros", manifest, project="rowledger"))

    def reconnect(self) -> None:
        self._adapter.release_connection()
        self._adapter.acquire_connection("rowledger")

    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        cursor = self._adapter.add_query(sql, auto_begin=False)[1]
        # Databricks' connector builds a DataFrame for each call, so `fetchone` would take 125 times as long.
        while rows := cursor.fetchmany(10_000):
            yield from rows

    def relations(self) -> list[Any]:
        """Those in the target's own schema."""
        target = self._adapter.config.credentials
        return list(self._adapter.list_relations(target.database, target.schema))

    def quote(self, name: str) -> str:
        return str(self._adapter.quote(name))

    def close(self) -> None:
        self._adapter.cleanup_connections()


def _bound_once(package: Mapping[str, Any]) -> dict[str, Any]:
    """A command makes thousands of calls in one context. For each, dbt would search it and bind the macro again."""
    macros = dict(package)
    context = dict(macros["command_macros"].context, rowledger=macros)
    for macro in macros.values():
        macro.context, macro.get_macro = context, cache(macro.get_macro)
    return macros


def _parse(root: Path, target: str | None, on_sync: Callable[[str], None] | None) -> Any:
    """Return dbt's manifest. Parsing also sets up the target's adapter."""
    before = os.environ.get(NO_SYNC)
    if not on_sync:
        os.environ[NO_SYNC] = "1"
    try:
        return invoke(["parse", "--log-level-file", "none", "--no-write-json"], root, target, on_sync)
    finally:
        if before is None:
            os.environ.pop(NO_SYNC, None)


def invoke(command: Sequence[str], root: Path, target: str | None, on_sync: Callable[[str], None] | None) -> Any:
    """Run a dbt command in this process, with nothing printed, and return its result."""
    from dbt.cli.main import dbtRunner

    errors: list[str] = []
    synced: list[str] = []

    def listen(event: Any) -> None:
        if event.info.msg.startswith(SYNCED):
            synced.append(event.info.msg)
        elif event.info.level == "error" and event.info.name != "MainStackTrace":
            errors.append(event.info.msg)

    arguments = [*command, "--project-dir", str(root), *(["--target", target] if target else [])]
    # dbt shows what a macro prints whatever the log level.
    with redirect_stdout(StringIO()):
        ended = dbtRunner(callbacks=[listen]).invoke(
            [*arguments, "--log-level", "none", "--no-send-anonymous-usage-stats"]
        )
    for message in synced:
        if on_sync:
            on_sync(message)
    if ended.result is None:
        raise ended.exception or RuntimeError("\n".join(errors))
    return ended.result
