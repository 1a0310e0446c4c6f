import pytest

A, B, C = "2025-03-14,Acme,100.00", "2025-03-15,Bolt,50.25", "2025-03-16,Cole,10.00"


def totals(offline, lines, header="day,name,kg", columns=None, **keys):
    """Return the places of the lines that are totals, and whether the lines add up to them all."""
    types = {"day": "date", "kg": "decimal(12,2)", "qty": "integer", "balance": "decimal(12,2)"}
    offline.contract(columns or {name: types.get(name, "text") for name in header.replace(";", ",").split(",")}, **keys)
    batch = offline.load("\n".join([header, *lines]))
    kinds = batch["_line_kind"] if "_line_kind" in batch.table.column_names else []
    assert bool(batch.found("file_totals")) == ("but the lines add up to" in offline.said)
    return [place for place, kind in enumerate(kinds) if kind == "total_line"], not batch.found("file_totals")


@pytest.mark.parametrize(
    ("lines", "places"),
    [
        ([A, B, ",Total,150.25"], [2]),
        ([A, B, "Grand Total:,,£150.25"], [2]),
        ([A, B, ",,150.25"], [2]),
        ([A, B, "Summe,EUR,150.25", "End of report"], [2]),
        ([",Total,150.25", A, B], [0]),
        ([A, B, ",,150.25", C, ",,10.00", ",,160.25"], [2, 4, 5]),
        ([A, ",Total Acme,100", B, C, ",Total others,60.25", ",TOTAL,160.25"], [1, 4, 5]),
        ([",Opening balance,900", A, B, ",Closing balance,1050.25"], [0, 3]),
        ([A, "2025-03-14 Total,,100.00", B], [1]),
        ([A] * 100_000 + [",Total,10000000"], [100_000]),
        (([A] * 21_000 + ["2025-03-14 Total,,2100000"]) * 2, [21_000, 42_001]),
        ([A, B, ",,150.25", "Total (EUR),,150.25"], [2, 3]),
        ([A, B, "2025-03-16,Total,150.25"], []),
        (["2025-03-14,a,5", "2025-03-14,b,5", "2025-03-14,c,10"], []),
        ([A, B, ",Cole,150.25"], []),
        ([A, ",,7.00", B], []),
        ([A, ",,100.00", B], []),
        (["2025-03-14,a,5", ",,5", ",,10", B, ",,3", C, ",,4"], []),
    ],
)
def test_a_total_is_known_by_its_shape_and_its_label_or_sum(offline, lines, places):
    assert totals(offline, lines) == (places, True)


@pytest.mark.parametrize("last", [",Total,160.25", ",,160.25", ",Total,150.27"])
def test_lines_that_do_not_add_up_to_the_total_are_told(offline, last):
    assert totals(offline, [A, B, last]) == ([2], False)
    assert f"line 4 gives {last[-6:]} as the total of 'kg', but the lines add up to 150.25" in offline.said


@pytest.mark.parametrize(
    ("header", "lines", "keys", "places"),
    [
        ("kg", ["5", "5", "10"], {}, []),
        ("name,kg", ["a,5", "b,5", "c,10"], {}, []),
        ("name,kg", ["a,5", "Total Gas Ltd,7", "b,1"], {}, []),
        ("name,kg", ["a,5", "b,7", "Total,12"], {"key": ["name"]}, [2]),
        ("ticket,name,kg", ["1001,a,5", "1002,b,5", "1003,Total,10"], {}, []),
        ("qty,name,kg", ["1001,a,5", "1002,b,5", "1003,Total,10"], {}, []),
        ("qty,name,kg", ["1,a,5", "2,b,5", "3,Total,10"], {}, [2]),
        ("day,site,name,kg", ["2025-03-14,N,a,5", "2025-03-14,N,b,6", ",N,Total,11"], {}, [2]),
        ("day,kg,balance", ["2025-03-14,5,5", "2025-03-14,6,11", "Total,11,11"], {}, [2]),
        ("day;name;kg", ["14.03.2025;a;1.250,00", "15.03.2025;b;300,00-", ";Summe;950,00"], {}, [2]),
        ("day;name;kg", ["14.03.2025;a;1.250", "15.03.2025;b;(250)", ";*;1.000"], {}, [2]),
    ],
)
def test_a_key_is_never_a_total_and_only_sums_are_compared(offline, header, lines, keys, places):
    assert totals(offline, lines, header, **keys) == (places, True)


@pytest.mark.parametrize(
    ("lines", "doubted"),
    [
        ([A, B, "2025-03-16,Total,150.25"], [4]),
        ([A, B, "2025-03-16,Grand Total,70"], [4]),
        ([A, B, "2025-03-16,Total,200", A, B], [4]),
        ([A, B, "2025-03-16,Total,70", A, B], []),
        ([A, B, ",All suppliers,150.25"], []),
        ([A, B, C, ",All suppliers,160.25"], [5]),
        ([A, B, "2025-03-15,Subtotal,150.25", B, C, "2025-03-16,Subtotal,60.25", ",Total,210.50"], [4, 7]),
        (["2025-03-13,Opening balance,900", A, B], [2]),
        ([A] * 100_000 + ["2025-03-14,Total,10000000"], [100002]),
        ([A, B, "2025-03-16,Total Gas Ltd,7.00", "2025-03-16,Opening Balance Equity,7.00"], []),
        ([A, B, ",Total,150.25"], []),
        (["2025-03-01,Previous statement balance,900", A, B, "2025-03-31,Available balance,7"], [2, 5]),
        (["2025-03-01,ANCIEN SOLDE CREDITEUR,900", A, B, "2025-03-31,Kontostand,7", "2025-03-31,残高,7"], [2, 5, 6]),
        (["2025-03-14,Saldo Kasse,900", "2025-03-14,Saldo Bank,80"], []),
        ([A, "2025-03-14,SALDO DO DIA,900", B, "2025-03-15,SALDO DO DIA,950"], [3, 5]),
        ([A, "2025-03-14,Saldo fattura 12,900", "2025-03-14,New Balance,80", B, "2025-03-15,Balance transfer,9"], []),
    ],
)
def test_a_record_that_looks_like_a_total_is_doubted(offline, lines, doubted):
    offline.contract({"day": "date", "name": "text", "kg": "decimal(12,2)"})
    assert offline.load("\n".join(["day,name,kg", *lines])).marked("possible_total") == doubted


def test_a_record_that_has_its_id_may_speak_of_a_balance(offline):
    offline.contract({"day": "date", "name": "text", "kg": "decimal(12,2)"})
    batch = offline.load(f"day,name,kg,ticket_no\n2025-03-01,New Balance,900,5100031\n{A},5100032\n{B},5100033")
    assert batch.marked("possible_total") == []


@pytest.mark.parametrize(
    ("lines", "doubted"),
    [
        ("opening a b turnover turnover closing", [2, 5, 6, 7]),
        ("opening a turnover closing opening closing", [2, 4, 5, 6, 7]),
        ("a b a b turnover", []),
        ("opening a b a turnover", [2]),
        ("opening a turnover b a b turnover closing", [2, 9]),
        ("opening a fee b a b turnover closing", [2, 8, 9]),
        ("opening fee a fee b a b a turnover closing", [2, 10, 11]),
    ],
)
def test_lines_beside_a_balance_are_doubted_if_they_lack_the_id_and_no_record_says_the_same(offline, lines, doubted):
    offline.contract({"day": "date", "name": "text", "kg": "decimal(12,2)"})
    others = {"opening": "Alkusaldo,900.00", "turnover": "Vaihto,31.00", "closing": "Loppusaldo,870.00"}
    others["fee"] = "Palvelumaksu,4.00"
    written = {"a": f"{A},51", "b": f"{B},52"} | {name: f"2025-03-31,{cells}," for name, cells in others.items()}
    batch = offline.load("\n".join(["day,name,kg,entry_no", *map(written.get, lines.split())]))
    assert batch.marked("possible_total") == doubted


def test_a_balance_is_doubted_where_no_record_has_an_amount_in_its_column(offline):
    offline.contract({"day": "date", "name": "text", "debit": "integer", "credit": "integer"})
    batch = offline.load("day,name,debit,credit\n2025-03-01,Saldovortrag,,900\n2025-03-14,Rent,40,\n2025-03-15,Fee,5,")
    assert batch.marked("possible_total") == [2]


@pytest.mark.parametrize("sources", [["Card", "Wallet balance"], ["Wallet balance"] * 2])
def test_a_record_that_has_other_texts_may_speak_of_a_balance(offline, sources):
    offline.contract({"day": "date", "name": "text", "kg": "decimal(12,2)"})
    lines = [f"{line},{source}" for line, source in zip([A, B], sources, strict=True)]
    assert offline.load("\n".join(["day,name,kg,source", *lines])).marked("possible_total") == []


@pytest.mark.parametrize("total", ["150.25", "300.50"])
def test_a_total_may_count_a_doubted_line_or_leave_it_out(offline, total):
    assert totals(offline, [A, B, "2025-03-16,Total,150.25", f",Total,{total}"]) == ([3], True)


@pytest.mark.parametrize(
    ("header", "lines"),
    [
        ("name,kg", ["Cash,5", "OPENING BALANCE EQUITY,7", "Rent,1"]),
        ("name,memo,kg", ["a,x,5", "b,,2", "TOTAL FITNESS,,40", "c,y,1", "d,z,1"]),
    ],
)
def test_a_name_that_begins_like_a_label_is_a_record(offline, header, lines):
    assert totals(offline, lines, header) == ([], True)
