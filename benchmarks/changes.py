"""The measures on sources that change. They take the times of single nodes from dbt's results."""

import shutil
from pathlib import Path

import duckdb

from benchmarks.commands import load_query, new_project, node_seconds, run, show, timed, write_contract

_NIGHTS = 30
_RATES = 100_000
_LIST = """
select 'V' || n as id, 'Vendor ' || n as name, n % 1000 + ({night} + n % 100) // 100 as credit
from range({night} * {keys} // 1000, {keys} + {night} * {keys} // 1000) as numbers (n)
"""
_RATE = f"""
select
    'C' || n % 20 as currency,
    date '2010-01-01' + cast(n // 20 as int) as day,
    cast(1 + n % 977 / 100 as decimal(9, 4)) as rate
from range({_RATES}) as numbers (n)
"""
_SALE = """
select
    n as id,
    'C' || hash(n) % 20 as currency,
    date '2010-01-01' + cast(hash(n, 1) % 5000 as int) as day,
    n % 999 as amount
from range({rows}) as numbers (n)
"""


def nightly_extracts(scratch: Path, keys: int) -> None:
    """Each night 1% of the keys change, and 0.1% go and as many come. Most nights are only routed, to save time."""
    project = new_project(scratch / "nightly")
    columns = {"id": "text", "name": "text", "credit": "integer"}
    write_contract(project, "vendors", key=["id"], full_extract=True, columns=columns)
    routing, gate = {}, {}
    for night in range(1, _NIGHTS + 1):
        load_query(project, "vendors", _LIST.format(night=night, keys=keys))
        if 2 < night < _NIGHTS - 1:
            run(project, "dbt", "build", "-s", "+stg_vendors", "--exclude-resource-type", "test")
        elif f" = {keys} accepted" not in run(project, "dbt", "build").output:
            raise SystemExit(f"Silver does not hold the list of night {night}.")
        routing[night], gate[night] = (
            node_seconds(project, ".stg_vendors"),
            node_seconds(project, "test.", "operation."),
        )
    show(f"routing extract {_NIGHTS} of {keys:,} keys, against extract 2", routing[_NIGHTS], routing[2])
    show("    the checks' scans", gate[_NIGHTS], gate[2])


def as_of_lookup(scratch: Path, rows: int) -> None:
    """What the lookup adds to routing, against an ASOF JOIN of the same rows into a temporary table."""
    project = new_project(scratch / "as_of")
    write_contract(project, "rates", columns={"currency": "text", "day": "date", "rate": "decimal(9,4)"})
    load_query(project, "rates", _RATE)
    columns = {"id": "integer", "currency": "text", "day": "date", "amount": "integer"}
    lookup = {"to": "rates", "by": {"currency": "currency"}, "as_of": {"at": "day", "from": "day"}}
    write_contract(project, "plain", columns=columns, derived={"rate": "cast(amount as decimal(9,4))"})
    write_contract(project, "sales", columns=columns, lookups={"fx": lookup}, derived={"rate": "fx.rate"})
    load_query(project, "sales", _SALE.format(rows=rows))
    shutil.copytree(project / "landing" / "sales", project / "landing" / "plain")
    run(project, "dbt", "build", "-s", "+stg_plain", "+stg_sales", "--exclude-resource-type", "test")
    plain, looked_up = [], []
    for _ in range(3):
        run(project, "dbt", "run", "-s", "stg_plain", "stg_sales", "--full-refresh")
        plain.append(node_seconds(project, ".stg_plain"))
        looked_up.append(node_seconds(project, ".stg_sales"))

    with duckdb.connect(project / "warehouse.duckdb") as warehouse:
        warehouse.execute("set enable_progress_bar = false")
        warehouse.execute("create temporary table sales as select id, currency, day, amount from stg_sales")
        joined = "select sum(rate) from sales asof left join silver_rates as rates"
        joined += " on sales.currency = rates.currency and sales.day >= rates.day"
        own = timed(
            lambda: warehouse.execute(
                f"create temporary table joined as {joined.replace('sum(rate)', 'sales.*, rate')}"
            )
        )
        if warehouse.execute(joined).fetchall() != warehouse.execute("select sum(rate) from stg_sales").fetchall():
            raise SystemExit("The lookup and DuckDB's ASOF JOIN give different rates.")
    added = min(looked_up) - min(plain)
    show(f"what an as-of lookup into {_RATES:,} rates adds, against an ASOF JOIN", added, own)
