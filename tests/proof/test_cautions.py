"""What passes every check, and still may not be the figure that people mean."""

import re

import pytest

pytestmark = pytest.mark.both_engines

SEED = "seeds/decisions/rowledger_decisions.csv"
LOADS = """
key: [ticket]
business_day: day
columns: {ticket: text, item: text, day: date, kg: integer}
lookups:
  price: {to: prices, by: {item: item}, as_of: {at: day, from: starts}}
derived: {amount: kg * price.price}
"""
HEADER = "ticket,item,day,kg\n"
SIGNED = ("--by", "Ines", "--note", "Checked")


def test_a_held_price_a_returned_line_and_an_older_decisions_file_are_told(project):
    def load(entity, content):
        return re.search(r"landed as batch (\w+)", project.load(entity, content).output)[1]

    project.contract("prices", {"columns": {"item": "text", "starts": "date", "price": "integer"}})
    project.contract("loads", LOADS)
    prices = load("prices", "item,starts,price\nash,2025-10-01,2\nash,2025-11-01,3x\nelm,2025-11-01,4x\n")
    first = load("loads", HEADER + "A,ash,2025-11-03,10\nB,ash,2025-11-03,100\n")
    said = project.build().output
    assert f"The lookup price goes without 1 quarantined line of prices (such as {prices}-3)" in said
    assert "withdrawn_copies" not in said and "decisions_lost" not in said

    project.cli("withdraw", "loads", f"{first}-3", *SIGNED)
    again = load("loads", HEADER + "B,ash,2025-11-03,100\n")
    returned = f"{again}-2 counts, and is a copy of {first}-3, which was withdrawn"
    assert returned in project.build().output
    assert project.value("select sum(amount) from silver_loads") == 220
    older = project.read(SEED)
    closed = project.cli("close", "loads", "2025-11-03", "--source-complete", *SIGNED).output
    assert returned in closed and "goes without 1 quarantined line" in closed
    project.build()

    project.write(SEED, older)
    project.cli("repair", "prices", f"{prices}-3", "price=3", *SIGNED)
    project.cli("withdraw", "loads", f"{again}-2", *SIGNED)
    said = project.build().output
    assert "of the rows that close or reopen days. Days that were signed may now be open" in said
    assert "lookups_held" not in said and "withdrawn_copies" not in said
    assert project.value("select sum(amount) from silver_loads") == 30


def test_an_old_copy_that_undoes_a_correction_and_a_report_changed_by_hand_are_told(project):
    keys = {"key": ["ticket"], "columns": {"ticket": "text", "day": "date", "kg": "integer"}, "business_day": "day"}
    arrival = {"on_change": "latest", "sequence_by": "arrival"}
    report = {"reports": {"daily": {"grain": ["business_day"], "measures": {"total": "sum(kg)"}}}}
    project.contract("loads", keys | arrival | report)
    project.contract("apart", keys | arrival)
    project.contract("lists", keys | {"full_extract": True})
    monday, tuesday = "ticket,day,kg\nA,2025-11-03,10\nB,2025-11-03,200\n", "ticket,day,kg\nA,2025-11-03,11\n"
    copies = {}
    for entity, between in {
        "loads": tuesday,
        "apart": tuesday.replace("A", "C"),
        "lists": tuesday + "B,2025-11-03,200\n",
    }.items():
        project.load(entity, monday, name="mon.csv")
        project.load(entity, between, name="tue.csv")
        copies[entity] = re.search(r"as batch (\w+)", project.load(entity, monday, name="mon (1).csv").output)[1]
    cures = {entity: f"rowledger withdraw {entity} --batch {batch}" for entity, batch in copies.items()}
    said = project.build().output
    assert "mon (1).csv has the same bytes as mon.csv, and undoes changes" in said
    assert [entity for entity, cure in cures.items() if cure in said] == ["loads", "lists"]
    assert project.value("select total from published_daily") == 210
    assert "old_copies" in project.cli("status", "loads").output

    project.cli("withdraw", "loads", "--batch", copies["loads"], *SIGNED)
    project.load("lists", tuesday + "B,2025-11-03,201\n")
    assert "old_copies" not in project.build().output
    assert project.value("select total from published_daily") == 211
    assert "outside dbt" not in project.cli("status", "loads").output
    project.execute("update published_daily set total = 1211")
    assert "published_daily was changed outside dbt" in project.cli("status", "loads").output
