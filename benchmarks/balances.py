"""The measure on balances. It takes the times of single nodes from dbt's results."""

import shutil
from pathlib import Path

import duckdb

from benchmarks.commands import ROUNDS, load_query, new_project, node_seconds, run, show_middle, timed, write_contract

_COLUMNS = {"account": "text", "day": "date", "amount": "decimal(12,2)", "stated": "decimal(14,2)"}
_MOVEMENTS = """
select
    account, day, amount,
    case when {stating} then
        sum(amount) over (partition by account order by n) + case when n > {rows} / 2 and n % 100 = 0 then 1 else 0 end
    end as stated
from (
    select
        n, 'A' || n % {accounts} as account, date '2025-01-01' + cast(n * 365 // {rows} as int) as day,
        cast((cast(hash(n) % 20000 as int) - 10000) * 0.01 as decimal(12, 2)) as amount
    from range({rows}) as numbers (n)
)
order by n
"""
_RUNNING_SUM = """
create or replace table running as
select raw_row_id, account, day, amount, sum(amount) over (partition by account order by day, raw_row_id) as balance
from silver_moves
"""
_NODES = (".rowledger_stated_cash", ".balance_cash", ".breaks_cash", ".cash_roll_forward", ".published_cash")


def against_a_running_sum(scratch: Path, rows: int) -> None:
    """An account has 100 movements in a year, and one account in 100 has a break."""
    accounts = rows // 100
    for name, stating in {"every tenth": f"n // {accounts} % 10 = 9", "each": "true"}.items():
        project = new_project(scratch / "balances")
        cash = {"by": ["account"], "change": "amount", "stated": {"closing": "stated"}}
        write_contract(project, "moves", business_day="day", columns=_COLUMNS, balances={"cash": cash})
        load_query(project, "moves", _MOVEMENTS.format(rows=rows, accounts=accounts, stating=stating))
        rounds = []
        for turn in range(ROUNDS):
            # Another description makes the build work the balance out again, and nothing else.
            balances = {"cash": cash | {"description": str(turn)}}
            write_contract(project, "moves", business_day="day", columns=_COLUMNS, balances=balances)
            run(project, "dbt", "build", "--threads", "1")
            rounds.append((node_seconds(project, *_NODES), _bare_seconds(project, accounts // 100)))
        show_middle(f"{rows:,} movements, {name} with a balance, against a running sum", rounds)
        shutil.rmtree(project)


def _bare_seconds(project: Path, breaks: int) -> float:
    with duckdb.connect(project / "warehouse.duckdb") as warehouse:
        warehouse.execute("set enable_progress_bar = false")
        if warehouse.sql("select count(*) from breaks_cash").fetchall() != [(breaks,)]:
            raise SystemExit("The balance has other breaks than were put in.")
        return timed(lambda: warehouse.execute(_RUNNING_SUM))
