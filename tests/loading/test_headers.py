import pytest
from loading.offline import read

from rowledger.contracts.contract import find_contract
from rowledger.readers.expected import Expected
from rowledger.values.headers import made_unique, own_names, snake_case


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
    assert made_unique(own_names(["Amount", "amount", "Amount 2", "", "%", "column_4"])) == (
        ["amount", "amount_3", "amount_2", "column_4_2", "column_5", "column_4"],
        {"amount_3": "amount"},
    )


def test_the_header_is_found_under_titles_by_an_alias(offline):
    offline.contract({"id": {"type": "text", "aliases": ["Ticket No."]}, "kg": "integer"})
    batch = offline.load("Weights, by ticket\nkg;all\n\nKG;TICKET NO\n5;007\n")
    assert batch.deliveries == {5: ["5", "007"]}
    assert "2 title lines, header on line 4, 1 blank line, 1 delivery (0 malformed)" in offline.said


def test_a_header_may_wrap_inside_quotes():
    found, reading = read('id,"Net\nWeight",name\n1,5,pin\n')
    assert (found, list(reading.columns)) == ({3: ["1", "5", "pin"]}, ["id", "net_weight", "name"])


def test_a_missing_column_and_a_new_one_are_only_said(offline):
    assert offline.load("id,kg,driver\n1,5,Al\n").deliveries == {2: ["1", "5", "Al"]}
    assert "not in the file: name" in offline.said
    assert "not in the contract: driver" in offline.said


def test_a_column_with_no_header_is_kept_if_it_holds_something(offline):
    batch = offline.load("id,name,kg,,,\n1,pin,5,,,\n2,nut,6,,ask Al,\n")
    assert (batch.notes["columns"], batch["column_5"]) == (["id", "name", "kg", "column_5"], ["", "ask Al"])


@pytest.mark.parametrize("content", ["1,pin,5\n2,nut,6\n", "id,city,street,phone\n1,a,b,c\n"])
def test_a_file_with_no_header_that_fits_is_refused(offline, content):
    said = offline.refusal(content)
    assert "no header fits the contract for loads" in said
    assert "--header-row" in said


def test_header_row_settles_a_poor_fit_but_not_a_line_that_is_no_header(offline):
    content = 'A "title\nid,city,street,phone\n1,a,b,c\n'
    assert "Line 3 comes closest" in offline.refusal(content, "--header-row", 3)
    assert "line 9: --header-row" in offline.refusal(content, "--header-row", 9)
    assert offline.load(content, "--header-row", 2).deliveries == {3: ["1", "a", "b", "c"]}


def test_records_above_the_header_are_not_passed_over_as_titles(offline):
    assert "line 1: this looks like a record" in offline.refusal("1,pin,5\n2,nut,6\nid,name,kg\n3,cog,7\n")


def test_records_under_an_earlier_header_are_not_passed_over_as_titles(offline):
    assert "line 2: this looks like a record" in offline.refusal("id,kg\n1,5\nid,name,kg\n3,cog,7\n")


@pytest.mark.parametrize(("header", "both"), [("id,Kg,KG", "'Kg' and 'KG'"), ("id,weight,kg", "'weight' and 'kg'")])
def test_two_headers_that_match_one_column_are_refused_by_name(offline, header, both):
    offline.contract({"id": "text", "kg": {"type": "integer", "aliases": ["weight"]}})
    assert f"line 1: the headers {both} both match the column kg" in offline.refusal(f"{header}\n1,2,3\n")


def test_an_unlisted_header_may_repeat(offline):
    assert offline.load("id,kg,note,note\n1,2,a,b\n").notes["repeated"] == {"note_2": "note"}


def test_an_unusual_delimiter_is_taken_from_the_flag_or_the_sep_line(offline):
    assert "--delimiter" in offline.refusal("id~name~kg\n1~a,b~5\n")
    assert offline.load("id~name~kg\n1~a,b~5\n", "--delimiter", "~").deliveries == {2: ["1", "a,b", "5"]}
    assert offline.load("sep=¦\nid¦name¦kg\n1¦a,b¦5\n").deliveries == {3: ["1", "a,b", "5"]}


@pytest.mark.parametrize(
    ("columns", "header", "fed"),
    [
        ({"kg": []}, "KG,kg", {"kg": "2"}),
        ({"kg": ["Net"]}, "Net,KG", {"kg": "1"}),
        ({"vat": []}, "VAT %,VAT", {"vat": "2"}),
        ({"vat": []}, "VAT %,x", {"vat": "1"}),
        ({"share": ["VAT %"]}, "VAT,VAT %", {"share": "2"}),
        ({"vat": [], "share": ["VAT %"]}, "VAT %,x", {"share": "1"}),
        ({"vat": [], "vat_pct": []}, "vat%,VAT", {"vat_pct": "1", "vat": "2"}),
        ({"gbp": ["Sum (£)"], "eur": ["Sum (€)"]}, "SUM €,x", {"eur": "1"}),
        ({"goods": ["माल"], "price": ["मूल"]}, "मूल,माल", {"price": "1", "goods": "2"}),
    ],
)
def test_the_closest_header_feeds_a_column_and_signs_and_marks_tell_headers_apart(offline, columns, header, fed):
    offline.contract({name: {"type": "text", "aliases": aliases} for name, aliases in columns.items()})
    batch, expected = offline.load(f"{header}\n1,2\n"), Expected.of(find_contract(offline.project, "loads"))
    assert {column: batch[name][0] for name in batch.notes["columns"] if (column := expected.listed(name))} == fed


def test_with_no_header_the_columns_come_in_the_contracts_order(offline):
    assert offline.load("1;pin;5,5;;\n2;nut;6,5;;\n", "--no-header").deliveries == {
        1: ["1", "pin", "5,5"],
        2: ["2", "nut", "6,5"],
    }
    assert "the contract's 3 columns" in offline.refusal("1,5\n2,6\n", "--no-header")


def test_a_header_of_two_rows_is_one(offline):
    offline.contract({"id": "text", "kg_gross": "integer", "kg_net": "integer"})
    content = "Loads\nID,Kg,,Note\n,Gross,Net,\nA,5,4,x\n"
    for flags in ([], ["--header-row", 2]):
        batch = offline.load(content, *flags)
        assert (batch.notes["columns"], batch["_line"]) == (["id", "kg_gross", "kg_net", "note"], [4])


def test_a_header_that_comes_again_is_marked_and_one_in_another_order_is_refused(offline):
    assert offline.load("id,name,kg\n1,pin,5\nID,Name,KG\n")["_line_kind"] == [None, "repeated_header"]
    assert "line 3: a second header" in offline.refusal("id,name,kg\n1,pin,5\nid,kg,name\n2,6,nut\n")


@pytest.mark.parametrize(("first", "second"), [("VAT €", "VAT %"), ("VAT €", "VAT $"), ("VAT", "VAT %")])
def test_a_header_cannot_change_its_unit_within_a_batch(offline, first, second):
    offline.contract({"id": "text", "vat": "integer"})
    pages = [f"id,{first},2025\nA,3,x\n", f"id,{second},2025\nB,20,x\n"]
    assert "line 3: a second header" in offline.refusal("".join(pages))
    files = [offline.write(f"{number}.csv", page) for number, page in enumerate(pages)]
    said = offline.run("load", "loads", *files, "--one-batch", code=1)
    assert (f"'{first}' of 0.csv is '{second}' in 1.csv" in said, offline.landed()) == (True, [])
    assert offline.load(pages[0] * 2)["_line_kind"] == [None, "repeated_header", None]


def test_a_page_that_lacks_a_column_of_the_others_is_named(offline):
    files = offline.write("1.csv", "id,name,kg\nA,pin,3\n"), offline.write("2.csv", "id,name\nB,nut\n")
    offline.contract(
        {"id": "text", "name": "text", "kg": "integer"}, reports={"all": {"grain": [], "measures": {"t": "sum(kg)"}}}
    )
    assert "hold: absent_column" in offline.run("load", "loads", *files, "--one-batch")
    assert offline.batches()[0].found("absent_column") == ["2.csv lacks the column kg, which a figure reads."]


@pytest.mark.parametrize("first", ['"VAT €": 3', '"VAT €": 3, "VAT %": 10'])
def test_json_keys_in_two_units_need_a_column_each(offline, first):
    records = f'{{"id": "A", {first}}}\n{{"id": "B", "VAT %": 20}}\n'
    offline.contract({"id": "text", "vat": {"type": "integer", "aliases": ["VAT €"]}})
    assert "'VAT €' and 'VAT %'" in offline.refusal(records, name="in.jsonl")
    columns = {"vat": "VAT €", "rate": "VAT %"}
    offline.contract({"id": "text"} | {name: {"type": "integer", "aliases": [key]} for name, key in columns.items()})
    batch = offline.load(records, name="in.jsonl")
    by_key = dict(zip(batch.notes["headers"], batch.notes["columns"], strict=True))
    assert (batch[by_key["VAT €"]], batch[by_key["VAT %"]][1]) == (["3", None], "20")
