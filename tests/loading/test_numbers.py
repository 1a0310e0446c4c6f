def test_an_exponent_is_written_out_in_an_amount_but_not_in_an_id_nor_if_it_is_shortened(offline):
    offline.contract({"id": "text", "ticket_no": "integer", "qty": "integer", "kg": "decimal(18,2)"}, decimal_mark=",")
    batch = offline.load("id;ticket_no;qty;kg\n1.2E+11;1E3;1E3;1,25E+07\n12E3;7;1.23457E+11;5e-2\n")
    assert batch.deliveries == {2: ["1.2E+11", "1E3", "1000", "12500000"], 3: ["12E3", "7", "1.23457E+11", "0.05"]}
    assert batch["_native"] == [",qty,kg,", ",kg,"]


def test_only_values_of_the_key_and_the_grain_are_told_to_look_alike(offline):
    offline.contract({"id": "text", "name": "text"}, key=["id"])
    offline.load("id,name\nA 1,pin\nA1.,PIN\nA-1,nut\nB,nut\n B ,nut\n0101,nut\n101,nut\n")
    assert "count as different: '0101' and '101'; 'A 1' and 'A1.'." in offline.said
    assert "PIN" not in offline.said


def test_values_look_alike_by_unicodes_compatibility_form(offline):
    offline.contract({"id": "text", "name": "text"}, key=["id"])
    offline.load("id,name\nNorth,a\nＮｏｒｔｈ,a\nﬁr,a\nfir,a\nSøuth,a\nSuth,a\n")
    assert "'North' (North) and 'Ｎｏｒｔｈ'" in offline.said and "'fir' (fir) and 'ﬁr'" in offline.said
    assert "Suth" not in offline.said
