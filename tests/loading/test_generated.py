"""Generated tables, written in many dialects and read back; and noise, which must be accounted for or refused."""

import csv
import gzip
import io
import json
import re
from contextlib import ExitStack, suppress
from unittest.mock import patch

from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from loading.offline import COLUMNS, parquet, read, workbook

from rowledger.errors import UserError

quick = settings(derandomize=True, deadline=None, database=None, max_examples=100, phases=[Phase.generate])
# A line of a cell that begins with a separator can read equally well as a record with no id.
texts = st.text("ab £é,;|\t\"'\\\n", max_size=12).filter(lambda text: not re.search(r"\n\s*[,;|\t]", text))
tables = st.lists(st.tuples(st.integers(0, 99).map("{:03}".format), texts, texts).map(list), max_size=12)
noise = st.lists(st.sampled_from([*'1a ,,,""\n\n\r\\é\ufeff\0', "\r\n", '","', "1,a,2\n", '3,"b",4\n']), max_size=60)


def tiny_blocks(size):
    stack = ExitStack()
    stack.enter_context(patch("rowledger.readers.formats.delimited.reader.BLOCK_BYTES", size))
    stack.enter_context(patch("rowledger.readers.formats.delimited.blocks.SMALL_BYTES", size // 4))
    return stack


@quick
@given(
    rows=tables,
    delimiter=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    above=st.sampled_from(["", "sep={}\n", "Loads of May\n\n"]),
    pack=st.sampled_from([bytes, gzip.compress]),
    block=st.sampled_from([16, 64, 1 << 20]),
)
def test_a_table_reads_back_from_any_dialect(rows, delimiter, line_end, quoting, encoding, above, pack, block):
    text, wanted = above.format(delimiter), {}
    for row in [["ID", "Name", "KG"], *rows]:
        wanted[len(text.splitlines()) + 1] = row
        csv.writer(line := io.StringIO(), delimiter=delimiter, quoting=quoting).writerow(row)
        text += line.getvalue().removesuffix("\r\n") + line_end
    with tiny_blocks(block):
        found, reading = read(pack(text.encode(encoding)))
    assert {reading.header_line: ["ID", "Name", "KG"]} | found == wanted


@settings(quick, max_examples=12)
@given(rows=tables.filter(bool))
def test_a_table_reads_back_from_the_typed_formats(rows):
    rows = [[cell.strip() for cell in row] for row in rows]
    records = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
    for content in (
        json.dumps(records, indent=1),
        "\n".join(map(json.dumps, records)),
        parquet(dict(zip(COLUMNS, zip(*rows, strict=True), strict=True))),
        workbook(Loads=[list(COLUMNS), *rows]),
    ):
        assert list(read(content)[0].values()) == rows


@settings(quick, max_examples=200)
@given(pieces=noise, block=st.sampled_from([16, 40, 1 << 20]))
def test_every_line_of_noise_is_accounted_for_and_the_fast_path_changes_nothing(pieces, block):
    content = ("id,name,kg\n" + "1,a,2\n" * 8 + "".join(pieces)).encode()
    with tiny_blocks(block):
        found, reading = read(content, encoding="utf-8")
    with patch("rowledger.readers.formats.delimited.fast_path.CleanBlocks.read", return_value=None):
        assert read(content, encoding="utf-8")[0] == found
    spans = [
        len(f"{fate if isinstance(fate, str) else ','.join(fate)}.".encode().splitlines()) for fate in found.values()
    ]
    assert 1 + reading.blank_lines + sum(spans) == len(content.splitlines())


@quick
@given(
    faults=st.lists(
        st.sampled_from(['{},"pin,1', '{},pin",1', "{},pin", "{},a,b,1", '{},p"n,1', None, None]), min_size=1
    )
)
def test_broken_lines_in_any_mix_cost_no_whole_line(faults):
    lines = [(fault or "{},pin,1").format(number) for number, fault in enumerate([None, *faults], start=2)]
    found, _ = read("id,name,kg\n" + "\n".join(lines))
    assert found == {n: line.split(",") if line.endswith(",pin,1") else line for n, line in enumerate(lines, start=2)}


SOUND_FILES = [
    b'Title\nid;name;kg\n1;"p\xc3\xa9\nn";2\n',
    b'[{"id": "1", "name": [true, {"a": null}], "kg": 1.50},\n{"id": 2, "kg": "\\u00e9"}]',
    b'{"id": "1", "kg": 1.50}\n{"id": 2, "name": "x"}\n',
    "id\tname\tkg\r\n1\té\t2\r\n".encode("utf-16"),
    gzip.compress(b"id,name,kg\n1,pin,2\n", mtime=0),
    parquet({"id": ["1"], "kg": [1.5]}),
    workbook(Loads=[list(COLUMNS), [1, "pin", 2.5]]),
]


@settings(quick, max_examples=200)
@given(
    sound=st.sampled_from(range(len(SOUND_FILES))),
    place=st.integers(0, 10_000),
    lost=st.sampled_from([0, 1, 3, 10_000]),
    added=st.binary(max_size=3),
    columns=st.sampled_from([COLUMNS, None]),
)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(sound, place, lost, added, columns):
    content = SOUND_FILES[sound]
    place %= len(content)
    with suppress(UserError):
        found, _ = read(content[:place] + added + content[place + lost :], columns)
        assert list(found) == sorted(found)
