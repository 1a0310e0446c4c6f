import pytest
from loading.desk import read

from rowledger.loading.names import column_names, snake_case


@pytest.mark.parametrize(
    ("header", "name"),
    {
        "Net Weight (kg)": "net_weight_kg",
        "NetWeightKG": "net_weight_kg",
        "customerID": "customer_id",
        "XMLFile": "xml_file",
        "Order IDs": "order_ids",
        "address2Line": "address2_line",
        "_line": "line",
        "Raw Row ID": "source_raw_row_id",
        "Gro\u0308ße": "größe",
        'x"; drop {{ y }}': "x_drop_y",
    }.items(),
)
def test_a_header_becomes_lower_snake_case(header, name):
    assert snake_case(header) == name


def test_repeated_and_blank_headers_get_names_that_no_other_header_has():
    assert column_names(["Amount", "amount", "Amount 2", "", "%", "column_4"]) == (
        ["amount", "amount_3", "amount_2", "column_4_2", "column_5", "column_4"],
        {"amount_3": "amount"},
    )


def test_the_header_is_found_under_titles_by_an_alias(desk):
    desk.contract({"id": {"type": "text", "aliases": ["Ticket No."]}, "kg": "integer"})
    batch = desk.load("Weights, by ticket\nkg;all\n\nKG;TICKET NO\n5;007\n")
    assert batch.deliveries == {5: ["5", "007"]}
    assert "2 title lines, header on line 4, 1 blank line, 1 delivery (0 malformed)" in desk.said


def test_a_header_may_wrap_inside_quotes():
    found, reading = read('id,"Net\nWeight",name\n1,5,pin\n')
    assert (found, list(reading.columns)) == ({3: ["1", "5", "pin"]}, ["id", "net_weight", "name"])


def test_a_missing_column_and_a_new_one_are_only_said(desk):
    assert desk.load("id,kg,driver\n1,5,Al\n").deliveries == {2: ["1", "5", "Al"]}
    assert "not in the file: name" in desk.said
    assert "not in the contract: driver" in desk.said


def test_a_column_with_no_header_is_kept_if_it_holds_something(desk):
    batch = desk.load("id,name,kg,,,\n1,pin,5,,,\n2,nut,6,,ask Al,\n")
    assert (batch.notes["columns"], batch["column_5"]) == (["id", "name", "kg", "column_5"], ["", "ask Al"])


def test_a_header_that_comes_again_is_a_delivery():
    assert read("id,name,kg\n1,pin,5\nid,name,kg\n")[0] == {2: ["1", "pin", "5"], 3: ["id", "name", "kg"]}


@pytest.mark.parametrize("content", ["1,pin,5\n2,nut,6\n", "id,city,street,phone\n1,a,b,c\n"])
def test_a_file_with_no_header_that_fits_is_refused(desk, content):
    said = desk.refusal(content)
    assert "no header fits the contract for loads" in said
    assert "--header-row" in said


def test_header_row_settles_a_poor_fit_but_not_a_line_that_is_no_header(desk):
    content = 'A "title\nid,city,street,phone\n1,a,b,c\n'
    assert "Line 3 comes closest" in desk.refusal(content, "--header-row", 3)
    assert "line 9: --header-row" in desk.refusal(content, "--header-row", 9)
    assert desk.load(content, "--header-row", 2).deliveries == {3: ["1", "a", "b", "c"]}


def test_records_above_the_header_are_not_passed_over_as_titles(desk):
    assert "line 1: this looks like a record" in desk.refusal("1,pin,5\n2,nut,6\nid,name,kg\n3,cog,7\n")


def test_records_under_an_earlier_header_are_not_passed_over_as_titles(desk):
    assert "line 2: this looks like a record" in desk.refusal("id,kg\n1,5\nid,name,kg\n3,cog,7\n")


@pytest.mark.parametrize(("header", "both"), [("id,kg,KG", "'kg' and 'KG'"), ("id,Weight,kg", "'Weight' and 'kg'")])
def test_two_headers_that_match_one_column_are_refused_by_name(desk, header, both):
    desk.contract({"id": "text", "kg": {"type": "integer", "aliases": ["weight"]}})
    assert f"line 1: the headers {both} both match the column kg" in desk.refusal(f"{header}\n1,2,3\n")


def test_an_unlisted_header_may_repeat(desk):
    assert desk.load("id,kg,note,note\n1,2,a,b\n").notes["repeated"] == {"note_2": "note"}


def test_an_unusual_delimiter_is_taken_from_the_flag_or_the_sep_line(desk):
    assert "--delimiter" in desk.refusal("id~name~kg\n1~a,b~5\n")
    assert desk.load("id~name~kg\n1~a,b~5\n", "--delimiter", "~").deliveries == {2: ["1", "a,b", "5"]}
    assert desk.load("sep=¦\nid¦name¦kg\n1¦a,b¦5\n").deliveries == {3: ["1", "a,b", "5"]}
