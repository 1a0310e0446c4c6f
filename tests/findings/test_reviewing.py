"""A close is refused over a finding to review until it is acknowledged, and the approver and the pack see that."""

import io
import json
import re
import zipfile

import openpyxl
import pytest

pytestmark = pytest.mark.both_engines

SIGNED = ("--by", "Ines", "--note", "Checked")
PRICES = {"key": ["item", "starts"], "columns": {"item": "text", "starts": "date", "price": "integer"}}
LOADS = """
key: [ticket]
business_day: day
columns: {ticket: text, item: text, site: text, day: date, lb: integer}
lookups:
  price: {to: prices, by: {item: item}, as_of: {at: day, from: starts}}
derived: {amount: lb * price.price}
approval: {approvers: [Carla]}
reports:
  daily: {grain: [business_day, site], measures: {money: sum(amount)}}
"""
TICKETS = (
    "ticket,item,site,day,lb\nA,ash,South,2025-02-03,10\nB,ash,North,2025-03-03,100\nC,ash,Ｎｏｒｔｈ,2025-03-04,1000\n"
)


def levels(project):
    (entity,) = json.loads(project.cli("status", "loads", "--json").stdout)["entities"]
    return {one["name"]: one["level"] for one in entity["findings"]}, entity


def test_a_close_waits_for_each_finding_of_its_days_and_of_its_parent(project):
    def close(period, *names, **options):
        acknowledged = [word for name in names for word in ("--acknowledge", name)]
        return project.cli("close", "loads", period, *acknowledged, *SIGNED, **options).output

    project.contract("prices", PRICES)
    project.contract("loads", LOADS)
    project.load("prices", "item,starts,price\nash,2025-01-01,2\n")
    project.load("loads", TICKETS)
    refused = project.load("loads", "Month,Count,Net weight\n2025-03,2,6100\n", "--totals", ok=False).output
    assert "'Net weight'" in refused and not list(project.root.glob("landing/loads.totals/*"))
    project.load("loads", "Month,Count,lb\n2025-02,1,10\n2025-03,2,6100\n", "--totals")
    project.build()
    assert levels(project)[0] == {"look_alikes": "review", "source_balance": "review"}

    assert "lb and row_count by business_period" in close("2025-02")
    project.load("loads", "Month,Count,lb\n2025-02,1,11\n", "--totals")
    assert (
        "would be refused. To review: source_balance"
        in project.cli("approve", "loads", "--by", "Carla", ok=False).output
    )
    project.load("loads", "Month,Count,lb\n2025-02,1,10\n", "--totals")
    project.cli("approve", "loads", "--by", "Carla")
    project.load("prices", "item,starts,price\nelm,2025-01-01,4\nELM,2025-01-01,5\n")
    project.build()
    refused = close("2025-03", "source_balance", "file_totals", ok=False)
    assert re.findall(r"To review(.*?): (\w+):", refused) == [
        ("", "look_alikes"),
        (" in prices, which it reads", "look_alikes"),
    ]
    assert "--acknowledge file_totals: that is no finding to review" in refused

    close("2025-03", "source_balance", "look_alikes")
    asked = project.cli("approve", "loads", "--by", "Carla").output
    acknowledged = [("source_balance", "loads"), ("look_alikes", "loads"), ("look_alikes", "prices")]
    assert sorted(re.findall(r"Acknowledged (\w+) of (\w+)", asked)) == sorted(acknowledged) and "'Ｎｏｒｔｈ'" in asked
    project.build()
    found, entity = levels(project)
    assert found == {"look_alikes": "note", "source_balance": "note"}
    assert entity["complete"]["answer"] == "no"

    project.cli("pack", "loads", "2025-03", "-o", "march.zip")
    assert "acknowledged source_balance" in project.cli("verify", "march.zip").output
    with zipfile.ZipFile(project.root / "march.zip") as pack:
        (signature,) = json.loads(pack.read("manifest.json"))["signatures"]
        summary = [row[:2] for row in openpyxl.load_workbook(io.BytesIO(pack.read("close.xlsx")))["Summary"].values]
    assert sorted((one["name"], one["entity"]) for one in signature["acknowledged"]) == sorted(acknowledged)
    assert dict(summary)["Known to be complete by"] == "the signer's declaration"
    assert sum("Acknowledged" in str(words) for _, words in summary) == 3

    # A price that is mistyped after the close takes no signed ticket out.
    project.load("prices", "item,starts,price\nash,2025-03-01,3x\n")
    project.load("loads", "ticket,item,site,day,lb\nD,ash,South,2025-04-01,7\n")
    project.build()
    assert project.value("select sum(money) from published_daily") == 2220
    assert project.rows("select ticket, _reason from quarantine_loads") == [("D", "held_price")]
    assert levels(project)[0]["lookups_held"] == "review"


def test_one_pack_of_periods_that_one_command_closed_has_what_was_acknowledged_in_each(project):
    project.contract("prices", PRICES)
    project.contract("loads", LOADS.replace("approval: {approvers: [Carla]}\n", ""))
    project.load("prices", "item,starts,price\nash,2025-01-01,2\n")
    project.load("loads", TICKETS)
    project.load("loads", "Month,Count,lb\n2025-02,1,10\n2025-03,2,6100\n", "--totals")
    project.build()
    names = ("--acknowledge", "source_balance", "--acknowledge", "look_alikes")
    project.cli("close", "loads", "2025-02", "2025-03", *names, *SIGNED)
    project.cli("pack", "loads", "2025-02", "2025-03", "-o", "both.zip")
    assert sorted(re.findall(r"acknowledged (\w+):", project.cli("verify", "both.zip").output)) == sorted(names[1::2])


def test_upper_is_advised_only_where_it_joins_the_look_alikes_and_a_derived_grain_is_watched_too(project):
    def contract(grain, **keys):
        report = {"grain": [grain], "measures": {"lb": "sum(lb)"}}
        project.contract("loads", {"columns": {"yard": "text", "lb": "integer"}, "reports": {"yards": report}} | keys)

    def cures():
        project.build()
        return [one["cure"] for one in levels(project)[1]["findings"] if one["name"] == "look_alikes"]

    contract("yard")
    assert "GRAIN" not in project.load("loads", "yard,lb\nNorth,1\nNORTH,20\n").output
    name, sql = re.search(r"add (\w+): (\S+) under derived", cures()[0]).groups()
    contract(name, derived={name: sql})
    assert cures() == []
    assert project.rows(f"select {name}, lb from published_yards") == [("NORTH", 21)]
    project.load("loads", "yard,lb\nNorth.,300\n")
    (cure,) = cures()
    assert "upper(" not in cure
