"""The dashboard's page, as text and in a real browser."""

import base64
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from reporting.answers import found, page, with_lists

from rowledger.dashboard.page import MOST_BYTES
from rowledger.findings import Finding

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
HOSTILE = "</script><img src=x onerror=alert(1)><b>&amp;%{x}"
EXACT = "12345678901234567890.12"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page. The test fails on any error, dialog, breach of the page's policy or request."""
    tabs, trouble = [], []

    def open_page(html, **options):
        (file := tmp_path / "report.html").write_text(html, encoding="utf-8")
        tabs.append(tab := browser.new_page(offline=True, **options))
        tab.on("pageerror", trouble.append)
        tab.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
        tab.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        tab.on("request", lambda request: request.url != file.as_uri() and trouble.append(request.url))
        tab.goto(file.as_uri())
        expect(tab.locator("details[open] .chart:not([data-drawn])")).to_have_count(0, timeout=60_000)
        return tab

    yield open_page
    for tab in tabs:
        tab.close()
    assert trouble == []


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
    for place in ("#queue .cells", "#queue .owners", "#queue select[name=owner]", "#checks td", ".published tbody td"):
        expect(tab.locator(place).first).to_contain_text(HOSTILE)
    expect(tab.locator("img")).to_have_count(0)
    expect(tooltip(tab, "Quarantined deliveries by batch")).to_contain_text(HOSTILE)
    expect(tooltip(tab, "kg by day")).to_contain_text("12,345,678,901,234,567,890.12")
    expect(tab.locator(".published tfoot")).to_contain_text("12,345,678,901,234,567,890.12")
    expect(tab.locator("#checks .cut")).to_contain_text("the first 1 of 30 rows")


def test_the_queue_and_a_folded_entity_are_worked_by_keyboard(visit):
    entities = {name: with_lists(found(quarantined=10), rows=10) for name in ("a", "b", "c", "d")}
    tab = visit(page(entities))
    shown = tab.locator("#queue tbody tr:visible")
    expect(shown).to_have_count(15)
    tab.get_by_role("button", name="Show more").press("Enter")
    expect(shown).to_have_count(40)
    expect(tab.locator("#queue [role=status]")).to_be_focused()
    tab.get_by_label("Search").press_sequentially("B1-7 p1")
    expect(shown).to_have_count(4)
    tab.get_by_label("Search").fill("")
    tab.get_by_label("Overdue only").press("Space")
    expect(tab.locator("#queue [role=status]")).to_have_text("Showing 15 of 20.")
    tab.locator("select[name=owner]").press("l")
    expect(tab.locator("#queue [role=status]")).to_have_text("None of these deliveries matches.")

    tab.locator("#overview").get_by_role("link", name="d").press("Enter")
    expect(tab.locator("#entity-d .chart[data-drawn]")).to_have_count(5)
    expect(tab.locator("#entity-c .chart[data-drawn]")).to_have_count(0)


def test_a_search_looks_at_values_and_says_when_the_list_is_cut(visit, tmp_path):
    tab = visit(page({"loads": with_lists(found(quarantined=5000, text="14250"), rows=30, text="14250")}))
    search, status = tab.get_by_label("Search"), tab.locator("#queue [role=status]")
    cut = " This list is cut, so there may be more. For all, run: rowledger quarantine loads -o queue.xlsx"
    for words, said in {
        "line 5": "Showing 1 of 1.",
        "14,250": "Showing 15 of 30.",
        "425": "None",
        "column": "None",
    }.items():
        search.fill(words)
        expect(status).to_have_text(said.replace("None", "None of these deliveries matches.") + cut)
    search.fill("line 5")
    tab.goto("about:blank")
    tab.go_back()
    expect(tab.locator("#queue tbody tr:visible")).to_have_count(15)
    expect(search).to_have_value("")
    tab.locator(".owners button").click()
    expect(status).to_contain_text("Showing 15 of 15.")


def test_published_lines_are_filtered_summed_exactly_and_all_printed(visit):
    entities = {name: with_lists(found(), rows=40, amount="-0.1" if name == "a" else "1") for name in "abcd"}
    tab = visit(page(entities))
    tab.locator("#entity-a").get_by_label("Filter daily").fill("2025-10-28")
    expect(tab.locator("#entity-a tfoot")).to_contain_text("The lines that match-4.0")
    address = tab.locator("#entity-a .download").get_attribute("href")
    assert base64.b64decode(address.split(",")[1]).decode().splitlines()[1:] == ["P1,2025-10-28,-0.1,open"] * 40
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(tab.locator(".published tbody tr:visible")).to_have_count(160)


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
    [(1, 1000, 20, "of 10,000,000 open deliveries"), (600, 10, 3, "of 600 entities in detail")],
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
def test_the_page_leads_with_pass_only_for_a_current_pass(entities, word):
    assert f'<strong class="word">{word}</strong>' in page(entities)
