"""The page in a second browser. Playwright cannot drive the Firefox of a distribution, so Mozilla's own driver does."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from reporting.answers import found, page, with_lists

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@pytest.mark.skipif(not FIREFOX, reason="there is no Firefox on PATH")
def test_charts_are_drawn_the_queue_is_searched_and_a_report_is_filtered(tmp_path):
    (file := tmp_path / "report.html").write_text(page({"loads": with_lists(found(), rows=30)}), encoding="utf-8")
    offline = {"network.dns.disabled": True}
    browser = Marionette(
        bin=FIREFOX, headless=True, prefs=offline, workspace=str(tmp_path), gecko_log=str(tmp_path / "log")
    )
    try:
        browser.start_session()
        browser.navigate(file.as_uri())
        Wait(browser, timeout=60).until(
            lambda _: len(browser.find_elements(By.CSS_SELECTOR, ".chart[data-drawn]")) == 5
        )
        browser.find_element(By.CSS_SELECTOR, "#queue [type=search]").send_keys("line 5")
        assert browser.find_element(By.CSS_SELECTOR, "#queue [role=status]").text == "Showing 1 of 1 that match."
        browser.find_element(By.XPATH, "//select[@name='_period']/option[.='2025-09']").click()
        assert browser.find_element(By.CSS_SELECTOR, ".report tfoot .n").text == "2,501.00"
    finally:
        browser.cleanup()
