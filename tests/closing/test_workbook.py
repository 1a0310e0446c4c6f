"""The quarantine as a workbook, there and back through LibreOffice."""

import json
import os
import secrets
import shutil
import signal
import subprocess
from pathlib import Path

import openpyxl
import pytest
from support.project import REPOSITORY

LOCALE = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{}</value></prop></item></oor:items>
"""


@pytest.fixture(scope="module")
def queue(march):
    project = march.copy()
    project.cli("quarantine", "tickets", "-o", "queue.xlsx")
    return project


def cells_of(sheet):
    """Each cell by its ticket and its header."""
    headers, *rows = sheet.iter_rows()
    named = [{header.value: cell for header, cell in zip(headers, row, strict=True)} for row in rows]
    return {row["ticket_no"].value: row for row in named}


def test_each_row_says_what_is_wrong_and_only_the_cells_to_fill_in_are_unlocked(queue):
    sheet = openpyxl.load_workbook(queue.root / "queue.xlsx").active
    cells = cells_of(sheet)
    assert cells["0001278"]["_what_is_wrong"].value == (
        "It breaks the rule positive_weight: A load must weigh something. Here net_kg is 0."
    )
    assert "never was in America/Chicago: the clocks skipped it" in cells["T05"]["_what_is_wrong"].value
    unlocked = [header for header, cell in cells["T05"].items() if not cell.protection.locked]
    assert unlocked == [
        "_decision",
        "_note",
        *(f"fix_{name}" for name in ("ticket_no", "permit", "site", "weighed_at", "net_kg")),
    ]
    assert sheet.protection.sheet and {cell.number_format for cell in cells["T05"].values()} == {"@"}
    assert [rule.formula1 for rule in sheet.data_validations.dataValidation] == ['"repair,waive,accept,withdraw"']


@pytest.mark.skipif(not shutil.which("soffice"), reason="there is no LibreOffice on PATH")
@pytest.mark.parametrize(("locale", "weight", "shown"), [("en-US", "9,250.5", "1.5"), ("de-DE", "9.250,5", "1,5")])
def test_what_is_typed_in_libreoffice_is_what_is_recorded(queue, march, tmp_path, locale, weight, shown):
    cells = cells_of(openpyxl.load_workbook(queue.root / "queue.xlsx").active)
    typed = {
        cells["0001278"]["fix_net_kg"].coordinate: weight,
        cells["T05"]["fix_weighed_at"].coordinate: "2025-03-09 03:30",
        cells["T05"]["fix_permit"].coordinate: "000456789012345678",
        cells["T06"]["_decision"].coordinate: "waive",
    }
    Path(tmp_path, "profile/user").mkdir(parents=True)
    Path(tmp_path, "profile/user/registrymodifications.xcu").write_text(LOCALE.format(locale))
    pipe, saved = f"rowledger{secrets.token_hex(4)}", tmp_path / "saved.xlsx"
    opened = shutil.copy(queue.root / "queue.xlsx", tmp_path)
    options = [f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", f"--accept=pipe,name={pipe};urp;"]
    with subprocess.Popen(["soffice", "--headless", "--norestore", *options], start_new_session=True) as office:
        try:
            typist = ["/usr/bin/python3", "-I", REPOSITORY / "tests/support/typist.py", pipe, opened]
            done = subprocess.run([*typist, saved, json.dumps(typed)], capture_output=True, text=True, timeout=120)
        finally:
            os.killpg(office.pid, signal.SIGKILL)
    assert done.stdout.strip() == shown, done.stderr
    assert cells_of(openpyxl.load_workbook(saved).active)["0001278"]["permit"].value == "123456789012345678"

    output = queue.cli("repair", "tickets", saved, "--dry-run").output
    assert f"{march.ids['0001278']} repaired (net_kg='9,250.5', read as 9250.5): it will be accepted." in output
    assert "(permit='000456789012345678', weighed_at='2025-03-09 03:30', read as 2025-03-09T08:30" in output
    assert f"{march.ids['T06']} waived" in output and "Warning" not in output


def test_a_value_in_the_wrong_cell_or_one_that_reads_two_ways_is_refused(queue):
    book = openpyxl.load_workbook(queue.root / "queue.xlsx")
    cells = cells_of(book.active)
    cells["0001278"]["fix_net_kg"].value, cells["T06"]["net_kg"].value, cells["T05"]["fix_permit"].value = (
        "9.250",
        "300",
        42,
    )
    book.save(queue.root / "wrong.xlsx")
    output = queue.cli("repair", "tickets", "wrong.xlsx", "--note", "why", ok=False).output
    assert "line 2: fix_net_kg is '9.250', but it reads two ways" in output
    assert "line 3: fix_permit is '42', but it is held as a number" in output
    assert "line 4: net_kg was edited where it is only shown" in output
