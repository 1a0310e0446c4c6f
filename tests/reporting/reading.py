"""What a reader does with the dashboard: filter a report, download it, print the page, and copy a command."""

import csv
import html
import re
import shutil
import subprocess
from itertools import combinations

import pytest


def choose(report, **values):
    """Set these filters, and clear the others. Returns each row of totals, without its empty cells."""
    for box in report.locator(".filters [name]").all():
        value = values.get(box.get_attribute("name"))
        if box.evaluate("box => box.tagName") == "SELECT":
            box.select_option(label=value or "All")
        else:
            box.fill(value or "")
    rows = report.locator("tfoot tr").all()[1:]
    return [list(filter(None, row.locator("td").all_text_contents())) for row in rows]


def downloaded(report):
    with report.page.expect_download() as download:
        report.locator(".download").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def printed_pages(tab, file):
    """For each page of the PDF, its words as (text, left, top, right, bottom)."""
    if not shutil.which("pdftotext"):
        pytest.skip("there is no pdftotext on PATH")
    tab.pdf(path=file, format="A4")
    boxes = subprocess.check_output(["pdftotext", "-bbox", file, "-"], encoding="utf-8")
    word = r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>'
    return [
        [(html.unescape(text), *map(float, box)) for *box, text in re.findall(word, page)]
        for page in boxes.split("<page ")[1:]
    ]


def overlapping(pages):
    """The pairs of words that share more than a point in width, and a third of their height."""
    return [
        (number, one[0], other[0])
        for number, words in enumerate(pages, 1)
        for one, other in combinations(words, 2)
        if min(one[3], other[3]) - max(one[1], other[1]) > 1
        and min(one[4], other[4]) - max(one[2], other[2]) > min(one[4] - one[2], other[4] - other[2]) / 3
    ]


def text_of(pages):
    return " ".join(word[0] for words in pages for word in words)


def as_a_shell_reads(command):
    """The arguments that rowledger gets."""
    script = f"rowledger() {{ printf '%s\\0' \"$@\"; }}\n{command}"
    return subprocess.check_output(["sh", "-c", script], encoding="utf-8").split("\0")[:-1]
