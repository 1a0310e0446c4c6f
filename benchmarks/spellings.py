"""What it costs to read amounts and dates that are not spelt as the engine spells them."""

from functools import partial
from pathlib import Path

import duckdb

from benchmarks.commands import load_query, new_project, run, show, timed, write_contract

_DAY, _CENTS = "date '2020-01-01' + cast(n % 2000 as int)", "cast(hash(n) % 1000000 as bigint)"
_SPELT = {
    "plain": f"{_DAY} as day, printf('%.2f', {_CENTS} / 100) as amount",
    "usual": f"strftime({_DAY}, '%d/%m/%Y') as day, format('£{{:,.2f}}', {_CENTS} / 100) as amount",
    "rare": f"strftime({_DAY}, '%-d %b %Y') as day, format('({{:,.2f}})', {_CENTS} / 100) as amount",
}


def awkward(scratch: Path, rows: int) -> None:
    """Routing is run on one core and stores nothing, so the seconds are those of the CPU."""
    project = new_project(scratch / "spellings")
    for entity, columns in _SPELT.items():
        write_contract(project, entity, columns={"day": "date", "amount": "decimal(12,2)"})
        load_query(project, entity, f"select {columns} from range({rows}) as numbers (n)")
    run(project, "dbt", "build")
    seconds, answers = {}, set()
    with duckdb.connect(project / "warehouse.duckdb", config={"threads": 1}) as warehouse:
        warehouse.execute("set enable_progress_bar = false")

        def ask(query: str) -> None:
            answers.add(warehouse.sql(query).fetchall()[0])

        for entity in _SPELT:
            (compiled,) = (project / "target" / "compiled").rglob(f"stg_{entity}.sql")
            query = f"select count(day), sum(hash(day)), abs(sum(amount)) from (\n{compiled.read_text()}\n)"
            seconds[entity] = min(timed(partial(ask, query)) for _ in range(3))
    if len(answers) != 1:
        raise SystemExit("The spellings give different values.")
    usual, rare = (seconds[entity] - seconds["plain"] for entity in ("usual", "rare"))
    show(f"what £1,250.00 and 27/10/2025 add for {rows:,}, against rarer spellings", usual, rare)
