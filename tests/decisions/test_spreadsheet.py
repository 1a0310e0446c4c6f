"""The queue's way through a spreadsheet and back, with no warehouse."""

import csv
import io
import re
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rowledger.decisions import export
from rowledger.decisions.advice import Advice
from rowledger.decisions.edited import Edits, compare, read_rows
from rowledger.decisions.queue import Queue, Queued
from rowledger.errors import UserError
from rowledger.readers.reading import Flags

TYPES = {"code": "text", "amount": "decimal", "at": "timestamp", "note": "text"}


def delivery(row_id="b1", failed="light", mark=None, **values):
    blank = dict.fromkeys(["keep_until", "business_day", "related_raw_row_id", "raw_text", "not_built", "due_at"])
    return Queued(
        raw_row_id=row_id,
        reason=failed,
        failed_rules=[failed],
        status="open",
        advice=Advice("It is too light.", "Weigh it again."),
        owner="scale-house",
        batch_id="b",
        source_file="loads.csv",
        line=2,
        values=dict.fromkeys(TYPES) | values,
        marks=dict.fromkeys(TYPES) | {"amount": mark},
        **blank,
    )


def queue(*deliveries):
    return Queue("loads", "UTC", TYPES, list(deliveries), len(deliveries))


def exported(deliveries):
    return list(csv.DictReader(io.StringIO(export.as_csv(deliveries, ",").decode("utf-8-sig"), newline="")))


def read_back(path, deliveries, command="repair"):
    edits = Edits()
    compare(read_rows(path, "loads", list(TYPES), Flags(), edits), deliveries, command, edits)
    return edits


def saved(folder, rows, delimiter=",", encoding="utf-8", ending="\r\n"):
    with (folder / "queue.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter, lineterminator=ending)
        writer.writeheader()
        writer.writerows(rows)
    return folder / "queue.csv"


def edit(folder, column, old, new, delimiter=",", beside=(), **options):
    deliveries = queue(delivery(**{column: old}, **options))
    return read_back(saved(folder, [exported(deliveries)[0] | {column: new} | dict(beside)], delimiter), deliveries)


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        ("code", "007", "7"),
        ("code", "120000000345", "1.2E+11"),
        ("code", "120000000345", "1,2E+11"),
        ("code", "12345678901234567890", "12345678901234500000"),
        ("code", "12E3", "1.20E+04"),
        ("code", "1-2", "02-Jan"),
        ("code", "MAR1", "1-Mar"),
        ("code", "3/4", "3/4/2026"),
        ("code", "=A1+1", "#NAME?"),
        ("code", "Łódź", "?ód?"),
        ("code", "Łódź", "Lódz"),
        ("code", "Müller", "MÃ¼ller"),
        ("code", "true", "WAHR"),
        ("code", "08:05", "8:05:00 AM"),
        ("amount", "12.5", "12,5"),
        ("amount", "12.5", "12. Mai"),
        ("amount", "12.50", "12.5"),
        ("amount", "£1,250.00", "1250"),
        ("amount", "(12.50)", "-12.5"),
        ("at", "2025-10-28", "28/10/2025"),
        ("at", "2025-10-28 16:00:45", "10/28/2025 16:00"),
        ("at", "2025-10-28T16:00:00-05:00", "28.10.2025 16:00"),
        ("at", "27-Oct-2025", "27-Oct-25"),
        ("at", "2025-10-28", "45958"),
        ("at", "2025-03-04", "04.03.25"),
        ("at", "03/04/2025", "3/4/25"),
        ("code", "1234.567", "1234567"),
        ("amount", "26.520", "26,52"),
    ],
)
def test_what_a_spreadsheet_does_by_itself_is_no_repair_and_is_told(tmp_path, column, old, new):
    edits = edit(tmp_path, column, old, new)
    assert (edits.wanted, edits.refused) == ([], [])
    assert edits.passed_over[0].startswith(f"line 2: {column} '{old}' became '{new}'")
    assert [one.decision for one in edit(tmp_path, column, old, new, beside={"_decision": "accept"}).wanted] == [
        "accept"
    ]


@pytest.mark.parametrize(
    ("column", "old", "new", "options"),
    [
        ("amount", "1234.567", "1234567", {"delimiter": ";", "mark": "."}),
        ("amount", "-1234.567", "-1234567", {"delimiter": ";"}),
        ("amount", "1234.567", "1.234.567", {"delimiter": ";"}),
        ("amount", "0.125", "125", {"delimiter": ";"}),
        ("amount", "12.3456", "123456", {"delimiter": ";"}),
        ("amount", "26.520", "26520", {"delimiter": ";", "mark": "."}),
        ("amount", "1.250", "1250", {}),
        ("amount", "1,234", "1234", {"mark": ","}),
        ("amount", "1234,567", "1234567", {"mark": ","}),
        ("amount", "1234,567", "1234567", {"mark": ".", "failed": "invalid_amount"}),
        ("amount", "1.250", "1.25", {"mark": ","}),
        ("amount", "1.234.567", "1234567", {"delimiter": ";", "mark": ".", "failed": "invalid_amount"}),
        ("amount", "12.50", "12.5", {"mark": ",", "failed": "invalid_amount"}),
        ("amount", "1234567.123456", "1234567.123", {}),
        ("at", "2025-03-04", "3/4/25", {}),
        ("at", "2025-03-04", "03.04.2025", {}),
        ("at", "03/04/2025", "04/03/2025", {}),
        ("at", "03/04/2025", "2025-03-04", {}),
        ("at", "26/06/12", "2026-06-12", {}),
        ("at", "1925-10-28", "28.10.25", {}),
        ("code", "007", "7", {"failed": "unexpected_code"}),
    ],
)
def test_a_change_that_may_be_damage_or_a_correction_is_no_repair_and_refuses_the_rest_of_its_row(
    tmp_path, column, old, new, options
):
    change = f"line 2: {column} '{old}' became '{new}'"
    alone = edit(tmp_path, column, old, new, **options)
    assert (alone.wanted, alone.refused, alone.doubtful[0][: len(change)]) == ([], [], change)
    for beside in ({"_decision": "accept"}, {"_decision": "repair"}, {"note": "edited"}):
        edits = edit(tmp_path, column, old, new, beside=beside, **options)
        assert (edits.wanted, edits.refused[0][: len(change)]) == ([], change)
        assert f"rowledger repair loads b1 {column}=VALUE. If not, delete the column {column}" in edits.refused[0]


@pytest.mark.parametrize(
    ("column", "old", "new", "options", "recorded"),
    [
        ("code", None, "R1009", {}, "R1009"),
        ("code", "7", "007", {}, "007"),
        ("code", "120000000345", "120000000346", {}, "120000000346"),
        ("code", "R1", "", {}, ""),
        ("code", "Müller", "Mueller", {}, "Mueller"),
        ("code", "=x", "'=y", {}, "=y"),
        ("amount", "-5", "5", {}, "5"),
        ("amount", "5", "'-5", {}, "-5"),
        ("amount", "1.005", "1.01", {"failed": "invalid_amount"}, "1.01"),
        ("amount", "12,5", "12.5", {"failed": "invalid_amount", "mark": "."}, "12.5"),
        ("amount", "1,250", "1250", {"failed": "ambiguous_amount"}, "1250"),
        ("amount", "0", "14250,5", {"delimiter": ";", "mark": "."}, "14250.5"),
        ("amount", "0", "1.234,50", {"delimiter": ";"}, "1,234.50"),
        ("amount", "0", "12.5", {"mark": ","}, "12,5"),
        ("amount", "0", "1.250", {}, "1.250"),
        ("amount", "0", "1.250", {"mark": "mixed"}, "1.2500"),
        ("amount", "0", "1,250", {"delimiter": ";", "mark": ","}, "1,250"),
        ("at", "03/04/2025", "2025-04-03", {"failed": "ambiguous_at"}, "2025-04-03"),
        ("at", "2025-03-04", "2025-04-03", {}, "2025-04-03"),
        ("at", "2025-10-28 16:00", "2025-10-28 16:01", {}, "2025-10-28 16:01"),
        ("at", "2025-10-28 16:00", "2025-10-28 16:00Z", {}, "2025-10-28 16:00Z"),
    ],
)
def test_a_real_edit_is_a_repair_of_that_cell_alone(tmp_path, column, old, new, options, recorded):
    edits = edit(tmp_path, column, old, new, **options)
    assert [(wanted.decision, wanted.values) for wanted in edits.wanted] == [("repair", {column: recorded})]


@pytest.mark.parametrize(
    ("column", "new", "options", "cause"),
    [
        ("code", "1.2E+11", {}, "exponent"),
        ("amount", "1,250", {}, "two ways"),
        ("amount", "1,250", {"delimiter": ";", "mark": "."}, "two ways"),
        ("amount", "1.250", {"delimiter": ";"}, "two ways"),
        ("amount", "1.250", {"delimiter": "\t"}, "two ways"),
        ("amount", "1.250", {"mark": ","}, "two ways"),
        ("at", "4/3/2025", {}, "two ways"),
    ],
)
def test_an_edit_that_could_be_a_wrong_value_is_refused(tmp_path, column, new, options, cause):
    edits = edit(tmp_path, column, None, new, **options)
    assert edits.wanted == []
    assert re.match(f"line 2: {column} .* {cause}", edits.refused[0])


@pytest.mark.parametrize(
    ("delimiter", "encoding", "ending"),
    [(",", "utf-8-sig", "\r\n"), (";", "cp1252", "\r\n"), ("\t", "utf-16", "\r\n"), (",", "utf-8", "\r")],
)
def test_any_separator_encoding_and_line_end_reads_back(tmp_path, delimiter, encoding, ending):
    deliveries = queue(delivery("b1", code="Müller; £5", note='=1+1 "x"'), delivery("b2", amount="-5"))
    first, second = exported(deliveries)
    rows = [first | {"note": '=1+1 "x"'}, second | {"note": "café", "_note": "Asked Zoë"}]
    edits = read_back(saved(tmp_path, rows, delimiter, encoding, ending), deliveries)
    assert [(one.raw_row_id, one.values, one.note) for one in edits.wanted] == [("b2", {"note": "café"}, "Asked Zoë")]


def test_an_invalid_number_that_is_only_reformatted_is_no_repair(tmp_path):
    assert edit(tmp_path, "amount", "1.0050", "1.005", failed="invalid_amount").wanted == []


def test_a_workbook_reads_back(tmp_path):
    deliveries = queue(delivery(code="007", amount="0"))
    row = exported(deliveries)[0] | {"code": 7, "amount": 1.125}
    book = openpyxl.Workbook()
    book.active.append(list(row))
    book.active.append(list(row.values()))
    book.save(tmp_path / "queue.xlsx")
    assert [one.values for one in read_back(tmp_path / "queue.xlsx", deliveries).wanted] == [{"amount": "1.125"}]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("=+-@'\";,\t\r\n a1\x1b＝", max_size=6), st.sampled_from(",;"))
def test_no_exported_cell_can_run_and_an_untouched_export_changes_nothing(tmp_path_factory, text, delimiter):
    deliveries = queue(delivery(code=text, amount="1,250", failed="ambiguous_amount"))
    content = export.as_csv(deliveries, delimiter)
    for separator in ",;":
        rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator)
        assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@＝"))]
    path = tmp_path_factory.getbasetemp() / "untouched.csv"
    path.write_bytes(content)
    assert read_back(path, deliveries) == Edits()


def test_marked_rows_get_their_own_decision_and_the_others_none(tmp_path):
    deliveries = queue(delivery("b1"), delivery("b2"), delivery("b3"))
    rows = exported(deliveries)
    assert [one.decision for one in read_back(saved(tmp_path, rows), deliveries, "waive").wanted] == ["waive"] * 3
    rows[0]["_decision"], rows[2]["_decision"] = "Waive ", "accept"
    edits = read_back(saved(tmp_path, rows), deliveries, "waive")
    assert [(one.raw_row_id, one.decision) for one in edits.wanted] == [("b1", "waive"), ("b3", "accept")]


def test_each_row_that_cannot_be_taken_is_refused_by_its_line(tmp_path):
    now = [delivery(f"b{n}", code="x") for n in range(1, 5)]
    first, second, third, fourth = exported(queue(*now))
    rows = [first, first, second | {"raw_row_id": "b9"}, second | {"_decision": "wave"}, third]
    rows.append(fourth | {"code": "y", "_decision": "waive"})
    now[2] = replace(now[2], values=now[2].values | {"code": "repaired since"})
    assert read_back(saved(tmp_path, rows), queue(*now)).refused == [
        "line 3: b1 is on line 2 too. Remove one.",
        "line 4: no delivery has the raw_row_id 'b9'. Leave that column as it was exported.",
        "line 5: 'wave' is no decision. Did you mean 'waive'?",
        "line 6: b3 has other values than when it was exported. Export the queue again.",
        "line 7: code of b4 was edited. Undo that, or record it as a repair.",
    ]


def test_a_file_that_is_no_export_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"no header names raw_row_id.*rowledger quarantine loads -o FILE"):
        read_back(saved(tmp_path, [{"code": "x", "amount": "1"}]), queue())
