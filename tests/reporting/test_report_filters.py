"""A published report on the dashboard: its filters, its totals and its download."""

import random
from decimal import Decimal

import pytest
from playwright.sync_api import expect
from reporting.answers import found, page, published, with_lists
from reporting.reading import choose, downloaded

from rowledger.dashboard.page import MOST_BYTES
from rowledger.values.units import units_among

SITES = ["P1", "P10", "P11", "MRF", "TDS - MRF", "mrf"]
ROWS = [
    {"site": site, "truck": f"T{truck}", "day": f"2025-{month:02}-{day:02}", "kg": f"{place + day}.{truck}1"}
    for month in (9, 10, 11)
    for day in range(1, 11)
    for place, site in enumerate(SITES)
    for truck in range(3)
]


def matching(rows, _period="", **values):
    return [row for row in rows if row["day"].startswith(_period) and values.items() <= row.items()]


def true_total(rows, **values):
    return [[f"{sum(Decimal(row['kg']) for row in matching(rows, **values)):,}"]]


@pytest.fixture
def report(visit):
    return lambda rows, **options: visit(
        page({"loads": with_lists(found(), report=published(rows, **options))})
    ).locator(".report")


def test_a_filter_takes_the_exact_value_and_the_download_follows_it(report):
    shown = report(ROWS)
    for values in ({}, {"site": "MRF"}, {"day": "2025-09-03", "truck": "T1"}, {"_period": "2025-10", "site": "P1"}):
        assert choose(shown, **values) == true_total(ROWS, **values)
        header, *lines = downloaded(shown)
        assert header == ["site", "truck", "day", "kg", "_period_status"]
        assert sorted(lines) == sorted([*row.values(), "open"] for row in matching(ROWS, **values))
    assert choose(shown, _period="2025-10", day="2025-09-03") == []
    expect(shown.locator("tfoot")).to_have_text("No row matches.")


def test_a_cut_report_gives_the_whole_total_or_none_and_no_part_as_a_download(report):
    shown = report(ROWS, most=200)
    for values, is_listed in (
        ({}, False),
        ({"_period": "2025-09"}, False),
        ({"_period": "2025-10", "site": "P1"}, False),
        ({"_period": "2025-11", "site": "P1", "truck": "T2"}, True),
    ):
        assert choose(shown, **values) == true_total(ROWS, **values)
        expect(shown.locator(".download")).to_be_visible(visible=is_listed)
        expect(shown.get_by_text("rowledger export daily")).to_be_visible(visible=not is_listed)
    assert choose(shown, _period="2025-10", site="P1", truck="T2") == []
    expect(shown.locator("tbody tr")).to_have_count(1)
    expect(shown.locator("tfoot")).to_contain_text("No total")
    expect(shown.locator(".download")).to_be_hidden()


def test_a_report_too_large_for_the_page_keeps_its_totals(visit):
    chance = random.Random(1)
    rows = [ROWS[n % len(ROWS)] | {"truck": chance.randbytes(30).hex()} for n in range(30_000)]
    html = page({"loads": with_lists(found(), report=published(rows))})
    assert len(html.encode()) <= MOST_BYTES
    shown = visit(html).locator(".report")
    assert choose(shown, _period="2025-09", site="MRF") == true_total(rows, _period="2025-09", site="MRF")
    expect(shown.locator("tbody tr")).to_have_count(0)
    assert choose(shown, truck=rows[0]["truck"]) == []


def test_currencies_and_averages_are_not_added_up(report):
    amounts = {"EUR": ["0.1", "0.2"], "USD": ["-5", "-0.25"]}
    rows = [
        {
            "currency": currency,
            "day": f"2025-10-0{day}",
            "kg": kg,
            "mean": "3.3349999999999995" if day == 1 else "0.333333",
        }
        for currency, own in amounts.items()
        for day, kg in enumerate(own, 1)
    ]
    shown = report(rows, inexact=["mean"])
    assert choose(shown) == [["EUR", "0.3", "not a sum"], ["USD", "-5.25", "not a sum"]]
    assert choose(shown, currency="USD") == [["USD", "-5.25", "not a sum"]]
    expect(shown.locator("tbody [data-label=mean]")).to_have_text(["0.33", "3.34"])
    expect(shown.page.locator(".totals [data-label=kg]")).to_have_text(["0.3", "-5.25"])


def test_the_columns_that_name_a_unit():
    units = ["currency", "currency_code", "doc_ccy", "uom", "unit", "weight_unit", "unit_of_measure_code"]
    assert units_among([*units, "business_unit", "unit_id", "unit_price", "community"], []) == units


def test_a_column_of_currency_codes_is_a_unit_whatever_its_name():
    values = [("EUR", "TOP"), ("chf", "MID"), ("Euro", "LOW"), (None, None), (None, None)]
    rows = [{"waehrung": money, "shelf": shelf, "year": 2025} for money, shelf in values]
    assert units_among(["waehrung", "shelf", "year"], rows) == ["waehrung"]
    assert units_among(["a", "b"], [{"a": "€", "b": "RMB"}, {"a": "US$", "b": "USD"}]) == ["a", "b"]


def test_the_download_holds_no_formula_and_keeps_signs_and_empty_values(report):
    sites = {"=1+1": "'=1+1", 'a,"b"\n@c': 'a,"b"\n\'@c', "x;-2": "x;'-2", None: ""}
    shown = report([{"site": site, "day": "2025-10-01", "kg": "-1.50"} for site in sites])
    assert downloaded(shown)[1:] == [[cell, "2025-10-01", "-1.50", "open"] for cell in sites.values()]
    assert choose(shown, site="(empty)") == [["-1.50"]]


def test_with_no_scripts_the_totals_are_those_of_the_whole_report(browser):
    tab = browser.new_page(java_script_enabled=False, offline=True)
    tab.set_content(page({"loads": with_lists(found(), report=published(ROWS, most=200))}))
    assert [tab.locator(".report tfoot .n").all_text_contents()] == true_total(ROWS)
    periods = [true_total(ROWS, _period=period)[0][0] for period in ("2025-11", "2025-10", "2025-09")]
    assert tab.locator(".totals [data-label=kg]").all_text_contents() == periods
    tab.close()
