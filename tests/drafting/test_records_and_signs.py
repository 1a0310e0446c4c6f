import re
from unittest.mock import patch

import duckdb
import pytest
from drafting.test_drafts import draft, keys_of, table, types_of

DAYS = ["2025-10-14", "2025-10-15", "2025-10-16"]
RECORDS = "Date;Ref;Text;Amount\n" + "".join(f"{day};A{n};Fuel;{n}.50\n" for n, day in enumerate(DAYS))


def required(keys):
    return [name for name, column in keys["columns"].items() if "required" in column]


@pytest.mark.parametrize(
    "odd",
    [
        "Saldo początkowe;;;9000.00\n",
        ";;Kontostand;9000.00\n",
        "Alku;;;1.00\nLoppu;;;2.00\nMuutos;;;3.00\nKorko;;;4.00\n",
        "This is no statement of account.;;;\nPage 1 of 1;;;\nPrinted;;;on Friday\n;;;\n(c) 2025;;;\n",
        "#date;#ref;#text;#value\n",
    ],
)
def test_odd_lines_in_any_language_change_neither_the_types_nor_what_is_required(offline, odd):
    keys = draft(offline, RECORDS + odd)
    assert types_of(keys) == {"date": "date", "ref": "text", "text": "text", "amount": "decimal(18,2)"}
    assert required(keys) == ["date", "amount"]


@pytest.mark.parametrize(
    ("columns", "wanted"),
    [
        ({"ordered": DAYS * 10, "shipped": ["", *DAYS * 10][:30], "kg": "5" * 30}, ["ordered", "kg"]),
        ({"day": DAYS, "shares": ["5", "", "7"], "amount": ["1.5", "2.5", "3.5"]}, ["day", "amount"]),
        ({"day": DAYS * 10, "kg": ["", *"5" * 29]}, ["day", "kg"]),
        ({"day": DAYS * 10, "kg": ["", "5", "6"] * 10}, ["day"]),
        ({"name": "ABC" * 10, "city": "XYZ" * 10, "limit": ["", "", "5.5"] * 10}, []),
        ({"order_no": "123", "kg": "456"}, ["kg"]),
        ({"day": DAYS, "debit": ["1.50", "2.50", "3.50"], "credit": ["", "", ""]}, ["day"]),
        ({"day": DAYS, "out": ["1.5", "", "2.5"], "in": ["", "3.5", ""], "balance": ["1", "2", ""]}, ["day"]),
        ({"id": ["", "A", "B"], "who": ["", "x", "y"], "city": ["", "u", "v"], "kg": "912"}, ["id", "kg"]),
    ],
)
def test_the_fullest_dates_and_amounts_are_required_if_nearly_every_record_has_them(offline, columns, wanted):
    assert required(draft(offline, table(**columns))) == wanted


def test_a_column_that_one_file_lacks_is_required_only_with_its_aliases(offline):
    keys = draft(offline, table(date=DAYS * 10, kg="5" * 30), table(posted=DAYS[:1], kg="6"))
    assert required(keys) == ["kg"]
    assert "# date: {type: date, aliases: [posted], required: true}" in offline.text


@pytest.mark.parametrize("dash", ["-", "--", "---", "\u2013", "\u2014"])
def test_dashes_among_amounts_are_no_value_however_many_they_are(offline, dash):
    keys = draft(offline, table(day=DAYS, amount=[dash, dash, "$16.08"], net=["-$1.17", "-$0.31", "$16.08"]))
    assert (types_of(keys)["amount"], keys["null_values"], required(keys)) == ("decimal(18,2)", [dash], ["day", "net"])


@pytest.mark.parametrize(
    ("values", "is_told"),
    [
        (["k.A.", "k.A.", "16.08"], True),
        (["SEK 1 200,00", "SEK 5,00", "SEK -7,50"], True),
        (["0123 45678901.23A"] * 3, False),
        (["20.40.60"] * 3, False),
    ],
)
def test_money_that_stays_text_is_told(offline, values, is_told):
    keys = draft(offline, "day;paid\n" + "".join(f"{day};{value}\n" for day, value in zip(DAYS, values, strict=True)))
    assert (types_of(keys)["paid"], "paid is text" in offline.said) == ("text", is_told)


def test_of_signed_sums_the_one_with_cents_comes_first(offline):
    sums, _ = suggested_sums(offline, kind=["20", "20", "30"], amount=["15.00", "2.00", "3.00"], side="CDD")
    assert next(iter(sums.items())) == ("net_amount", 10)


def suggested_sums(offline, **columns):
    """Return what each suggested sum comes to, and the suggested rules."""
    draft(offline, table(day=DAYS, **columns))
    keys = keys_of(re.sub(r"(?m)^( +)# (?= *\w+:)", r"\1", offline.text))
    typed = {name: kind for name, kind in types_of(keys).items() if name != "day"}
    emptied = dict.fromkeys(keys.get("null_values", []), "")
    cells = (
        ", ".join(
            f"nullif('{emptied.get(cell, cell)}', '')::{kind}" for cell, kind in zip(row, typed.values(), strict=True)
        )
        for row in zip(*columns.values(), strict=True)
    )
    rows = f"(values ({'), ('.join(cells)})) as rows ({', '.join(typed)})"
    (report,) = keys["reports"].values()
    sums = {name: sql for name, sql in report["measures"].items() if name != "record_count"}
    return {name: duckdb.sql(f"select {sql} from {rows}").fetchall()[0][0] for name, sql in sums.items()}, keys.get(
        "rules"
    )


@pytest.mark.parametrize("sides", ["H S S", "C D D", "Credit Debit debit", "CR DR DR", "Bij Af Af", "收入 支出 支出"])
def test_an_amount_beside_its_side_is_suggested_with_its_sign_alone(offline, sides):
    sums, rules = suggested_sums(offline, amount=["1500.00", "200.00", "300.00"], side=sides.split())
    assert sums == {"net_amount": 1000} and "signs_of_net_amount" in rules
    credit, debit, _ = sides.upper().split()
    assert f"{credit} is taken as positive, and {debit} as negative" in offline.text


@pytest.mark.parametrize(
    ("columns", "sums"),
    [
        ({"amount": ["15.00", "-2.00", "-3.00"], "side": "CDD"}, {"total_amount": 10}),
        ({"amount": ["15.00", "2.00", "3.00"], "s_h": "SSS"}, {"net_amount": -20}),
        ({"amount": ["15.00", "2.00", "3.00"], "mark": ["CR", "", ""]}, {"net_amount": 10}),
        ({"amount": ["15.00", "2.00", "3.00"], "size": "SSS"}, {"total_amount": 20}),
        ({"debit": ["", "2.00", "3.00"], "credit": ["15.00", "", ""]}, {"net_credit_debit": 10}),
        ({"haben": ["15.00", "0.00", "0.00"], "soll": ["0.00", "2.00", "3.00"]}, {"net_haben_soll": 10}),
        ({"debit": ["", "-2.00", "-3.00"], "credit": ["15.00", "", ""]}, {"net_credit_debit": 10}),
        ({"debit": ["", "2.00", "3.00"], "credit": ["-15.00", "", ""]}, {"net_credit_debit": 10}),
        ({"paid_out": ["1.00", "2.00", "3.00"], "paid_in": ["", "", ""]}, {"net_paid_in_paid_out": -6}),
        ({"veloitus": ["", "2.00", "3.00"], "hyvitys": ["15.00", "", ""]}, {"net_hyvitys_veloitus": 10}),
        ({"debe": ["1.00", "2.00", "3.00"], "haber": ["16.00", "0.00", "0.00"]}, {"net_haber_debe": 10}),
        ({"amount": ["15.00", "2.00", "3.00"], "running_bal": "123", "solde": "123"}, {"total_amount": 20}),
        ({"amount": "823", "fee": ["0", "-1", "0"], "side": "CDD"}, {"net_amount": 3, "net_fee": 1}),
        ({"amount": "823", "fee": "1--", "side": "+--"}, {"net_amount": 3, "net_fee": 1}),
        ({"kg_in": "987", "kg_out": "123"}, {"total_kg_in": 24, "total_kg_out": 6}),
    ],
)
def test_the_suggested_sum_has_each_amount_once_with_its_sign(offline, columns, sums):
    assert suggested_sums(offline, **columns)[0] == sums


@pytest.mark.parametrize(
    ("columns", "turned"),
    [
        ({"debit": ["", "2.00", "3.00"], "credit": ["15.00", "", ""]}, "-2 as debit, null::int as credit"),
        ({"debit": ["", "-2.00", "-3.00"], "credit": ["15.00", "", ""]}, "2 as debit, null::int as credit"),
        ({"amount": ["15.00", "2.00", "3.00"], "side": "HSS"}, "-2 as amount, 'S' as side"),
        ({"amount": ["15.00", "2.00", "3.00"], "side": "HSS"}, "2 as amount, 'X' as side"),
    ],
)
def test_the_suggested_rule_stops_a_line_whose_sign_is_written_otherwise(offline, columns, turned):
    (rule,) = suggested_sums(offline, **columns)[1].values()
    usual = turned.replace("X", "S") if "X" in turned else f"-({turned.replace(' ', ') ', 1)}"
    assert [duckdb.sql(f"select {rule} from (select {row})").fetchall() for row in (usual, turned)] == [
        [(True,)],
        [(False,)],
    ]


def test_the_suggested_report_keeps_currencies_apart(offline):
    draft(offline, table(kind="AB" * 5, unit=["USD"] * 9 + ["JPY"], amount="5" * 10))
    assert "grain: [kind, unit]" in offline.text


def test_a_column_that_only_short_lines_fill_is_drafted_from_them(offline):
    lines = "".join(f"{day},Rent,{amount}\n" for day, amount in zip(DAYS, ["40.25", "25.50", "5.00"], strict=True))
    keys = draft(offline, f"Date,Text,Debit,Credit\n2025-10-13,Sale,,100\n{lines}")
    assert types_of(keys)["debit"] == "decimal(18,2)" and "Warning" not in offline.said


def test_a_file_that_reads_alike_as_western_is_drafted_so(offline):
    lines = "Date;Libellé;Montant\n2025-03-14;Loyer;5.50\n2025-03-15;Carte Carrefour;7.50\n"
    with patch("rowledger.readers.file.detect_encoding", return_value="cp1250"):
        assert draft(offline, lines.encode("cp1252"))["encoding"] == "cp1252"


def test_the_encoding_is_written_with_words_as_they_were_read_and_serves_later_files(offline):
    czech = "Dodavatel;Částka\nŠkvor Plzeň;10\nDvořák a syn;30\nŘezník Třebíč;40\n"
    assert draft(offline, czech.encode("cp1250"), "Dodavatel;Částka\nč;1\n".encode("cp1250"))["encoding"] == "cp1250"
    assert "'Částka', 'Škvor'" in offline.text and offline.said.count("Warning") == 1
    assert "guessed_encoding" not in offline.run("load", "sales", "1.csv")


def test_a_unicode_file_sets_no_encoding(offline):
    assert "encoding" not in draft(offline, "Dodavatel;Částka\nŠkvor;10\n")


def test_the_separator_is_the_one_that_leaves_dates_whole(offline):
    above = "Statement;made on Friday\nSaldo;66.331,90;EUR\nAll booked entries, and no others, are listed\n\n"
    lines = "".join(f"{day};Shop;Card;Visa;-13,98;EUR\n" for day in DAYS * 4) + "2025-10-17;-1,00;EUR\n"
    assert list(draft(offline, f"{above}Buchung;Text;Art;Karte;Betrag;Einheit\n{lines}")["columns"])[4] == "betrag"
