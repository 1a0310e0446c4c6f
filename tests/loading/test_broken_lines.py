import pytest
from loading.offline import read

HEADER = "id,name,kg\n"


def fates(*lines, header=HEADER):
    return read(header + "\n".join(lines) + "\n")[0]


@pytest.mark.parametrize(
    "line",
    [
        '2,"bolt,20',
        '2,bolt",20',
        '2,bo"lt,20',
        '2,"bo"lt,20',
        '2,"bolt"",20',
        '"2,bolt,20',
        '2,bolt,"20',
        '"',
        "2,bolt",
        "2,bolt,big,20",
        "2,bolt,20,",
        "Total",
    ],
)
@pytest.mark.parametrize("after", ["3,nut,30", '3,"nut",30', '"3","nut","30"'])
def test_a_broken_line_is_one_delivery_and_costs_no_other(line, after):
    assert fates("1,pin,10", line, after) == {2: ["1", "pin", "10"], 3: line, 4: ["3", "nut", "30"]}


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ('2,"bolt,20', '9,nut",90'),
        ('2,"bolt,20', '9,"nut,90'),
        ('2,bolt,"20', '9,nut,ninety"'),
        ('"2,bolt,20', '9,nut",90'),
    ],
)
@pytest.mark.parametrize("between", [1, 3])
def test_two_stray_quotes_do_not_swallow_the_lines_between(first, last, between):
    whole = {4 + n: [str(n), "cog", "5"] for n in range(between)}
    found = fates("1,pin,10", first, *map(",".join, whole.values()), last)
    assert found == {2: ["1", "pin", "10"], 3: first, **whole, 4 + between: last}


def test_stray_quotes_on_neighbouring_lines_are_two_deliveries():
    assert fates('2,"bolt,20', '3,nut",30') == {2: '2,"bolt,20', 3: '3,nut",30'}


def test_an_inch_mark_does_not_close_a_stray_quote():
    assert fates('1,"pin,10', "2,cog,20", '3,pipe 12",30') == {
        2: '1,"pin,10',
        3: ["2", "cog", "20"],
        4: ["3", 'pipe 12"', "30"],
    }


@pytest.mark.parametrize(
    "text", ["a\nb", "a\r\n\r\nb\n", "Main St, 5\nLondon, UK", 'said "hi"\nand left', "a\n7,like a row,70\nb", "\n"]
)
def test_a_quoted_cell_over_several_lines_is_one_delivery(text):
    quoted = text.replace('"', '""')
    found = fates("1,pin,10", f'2,"{quoted}",20', "3,nut,30")
    assert found == {2: ["1", "pin", "10"], 3: ["2", text, "20"], 4 + text.count("\n"): ["3", "nut", "30"]}


def test_a_note_in_the_last_column_may_hold_lines_with_commas():
    found = fates("1,10,fine", '2,20,"wet\nnuts, bolts, pins"', header="id,kg,name\n")
    assert found == {2: ["1", "10", "fine"], 3: ["2", "20", "wet\nnuts, bolts, pins"]}


def test_a_record_over_several_lines_with_a_cell_too_many_is_one_malformed_delivery():
    assert fates('1,"a\nb",10,x,y', "2,nut,20") == {2: '1,"a\nb",10,x,y', 4: ["2", "nut", "20"]}


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('12" pipe', '12" pipe'),
        ('3" x 4"', '3" x 4"'),
        ('the "big" one', 'the "big" one'),
        (' "a, b" ', "a, b"),
        ('"a, b"\t', "a, b"),
        ('="007"', "007"),
        ('="1,5"', "1,5"),
        ('"=""007"""', "007"),
        ('="a"&"b"', '="a"&"b"'),
        (r'"say \"hi\", then go"', 'say "hi", then go'),
        ('"C:\\"', "C:\\"),
    ],
)
def test_quotes_that_read_only_one_way_are_no_fault(written, value):
    assert fates(f"1,{written},10") == {2: ["1", value, "10"]}


@pytest.mark.parametrize(("header_end", "line_end"), [(",", ","), ("", ","), (",", ""), (",,", ",,,,")])
def test_separators_at_the_end_of_every_line_are_a_habit(header_end, line_end):
    lines = [f"{n},pin,10{line_end}" for n in range(5)]
    broken = [f"8,pin,big,10{line_end}", f"9,10{line_end}"]
    found = fates(*lines, *broken, header=f"id,name,kg{header_end}\n")
    assert found == {n + 2: [str(n), "pin", "10"] for n in range(5)} | {7: broken[0], 8: broken[1]}


def test_an_unquoted_comma_before_an_empty_last_cell_is_not_taken_for_a_habit():
    assert fates("1,pin,", "2,nut, big,", "3,cog, old,") == {2: ["1", "pin", ""], 3: "2,nut, big,", 4: "3,cog, old,"}


def test_blank_lines_are_counted_and_are_no_deliveries():
    found, reading = read('\nReport\n,,\nid,name,kg\n\n1,pin,10\n,,\n , ,\n"","",""\n,,,,,\n2,nut,20\n\x1a')
    assert (list(found), reading.blank_lines, reading.titles) == ([6, 11], 7, ["Report"])


def test_a_nul_spoils_only_its_line():
    assert fates("1,p\0n,10", "2,nut,20") == {2: r"1,p\x00n,10", 3: ["2", "nut", "20"]}


@pytest.mark.parametrize("last", ['3,nut",heavy', ',nut",30'])
def test_stray_quotes_are_told_apart_when_the_second_line_is_also_invalid(last):
    assert fates("1,pin,10", '2,"bolt,20', last) == {2: ["1", "pin", "10"], 3: '2,"bolt,20', 4: last}


def test_lines_inside_quoted_cells_are_counted(offline):
    offline.load(HEADER + '1,"a\nb\nc",10\n')
    assert "1 delivery (0 malformed), 2 lines inside quoted cells" in offline.said


def test_a_comma_in_every_line_of_a_single_column_is_no_separator():
    assert fates("1,5", "2,5", header="kg\n") == {2: ["1,5"], 3: ["2,5"]}
    assert fates("1", "2,5", header="kg\n") == {2: ["1"], 3: "2,5"}


def test_a_rule_across_the_page_is_a_blank_line_and_a_dash_for_no_value_is_not():
    assert fates("-----", "---,---,---", "1,pin,10", "-,,") == {4: ["1", "pin", "10"], 5: ["-", "", ""]}


def test_a_stray_quote_costs_one_line_however_long_the_file(offline, monkeypatch):
    monkeypatch.setattr("rowledger.readers.limits.LINE_BYTES", 1000)
    assert offline.load(HEADER + '1,"pin,10\n' + "2,nut,20\n" * 500).notes["malformed"] == 1


def test_a_digit_in_a_name_does_not_join_two_lines_with_stray_quotes():
    assert fates("1,pin,10", '2,"M8 bolt,20', '3,nut",30') == {
        2: ["1", "pin", "10"],
        3: '2,"M8 bolt,20',
        4: '3,nut",30',
    }
