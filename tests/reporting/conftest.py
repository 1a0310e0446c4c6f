"""A real browser for the tests of the dashboard."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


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
        unready = "details[open] .chart:not([data-drawn]), .report:not([data-ready])"
        expect(tab.locator(unready)).to_have_count(0, timeout=60_000)
        return tab

    yield open_page
    for tab in tabs:
        tab.close()
    assert trouble == []
