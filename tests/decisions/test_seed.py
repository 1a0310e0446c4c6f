"""What the decisions file can hold, with no warehouse."""

import csv
import json

import pytest
from dbt_common.clients.agate_helper import from_csv
from loading.offline import OfflineProject

from rowledger.decisions import seed
from rowledger.decisions.seed import LONGEST_CELL, Decision
from rowledger.errors import UserError


@pytest.fixture
def offline(tmp_path):
    return OfflineProject(tmp_path)


def as_dbt_reads(offline):
    return [row.dict() for row in from_csv(str(seed.seed_path(offline.project)), text_columns=list(seed.COLUMNS))]


def repair(text):
    return Decision("loads", "repair", "b-2", details={"name": text})


@pytest.mark.parametrize(
    ("text", "as_note"),
    [
        ("+1 kg", "'+1 kg"),
        ("'quoted'", "'quoted'"),
        ("the drivers'", "the drivers'"),
        ('a "b", c\\', 'a "b", c\\'),
        ("two\r\nlines\u2028", "two lines"),
        ("a\0b", "a\\x00b"),
        ("null", "'null"),
        ("${x}", "$ {x}"),
    ],
)
def test_a_value_is_kept_exactly_and_a_name_or_note_as_one_plain_line(offline, text, as_note):
    for _ in range(2):
        seed.record(offline.project, [repair(text)], by=text, note=text)
    for rows in (as_dbt_reads(offline), seed.read(offline.project)):
        found = [(json.loads(row["details"]), row["decided_by"], row["note"]) for row in rows]
        assert found == [({"name": text}, as_note, as_note)] * 2


def test_the_longest_cell_that_dbt_reads_is_recorded_and_a_longer_one_is_refused_with_all_beside_it(offline):
    longest = "é" * (LONGEST_CELL - len('{"name": ""}'))
    seed.record(offline.project, [repair(longest)], by="Tom", note="n" * LONGEST_CELL)
    for made, signature, cause in [
        (repair(longest + "x"), {}, "its details would take 131,073 characters.* at most 131,072. Shorten"),
        (repair('"' * 70_000), {}, "its details would take 140,012 characters"),
        (repair("x"), {"note": "n" * 140_000}, "its note would take"),
        (repair("x"), {"by": "n" * 140_000}, "its decided_by would take"),
        (repair("\udce9"), {}, "it holds bytes that are not UTF-8"),
    ]:
        with pytest.raises(UserError, match=f"repair b-2 is refused, and nothing was recorded: {cause}"):
            seed.record(offline.project, [repair("fits"), made], **{"by": "Tom", "note": "Why"} | signature)
    assert [json.loads(row["details"])["name"] for row in as_dbt_reads(offline)] == [longest]


def test_a_repair_that_is_too_long_is_refused_before_the_warehouse_is_asked(offline):
    said = offline.run("repair", "loads", "b-2", "name=" + "x" * 140_000, "--note", "Why", code=1)
    assert "at most 131,072" in said


def test_a_cell_that_was_typed_too_long_is_named_by_file_and_line(offline):
    csv.field_size_limit(seed.LONGEST_CELL)  # A test of `verify` may have raised it in this process.
    path = seed.record(offline.project, [repair("x")], by="Tom", note="Why")
    path.write_text(path.read_text() + f"loads,waive,b-3,,,,,Tom,2025-11-01,{'n' * 140_000},\n")
    with pytest.raises(UserError, match=r"rowledger_decisions.csv, line 3: a cell has more than 131,072 .* Shorten it"):
        seed.read(offline.project)
