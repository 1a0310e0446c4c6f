import pytest
from loading.offline import read

HEADER = b"id,name,kg\n"


def test_a_windows_byte_late_in_a_large_file_decides_its_encoding(offline):
    batch = offline.load(HEADER + b"1,a long and plain name,5\n" * 200_000 + b"2,M\xfcller,\x805\n")
    assert batch.table.slice(200_000).select(["name", "kg"]).to_pylist() == [{"name": "Müller", "kg": "€5"}]
    assert "Windows-1252, so line 200002 has 'Müller'" in offline.said


def test_one_bad_line_in_a_utf8_file_is_malformed_and_the_rest_stays_utf8(offline):
    batch = offline.load(HEADER + "1,Zoë,5\n".encode() + b"2,Ren\xe9,6\n" + "3,José,7\n".encode())
    assert batch.deliveries == {2: ["1", "Zoë", "5"], 3: r"2,Ren\xe9,6", 4: ["3", "José", "7"]}
    assert "line 3 is not UTF-8" in offline.said


def test_a_file_that_is_only_partly_utf8_is_never_read_as_windows_1252(offline):
    batch = offline.load(HEADER + b"1,Ren\xe9,5\n" * 9000 + "3,Zoë,7\n".encode())
    assert (batch["name"][-2:], batch.notes["malformed"]) == ([None, "Zoë"], 9000)
    assert "--encoding" in offline.said


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("Москва", "cp1251"),
        ("株式会社タナカ", "shift-jis"),
        ("Müller", "cp850"),
        ("Café crème", "mac-roman"),
        ("서울특별시", "cp949"),
    ],
)
def test_text_that_reads_badly_as_windows_1252_needs_its_encoding_named(offline, name, codec):
    content = HEADER + f"1,{name},5\n".encode(codec)
    assert "--encoding" in offline.refusal(content)
    assert offline.load(content, "--encoding", codec)["name"] == [name]


@pytest.mark.parametrize(
    "name", ["£5", "l’été", "Größe", "São João", "naïve – “so”", "5 m²", "Škoda", "à", "ÅÄÖ", "Acme®"]
)
def test_western_text_needs_no_flag(name):
    assert read(HEADER + f"1,{name},5\n".encode("cp1252"))[0] == {2: ["1", name, "5"]}


def test_a_close_relative_of_windows_1252_is_shown_as_it_was_read(offline):
    offline.load(HEADER + "1,Wałęsa,5\n".encode("cp1250"))
    assert "line 2 has 'Wa³êsa'. If that is wrong, use --encoding" in offline.said


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_byte_order_mark(codec):
    assert read("id,name,kg\r\n1,Zoë,£5\r\n".encode(codec))[0] == {2: ["1", "Zoë", "£5"]}


def test_cut_off_utf16_is_refused(offline):
    assert "cut off" in offline.refusal("id,name,kg\n1,pin,5".encode("utf-16")[:-1])


def test_a_flag_that_contradicts_the_byte_order_mark_is_refused(offline):
    assert "Leave out --encoding" in offline.refusal("id,kg\n1,5".encode("utf-8-sig"), "--encoding", "cp1252")
