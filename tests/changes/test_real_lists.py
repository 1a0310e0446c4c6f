"""The changing lists and the rates in ../shared/data, against their known answers."""

import csv
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from support.project import REPOSITORY

DATA = REPOSITORY.parent / "shared" / "data"
pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not DATA.is_dir(), reason="the real files are not at ../shared/data"),
]

COMPANY = [
    "symbol",
    "security",
    "gics_sector",
    "gics_sub_industry",
    "headquarters_location",
    "date_added",
    "cik",
    "founded",
]
CURRENCIES = """
key: [entity, alphabetic_code]
full_extract: true
columns: {entity: text, currency: text, alphabetic_code: text, minor_unit: text, withdrawal_date: text}
exclude: {no_record: withdrawal_date is not null or alphabetic_code is null}
reports: {codes: {measures: {codes: count(*)}}}
"""
INVOICES = """
business_day: invoiced_at
columns: {invoice_no: text, invoiced_at: timestamp, currency: text, amount: "decimal(12,2)"}
lookups: {fx: {to: rates, by: {currency: currency}, as_of: {at: business_day, from: rate_date}, required: true}}
derived: {eur: "cast(round(amount / fx.per_eur, 2) as decimal(12,2))"}
"""
PROBES = """
columns: {currency: text, on_date: date, expected_per_eur: "decimal(12,6)"}
lookups:
  fx: {to: rates, by: {currency: currency}, as_of: {at: on_date, from: rate_date}}
  fresh: {to: rates, by: {currency: currency}, as_of: {at: on_date, from: rate_date, max_age_days: 4}}
derived: {per_eur: fx.per_eur, fresh_per_eur: fresh.per_eur}
"""


def expected(name):
    with (DATA / name / "expected.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def arrival(step):
    return datetime(2025, 1, 1, tzinfo=UTC) + timedelta(step)


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("companies", {"key": ["symbol"], "full_extract": True, "columns": dict.fromkeys(COMPANY, "text")})
    project.contract("currencies", CURRENCIES)
    project.contract("rates", {"columns": {"currency": "text", "rate_date": "date", "per_eur": "decimal(12,6)"}})
    project.contract("invoices", INVOICES)
    project.contract("probes", PROBES)
    for entity in ("rates", "invoices", "probes"):
        project.load(entity, DATA / f"rates/{entity}.csv")
    companies = list(enumerate(sorted((DATA / "sp500/files").iterdir())))
    currencies = sorted((DATA / "currencies/files").iterdir())
    for step, file in companies[1::2]:
        project.load("companies", file, arrived_at=arrival(step))
    project.cli("load", "currencies", *currencies[:3])
    project.build()
    for step, file in reversed(companies[::2]):
        project.load("companies", file, arrived_at=arrival(step))
    project.cli("load", "currencies", *currencies[3:])
    project.held = project.build(ok=False).output, project.value("select codes from published_codes")
    project.cli("withdraw", "currencies", "--batch", currencies[3].name, "--note", "A bare header")
    project.build()
    return project


def test_each_step_of_the_companies_though_they_were_loaded_out_of_order(built):
    assert built.rows("select count(*), count(*) filter (_outcome = 'accepted') from stg_companies") == [(12_573, 503)]
    versions, before = built.rows("select symbol, raw_row_id, _valid_from, _valid_to from history_companies"), {}
    for step, row in enumerate(expected("sp500")):
        at = arrival(step)
        now = {key: id for key, id, start, end in versions if start <= at and not (end and end <= at)}
        changed = sum(before[key] != now[key] for key in before.keys() & now)
        assert (len(now), len(now.keys() - before), changed) == (
            int(row["keys"]),
            int(row["added"]),
            int(row["changed"]),
        )
        assert before.keys() - now == set(row["removed_keys"].split())
        before = now


def test_a_bare_header_is_held_and_removes_nothing_that_is_published(built):
    output, published = built.held
    assert "04_2024-10-21.csv removes 277 of 277 keys" in output
    assert published == built.value("select codes from published_codes") == 277


def test_each_invoice_and_probe_takes_its_rate(built):
    euros = dict(built.rows("select invoice_no, eur from silver_invoices"))
    assert euros == {row["invoice_no"]: Decimal(row["eur"]) for row in expected("rates")}
    assert sum(euros.values()) == Decimal("886458.61")
    assert built.rows("select * from silver_probes where per_eur is distinct from expected_per_eur") == []
    stale = "select currency, year(on_date) from silver_probes where fresh_per_eur is distinct from per_eur order by 1"
    assert built.rows(stale) == [("ISK", 2012), ("RUB", 2023)]
