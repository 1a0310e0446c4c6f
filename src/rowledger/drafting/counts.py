"""How many values of one column, in one file, have each spelling."""

from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.drafting import spellings
from rowledger.readers.inference.conventions import DATE_ORDER, DECIMAL_MARK, Example, add_examples, written_values
from rowledger.values import patterns
from rowledger.values.spellings import GROUP_MARK


@dataclass
class Digits:
    """The numbers of a column, as one decimal mark reads them."""

    count: int = 0
    whole: int = 0
    written_scale: int = 0
    scale: int = 0
    """The most decimals, not counting zeros at the end."""

    def take(self, numbers: pa.Array, mark: str) -> None:
        bare = pc.replace_substring_regex(numbers, rf"[^\d{mark}]", "")
        parts = pc.extract_regex(bare, rf"^(?P<whole>\d*)[{mark}]?(?P<decimals>\d*)$")
        whole, decimals = pc.struct_field(parts, "whole"), pc.struct_field(parts, "decimals")
        self.add(Digits(len(numbers), _longest(whole), _longest(decimals), _longest(pc.utf8_rtrim(decimals, "0"))))

    def add(self, other: "Digits") -> None:
        self.count += other.count
        self.whole = max(self.whole, other.whole)
        self.written_scale = max(self.written_scale, other.written_scale)
        self.scale = max(self.scale, other.scale)


@dataclass
class Counts:
    header: str
    filled: int = 0
    """Values that are neither empty nor a word for no value."""
    errors: int = 0
    """A spreadsheet's errors, and formulas with no value. They are not among the filled."""
    null_words: Counter[str] = field(default_factory=Counter)
    matching: Counter[str] = field(default_factory=Counter)
    digits: dict[str, Digits] = field(default_factory=lambda: {".": Digits(), ",": Digits()})
    """With each decimal mark, for those numbers that read two ways. Any other is read by its own mark."""
    shown: dict[str, Example] = field(default_factory=dict)
    """Decimal marks and date orders that its values show."""

    def take(self, chunk: pa.Table, name: str) -> None:
        written = written_values(chunk, name)
        add_examples(self.shown, DECIMAL_MARK.answers | DATE_ORDER.answers, written, chunk["_line"], ())
        texts, typed = self._values(written), self._values(chunk[name].filter(pc.is_null(written)))
        fits = {mark: pc.match_substring_regex(texts, patterns.number(mark)) for mark in self.digits}
        for mark, digits in self.digits.items():
            digits.take(texts.filter(fits[mark]), mark)
            digits.take(texts.filter(pc.and_not(fits[GROUP_MARK[mark]], fits[mark])), GROUP_MARK[mark])
            digits.take(typed.filter(pc.match_substring_regex(typed, patterns.number("."))), ".")
        distinct = pc.value_counts(pa.chunked_array([*texts.chunks, *typed.chunks], pa.string()))
        for spelling, pattern in spellings.PATTERNS.items():
            matches = pc.match_substring_regex(distinct.field("values"), pattern)
            self.matching[spelling] += pc.sum(distinct.field("counts").filter(matches)).as_py() or 0

    def _values(self, cells: pa.Array) -> pa.Array:
        values = pc.utf8_trim_whitespace(cells)
        values = values.filter(pc.not_equal(values, ""))
        is_error = pc.match_substring_regex(values, spellings.ERROR)
        self.errors += pc.sum(is_error).as_py() or 0
        values = values.filter(pc.invert(is_error))
        is_null_word = pc.is_in(values, pa.array(spellings.NULL_WORDS))
        self.null_words.update(values.filter(is_null_word).to_pylist())
        values = values.filter(pc.invert(is_null_word))
        self.filled += len(values)
        return values


def _longest(texts: pa.Array) -> int:
    return int(pc.max(pc.binary_length(texts)).as_py() or 0)
