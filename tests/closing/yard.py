"""A scrap yard: tickets that are paid by a dated price, the ERP's receipts for them, and invoices that get paid."""

import csv
import io
import zipfile

SEED = "seeds/decisions/rowledger_decisions.csv"
TOM, INES = ("--by", "Tom", "--note", "From the paper"), ("--by", "Ines", "--note", "Month end")

PRICES = """
    key: [material, valid_from]
    columns: {material: text, valid_from: date, price: "decimal(9,2)"}
"""
VENDORS = """
    key: [vendor]
    on_change: latest
    sequence_by: arrival
    columns: {vendor: text, name: text}
"""
TICKETS = """
    key: [ticket]
    time_zone: America/Chicago
    business_day: weighed_at
    close: {periods: month}
    approval: {approvers: [Carla], above: {payable: 500}}
    columns: {ticket: text, weighed_at: timestamp, vendor: text, material: text, kg: integer, driver: text}
    lookups:
      rate: {to: prices, by: {material: material}, as_of: {at: business_day, from: valid_from}}
      who: {to: vendors, by: {vendor: vendor}}
    derived:
      payable: cast(kg * rate.price as decimal(12,2))
      vendor_name: who.name
      weekday: cast(extract(dayofweek from business_day) as int)
    reports:
      monthly:
        grain: [vendor, business_period]
        measures:
          tickets: count(*)
          paid: sum(payable)
          tonnes: round(sum(kg * 0.001), 1)
          heaviest: max(kg)
      daily: {grain: [business_day], measures: {weight: sum(kg)}}
      by_weekday: {grain: [weekday], measures: {loads: count(*)}}
"""
RECEIPTS = """
    key: [receipt]
    business_day: posted_on
    columns: {receipt: text, ticket: text, posted_on: date, kg: integer}
    matches:
      weights:
        with: tickets
        amount: {own: kg, theirs: kg}
        tolerance: {amount: 20}
        passes: [{name: by_ticket, by: [ticket]}]
"""
INVOICES = """
    key: [invoice]
    on_change: latest
    sequence_by: arrival
    business_day: dated
    close: {periods: month, unsigned: [paid_on]}
    columns: {invoice: text, dated: date, amount: "decimal(9,2)", paid_on: date}
    reports:
      invoiced: {grain: [business_period], measures: {total: sum(amount)}}
      unpaid: {grain: [business_period], measures: {owed: "sum(case when paid_on is null then amount else 0 end)"}}
"""
HEADERS = {
    "prices": "material,valid_from,price",
    "vendors": "vendor,name",
    "tickets": "ticket,weighed_at,vendor,material,kg,driver",
    "receipts": "receipt,ticket,posted_on,kg",
    "invoices": "invoice,dated,amount,paid_on",
}


def load(project, entity, *lines, **options):
    project.load(entity, "\n".join([HEADERS[entity], *lines, ""]), **options)


def make(project):
    """October is loaded, with one ticket of November."""
    contracts = (PRICES, VENDORS, TICKETS, RECEIPTS, INVOICES)
    for entity, contract in zip(HEADERS, contracts, strict=True):
        project.contract(entity, contract)
    project.sync()
    load(project, "prices", "FE,2025-10-01,0.50", "FE,2025-11-01,0.70", "CU,2025-01-01,6.00", name="prices.csv")
    load(project, "vendors", "V1,Acme", "V2,Bolt 50%\tCo", "V3,Crane")
    tickets = (
        "T1,2025-10-02 08:00,V1,FE,100,Al",
        "T2,2025-10-20 09:00,V2,CU,2040,Bo",
        "T3,2025-11-03 09:00,V1,FE,200,Al",
    )
    load(project, "tickets", *tickets, name="scale.csv")
    load(project, "receipts", "R1,T1,2025-10-02,100", "R2,T2,2025-10-21,2050", "R3,T3,2025-11-03,200")
    load(project, "invoices", "I1,2025-10-05,300,", "I2,2025-10-06,400,")
    project.load("tickets", "Month,tickets,kg\n2025-10,2,2140\n", "--totals", name="totals.csv")
    return project


def table(path, name):
    with zipfile.ZipFile(path) as pack:
        return list(csv.DictReader(io.StringIO(pack.read(name).decode())))
