"""Release 0.2 published slips with a warning. What its closes signed stays, and the open days get today's outcomes."""

import json

from support.project import Project
from support.releases import Released, unpacked

SIGNED = ("--by", "Ines", "--note", "Checked")
HEADER = "ticket,item,day,lb\n"
LOADS = """
business_day: day
columns: {ticket: text, item: text, day: date, lb: integer}
lookups:
  price: {to: prices, by: {item: item}, as_of: {at: day, from: starts}}
derived: {amount: lb * price.price}
reports:
  daily: {grain: [business_day], measures: {weight: sum(lb), money: sum(amount)}}
"""
FIGURES = "select cast(business_day as string), weight, money from published_daily order by 1"


def test_the_upgrade_changes_no_signed_figure_and_asks_nothing_about_what_a_close_saw(tmp_path):
    old = Released(tmp_path / "plant", unpacked("b9e8606", tmp_path / "release"))
    old.contract(
        "prices", {"key": ["item", "starts"], "columns": {"item": "text", "starts": "date", "price": "integer"}}
    )
    old.contract("loads", LOADS)
    old.cli("init", ".")
    old.cli("load", "prices", old.write("prices.csv", "item,starts,price\nash,2025-01-01,2\nash,2025-03-01,3x\n"))
    slips = "A,ash,2025-03-03,10\n1.2E+11,ash,2025-03-03,200\nC,elm,2025-03-03,3000\n"
    old.cli("load", "loads", old.write("a.csv", HEADER + slips))
    old.cli("load", "loads", old.write("b.csv", HEADER + slips + "Brush,Total,2025-03-03,3210\n"))
    old.build()
    old.cli("close", "loads", "2025-03", "--source-complete", *SIGNED)
    old.cli("load", "loads", old.write("c.csv", HEADER + "D,ash,2025-04-01,5\nE,elm,2025-04-01,6\n"))
    old.build()
    signed = ("2025-03-03", 9630, 840)
    assert old.rows(FIGURES) == [signed, ("2025-04-01", 11, 10)]
    old.cli("pack", "loads", "2025-03", "-o", "before.zip")

    project = Project(old.root)
    project.cli("init", ".")
    assert "out of date" in project.cli("status", "loads").output
    (previewed,) = json.loads(project.cli("preview", "loads", "--json").stdout)["entities"]
    assert (previewed["held_by"], {move["to"] for move in previewed["moves"]}) == ([], {"held_price", "missing_price"})
    project.build()
    assert project.rows(FIGURES) == [signed]
    (entity,) = json.loads(project.cli("status", "loads", "--json").stdout)["entities"]
    assert {one["about"] for one in entity["findings"] if one["level"] != "note"} == {"values"}
    project.cli("pack", "loads", "2025-03", "-o", "after.zip")
    for pack in ("before.zip", "after.zip"):
        assert "OK: loads 2025-03 holds." in project.cli("verify", pack).output

    project.cli("reopen", "loads", "2025-03", *SIGNED)
    project.build(ok=False)
    assert "file_warnings" in project.value(
        "select max_by(held_by, finished_at) from rowledger_runs where entity = 'loads'"
    )
