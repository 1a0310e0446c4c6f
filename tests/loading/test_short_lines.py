"""Each line of a short width is a record, is doubted as `short_line`, or stays malformed."""

from collections import Counter

import pytest

COLUMNS = {"id": "text", "amount": "decimal(9,2)", "vat": "decimal(9,2)", "note": "text"}
FULL, BARE, SHORT, NO_NOTE, TORN = "A,311.1,62.22,ok", "A,311.1,,", "B,311.1", "B,311.1,62.22", "C,31"


def set_aside(offline, lines):
    """Count the lines that are malformed, and those that are doubted, by their text."""
    offline.contract(COLUMNS)
    batch = offline.load("\n".join(["id,amount,vat,note", *lines]))
    doubted = Counter(lines[line - 2] for line in batch.marked("short_line"))
    for line, cells in batch.deliveries.items():
        assert (
            isinstance(cells, str) or '"' in lines[line - 2] or ",".join(cells).strip(",") == lines[line - 2].strip(",")
        )
    return dict(Counter(filter(None, batch["_raw_text"]))), dict(doubted)


@pytest.mark.parametrize(
    "lines",
    [
        [BARE] * 3000 + [SHORT] * 16 + [BARE],
        [BARE] * 50 + [SHORT] * 2,
        [FULL, NO_NOTE] * 5,
        [SHORT] * 3,
        [SHORT] * 6 + [NO_NOTE] * 2 + [FULL],
        [FULL] * 303 + [NO_NOTE] * 16 + [FULL],
        [BARE] * 15 + [SHORT] * 14 + ["12 Quay Street,311.1", "B2,-5"],
        ["A,12.50,1,ok", "A,7,1,ok"] + ["B,12"] * 3,
        ['A,"1,250",1,ok', 'A,"2,500",1,ok'] + ["B,12"] * 3,
    ],
)
def test_short_lines_are_records_where_that_is_a_habit_of_the_file(offline, lines):
    assert set_aside(offline, lines) == ({}, {})


@pytest.mark.parametrize(
    ("lines", "malformed"),
    [
        ([BARE, SHORT, BARE], {SHORT: 1}),
        ([BARE] + [SHORT] * 16 + ["B,nut"] * 2, {"B,nut": 2}),
        ([BARE] + [SHORT] * 16 + ["311.1,B"] * 2, {"311.1,B": 2}),
        (["A,12.50,1,9,,"] * 10 + ["B,7,25,1,9"] * 2, {"B,7,25,1,9": 2}),
    ],
)
def test_a_lone_short_line_is_malformed_and_so_is_one_whose_cells_give_no_amount(offline, lines, malformed):
    assert set_aside(offline, lines) == (malformed, {})


@pytest.mark.parametrize(
    ("lines", "doubted"),
    [
        ([BARE] * 50 + [SHORT, BARE, SHORT, BARE], {SHORT: 2}),
        ([FULL] * 303 + [SHORT] * 16 + [FULL], {SHORT: 16}),
        ([FULL] * 191 + [SHORT] * 3, {SHORT: 3}),
        ([FULL] * 100 + [NO_NOTE] * 8 + [FULL], {NO_NOTE: 8}),
        ([FULL, NO_NOTE] * 20 + [TORN, FULL, TORN], {TORN: 2}),
        ([FULL] * 8 + [SHORT] + [FULL] * 7 + [SHORT], {SHORT: 2}),
        (["A,311.1,62.22,"] * 300 + [NO_NOTE] * 16 + [TORN] * 8 + [FULL], {TORN: 8}),
        ([BARE] * 9 + [TORN] + [BARE] * 200 + [SHORT] * 16 + [BARE], {TORN: 1}),
        (["A,12.25,1,ok", "B,7.25", "C,12", "B,3.75"], {"C,12": 1}),
    ],
)
def test_short_lines_that_may_be_cut_off_are_doubted(offline, lines, doubted):
    assert set_aside(offline, lines) == ({}, doubted)


@pytest.mark.parametrize("last", [[FULL], [BARE], [BARE] * 5, [BARE, TORN, TORN]])
def test_a_few_whole_lines_with_empty_last_cells_do_not_vouch_for_torn_ones(offline, last):
    lines = [FULL] * 9 + [TORN] + [FULL] * 140 + [TORN] * 8 + [FULL] * 42 + last
    assert set_aside(offline, lines) == ({}, {TORN: lines.count(TORN)})


@pytest.mark.parametrize("whole", ["A,1250.00,,", "A,1250.00,250.00,ok", 'A,"1.250,00 €",,', "A,(1250.00),,"])
@pytest.mark.parametrize("cut", ["C,12", "C,1250.0", "C,1250."])
def test_an_amount_that_has_lost_its_decimals_is_doubted_however_many_lines_are_short(whole, cut, offline):
    assert set_aside(offline, [whole] * 4 + [cut] * 16 + ["B,7.25"] * 4) == ({}, {cut: 16})


@pytest.mark.parametrize("end", [[], ["2025-03-14,a,1.00"] * 3 + ["Total,,404.00"]])
def test_blank_lines_and_totals_within_a_short_block_neither_break_it_nor_are_malformed(offline, end):
    offline.contract({"day": "date", "name": "text", "kg": "decimal(9,2)", "note": "text"})
    whole, short = "2025-03-14,a,1.00,", "2025-03-14,a,1.00"
    block = [short] * 5 + ["Subtotal,,205.00", ",,"] + [short] * 4 + [",,"] + [short] * 4
    lines = [whole] * 200 + block + [whole] * 188 + ["Subtotal,,196.00,"] + end
    batch = offline.load("\n".join(["day,name,kg,note", *lines]))
    assert (batch.notes["malformed"], batch["kg"].count("1.00")) == (0, 404 if end else 401)
    assert Counter(filter(None, batch["_line_kind"])) == {"total_line": 3 if end else 2}
    assert "not add up" not in offline.said
