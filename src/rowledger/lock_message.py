"""A dbt-duckdb plugin that turns the traceback about a locked warehouse into one message.

`rowledger init` copies this file beside the dbt package, so that a build needs dbt alone. It imports nothing of ours.
"""

import re
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError


def in_use(failure: str) -> str | None:
    """Return what to tell the user, if DuckDB's error is about its lock."""
    if "Could not set lock" not in failure:
        return None
    holder = re.search(r"held in (.*?\(PID \d+\))", failure)
    return (
        f"The warehouse is open in another program{f', {holder[1]}' if holder else ''}, which holds its lock. "
        "Close that program, or wait until its build ends, and try again."
    )


class Plugin(BasePlugin):
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        try:
            duckdb.connect(creds.path, config=config).close()
        except duckdb.IOException as error:
            raise DbtRuntimeError(in_use(str(error)) or str(error)) from error
