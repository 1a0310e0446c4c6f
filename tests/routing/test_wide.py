"""A table of many columns is typed in lists."""

import pytest

pytestmark = pytest.mark.both_engines

CELLS = {
    "text": "ash",
    "integer": "7",
    "decimal(9,2)": '"1,250.50"',
    "date": "27 Oct 2025",
    "timestamp": "2025-10-27 08:30",
}
COLUMNS = {f"c{place}": list(CELLS)[place % len(CELLS)] for place in range(60)}


def test_each_column_keeps_its_own_value_reason_and_repair(project):
    def line(id, **changed):
        return ",".join([id, *(changed.get(name, CELLS[kind]) for name, kind in COLUMNS.items())]) + "\n"

    project.contract("loads", {"key": ["id"], "columns": {"id": "text"} | COLUMNS})
    lines = [line("A", c6="1", c11="2"), line("B", c56="x"), line("B", c56="x"), line("C", c8="03/04/2025")]
    project.load("loads", ",".join(["id", *COLUMNS]) + "\n" + "".join(lines))
    project.build()
    assert project.column("select _reason from quarantine_loads order by _line") == [
        "invalid_c56",
        "invalid_c56",
        "ambiguous_c8",
    ]
    first = project.value("select min(raw_row_id) from quarantine_loads")
    project.cli("repair", "loads", first, "c56=9", "--note", "Weighed again")
    assert "4 = 2 accepted + 1 quarantined + 1 excluded  PASS" in project.build().output
    assert project.rows("select c1, c6, c11, c56, c57 * 2 from silver_loads order by id") == [
        (7, 1, 2, 7, 2501),
        (7, 7, 7, 9, 2501),
    ]
