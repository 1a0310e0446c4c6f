"""The dashboard as Chromium prints it."""

import subprocess

import pytest
from reporting.answers import BUILT, check, found, page, with_lists
from reporting.reading import choose, overlapping, printed_pages, text_of

from rowledger.findings import catalogue


@pytest.fixture(scope="module")
def html():
    checks = [check(name, int(name == "source_balance")) for name in catalogue()]
    due = {"owner": "lab", "deliveries": 200, "due_at": BUILT, "overdue": True}
    entity = found(quarantined=1000, checks=checks, deadlines=[due | {"reason": f"rule_{n}"} for n in range(5)])
    return page({name: with_lists(entity, rows=300, columns=8, batches=100) for name in ("a", "b", "c", "d")})


def test_the_print_is_short_has_no_text_over_text_and_is_the_same_in_the_dark(visit, html, tmp_path):
    pictures = []
    for scheme in ("light", "dark"):
        pages = printed_pages(visit(html, color_scheme=scheme), file := tmp_path / f"{scheme}.pdf")
        assert overlapping(pages) == []
        assert 2 <= len(pages) <= 8
        # October's total of each entity, of which three are folded on the screen.
        assert text_of(pages).count("2025-10 35,014.00 28 open") == 4
        pictures.append(subprocess.check_output(["pdftoppm", "-r", "40", file]))
    assert pictures[0] == pictures[1]


def test_text_over_text_is_found(visit, html, tmp_path):
    tab = visit(html)
    tab.add_style_tag(content="#overview { height: 30px; }")
    assert overlapping(printed_pages(tab, tmp_path / "page.pdf"))


def test_what_is_filtered_is_printed_with_its_filter_and_its_total(visit, html, tmp_path):
    tab = visit(html)
    choose(tab.locator("#entity-a .report"), _period="2025-09")
    tab.locator("#queue").get_by_label("Search").fill("line 7")
    pages = printed_pages(tab, tmp_path / "page.pdf")
    assert overlapping(pages) == []
    assert (text := text_of(pages)).count("b1-7") == 4
    assert "Total of 30 rows where the period is 2025-09 37,515.00 Showing 15 of 30 rows" in text
