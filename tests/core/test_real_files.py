"""The public files in ../shared/data, under contracts written by hand, against their known answers."""

from decimal import Decimal

import pytest
from support.project import REPOSITORY

DATA = REPOSITORY.parent / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the real files are not at ../shared/data")

WEIGHBRIDGE = """
business_day: report_date
columns:
  report_date: date
  load_time: timestamp
  load_type: text
  load_weight: {type: "decimal(18,4)", required: true, max: 80000}
  dropoff_site: {type: text, required: true}
rules:
  has_weight: load_weight > 0
"""
TICKETS = WEIGHBRIDGE.replace(
    "columns:", "key: load_id\ncolumns:\n  load_id: integer\n  route_type: text\n  route_number: text"
)
WEIGHTS = """
reports:
  {}: {{grain: [dropoff_site, business_day], measures: {{total: sum(load_weight)}}}}
"""
RETAIL = """
business_day: invoice_date
time_zone: Europe/London
columns:
  invoice_no: text
  stock_code: text
  description: text
  quantity: integer
  invoice_date: timestamp
  unit_price: decimal(9,2)
  customer_id: integer
  country: text
rules:
  has_price: unit_price > 0
derived:
  amount: quantity * unit_price
reports:
  sales: {grain: [country, business_day], measures: {total: sum(amount)}}
"""
SPENDING = """
key: [date, supplier, transaction_number, amount]
business_day: date
date_order: dmy
columns:
  date: {type: date, aliases: [Transaction Date, Payment Date]}
  supplier: {type: text, aliases: [Supplier Name]}
  transaction_number: {type: text, aliases: [Invoice No.]}
  amount: {type: "decimal(14,2)", aliases: [Inc VAT (where applicable), Invoice total]}
  expense_type: {type: text, aliases: [A/C - Type of Expenditure]}
  expense_area: {type: text, aliases: [C/C - Business Area]}
  description: text
derived:
  month: cast(date_trunc('month', business_day) as date)
reports:
  spend: {grain: [supplier, month], measures: {total: sum(amount)}}
"""


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("loads", WEIGHBRIDGE + WEIGHTS.format("daily_loads"))
    project.contract("tickets", TICKETS + WEIGHTS.format("daily_tickets"))
    project.contract("retail", RETAIL)
    project.contract("spending", SPENDING)
    project.sync()
    days = sorted((DATA / "retail").glob("*.csv"))
    project.cli("load", "loads", DATA / "weighbridge" / "loads_2021.csv")
    project.cli("load", "tickets", DATA / "weighbridge" / "tickets.xlsx")
    project.cli("load", "spending", *sorted((DATA / "spending").glob("*.csv")))
    project.cli("load", "retail", *days[:10])
    project.build()
    project.cli("load", "retail", *days[10:])
    return project, project.build().output


@pytest.mark.parametrize(
    ("line", "report", "lines", "total", "reasons"),
    [
        (
            "loads: 26157 = 25101 accepted + 1056 quarantined + 0 excluded  PASS",
            "daily_loads", 818, "306209308.5394",
            {"missing_load_weight": 1048, "has_weight": 3, "out_of_range_load_weight": 5},
        ),
        (
            "tickets: 500 = 496 accepted + 4 quarantined + 0 excluded  PASS",
            "daily_tickets", 398, "912750", {"missing_load_weight": 3, "key_conflict": 1},
        ),
        (
            "retail: 42481 = 42208 accepted + 273 quarantined + 0 excluded  PASS",
            "sales", 107, "748957.02", {"has_price": 273},
        ),
        (
            "spending: 367 = 346 accepted + 2 quarantined + 19 excluded  PASS",
            "spend", 152, "49859722.23", {"missing_date": 1, "key_conflict": 1},
        ),
    ],
)  # fmt: skip
def test_a_job_gives_its_known_answer(built, line, report, lines, total, reasons):
    project, output = built
    assert line in output
    assert project.rows(f"select count(*), sum(total) from published_{report}") == [(lines, Decimal(total))]
    assert dict(project.rows(f"select _reason, count(*) from quarantine_{line.split(':')[0]} group by 1")) == reasons
