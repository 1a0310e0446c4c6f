import pytest
from loading.offline import workbook


def shown(offline, *lines, header="id;name;kg;day;other"):
    batch = offline.load("\n".join([header, *lines]).replace(";", "|"))
    return batch["_decimal_mark"][0], batch["_date_order"][0]


@pytest.fixture(autouse=True)
def contract(offline):
    offline.contract({"id": "integer", "name": "text", "kg": "decimal(9,2)", "day": "date"}, null_values=["-9.9"])


@pytest.mark.parametrize(
    ("mark", "values"),
    {
        ".": ["£41,275.30", "12.5", "1,250,000", "0.125", "1234.567", "(1 250.000)", "12.50-", "1,25,000", "1'250.5"],
        ",": ["12,5", "₺12,50", "1.250,00 €", "1.250.000", "0,125", "1\u00a0250,000"],
        None: ["1,250", "1.250", "1250", "1 250", "1.2.3", "12.5 kg", "27.10.2025", "-9.9", ""],
    }.items(),
)
def test_only_a_number_that_reads_one_way_shows_the_decimal_mark(offline, mark, values):
    assert {value: shown(offline, f"1;a;{value};;")[0] for value in values} == dict.fromkeys(values, mark)


@pytest.mark.parametrize(
    ("order", "values"),
    {
        "dmy": ["27/03/2012", "26/06/12", "13.1.2025", " 31-12-2025 23:00"],
        "mdy": ["3/27/2012", "12/13/25 1:00 PM"],
        None: ["03/04/2025", "2025-10-27", "25-Oct-11", "13/13/2025", "2025/13/01", "13/01/202"],
    }.items(),
)
def test_only_a_date_that_reads_one_way_shows_the_order(offline, order, values):
    assert {value: shown(offline, f"1;a;;{value};")[1] for value in values} == dict.fromkeys(values, order)


def test_text_columns_show_nothing(offline):
    assert shown(offline, "1;12,5;1,250;03/04/2025;", "2;27/03/2012;1;03/04/2025;") == (None, None)


def test_an_unlisted_column_counts_only_if_it_is_plain_and_the_listed_ones_show_nothing(offline):
    assert shown(offline, "1;a;1,250;;12,5", "2;a;1;;") == (",", None)
    assert shown(offline, "1;a;1,250;;12,5", "2;a;1;;see above") == (None, None)
    assert shown(offline, "1;a;1,250;;12,5", "2;a;1.5;;") == (".", None)
    assert shown(offline, "1;a;;03/04/2025;3/27/2025") == (None, "mdy")


def test_a_column_with_formats_of_its_own_shows_nothing(offline):
    offline.contract({"id": "text", "day": {"type": "date", "formats": ["%y/%m/%d"]}})
    assert shown(offline, "1;25/03/04", header="id;day") == (None, None)


def test_typed_numbers_show_nothing(offline):
    batch = offline.load(workbook(Loads=[["id", "kg"], [1, 12.5], [2, "7,25"]]))
    assert (batch["_decimal_mark"], batch["_native"]) == ([",", ","], [",id,kg,", ",id,"])


def test_the_last_line_of_a_large_file_counts_for_all_of_it(offline):
    batch = offline.load("id;kg;day\n" + "1000;1.5;27/03/2012\n" * 300_000 + "2;1,5;03/27/2012\n")
    assert {*batch["_decimal_mark"], *batch["_date_order"]} == {"mixed"}
    assert "'.' (1.5 on line 2) and ',' (1,5 on line 300002)" in offline.said


def test_a_contract_that_contradicts_the_file_is_pointed_out(offline):
    offline.contract({"id": "text", "day": "date"}, date_order="mdy")
    offline.load("id,day\n1,27/03/2012\n")
    assert "the contract's date_order is 'mdy', but the file shows 'dmy' (27/03/2012 on line 2)" in offline.said


def test_a_file_with_semicolons_that_shows_no_mark_leaves_it_unclear(offline):
    assert [offline.load(f"id{sign}kg\n1{sign}12.500\n")["_decimal_mark"] for sign in ";,"] == [["unclear"], [None]]


@pytest.mark.parametrize(
    ("days", "order"),
    [
        (["25-03-14", "25-03-28"], "unclear"),
        (["25/03/14", "25/04/15"], "unclear"),
        (["25-03-14"], "unclear"),
        (["14-03-25", "28-03-25"], "dmy"),
        (["26/06/12"], "dmy"),
        (["14/03/85", "15/03/62"], "dmy"),
    ],
)
def test_a_short_year_may_come_first_where_the_last_figures_vary_more(offline, days, order):
    assert shown(offline, *(f"1;a;;{day};" for day in days))[1] == order
