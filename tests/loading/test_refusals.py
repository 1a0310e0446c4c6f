import gzip
import io
import zipfile

import pytest
from loading.offline import parquet, workbook

from rowledger.readers import limits

CSV = b"id,name,kg\n" + b"1,pin,5\n" * 50
LONG = "x" * (limits.LINE_BYTES + 1)


def zipped():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("in.csv", CSV)
    return content.getvalue()


def far_cell(book):
    book["Loads"]["ZZ1000000"] = 1


CASES = {
    "the file is empty": lambda: b"\n\n",
    "this is a PDF": lambda: b"%PDF-1.7\nid,name,kg\n",
    "this is HTML or XML": lambda: b"<html><table></table></html>",
    "this is not text": lambda: bytes(range(256)) * 4,
    "or has a password": lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "zip archive, but no xlsx": zipped,
    "the gzip is cut off": lambda: gzip.compress(CSV)[:-6],
    "the workbook is cut off": lambda: workbook(Loads=[["id", "kg"]])[:-100],
    "the Parquet file is cut off": lambda: parquet({"id": [1], "kg": [2]})[:-5],
    "line 52: this record is longer than the limit of 4 MiB": lambda: CSV + f"2,{LONG},6\n".encode(),
    "line 4: this record is longer": lambda: 'id,name,kg\n1,a,2\n1,a,2\n2,"' + f"so, {'x' * 9999}\n" * 1000 + '",6\n',
    "line 2: this record is longer": lambda: f'{{"id": 1}}\n{{"id": "{LONG}"}}\n',
    "line 3: this record is longer": lambda: f'[\n\n{{"id": "{LONG * 2}"}}]',
    "line 1: there are 2,002 columns": lambda: "id,kg," + ",".join(f"c{n}" for n in range(2000)),
    "line 2001: there are 2,001 columns": lambda: "".join(f'{{"c{n}": 1}}\n' for n in range(3000)),
    "line 1: this is nested deeper": lambda: '{"id": ' + "[" * 65 + "]" * 65 + "}",
    "line 2: this is nested deeper": lambda: '{"id": 1}\n{"id": ' + "[" * 100_000,
    "limit is 20,000,000 cells": lambda: workbook(far_cell, Loads=[["id", "kg"]]),
}


@pytest.mark.parametrize("cause", CASES)
def test_a_file_that_cannot_be_read_safely_is_refused_whole(offline, cause):
    assert cause in offline.refusal(CASES[cause]())


def test_a_line_just_under_the_limit_lands(offline):
    assert len(offline.load(f"id,name,kg\n1,{LONG[10:]},5\n")["name"][0]) == len(LONG) - 10


def test_unpacking_stops_at_the_limit(offline, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_AT_ANY_RATIO", limits.MIB)
    assert "300 times its size" in offline.refusal(gzip.compress(CSV + b"\n" * (8 * limits.MIB)))


def test_a_refused_file_keeps_the_others_from_landing(offline):
    said = offline.run("load", "loads", offline.write("good.csv", CSV), offline.write("bad.csv", "%PDF-"), code=1)
    assert "Nothing has landed." in said
    assert offline.landed() == []


@pytest.mark.parametrize(
    "flags",
    [["--encoding", "rot13"], ["--delimiter", "ab"], ["--header-row", "0"], ["--arrived-at", "soon"], ["--by", "Al"]],
)
def test_a_bad_flag_is_named(offline, flags):
    assert flags[0] in offline.run("load", "loads", offline.write("in.csv", CSV), *flags, code=2)
