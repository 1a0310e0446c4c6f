"""Release 0.2 published slips with a warning. What its closes signed stays, and the open days get today's outcomes."""

import json

import pytest
from closing.yard import table
from support.project import Project
from support.releases import SECOND, Released, unpacked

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


@pytest.mark.long
def test_the_upgrade_changes_no_signed_figure_and_asks_nothing_about_what_a_close_saw(tmp_path):
    old = Released(tmp_path / "plant", unpacked(SECOND, tmp_path / "release"))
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


@pytest.mark.long
def test_the_pairs_of_an_old_close_are_packed_as_they_were_and_can_be_adjusted_or_restated(tmp_path):
    old = Released(tmp_path / "plant", unpacked(SECOND, tmp_path / "release"))
    keys = {"key": ["id"], "business_day": "day", "columns": {"id": "text", "day": "date", "kg": "integer"}}
    match = {"with": "scale", "amount": {"own": "kg", "theirs": "kg"}, "passes": [{"name": "by_id", "by": ["id"]}]}
    old.contract("books", keys | {"matches": {"weights": match | {"tolerance": 5}}})
    old.contract("scale", keys)
    old.cli("init", ".")
    old.cli("load", "books", old.write("books.csv", "id,day,kg\nA,2025-03-03,10\nB,2025-03-04,20\nC,2025-03-04,7\n"))
    old.cli("load", "scale", old.write("scale.csv", "id,day,kg\nA,2025-03-03,10\nB,2025-03-04,22\n"))
    old.build()
    old.cli("close", "books", "2025-03", "--source-complete", "--carry-forward", *SIGNED)
    old.build()
    lines = "select cast(business_day as string), _status, records, amount from published_weights"
    lines += " where _side = 'own' order by 1, 2"
    signed = old.rows(lines)
    old.cli("pack", "books", "2025-03", "-o", "old.zip")

    project = Project(old.root)
    project.cli("init", ".")
    project.contract("books", keys | {"matches": {"weights": match}})
    project.build()
    assert project.rows(lines) == signed
    assert "the 3 items of the match weights" in project.cli("verify", "old.zip").output
    unsealed = project.copy()
    project.cli("pack", "books", "2025-03", "-o", "pack.zip")
    assert sorted(
        (row["status"], row["settled"]) for row in table(project.root / "pack.zip", "matches/weights.csv")
    ) == [*[("agreed", "")] * 2, ("unmatched", "carried forward"), *[("within_tolerance", "")] * 2]
    project.cli("repair", "books", "id=A", "kg=11", *SIGNED)
    project.build(ok=False)
    project.cli("adjust", "books", "--into", "2025-04", *SIGNED)
    project.build()
    assert project.rows(lines) == [*signed, ("2025-04-01", "agreed", -1, -10), ("2025-04-01", "differs", 1, 11)]

    unsealed.cli("withdraw", "books", "id=C", *SIGNED)
    unsealed.build(ok=False)
    assert "cannot be given one" in unsealed.cli("adjust", "books", "--into", "2025-04", *SIGNED, ok=False).output
    assert "2025-03-04: records 2 -> 1" in unsealed.cli("close", "books", "2025-03", "--restate", *SIGNED).output
    unsealed.build()
    assert unsealed.rows(lines) == [line for line in signed if line[1] != "unmatched"]


@pytest.mark.long
def test_what_was_approved_counts_and_what_waited_still_waits_and_can_be_approved(tmp_path):
    old = Released(tmp_path / "plant", unpacked(SECOND, tmp_path / "release"))
    keys = {"key": ["id"], "business_day": "day", "columns": {"id": "text", "day": "date", "kg": "integer"}}
    keys["reports"] = {"daily": {"grain": ["business_day"], "measures": {"weight": "sum(kg)"}}}
    old.contract("loads", keys | {"approval": {"approvers": ["Carla"], "above": {"kg": 100}}})
    old.cli("init", ".")
    old.cli("load", "loads", old.write("a.csv", "id,day,kg\nA,2025-03-03,10\nB,2025-04-01,20\n"))
    old.build()
    first, second = old.column("select raw_row_id from silver_loads order by id")
    old.decide("repair", first, "kg=1000")
    old.cli("approve", "loads", "--by", "Carla")
    old.build()
    old.decide("close", "2025-03", "--source-complete")
    old.cli("approve", "loads", "--by", "Carla")
    old.decide("repair", second, "kg=2000")
    old.build()
    figures = "select weight, _period_status from published_daily order by business_day"
    assert old.rows(figures) == [(1000, "closed"), (20, "open")]
    old.cli("pack", "loads", "2025-03", "-o", "before.zip")

    project = Project(old.root)
    project.cli("init", ".")
    project.build()
    assert project.rows(figures) == [(1000, "closed"), (20, "open")]
    project.cli("approve", "loads", "--by", "Carla")
    project.build()
    assert project.rows(figures) == [(1000, "closed"), (2000, "open")]
    project.cli("pack", "loads", "2025-03", "-o", "after.zip")
    for pack in ("before.zip", "after.zip"):
        project.cli("verify", pack)
        assert [row["weight"] for row in table(project.root / pack, "published/daily.csv")] == ["1000"]
