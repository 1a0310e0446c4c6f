"""What the width of a table costs once a decision has been made on it."""

from pathlib import Path

from benchmarks.commands import load_query, new_project, node_seconds, run, show, write_contract

_ROWS = 1_000
_VALUES = {
    "text": "'word ' || n % 7",
    "integer": "n",
    "decimal(12,2)": "printf('%.2f', n / 8)",
    "date": "date '2025-01-01' + cast(n % 300 as int)",
}


def with_a_decision(scratch: Path) -> None:
    narrow, wide, widest = (_routing_seconds(scratch / f"wide_{width}", width) for width in (20, 200, 1_000))
    show("routing 200 columns after a repair, against 20", wide, narrow)
    show("routing 1,000 columns after a repair, against 200", widest, wide)


def _routing_seconds(folder: Path, width: int) -> float:
    """The columns take the types in turn. The first line has a weight that is no number, and is repaired."""
    project, kinds = new_project(folder), list(_VALUES)
    columns = {f"c{place}": kinds[place % len(kinds)] for place in range(width - 2)}
    report = {"totals": {"measures": {"kg": "sum(kg)"}}}
    write_contract(project, "loads", key=["id"], columns={"id": "text", "kg": "integer"} | columns, reports=report)
    cells = ", ".join(f"{_VALUES[kind]} as {name}" for name, kind in columns.items())
    own = "'L' || n as id, case when n = 0 then 'x' else '1' end as kg"
    load_query(project, "loads", f"select {own}, {cells} from range({_ROWS}) as numbers (n)")
    run(project, "dbt", "build")
    run(project, "rowledger", "repair", "loads", "id=L0", "kg=1", "--note", "Weighed again")
    if f"{_ROWS} = {_ROWS} accepted" not in run(project, "dbt", "build").output:
        raise SystemExit(f"The repair of one of {width} columns has no effect.")
    return node_seconds(project, ".stg_loads.")
