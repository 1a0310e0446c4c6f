import json
import re

import pytest
import yaml
from loading.desk import workbook


def draft(desk, *contents):
    """Return the drafted keys as dbt's YAML reader sees them. The file's text is in `desk.text`."""
    desk.said = desk.run("new", "sales", *(desk.write(f"{n}.csv", text).name for n, text in enumerate(contents)))
    desk.text = (desk.root / "models/sales/sales.yml").read_text(encoding="utf-8")
    return keys_of(desk.text)


def keys_of(text):
    return yaml.safe_load(text)["models"][0]["config"]["meta"]["rowledger"]


def table(**columns):
    return "\n".join(map(";".join, [columns, *zip(*columns.values(), strict=True)]))


def test_types_fit_the_values(desk):
    cases = {
        "count": (["1", "17850.0"], "integer"),
        "zip": (["01234", "98765"], "text"),
        "price": (["£1,250.00", "(12.5)"], "decimal(18,2)"),
        "whole_price": (["18.00", "19.00"], "decimal(18,2)"),
        "fine": (["0.00001", "2"], "decimal(18,5)"),
        "huge": (["12345678901234567.89", "1"], "decimal(38,2)"),
        "card": (["1" * 19, "2"], "text"),
        "part_no": (["10.10", "10.1"], "text"),
        "phone": (["+441234", "+441235"], "text"),
        "day": (["25-Oct-11", "1996-07-04 00:00:00.000"], "date"),
        "at": (["2025-10-27T23:30:00-05:00", "27/10/2025 8:30 PM"], "timestamp"),
        "paid": (["Yes", "no"], "boolean"),
        "open": (["Y", "n"], "boolean"),
        "kind": (["T", "F"], "text"),
        "fee": (["#N/A", "1.5"], "decimal(18,1)"),
        "tiny": (["5e-2", "1.25E7"], "decimal(18,2)"),
        "flag": (["0", "1"], "integer"),
        "empty": (["", ""], "text"),
        "ship_date": (["20251027", "20251101"], {"type": "date", "formats": ["%Y%m%d"]}),
    }
    keys = draft(desk, table(**{name: values for name, (values, _) in cases.items()}))
    assert keys["columns"] == {name: kind for name, (_, kind) in cases.items()}


def test_one_late_value_widens_a_type_but_a_footer_does_not_make_it_text(desk):
    rows = 250_000
    keys = draft(desk, "kg;invoice;day\n" + "5;536365;2025-10-27\n" * rows + "5.125;C536379;Total\n")
    assert keys["columns"] == {"kg": "decimal(18,3)", "invoice": "text", "day": "date"}
    assert "1 of 250,001 values do not fit" in desk.text


def test_spellings_are_set_where_the_files_show_them(desk):
    keys = draft(desk, "Sales\n\n" + table(eur=["1.250", "12,5", "n/a"], day=["03.04.2025", "27.04.2025", "NULL"]))
    assert keys == {
        "decimal_mark": ",",
        "date_order": "dmy",
        "null_values": ["n/a", "NULL"],
        "columns": {"eur": "decimal(18,1)", "day": "date"},
    }


def test_spellings_that_the_files_do_not_show_are_asked_for(desk):
    keys = draft(desk, table(eur=["1,250"], day=["03/04/2025"], country=["NA"]))
    assert keys == {"columns": {"eur": "decimal(18,3)", "day": "date", "country": "text"}}
    assert "set decimal_mark" in desk.said
    assert "set date_order" in desk.said


def test_files_that_disagree_are_each_left_to_their_own_spelling(desk):
    keys = draft(desk, table(eur=["1.250,5"], day=["27/04/2025"]), table(eur=["1,250.75"], day=["04/27/2025"]))
    assert keys == {"columns": {"eur": "decimal(18,2)", "day": "date"}}


def test_typed_numbers_set_no_decimal_mark(desk):
    assert draft(desk, workbook(Sales=[["kg", "who"], [1.125, "Al"]])) == {
        "columns": {"kg": "decimal(18,3)", "who": "text"}
    }


def test_a_key_is_only_suggested_and_each_suggestion_is_yaml(desk):
    ids = [f"T{n}" for n in (*range(499), 0)]
    keys = draft(
        desk, table(ticket_id=ids, day=["2025-10-27"] * 500, site=["a", "b"] * 250, kg=[*map(str, range(500))])
    )
    assert list(keys) == ["columns"]
    assert "unique in 499 of 500 rows" in desk.text
    assert keys_of(re.sub(r"(?m)^( +)# (?= *\w+:)", r"\1", desk.text)) == keys | {
        "key": ["ticket_id"],
        "business_day": "day",
        "rules": {"positive_kg": "kg > 0"},
        "reports": {
            "sales_daily": {
                "grain": ["site", "business_day"],
                "measures": {"record_count": "count(*)", "total_kg": "sum(kg)"},
            }
        },
    }


def test_headers_that_drift_are_suggested_as_aliases(desk):
    keys = draft(desk, table(NetKg=["5"], Date=["2025-10-27"]), table(netkg=["6"], Paid_On=["2025-10-28"]))
    assert keys["columns"] == {"net_kg": "integer", "date": "date", "paid_on": "date"}
    assert "# date: {type: date, aliases: [paid_on]}" in desk.text


def test_awkward_headers_become_names_that_load(desk):
    header = 'No;Größe {{ 1 }};重量;2nd;raw_row_id;Business Day;;Note;note;"a\nb: #c"'
    columns = draft(desk, f"{header}\n{';'.join('x' * 10)}\n")["columns"]
    assert {name: kind["aliases"] if kind != "text" else None for name, kind in columns.items()} == {
        "no": None,
        "grosse_1": ["größe_1"],
        "column_3": ["重量"],
        "column_2nd": ["2nd"],
        "source_raw_row_id": None,
        "source_business_day": ["business_day"],
        "column_7": None,
        "a_b_c": None,
    }
    said = desk.run("load", "sales", "0.csv")
    assert said.endswith("not in the contract: note, note_2\n")
    assert "not in the file" not in said


def test_a_draft_points_to_the_schema_and_is_synced(desk):
    draft(desk, "a,b\n")
    assert desk.text.startswith("# yaml-language-server: $schema=../../packages/rowledger/contract.schema.json\n")
    assert list(desk.root.glob("models/**/silver_sales.sql"))


@pytest.mark.parametrize(
    ("entity", "content", "cause"),
    [
        ("loads", "a,b\n1,2\n", "models/loads.yml exists already"),
        ("Weigh Tickets", "a,b\n1,2\n", "Try 'weigh_tickets'"),
        ("../up", "a,b\n1,2\n", "An entity's name"),
        ("sales", "1,pin,5\n2,nut,6\n", "no line looks like a header"),
        ("sales", "[]", "no column"),
    ],
)
def test_a_refused_draft_writes_nothing(desk, entity, content, cause):
    path = desk.write("in.csv", content)
    before = sorted(desk.root.rglob("*"))
    assert cause in desk.run("new", entity, path, code=1)
    assert sorted(desk.root.rglob("*")) == before


def test_a_draft_that_cannot_be_synced_leaves_nothing(desk):
    desk.write("models/silver_sales.sql", "select 1")
    path, before = desk.write("in.csv", "a,b\n1,2\n"), sorted(desk.root.rglob("*"))
    assert "silver_sales.sql was not written by rowledger" in desk.run("new", "sales", path, code=1)
    assert sorted(desk.root.rglob("*")) == before


@pytest.mark.parametrize(
    ("content", "flag"),
    [
        ("Al,North\nBo,South\n", "--no-header"),
        ("Account,Main\nDay,Text,Kg\n2025-03-14,a,1\n", "--header-row"),
        ("id~kg\nA~1\n", "--delimiter"),
        ("id;kg, net;day\nA;1,5;2025-03-14\n", "--delimiter"),
        ('{"id": 1, "lines": [{"kg": 2}]}\n{"id": 2, "lines": []}', "--records"),
        ('{"id": 1, "lines": [{"kg": 2}]}', "--records lines"),
    ],
)
def test_a_guess_is_told_with_the_flag_that_settles_it(desk, content, flag):
    draft(desk, content)
    assert flag in desk.said


def test_a_plain_file_is_drafted_with_no_warning(desk):
    draft(desk, "Loads of May\n\nid,site,kg\nA,North,1.5\nB,South,2\n")
    assert "Warning" not in desk.said


def test_a_nearly_full_date_is_the_business_day_rather_than_a_full_timestamp(desk):
    draft(desk, table(changed=["2025-10-27T08:30:00Z"] * 20, posted=["2025-10-27"] * 19 + [""]))
    assert "# business_day: posted" in desk.text


def test_an_apis_words_for_no_value_are_null_values_and_its_version_mark_is_not_listed(desk):
    empty = {
        "@odata.etag": "W/1",
        "payer": "00000000-0000-0000-0000-000000000000",
        "due": "0001-01-01",
        "lock": "_x0020_",
    }
    keys = draft(desk, json.dumps({"value": [empty, {"payer": "a", "due": "2025-10-27", "lock": "All"}]}))
    assert keys == {"null_values": [*empty.values()][1:], "columns": {"payer": "text", "due": "date", "lock": "text"}}


def test_a_point_before_three_digits_beside_whole_numbers_is_asked_about(desk):
    assert draft(desk, "site\tkg\nA\t12.500\nB\t950\n")["columns"]["kg"] == "decimal(18,2)"
    assert "values of kg read two ways" in desk.said


def test_a_column_that_is_mostly_numbers_and_stays_text_is_told(desk):
    assert draft(desk, table(site="ABC", kg=["1.5", "2.5", "about 3"]))["columns"]["kg"] == "text"
    assert "kg is text, as only 2 of 3 values are numbers or dates" in desk.said


def test_the_lower_row_of_a_header_may_be_years(desk):
    keys = draft(desk, "Site,Sales,,Costs,\n,2024,2025,2024,2025\nA,1.5,2.5,1.0,1.5\nB,3.5,4.5,2.0,2.5\n")
    assert list(keys["columns"]) == ["site", "sales_2024", "sales_2025", "costs_2024", "costs_2025"]


def test_a_key_has_no_column_that_tells_no_more_rows_apart(desk):
    tickets = [f"T{n}" for n in (*range(96), 0, 1, 2, 3)]
    draft(desk, table(ticket_id=tickets, site_id=["a", "b"] * 50, kg=["5"] * 100))
    assert "# key: [ticket_id]" in desk.text


def test_one_repeat_in_a_small_file_does_not_make_an_amount_the_likelier_key(desk):
    draft(desk, table(id=[f"R{n}" for n in (*range(63), 0)], quantity=map(str, range(1000, 1064))))
    assert "# key: [id]" in desk.text


def test_successive_whole_lists_suggest_their_key_and_full_extract(desk):
    lists = [table(vendor_id=map(str, range(start, start + 20)), name="x" * 20) for start in (1, 2, 3)]
    draft(desk, *lists)
    assert "# key: [vendor_id]" in desk.text and "# full_extract: true  # 38 of 40 keys" in desk.text


def test_files_of_new_records_suggest_no_full_extract(desk):
    draft(desk, *(table(ticket_id=map(str, range(start, start + 20)), name="x" * 20) for start in (1, 21)))
    assert "# key: [ticket_id]" in desk.text and "full_extract" not in desk.text


def test_a_nested_object_is_not_suggested_as_a_grain(desk):
    draft(desk, table(address=['"{""city"": ""A""}"', '"{""city"": ""B""}"'] * 5, site="XY" * 5, kg=["5"] * 10))
    assert "grain: [site]" in desk.text
