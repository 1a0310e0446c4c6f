"""How many rows each write of a build reads and writes, from DuckDB's own profile."""

import json
import shutil
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.commands import Cost, run

MODELS = ("bronze_receipts", "stg_receipts", "silver_receipts", "quarantine_receipts", "excluded_receipts")
MODELS_AFTER = ("ledger_receipts", "gold_daily_receipts")


def build_with_traffic(project: Path) -> tuple[Cost, list[str]]:
    """Time a build, then play its statements again on the warehouse as it was before, with profiling on."""
    before = project / "before"
    before.mkdir()
    shutil.copy(project / "warehouse.duckdb", before)
    cost = run(project, "dbt", "build")
    profile = before / "profile.json"
    lines = []
    with duckdb.connect(before / "warehouse.duckdb") as warehouse:
        warehouse.execute(f"pragma enable_profiling = 'json'; set profiling_output = '{profile}'")
        for model in (*MODELS, *MODELS_AFTER):
            (statement,) = (project / "target" / "run").rglob(f"{model}.sql")
            ((written,),) = warehouse.execute(statement.read_text()).fetchall()
            read = _rows_read(json.loads(profile.read_text()))
            lines.append(f"    {model:<24}{read:>14,} rows read{written:>12,} written")
    shutil.rmtree(before)
    return cost, lines


def _rows_read(operator: dict[str, Any]) -> int:
    """Count the rows that scans of tables and files hand on, after their own filters."""
    own = operator.get("intermediate_rows", 0) if operator.get("type") == "TABLE_SCAN" else 0
    return int(own) + sum(_rows_read(child) for child in operator.get("children", operator.get("operator", [])))
