"""The draft's patterns against the values with which `test_typing.py` holds the build."""

import re

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from support.typing_cases import AMBIGUOUS, COLUMNS, INVALID

from rowledger.values import patterns

# Spelt as the type asks, but beyond its digits, the calendar or the clock.
WELL_SPELT = {
    "money": {"1.0051", "10000000"},
    "day": {"2025-02-29", "31/04/2025", "0000-01-01", "Tue 27 Oct 2025"},
}


def matching(pattern, texts):
    by_arrow = pc.match_substring_regex(pa.array(texts), pattern).to_pylist()
    assert by_arrow == [bool(re.search(pattern, text)) for text in texts]
    return {text for text, matches in zip(texts, by_arrow, strict=True) if matches}


@pytest.mark.parametrize(
    ("column", "pattern"),
    [("money", patterns.AMOUNT), ("day", f"{patterns.DATE}|{patterns.PACKED_DATE}")],
    ids=WELL_SPELT,
)
def test_the_draft_takes_the_spellings_that_the_build_reads_and_no_others(column, pattern):
    results = {text: result for text, shown, result in COLUMNS[column].cases() if not shown}
    read = {text for text, result in results.items() if result != INVALID}
    assert matching(pattern, list(results)) == read | WELL_SPELT[column]


def test_the_draft_takes_every_timestamp_that_the_build_reads():
    read = [text for text, _, result in COLUMNS["moment"].cases() if result == AMBIGUOUS or result[0] != "!"]
    assert matching(patterns.TIMESTAMP, [*read, "08:00", "2025-10-27 08:00 CST", "20-40-60"]) == set(read)
