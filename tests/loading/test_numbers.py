import pytest


def test_an_exponent_is_written_out_in_an_amount_and_told_in_an_id(desk):
    desk.contract({"id": "text", "ticket_no": "integer", "qty": "integer", "kg": "decimal(18,2)"}, decimal_mark=",")
    batch = desk.load("id;ticket_no;qty;kg\n1.2E+11;1E3;1E3;1,25E+07\n12E3;7;1.23457E+11;5e-2\n")
    assert batch.deliveries == {2: ["1.2E+11", "1E3", "1000", "12500000"], 3: ["12E3", "7", "1.23457E+11", "0.05"]}
    assert batch["_native"] == [",qty,kg,", ",kg,"]
    assert [told.split(". A spread")[0] for told in batch.notes["file_warnings"]] == [
        "'id' has 1.2E+11 on line 2",
        "'qty' has 1.23457E+11 on line 3",
    ]


@pytest.mark.parametrize(
    ("first", "second", "told"),
    [
        ("kg\n£1", "kg\n£2\n3", None),
        ("kg (£)\n1", "kg\n2", None),
        ("kg\n£1", "kg\n$2", "'kg' is in $, and in first.csv it was in £"),
        ("kg\n1", "kg (£)\n$2", "'kg (£)' has amounts in £ and $"),
        ("kg %\n1", "kg\n2", "the header 'kg %' of first.csv has become 'kg'"),
    ],
)
def test_amounts_in_several_units_are_told(desk, first, second, told):
    desk.load(first, name="first.csv")
    desk.load(second)
    assert told in desk.said if told else "Warning" not in desk.said


def test_only_values_of_the_key_and_the_grain_are_told_to_look_alike(desk):
    desk.contract({"id": "text", "name": "text"}, key=["id"])
    desk.load("id,name\nA 1,pin\nA1.,PIN\nA-1,nut\nB,nut\n B ,nut\n")
    assert "count as different: 'A 1' and 'A1.'. Repair" in desk.said
    assert "PIN" not in desk.said
