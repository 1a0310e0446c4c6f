"""The dashboard's page, as text and in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from reporting.answers import check, found, page, with_lists

from rowledger.dashboard.page import MOST_BYTES
from rowledger.findings import Finding

HOSTILE = "</script><img src=x onerror=alert(1)><b>&amp;%{x}"
EXACT = "12345678901234567890.12"


def tooltip(tab, chart):
    bar = tab.locator(f".chart[aria-label^='{chart}'] .point path").first
    bar.scroll_into_view_if_needed()
    bar.hover(force=True)
    return tab.locator(f".chart[aria-label^='{chart}'] .hovertext")


def test_users_text_stays_text_and_figures_stay_exact_in_tables_and_tooltips(visit):
    checks = [Finding("values_unchanged", "hold", 30, [{HOSTILE: HOSTILE}], HOSTILE, HOSTILE)]
    tab = visit(
        page({"loads": with_lists(found(verdict="HOLD", text=HOSTILE, checks=checks), text=HOSTILE, amount=EXACT)})
    )
    expect(tab.locator("#verdict")).to_contain_text("HOLD")
    expect(tab.locator(".chart svg .sankey-node")).to_have_count(5)
    for place in ("#queue .cells", "#queue .owners", "#queue select[name=owner]", "#checks td", ".report tbody td"):
        expect(tab.locator(place).first).to_contain_text(HOSTILE)
    for place in ("#today", ".report select[name=site]"):
        expect(tab.locator(place)).to_contain_text(HOSTILE)
    expect(tab.locator("img")).to_have_count(0)
    expect(tooltip(tab, "Quarantined lines by batch")).to_contain_text(HOSTILE)
    expect(tooltip(tab, "kg by day")).to_contain_text("12,345,678,901,234,567,890.12")
    expect(tab.locator(".published tfoot")).to_contain_text("24,691,357,802,469,135,780.24")
    expect(tab.locator("#checks .cut")).to_contain_text("the first 1 of 30 rows")


def test_the_queue_and_a_folded_entity_are_worked_by_keyboard(visit):
    entities = {name: with_lists(found(quarantined=10), rows=10) for name in ("a", "b", "c", "d")}
    tab = visit(page(entities))
    shown = tab.locator("#queue .stacked tbody tr:visible")
    expect(shown).to_have_count(15)
    tab.get_by_role("button", name="Show more").press("Enter")
    expect(shown).to_have_count(40)
    expect(tab.locator("#queue [role=status]")).to_be_focused()
    tab.get_by_label("Search").press_sequentially("B1-7 p1")
    expect(shown).to_have_count(4)
    tab.get_by_label("Search").fill("")
    tab.get_by_label("Overdue only").press("Space")
    expect(tab.locator("#queue [role=status]")).to_have_text("Showing 15 of 20 that match.")
    tab.locator("select[name=owner]").press("l")
    expect(tab.locator("#queue [role=status]")).to_have_text("None of these lines matches.")

    tab.locator("#overview").get_by_role("link", name="d").press("Enter")
    expect(tab.locator("#entity-d .chart[data-drawn]")).to_have_count(5)
    expect(tab.locator("#entity-c .chart[data-drawn]")).to_have_count(0)


def test_a_search_looks_at_values_and_says_when_the_list_is_cut(visit, tmp_path):
    tab = visit(page({"loads": with_lists(found(quarantined=5000, text="14250"), rows=30, text="14250")}))
    search, status = tab.get_by_label("Search"), tab.locator("#queue [role=status]")
    cut = " This list is cut, so there may be more. For all, run: rowledger quarantine loads -o queue.xlsx"
    for words, said in {
        "line 5": "Showing 1 of 1 that match.",
        "14,250": "Showing 15 of 30 that match.",
        "425": "None",
        "column": "None",
    }.items():
        search.fill(words)
        expect(status).to_have_text(said.replace("None", "None of these lines matches.") + cut)
    search.fill("line 5")
    tab.goto("about:blank")
    tab.go_back()
    expect(tab.locator("#queue .stacked tbody tr:visible")).to_have_count(15)
    expect(search).to_have_value("")
    tab.locator(".owners button").click()
    expect(status).to_contain_text("Showing 15 of 15 that match.")


def test_it_fits_a_phone_and_follows_light_and_dark(visit):
    wide = with_lists(found(text="w" * 300), text="w" * 300, columns=20, amount=EXACT)
    tab = visit(page({"loads": wide, "sites": found(run=None)}), viewport={"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    expect(tab.locator("body")).to_have_css("background-color", "rgb(243, 244, 246)")
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(15, 19, 25)")
    expect(tab.locator(".chart .node-label").first).to_have_css("fill", "rgb(232, 235, 240)")


@pytest.mark.parametrize(
    ("entities", "rows", "columns", "note"),
    [(1, 1000, 20, "of 10,000,000 open lines"), (600, 10, 3, "of 600 entities in detail")],
)
def test_the_page_is_bounded_and_says_what_is_cut(entities, rows, columns, note):
    text = "<é>" * 2000
    entity = with_lists(found(quarantined=10_000_000, text=text), rows=rows, columns=columns, text=text, batches=5000)
    html = page({f"loads_{n}": entity for n in range(entities)})
    assert len(html.encode()) <= MOST_BYTES < 5_000_000
    assert note in html
    assert "of 5,000 batches" in html
    assert "10,000,010" in html


@pytest.mark.parametrize(
    ("entities", "word"),
    [
        ({}, "Not built"),
        ({"loads": found(run=None)}, "Not built"),
        ({"loads": found(quarantined=0)}, "PASS"),
        ({"loads": found(landed=["b2"])}, "Out of date"),
        ({"loads": found(landed=["b2"]), "sites": found(verdict="HOLD")}, "HOLD"),
    ],
)
def test_the_page_says_pass_only_for_a_current_pass(entities, word):
    assert re.findall(r'<strong class="word [^>]*>(.*?)<', page(entities)) == [word]


def test_the_page_leads_with_what_needs_someone_and_each_figure_is_of_one_entity(visit):
    entities = {
        "calm": found(quarantined=0),
        "gappy": found(quarantined=0, checks=[check("expected_periods", 1, "2025-10-02 is missing.")]),
        "loads": with_lists(found(quarantined=3), rows=3),
        "sites": with_lists(found(verdict="HOLD", checks=[check("hold_above", 1)])),
    }
    tab = visit(page(entities))
    expect(tab.locator("h1")).to_have_text("4 things need someone")
    expect(tab.locator(".tasks .tag")).to_have_text(["hold", "overdue", "overdue", "review"])
    expect(tab.locator(".tasks li > b")).to_have_text(["sites", "sites", "loads", "gappy"])
    expect(tab.locator(".tasks li").nth(2)).to_contain_text("3 lines wait in quarantine, 3 overdue.")
    expect(tab.locator(".tasks li").nth(2)).to_contain_text("25.0% of kg (100 of 400)")
    expect(tab.locator("#overview .legend span")).to_have_text(["accepted", "quarantined", "excluded"])
    expect(tab.locator(".chart[aria-label^='kg by day'] .legendtext").first).to_have_text("open days")
    tab.locator(".tasks li").nth(2).get_by_role("link").click()
    expect(tab.locator("#queue tr:visible .entity")).to_have_text(["loads"] * 3)
    assert "<h1>Nothing needs anyone today</h1>" in page({"calm": found(quarantined=0)})
