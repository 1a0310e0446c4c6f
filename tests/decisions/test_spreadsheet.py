"""The queue's way through a spreadsheet and back, with no warehouse."""

import csv
import io
from dataclasses import fields, replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rowledger.contracts.contract import read_spec
from rowledger.errors import UserError
from rowledger.output.sheets import as_csv
from rowledger.quarantine import export
from rowledger.quarantine.advice import Advice
from rowledger.quarantine.filled_in import Edit, Edits, compare, read_rows
from rowledger.quarantine.queue import Queue, Queued
from rowledger.readers.reading import Flags

LATER = "2025-10-28T06:00:00.000000Z"
COLUMNS = read_spec({"columns": {"code": "text", "amount": "decimal(18,4)", "at": "timestamp", "note": "text"}}).columns


def delivery(row_id="b1", mark=None, **values):
    known = {"raw_row_id": row_id, "failed_rules": ["light"], "advice": Advice("It is too light.", "Weigh it again.")}
    known |= {"values": dict.fromkeys(COLUMNS) | values, "marks": dict.fromkeys(COLUMNS) | {"amount": mark}}
    return Queued(**dict.fromkeys(field.name for field in fields(Queued)) | known)


def queue(*deliveries):
    return Queue("loads", "UTC", list(COLUMNS), list(deliveries), len(deliveries))


def exported(*deliveries):
    text = as_csv(export.as_sheet(queue(*deliveries))).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def read_back(path, *deliveries, command="repair"):
    edits = Edits()
    rows = read_rows(path, "loads", list(COLUMNS), Flags(), edits)
    compare(rows, {one.raw_row_id: one for one in deliveries}, COLUMNS, command, edits)
    return edits


def saved(folder, rows, delimiter=",", encoding="utf-8", ending="\r\n"):
    with (folder / "queue.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter, lineterminator=ending)
        writer.writeheader()
        writer.writerows(rows)
    return folder / "queue.csv"


def filled_csv(folder, line, **cells):
    return read_back(saved(folder, [exported(line)[0] | cells]), line)


def filled_workbook(folder, line, **cells):
    with (path := folder / "queue.xlsx").open("wb") as file:
        export.write_workbook(queue(line), file)
    book = openpyxl.load_workbook(path)
    for header, cell in zip(*book.active.rows, strict=True):
        cell.value = cells.get(header.value, cell.value)
    book.save(path)
    return read_back(path, line)


both_forms = pytest.mark.parametrize("filled", [filled_csv, filled_workbook])


def test_the_csv_has_the_cells_of_the_workbook():
    line = delivery(code="007", amount="1,250")
    export.write_workbook(queue(line), file := io.BytesIO())
    headers, cells = openpyxl.load_workbook(file).active.values
    assert list(exported(line)[0].items()) == list(zip(headers, (cell or "" for cell in cells), strict=True))


@both_forms
@pytest.mark.parametrize(
    ("column", "typed", "mark", "recorded"),
    [
        ("code", "007", None, "007"),
        ("code", "(empty)", None, ""),
        ("code", "'=y", None, "=y"),
        ("amount", "'-5", None, "-5"),
        ("amount", "14250,5", ".", "14250.5"),
        ("amount", "1.234,50", None, "1,234.50"),
        ("amount", "12.5", ",", "12,5"),
        ("at", "2025-04-03 16:00Z", None, "2025-04-03 16:00Z"),
    ],
)
def test_a_fix_is_a_repair_of_that_cell_in_its_own_file_s_spelling(tmp_path, filled, column, typed, mark, recorded):
    edits = filled(tmp_path, delivery(mark=mark, **{column: "1"}), **{f"fix_{column}": typed})
    assert edits == Edits([Edit("repair", "b1", {column: recorded}, None)])


@both_forms
@pytest.mark.parametrize(
    ("column", "typed"),
    [("code", "1.2E+11"), ("code", "?ód?"), ("amount", "1,250"), ("amount", "1.250"), ("at", "4/3/2025 16:00")],
)
def test_a_fix_that_could_be_a_wrong_value_is_refused(tmp_path, filled, column, typed):
    edits = filled(tmp_path, delivery(code="Łódź"), **{f"fix_{column}": typed})
    assert (edits.wanted, [cause.split(" is ")[0] for cause in edits.refused]) == ([], [f"line 2: fix_{column}"])


@pytest.mark.parametrize(("mark", "recorded"), [(None, "1.125"), ("mixed", "1.1250")])
def test_a_cell_that_a_workbook_holds_as_a_number_reads_one_way(tmp_path, mark, recorded):
    assert filled_workbook(tmp_path, delivery(mark=mark), fix_amount=1.125).wanted[0].values == {"amount": recorded}


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        ("code", "007", "7"),
        ("code", "123456789012", "1.23457E+11"),
        ("code", "Łódź", "?ód?"),
        ("code", "true", "TRUE"),
        ("code", "4.10", "4.1"),
        ("code", "3-4", "3/4/25"),
        ("at", "2025-03-04", "3/4/25"),
    ],
)
def test_a_changed_value_in_a_csv_is_named_and_is_no_repair(tmp_path, column, old, new):
    edits = filled_csv(tmp_path, delivery(**{column: old}), **{column: new}, fix_note="Seen")
    assert edits == Edits([Edit("repair", "b1", {"note": "Seen"}, None)], changed_values={column: [2]})


@pytest.mark.parametrize("version", [{}, {"_version": ""}])
@pytest.mark.parametrize(
    ("column", "old", "new"), [("amount", "26.520", "26520"), ("amount", "-5", "5"), ("at", "2025-03-04", "3/5/25")]
)
def test_another_number_or_day_is_named_by_itself_and_is_no_repair(tmp_path, version, column, old, new):
    edits = filled_csv(tmp_path, delivery(**{column: old}), **{column: new}, **version)
    assert edits == Edits(passed_over=[f"line 2: {column} is '{new}', not '{old}'. Use fix_{column}."])


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        ("amount", "1200", "12000"),
        ("at", "2025-03-04", "3/5/25"),
        ("code", "P2", "P1"),
        ("code", "1001", "1002"),
        ("code", "P2", "1001"),
        ("code", "4.10", "4.20"),
        ("code", "North", "South"),
    ],
)
def test_a_repair_that_would_count_a_value_which_was_typed_over_is_refused(tmp_path, column, old, new):
    edits = filled_csv(tmp_path, delivery(**{column: old}), **{column: new}, fix_note="Seen")
    assert (edits.wanted, [cause.split(" is ")[0] for cause in edits.refused]) == ([], [f"line 2: {column}"])


def test_a_value_that_is_typed_both_over_the_old_one_and_under_its_fix_is_a_repair(tmp_path):
    edits = filled_csv(tmp_path, delivery(amount="1200"), amount="12000", fix_amount="12000")
    assert (edits.wanted, edits.refused) == ([Edit("repair", "b1", {"amount": "12000"}, None)], [])


def test_the_same_number_in_another_format_is_no_change(tmp_path):
    assert filled_csv(tmp_path, delivery(amount="10.50"), amount="10,5") == Edits()


def test_a_note_with_no_decision_is_named(tmp_path):
    edits = filled_csv(tmp_path, delivery(), _note="Waive this")
    assert (edits.wanted, len(edits.passed_over)) == ([], 1)


@pytest.mark.parametrize("version", [{}, {"_version": ""}])
@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        ("amount", "-400", "-40"),
        ("amount", "16.250", "16250"),
        ("amount", "16250", "16.250"),
        ("amount", "5", ""),
        ("at", "1925-10-27", "2025-10-27"),
        ("at", "03/04/2025", "04/03/2025"),
    ],
)
def test_an_accept_of_a_row_whose_value_was_typed_over_is_refused(tmp_path, version, column, old, new):
    line = replace(delivery(mark=".", **{column: old}), advice=Advice("Too early.", "", reads=["at"]))
    edits = filled_csv(tmp_path, line, **{column: new}, _decision="accept", **version)
    assert (edits.wanted, len(edits.refused)) == ([], 1)


@pytest.mark.parametrize(("column", "old", "new"), [("code", "007", "7"), ("at", "2025-03-04", "3/4/25")])
def test_an_accept_is_taken_though_the_spreadsheet_reformatted_a_value(tmp_path, column, old, new):
    edits = filled_csv(tmp_path, delivery(**{column: old}), **{column: new}, _decision="accept")
    assert edits == Edits([Edit("accept", "b1", {}, None)], changed_values={column: [2]})


def test_what_is_typed_into_a_row_after_its_decision_is_not_passed_over(tmp_path):
    line = delivery(code="5")
    path = saved(tmp_path, [exported(line)[0] | {"_decision": "waive", "code": "9", "_note": "Found it"}])
    edits = read_back(path, replace(line, decided_as="waive", decided_at=LATER))
    assert edits == Edits(passed_over=["line 2: code is '9', not '5'. Use fix_code."], loose_notes={"b1": "Found it"})


@pytest.mark.parametrize("version", [{}, {"_version": ""}])
@pytest.mark.parametrize("cells", [{"_decision": "accept"}, {"fix_amount": "100"}])
@pytest.mark.parametrize("later", ["withdraw", "undo"])
def test_an_old_export_does_not_overrule_a_later_decision(tmp_path, cells, version, later):
    line = delivery(amount="-400")
    edits = read_back(
        saved(tmp_path, [exported(line)[0] | cells | version]), replace(line, decided_as=later, decided_at=LATER)
    )
    assert (edits.wanted, len(edits.refused)) == ([], 1)


def test_an_accept_that_is_recorded_is_not_made_again(tmp_path):
    """A second accept would displace a line that was accepted since."""
    path = saved(tmp_path, [exported(delivery())[0] | {"_decision": "accept"}])
    assert read_back(path, replace(delivery(), decided_as="accept", decided_at=LATER)) == Edits()


def test_a_changed_value_in_the_locked_workbook_is_refused(tmp_path):
    edits = filled_workbook(tmp_path, delivery(amount="-5"), amount="5", fix_note="Seen")
    assert (edits.wanted, len(edits.refused)) == ([], 1)


def test_a_csv_with_values_and_no_fix_column_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"line 1: .*fix_.*rowledger quarantine loads -o"):
        read_back(saved(tmp_path, [{"raw_row_id": "b1", "amount": "5", "_decision": "accept"}]), delivery())


def test_a_list_of_ids_has_no_edit_to_lose_and_is_taken(tmp_path):
    edits = read_back(saved(tmp_path, [{"raw_row_id": "b1", "_note": "Lost"}]), delivery(), command="waive")
    assert edits == Edits([Edit("waive", "b1", {}, "Lost")])


@pytest.mark.parametrize(
    ("delimiter", "encoding", "ending"),
    [(",", "utf-8-sig", "\r\n"), (";", "cp1252", "\r\n"), ("\t", "utf-16", "\r\n"), (",", "utf-8", "\r")],
)
def test_any_separator_encoding_and_line_end_reads_back(tmp_path, delimiter, encoding, ending):
    lines = delivery("b1", code="Müller; £5", note='=1+1 "x"'), delivery("b2", amount="-5")
    first, second = exported(*lines)
    rows = [first, second | {"fix_note": "café", "_note": "Asked Zoë"}]
    edits = read_back(saved(tmp_path, rows, delimiter, encoding, ending), *lines)
    assert (edits.wanted, edits.refused, edits.changed_values) == (
        [Edit("repair", "b2", {"note": "café"}, "Asked Zoë")],
        [],
        {},
    )


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("=+-@'\";,\t\r\n a1\x1b＝", max_size=6), st.sampled_from(",;"))
def test_no_exported_cell_can_run_and_an_untouched_export_changes_nothing(tmp_path_factory, text, delimiter):
    line = delivery(code=text, amount="1,250")
    content = as_csv(export.as_sheet(queue(line)), delimiter)
    for separator in ",;":
        rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator)
        assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@＝"))]
    path = tmp_path_factory.getbasetemp() / "untouched.csv"
    path.write_bytes(content)
    assert read_back(path, line) == Edits()


def test_marked_rows_get_their_own_decision_and_the_others_none(tmp_path):
    lines = delivery("b1"), delivery("b2"), delivery("b3")
    rows = exported(*lines)
    assert [one.decision for one in read_back(saved(tmp_path, rows), *lines, command="waive").wanted] == ["waive"] * 3
    rows[0]["_decision"], rows[2]["_decision"] = "Waive ", "accept"
    edits = read_back(saved(tmp_path, rows), *lines, command="waive")
    assert [(one.raw_row_id, one.decision) for one in edits.wanted] == [("b1", "waive"), ("b3", "accept")]


@pytest.mark.parametrize(
    "cells",
    [
        {"raw_row_id": "b1"},
        {"raw_row_id": "b9"},
        {"_decision": "wave"},
        {"_decision": "repair"},
        {"_decision": "waive", "fix_code": "y"},
        {"_version": "v0", "fix_code": "y"},
    ],
)
def test_a_row_that_cannot_be_taken_is_refused_by_its_line(tmp_path, cells):
    lines = delivery("b1"), delivery("b2")
    first, second = exported(*lines)
    edits = read_back(saved(tmp_path, [first, second | cells]), *lines)
    assert (edits.wanted, [cause.partition(":")[0] for cause in edits.refused]) == ([], ["line 3"])


def test_a_file_whose_fixes_are_recorded_asks_for_nothing_more(tmp_path):
    line = delivery(code="x")
    path = saved(tmp_path, [exported(line)[0] | {"fix_code": "y"}])
    assert read_back(path, replace(line, values=line.values | {"code": "y"})) == Edits()


def test_a_file_that_is_no_export_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"no header names raw_row_id.*rowledger quarantine loads -o FILE"):
        read_back(saved(tmp_path, [{"code": "x", "amount": "1"}]))
