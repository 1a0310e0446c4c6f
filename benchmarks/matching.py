"""The measures on matches. They take the times of single nodes from dbt's results."""

import shutil
from pathlib import Path

import duckdb

from benchmarks.commands import load_query, new_project, node_seconds, run, show, timed, write_contract

_COLUMNS = {"plant_id": "text", "ticket_no": "text", "weighed_at": "timestamp", "kg": "integer"}
_SIDE = """
select
    'P' || n % 40 as plant_id,
    'T' || n as ticket_no,
    strftime(timestamp '2025-01-01' + to_seconds(3 * n), '%Y-%m-%dT%H:%M:%SZ') as weighed_at,
    5000 + hash(n) % 20000 + case when hash(n, {side}) % 50 = 0 then hash(n, {side}, 1) % 40 else 0 end as kg
from range({side} * {rows} // 100, {rows} + {side} * {rows} // 100) as numbers (n)
order by hash(n // 1000, {side}), n
"""
_JOIN = "create or replace table joined as from silver_erp as erp full outer join silver_scale as scale"
_JOIN += " on erp.plant_id = scale.plant_id and erp.ticket_no = scale.ticket_no"


def by_key(scratch: Path, rows: int) -> None:
    """1% of each side has no counterpart, and about 4% of the pairs differ."""
    small, joined = _seconds(scratch, rows)
    show(f"matching {rows:,} against as many, against a full outer join", small["match"], joined)
    show("    with its check and its summary", small["all"], joined)
    large, _ = _seconds(scratch, 10 * rows)
    show(f"matching {10 * rows:,}, against {rows:,}", large["match"], small["match"])
    show("    with its check and its summary", large["all"], small["all"])


def _seconds(scratch: Path, rows: int) -> tuple[dict[str, float], float]:
    project = new_project(scratch / "matching")
    match = {"with": "scale", "amount": {"own": "kg", "theirs": "kg"}, "tolerance": 20}
    match["passes"] = [{"name": "by_ticket", "by": ["plant_id", "ticket_no"]}]
    keys = {"key": ["plant_id", "ticket_no"], "business_day": "weighed_at", "columns": _COLUMNS}
    write_contract(project, "erp", **keys, matches={"weights": match})
    write_contract(project, "scale", **keys)
    for side, entity in enumerate(("erp", "scale")):
        load_query(project, entity, _SIDE.format(side=side, rows=rows))
    run(project, "dbt", "build")
    nodes: dict[str, list[float]] = {"match": [], "all": []}
    for _ in range(3):
        run(project, "dbt", "build")
        nodes["match"].append(node_seconds(project, ".match_weights"))
        nodes["all"].append(node_seconds(project, ".match_weights", ".weights_match_balance", ".published_weights"))
    with duckdb.connect(project / "warehouse.duckdb") as warehouse:
        warehouse.execute("set enable_progress_bar = false")
        joined = min(timed(lambda: warehouse.execute(_JOIN)) for _ in range(3))
        if warehouse.sql("select count(distinct _match_id) from match_weights").fetchall() != [(rows - rows // 100,)]:
            raise SystemExit("The match has other pairs than the join.")
    shutil.rmtree(project)
    return {name: min(seconds) for name, seconds in nodes.items()}, joined
