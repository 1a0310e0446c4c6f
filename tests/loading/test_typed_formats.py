from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from loading.offline import parquet, workbook

HEADER = ["id", "name", "kg"]


def test_a_sheet_keeps_its_row_numbers_and_its_cells_become_plain_text(offline):
    cells = {
        0.1 + 0.2: "0.3",
        1e-7: "0.0000001",
        1e15: "1000000000000000",
        True: "true",
        date(2025, 10, 27): "2025-10-27",
        datetime(2025, 10, 27, 8, 30): "2025-10-27 08:30:00",
        time(8, 30): "08:30:00",
        timedelta(hours=30, seconds=5): "30:00:05",
        " 007 ": " 007 ",
        "#DIV/0!": "#DIV/0!",
        "=1+1": "=1+1",
    }
    rows = [[], [None, "Loads"], [None, *HEADER], [], *([None, "a", cell] for cell in cells)]
    batch = offline.load(workbook(Loads=rows), name="in.xlsx")
    assert batch["name"] == list(cells.values())
    assert batch["_line"] == list(range(5, 5 + len(cells)))
    assert batch["_native"][2:4] == [",name,", None]
    assert (batch.notes["title_lines"], batch.notes["blank_lines"]) == (1, 2)


def test_zeros_that_a_cell_shows_in_front_stay(offline):
    def pad(book):
        book["Loads"]["A2"].number_format = "00000"

    assert offline.load(workbook(pad, Loads=[HEADER, [123, "pin", 5]]))["id"] == ["00123"]


def test_noise_below_what_a_cell_shows_goes_and_true_decimals_stay(offline):
    cells = [(0.7799999999988358, "General", "0.78"), (1234.0999999991, "0.00", "1234.1"), (0.784, "0.00", "0.784")]
    cells += [(0.780000000001234, "0.000000000000", "0.780000000001234"), (-5.5, "yyyy-mm-dd", "-5.5")]

    def show(book):
        for row, (_, shown, _) in enumerate(cells, 2):
            book["Loads"][f"C{row}"].number_format = shown

    batch = offline.load(workbook(show, Loads=[HEADER, *(["a", "b", number] for number, _, _ in cells)]))
    assert batch["kg"] == [text for _, _, text in cells]


def test_a_cell_merged_downwards_fills_its_rows_but_an_amount_counts_once(offline):
    def merge(book):
        for area in ("A2:A3", "C2:C3"):
            book["Loads"].merge_cells(area)

    batch = offline.load(workbook(merge, Loads=[HEADER, [7, "pin", 5], [None, "nut"], [None, "cog", 6]]))
    assert batch.deliveries == {2: ["7", "pin", "5"], 3: ["7", "nut", ""], 4: ["", "cog", "6"]}


def test_a_sum_of_its_own_column_marks_a_total_even_if_it_was_never_calculated(offline):
    batch = offline.load(workbook(Loads=[HEADER, ["a", "pin", 5], ["b", "nut", 6], ["May", "all", "=SUM(C2:C3)"]]))
    assert (batch["_line_kind"], batch.notes["findings"]) == ([None, None, "total_line"], [])


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_older_and_open_workbooks_keep_their_errors_merges_and_totals(offline, suffix):
    offline.contract({"site": "text", "day": "date", "kg": "decimal(9,2)"})
    batch = offline.load(Path(__file__).parents[1].joinpath(f"cases/files/errors_and_merges.{suffix}").read_bytes())
    assert (batch["site"], batch["kg"]) == (["N", "N", "S", "S", "Total"], ["#DIV/0!", "2.5", "0", "#N/A", "2.5"])
    assert (batch["day"][:2], batch["_line_kind"][-1]) == (["2025-03-14", "-5"], "total_line")


def test_the_one_sheet_that_fits_is_read(offline):
    batch = offline.load(workbook(Notes=[["Read me"]], Blank=[HEADER], Loads=[HEADER, [1, "pin", 5]], Empty=[]))
    assert batch.deliveries == {2: ["1", "pin", "5"]}
    assert "only the sheet 'Loads' is read, not 'Notes', 'Blank'" in offline.said


def test_several_sheets_that_fit_need_the_flag_and_each_is_a_batch_of_its_own(offline):
    content = workbook(May=[HEADER, [1, "pin", 5]], June=[HEADER, [2, "nut", 6]])
    assert "'May', 'June'. Name one with --sheet" in offline.refusal(content)
    assert "Did you mean 'June'?" in offline.refusal(content, "--sheet", "Juni")
    said = [offline.run("load", "loads", "in.csv", "--sheet", sheet) for sheet in ("May", "June", "may")]
    assert ["skipped" in text for text in said] == [False, False, True]
    assert len({batch["_content_id"][0] for batch in offline.batches()}) == 2


def test_json_numbers_stay_as_written(offline):
    batch = offline.load(
        '[{"id": 12345678901234567890, "kg": 1.10}, {"ID": "007", "kg": "1,5", "name": {"a": [1.0, true]}}]'
    )
    assert (batch["id"], batch["kg"]) == (["12345678901234567890", "007"], ["1.10", "1,5"])
    assert (batch["name"], batch["_native"]) == ([None, '{"a":[1.0,true]}'], [",id,kg,", None])
    assert (batch["_line"], batch["_place"]) == ([1, 1], [None, 2])


def test_a_record_in_an_array_starts_on_its_own_line_and_need_not_be_an_object(offline):
    batch = offline.load('[\n {\n "id": 1,\n "kg": false\n },\n 7,\n {"id": 2}\n]')
    assert batch.deliveries == {2: ["1", "false"], 6: "7", 7: ["2", None]}


@pytest.mark.parametrize("broken", ['{"id": 1, "kg', "[1, 2]", '{"id": 1, "id": 2}', r'{"id": "\ud800"}', "null", "{"])
@pytest.mark.parametrize("line", [1, 2])
def test_a_broken_json_line_is_one_delivery(offline, broken, line):
    lines = ['{"id": 5, "kg": 6}'] * 2
    lines.insert(line - 1, broken)
    batch = offline.load("\n".join(lines) + "\n\n", name="in.jsonl")
    assert batch.deliveries == {n: ["5", "6"] for n in (1, 2, 3)} | {line: broken}


def test_a_key_that_first_comes_late_is_a_column_of_the_whole_batch(offline):
    batch = offline.load(f'{{"id": 1, "name": "{"x" * 1000}"}}\n' * 5000 + '{"id": 2, "kg": 3}')
    assert batch["kg"] == [None] * 5000 + ["3"]


@pytest.mark.parametrize("content", ['[{"id": 1},\n{"id": 2}', '[{"id": 1},\n{"id": ', '[{"id": 1}\n{"id": 2}]'])
def test_a_broken_json_array_is_refused_whole(offline, content):
    assert "line 2: the JSON is cut off or broken" in offline.refusal(content, name="in.json")


def test_json_whose_keys_do_not_fit_is_refused(offline):
    assert "The keys are: city" in offline.refusal('{"data": [{"city": 1}]}')


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        (pa.array([0.1 + 0.2, 1e-7, 1e21, None, 5.0]), ["0.3", "0.0000001", "1" + "0" * 21, None, "5"]),
        (pa.array([1234567890123456.0, float("nan")]), ["1234567890123456", "NaN"]),
        (pa.array([1.1], pa.float32()), ["1.1"]),
        (pa.array([Decimal("0.00000001"), Decimal(0)], pa.decimal128(18, 8)), ["0.00000001", "0.00000000"]),
        (pa.array([datetime(2025, 10, 27, 8, 30)], pa.timestamp("ns")), ["2025-10-27 08:30:00"]),
        (
            pa.array([datetime(2025, 10, 27, 8, 30, 0, 500, UTC), None], pa.timestamp("ns", "America/Chicago")),
            ["2025-10-27 08:30:00.000500Z", None],
        ),
        (pa.array([90_000_000_001, None], pa.duration("ns")), ["00:01:30.000000001", None]),
        (pa.array([[1_500]], pa.list_(pa.duration("ns"))), ['["1500"]']),
        (pa.array([date(2025, 10, 27)]), ["2025-10-27"]),
        (pa.array([True, False]), ["true", "false"]),
        (pa.array(["007", "007"]).dictionary_encode(), ["007", "007"]),
        (pa.array([b"pin", b"\xff"]), ["pin", "0xff"]),
        (pa.array([{"a": [1, 2]}]), ['{"a":[1,2]}']),
    ],
)
def test_parquet_values_become_plain_text(offline, values, texts):
    batch = offline.load(parquet({"ID": range(len(values)), "name": values}))
    assert (batch["name"], batch["_line"]) == (texts, list(range(1, len(texts) + 1)))
    assert batch["_native"][0].startswith(",id,")
