"""What is held back has no amount twice, and none across currencies."""

import json
from decimal import Decimal

import pytest

INVOICES = """
key: [invoice]
business_day: day
columns: {invoice: text, day: date, devise: text, kg: integer, amount: "decimal(9,2)"}
rules: {light: kg < 100}
reports:
  weights: {grain: [day], measures: {kg: sum(kg)}}
  money: {grain: [devise], measures: {invoices: count(*), amount: sum(amount)}}
  levels: {grain: [day], separate_totals: [day], measures: {level: sum(kg)}}
"""
FILE = """invoice,day,devise,kg,amount
A1,2025-10-01,EUR,10,1.00
A2,2025-10-01,EUR,200,20.00
A3,2025-10-02,JPY,300,3000.00
Total,,,510,
"""


@pytest.fixture(scope="module")
def invoices(new_project):
    project = new_project()
    project.contract("invoices", INVOICES)
    project.sync()
    project.load("invoices", FILE, name="october.csv")
    project.build()
    return project


@pytest.fixture(scope="module")
def status(invoices):
    return json.loads(invoices.cli("status", "--json").stdout)["entities"][0]


@pytest.fixture
def held(status):
    return status["held_back"]


def test_a_files_own_total_holds_nothing_back(held):
    kg, invoices, *_ = held["measures"]
    assert (held["open"], held["counted"], invoices["held"]) == (3, 2, "2")
    assert (Decimal(kg["held"]), Decimal(kg["total"])) == (500, 510)


@pytest.mark.parametrize("measure", ["amount", "level"])
def test_neither_euros_and_yen_nor_two_days_levels_are_added_up(held, measure):
    (found,) = (one for one in held["measures"] if one["measure"] == measure)
    assert [found[key] for key in ("held", "total", "share")] == [None, None, None]


def test_a_bridge_says_that_a_sum_of_currencies_is_no_amount(invoices, status):
    note = "amount takes every devise together here. That checks the figures, and is no amount."
    assert note in status["bridges"][0]["notes"]
    signed = ("--by", "Ines", "--note", "Checked")
    for reason in invoices.rows("select distinct _reason from quarantine_invoices"):
        invoices.cli("waive", "invoices", "--reason", *reason, *signed)
    invoices.build()
    closed = invoices.cli("close", "invoices", "2025-10", "--source-complete", "--allow-gaps", *signed)
    assert note in " ".join(closed.output.split())
