"""Whether two years of closed months slow the daily work down."""

import shutil
from pathlib import Path

import duckdb

from benchmarks.commands import ROUNDS, load_query, new_project, run, show, show_middle, write_contract

_PAIRS = 10_000
_COLUMNS = {"ticket_no": "text", "plant_id": "text", "weighed_on": "date", "kg": "integer"}
_MONTH = """
select
    'T{month}-' || n as ticket_no,
    'P' || n % 10 as plant_id,
    cast(date '2023-01-01' + to_months({month}) + to_days(cast(n % 28 as int)) as date) as weighed_on,
    5000 + hash(n, {month}) % 20000 + case when n % 25 = 0 then {side} * 10 else 0 end as kg
from range({first}, {last}) as numbers (n)
"""


def closed_months(scratch: Path) -> None:
    """A month has 10,000 pairs. A night brings one new line to each side."""
    many, one = _closed(scratch / "many", 24), _closed(scratch / "one", 1)
    rounds: dict[str, list[tuple[float, float]]] = {"preview": [], "build": [], "status": []}
    for night in range(ROUNDS):
        for project in (many, one):
            for side, entity in enumerate(("erp", "scale")):
                load_query(project, entity, _MONTH.format(month=24, side=side, first=night, last=night + 1))
        for command, seconds in rounds.items():
            program = "dbt" if command == "build" else "rowledger"
            seconds.append((run(many, program, command).seconds, run(one, program, command).seconds))
    for command, seconds in rounds.items():
        show_middle(f"a nightly {command} after 24 closed months, against one", seconds)
    for project in (many, one):
        shutil.rmtree(project)


def _closed(folder: Path, months: int) -> Path:
    project = new_project(folder)
    match = {"with": "scale", "amount": {"own": "kg", "theirs": "kg"}, "tolerance": 20}
    match["passes"] = [{"name": "by_ticket", "by": ["ticket_no"]}]
    keys = {"key": ["ticket_no"], "business_day": "weighed_on", "columns": _COLUMNS}
    report = {"grain": ["plant_id", "business_day"], "measures": {"tickets": "count(*)", "weight": "sum(kg)"}}
    write_contract(project, "erp", **keys, matches={"weights": match})
    write_contract(project, "scale", **keys, reports={"daily": report})
    for side, entity in enumerate(("erp", "scale")):
        files = [project / f"{entity}_{month:02}.csv" for month in range(months)]
        for month, file in enumerate(files):
            duckdb.execute(f"copy ({_MONTH.format(month=month, side=side, first=0, last=_PAIRS)}) to '{file}'")
        run(project, "rowledger", "load", entity, *files)
    run(project, "dbt", "build")
    decisions = project / "seeds" / "decisions" / "rowledger_decisions.csv"
    last = f"{2023 + (months - 1) // 12}-{(months - 1) % 12 + 1:02}"
    run(
        project,
        "rowledger",
        "close",
        "erp",
        "2023-01",
        last,
        "--with",
        "scale",
        "--source-complete",
        "--note",
        "Benchmark",
    )
    show(
        f"the decisions file after {months} closed months, for each",
        decisions.stat().st_size / months / 1000,
        unit="KB",
    )
    run(project, "dbt", "build")
    return project
