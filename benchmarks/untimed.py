"""Builds that only prepare a measure. Each is a fork of a process that has already imported dbt."""

import multiprocessing
import os
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["dbt.cli.main", "rowledger.generating.plugin", "rowledger.generating.sync"])


def build(project: Path) -> None:
    process = _FORKS.Process(target=_build, args=(project,))
    process.start()
    process.join()
    if process.exitcode:
        raise SystemExit(f"dbt build failed in {project}.")


def _build(project: Path) -> None:
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    os.chdir(project)
    result = dbtRunner().invoke(["build", "--quiet"])
    # dbt does this as its process ends, which a fork leaves out.
    DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
    raise SystemExit(not result.success)
