"""What becomes of the lines that the loader marks as no records, and how a person overrules that."""

import json

import pytest

pytestmark = pytest.mark.both_engines

LINES = "name,kg\na,5\nb,7\nSubtotal,12\nname,kg\nc,1\nSubtotal,1\nTotal,14\n"
REASONS = "select _line, _outcome, _reason from stg_{} where _line > 3 order by _line"
COLUMNS = {"name": "text", "kg": "integer"}


def test_a_total_is_quarantined_or_excluded_until_it_is_accepted_or_repaired(project):
    project.contract("held", {"columns": COLUMNS, "exclude": {"total_line": "name = 'Total'"}})
    project.contract("skipped", {"columns": COLUMNS, "total_lines": "exclude"})
    for entity in ("held", "skipped"):
        project.load(entity, LINES + "A,0\n", name="may.csv")
    output = project.build(ok=False).output
    assert "file_totals: may.csv: line 8 gives 14 as the total of 'kg', but the lines add up to 13." in output
    assert project.rows(REASONS.format("held"))[:5] == [
        (4, "quarantined", "total_line"),
        (5, "quarantined", "invalid_kg"),
        (6, "accepted", None),
        (7, "quarantined", "total_line"),
        (8, "excluded", "total_line"),
    ]
    assert project.column("select _reason from excluded_skipped order by _line") == [
        "total_line",
        "repeated_header",
        "total_line",
        "total_line",
    ]
    (status,) = json.loads(project.cli("status", "skipped", "--json", ok=False).stdout)["entities"]
    assert status["complete"]["answer"] == "no"
    assert {one["name"]: one["level"] for one in status["findings"]} == {"file_totals": "hold", "look_alikes": "note"}

    batch = project.value("select batch_id from rowledger_batches where entity = 'skipped'")
    project.cli("accept", "skipped", f"{batch}-4", "--note", "A firm of that name")
    project.cli("repair", "skipped", f"{batch}-7", "name=d", "--note", "Mistyped")
    project.cli("accept", "skipped", "--batch", batch, "--note", "The total is wrong")
    project.build("--select", "rowledger_decisions", "stg_skipped+")
    assert project.column("select name from silver_skipped order by kg, name") == ["A", "c", "d", "a", "b", "Subtotal"]
    (status,) = json.loads(project.cli("status", "skipped", "--json").stdout)["entities"]
    assert status["complete"]["answer"] == "unknown" and "add up" not in status["complete"]["summary"]
