import json
import re

import pytest
import yaml
from loading.offline import workbook


def draft(offline, *contents):
    """Return the drafted keys as dbt's YAML reader sees them. The file's text is in `offline.text`."""
    offline.said = offline.run(
        "new", "sales", *(offline.write(f"{n}.csv", text).name for n, text in enumerate(contents))
    )
    offline.text = (offline.root / "models/sales/sales.yml").read_text(encoding="utf-8")
    return keys_of(offline.text)


def keys_of(text):
    return yaml.safe_load(text)["models"][0]["config"]["meta"]["rowledger"]


def types_of(keys):
    return {name: column if isinstance(column, str) else column["type"] for name, column in keys["columns"].items()}


def settings_of(keys):
    return {key: value for key, value in keys.items() if key != "columns"}


def table(**columns):
    return "\n".join(map(";".join, [columns, *zip(*columns.values(), strict=True)]))


def test_types_fit_the_values(offline):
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
        "ship_date": (["20251027", "20251101"], "date"),
        "spaced": (["- $40.00", "+ $1,700.00"], "decimal(18,2)"),
        "said": (["Monday, October 27th, 2025", "27OCT2025"], "date"),
        "sort": (["20-40-60", "20-40-61"], "text"),
    }
    keys = draft(offline, table(**{name: values for name, (values, _) in cases.items()}))
    assert types_of(keys) == {name: kind for name, (_, kind) in cases.items()}
    assert keys["columns"]["ship_date"]["formats"] == ["%Y%m%d"]


def test_one_late_value_widens_a_type_but_a_footer_does_not_make_it_text(offline):
    rows = 250_000
    keys = draft(
        offline, "kg;invoice;day\n" + "5;536365;2025-10-27\n" * rows + "5.125;C536379;2025-10-27\n5;536365;unknown\n"
    )
    assert types_of(keys) == {"kg": "decimal(18,3)", "invoice": "text", "day": "date"}
    assert "1 of 250,002 values do not fit" in offline.text


def test_spellings_are_set_where_the_files_show_them(offline):
    keys = draft(offline, "Sales\n\n" + table(eur=["1.250", "12,5", "n/a"], day=["NULL", "27.04.2025", "03.04.2025"]))
    assert settings_of(keys) == {"decimal_mark": ",", "date_order": "dmy", "null_values": ["n/a", "NULL"]}
    assert types_of(keys) == {"eur": "decimal(18,1)", "day": "date"}


def test_spellings_that_the_files_do_not_show_are_asked_for(offline):
    keys = draft(offline, table(eur=["1,250"], day=["03/04/2025"], country=["NA"]))
    assert (settings_of(keys), types_of(keys)) == ({}, {"eur": "decimal(18,3)", "day": "date", "country": "text"})
    assert "set decimal_mark" in offline.said
    assert "set date_order" in offline.said


def test_files_that_disagree_are_each_left_to_their_own_spelling(offline):
    keys = draft(offline, table(eur=["1.250,5"], day=["27/04/2025"]), table(eur=["1,250.75"], day=["04/27/2025"]))
    assert (settings_of(keys), types_of(keys)) == ({}, {"eur": "decimal(18,2)", "day": "date"})


def test_typed_numbers_set_no_decimal_mark(offline):
    keys = draft(offline, workbook(Sales=[["kg", "who"], [1.125, "Al"]]))
    assert (settings_of(keys), types_of(keys)) == ({}, {"kg": "decimal(18,3)", "who": "text"})


def test_a_key_is_only_suggested_and_each_suggestion_is_yaml(offline):
    ids = [f"T{n}" for n in (*range(499), 0)]
    keys = draft(
        offline, table(ticket_id=ids, day=["2025-10-27"] * 500, site=["a", "b"] * 250, kg=[*map(str, range(500))])
    )
    assert list(keys) == ["columns"]
    assert "unique in 499 of 500 rows" in offline.text
    assert keys_of(re.sub(r"(?m)^( +)# (?= *\w+:)", r"\1", offline.text)) == keys | {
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


def test_headers_that_drift_are_suggested_as_aliases(offline):
    keys = draft(offline, table(NetKg=["5"], Date=["2025-10-27"]), table(netkg=["6"], Paid_On=["2025-10-28"]))
    assert types_of(keys) == {"net_kg": "integer", "date": "date", "paid_on": "date"}
    assert "# date: {type: date, aliases: [paid_on], required: true}" in offline.text


def test_awkward_headers_become_names_that_load(offline):
    header = 'No;Größe {{ 1 }};重量;2nd;raw_row_id;Business Day;;Note;note;"a\nb: #c"'
    columns = draft(offline, f"{header}\n{';'.join('x' * 10)}\n")["columns"]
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
    said = offline.run("load", "sales", "0.csv")
    assert said.endswith("not in the contract: note, note_2\n")
    assert "not in the file" not in said


def test_a_draft_points_to_the_schema_and_is_synced(offline):
    draft(offline, "a,b\n")
    assert offline.text.startswith("# yaml-language-server: $schema=../../packages/rowledger/contract.schema.json\n")
    assert list(offline.root.glob("models/**/silver_sales.sql"))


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
def test_a_refused_draft_writes_nothing(offline, entity, content, cause):
    path = offline.write("in.csv", content)
    before = sorted(offline.root.rglob("*"))
    assert cause in offline.run("new", entity, path, code=1)
    assert sorted(offline.root.rglob("*")) == before


def test_a_draft_that_cannot_be_synced_leaves_nothing(offline):
    offline.write("models/silver_sales.sql", "select 1")
    path, before = offline.write("in.csv", "a,b\n1,2\n"), sorted(offline.root.rglob("*"))
    assert "silver_sales.sql was not written by rowledger" in offline.run("new", "sales", path, code=1)
    assert sorted(offline.root.rglob("*")) == before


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
def test_a_guess_is_told_with_the_flag_that_settles_it(offline, content, flag):
    draft(offline, content)
    assert flag in offline.said


def test_a_plain_file_is_drafted_with_no_warning(offline):
    draft(offline, "Loads of May\n\nid,site,kg\nA,North,1.5\nB,South,2\n")
    assert "Warning" not in offline.said


def test_a_nearly_full_date_is_the_business_day_rather_than_a_full_timestamp(offline):
    draft(offline, table(changed=["2025-10-27T08:30:00Z"] * 20, posted=["2025-10-27"] * 19 + [""]))
    assert "# business_day: posted" in offline.text


def test_an_apis_words_for_no_value_are_null_values_and_its_version_mark_is_not_listed(offline):
    empty = {
        "@odata.etag": "W/1",
        "payer": "00000000-0000-0000-0000-000000000000",
        "due": "0001-01-01",
        "lock": "_x0020_",
    }
    keys = draft(offline, json.dumps({"value": [empty, {"payer": "a", "due": "2025-10-27", "lock": "All"}]}))
    assert keys == {"null_values": [*empty.values()][1:], "columns": {"payer": "text", "due": "date", "lock": "text"}}


def test_a_point_before_three_digits_beside_whole_numbers_is_asked_about(offline):
    assert types_of(draft(offline, "site\tkg\nA\t12.500\nB\t950\n"))["kg"] == "decimal(18,2)"
    assert "values of kg read two ways" in offline.said


def test_a_column_that_is_mostly_numbers_is_a_number_and_one_with_units_is_told(offline):
    keys = draft(offline, table(site="ABC", kg=["1.5", "2.5", "about 3"], fee=["1.50 EUR", "CHF -2.00", "3.00 CR"]))
    assert types_of(keys) == {"site": "text", "kg": "decimal(18,1)", "fee": "text"}
    assert "1 of 3 values do not fit" in offline.text and "fee is text, as the amounts have letters" in offline.said


def test_the_lower_row_of_a_header_may_be_years(offline):
    keys = draft(offline, "Site,Sales,,Costs,\n,2024,2025,2024,2025\nA,1.5,2.5,1.0,1.5\nB,3.5,4.5,2.0,2.5\n")
    assert list(keys["columns"]) == ["site", "sales_2024", "sales_2025", "costs_2024", "costs_2025"]


def test_a_key_has_no_column_that_tells_no_more_rows_apart(offline):
    tickets = [f"T{n}" for n in (*range(96), 0, 1, 2, 3)]
    draft(offline, table(ticket_id=tickets, site_id=["a", "b"] * 50, kg=["5"] * 100))
    assert "# key: [ticket_id]" in offline.text


def test_one_repeat_in_a_small_file_does_not_make_an_amount_the_likelier_key(offline):
    draft(offline, table(id=[f"R{n}" for n in (*range(63), 0)], quantity=map(str, range(1000, 1064))))
    assert "# key: [id]" in offline.text


def test_successive_whole_lists_suggest_their_key_and_full_extract(offline):
    lists = [table(vendor_id=map(str, range(start, start + 20)), name="x" * 20) for start in (1, 2, 3)]
    draft(offline, *lists)
    assert "# key: [vendor_id]" in offline.text and "# full_extract: true  # 38 of 40 keys" in offline.text


def test_files_of_new_records_suggest_no_full_extract(offline):
    draft(offline, *(table(ticket_id=map(str, range(start, start + 20)), name="x" * 20) for start in (1, 21)))
    assert "# key: [ticket_id]" in offline.text and "full_extract" not in offline.text


def test_a_nested_object_is_not_suggested_as_a_grain(offline):
    draft(offline, table(address=['"{""city"": ""A""}"', '"{""city"": ""B""}"'] * 5, site="XY" * 5, kg=["5"] * 10))
    assert "grain: [site]" in offline.text
