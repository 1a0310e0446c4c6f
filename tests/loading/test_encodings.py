import pytest
from loading.offline import COLUMNS, read

HEADER = b"id,name,kg\n"
NAMES = {
    "cp1252": ["Bäckerei Weiß", "Müller und Söhne", "Größe", "Gebühr"],
    "cp1250": ["Škvor Plzeň", "Dvořák a syn", "Řezník Třebíč", "Novák"],
    "cp1251": ["ООО Ромашка", "Москва", "Сбербанк", "Оплата услуг"],
    "gb18030": ["北京市朝阳区", "中国移动", "美团外卖", "上海电力公司"],
    "cp932": ["株式会社タナカ", "東京電力", "ありがとう商店", "山田さん"],
}


def file_of(names, codec):
    return HEADER + "".join(f"{n},{name},5\n" for n, name in enumerate(names)).encode(codec)


@pytest.mark.parametrize("codec", NAMES)
def test_a_common_code_page_is_guessed_and_the_guess_is_to_review(offline, codec):
    batch = offline.load(file_of(NAMES[codec], codec))
    assert batch["name"] == NAMES[codec]
    (message,) = batch.found("guessed_encoding")
    assert codec in message and f"'{NAMES[codec][0].split()[0]}'" in message
    assert "review: guessed_encoding" in offline.said


@pytest.mark.parametrize(("codec", "name"), [("cp850", "Müller"), ("Windows-1252", "à £5"), ("mac-roman", "crème")])
def test_the_contracts_encoding_reads_what_is_not_unicode_with_no_guess(offline, codec, name):
    offline.contract(COLUMNS, encoding=codec)
    for written in (codec, "utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
        batch = offline.load(f"id,name,kg\n1,{name},5\n".encode(written))
        assert (batch["name"], batch.notes["findings"]) == ([name], [])


def test_a_file_with_no_accent_is_said_to_be_utf8(offline):
    offline.load(file_of(["hello", "world"], "ascii"))
    assert "comma-separated, UTF-8" in offline.said


def test_the_flag_outranks_the_contract_but_not_a_byte_order_mark(offline):
    offline.contract(COLUMNS, encoding="cp1252")
    assert offline.load(file_of(["Wałęsa"], "cp1250"), "--encoding", "cp1250")["name"] == ["Wałęsa"]
    assert offline.load("id,name,kg\n1,Wałęsa,5".encode("utf-8-sig"), "--encoding", "cp1250")["name"] == ["Wałęsa"]


def test_an_encoding_that_does_not_exist_is_a_mistake_of_the_contract(offline):
    offline.contract(COLUMNS, encoding="ansi-ish")
    assert "'ansi-ish' is no encoding" in offline.run("load", "loads", offline.write("in.csv", HEADER), code=1)


def test_a_windows_byte_late_in_a_large_file_decides_its_encoding(offline):
    batch = offline.load(HEADER + b"1,a long and plain name,5\n" * 200_000 + b"2,M\xfcller,\x805\n")
    assert batch.table.slice(200_000).select(["name", "kg"]).to_pylist() == [{"name": "Müller", "kg": "€5"}]
    assert "'Müller', '€5'" in batch.found("guessed_encoding")[0]


@pytest.mark.parametrize(("sound", "keys"), [(1, {"encoding": "utf-8"}), (5000, {}), (5000, {"encoding": "cp1252"})])
def test_a_bad_line_in_a_utf8_file_is_malformed_and_the_rest_stays_utf8(offline, sound, keys):
    offline.contract(COLUMNS, **keys)
    batch = offline.load(HEADER + "1,Zoë,5\n".encode() * sound + b"2,Ren\xe9,6\n" + "3,José,7\n".encode())
    assert list(batch.deliveries.values())[-3:] == [["1", "Zoë", "5"], r"2,Ren\xe9,6", ["3", "José", "7"]]


@pytest.mark.parametrize("content", [b"BMI,id,kg\n1,2,3\n", b"id,name,kg\n1,2,3\n\x1a", "MZ,id,kg\né,2,3\n".encode()])
def test_a_text_that_begins_or_ends_like_a_binary_file_is_read_with_no_finding(offline, content):
    batch = offline.load(content)
    assert (batch["kg"], batch.notes["findings"]) == (["3"], [])


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("plain", [0, 333])
def test_utf16_needs_no_byte_order_mark(codec, plain):
    found, _ = read(("id,name,kg\r\n" + "1,pin,2\r\n" * plain + "1,Zoë,£5\r\n").encode(codec))
    assert found[2 + plain] == ["1", "Zoë", "£5"]


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_settles_it(codec):
    assert read(("id,name,kg\n" + "1,pin,2\n" * 999 + "1,Zoë,5\n").encode(codec))[0][1001] == ["1", "Zoë", "5"]


def test_cut_off_utf16_is_refused(offline):
    assert "cut off" in offline.refusal("id,name,kg\n1,pin,5".encode("utf-16")[:-1])
