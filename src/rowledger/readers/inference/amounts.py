"""The numbers of a file: their values, their exponents and their currency signs."""

from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.column_types import NUMBERS
from rowledger.readers.expected import Expected
from rowledger.readers.formats.typed_values import without_exponent
from rowledger.readers.reading import source_columns, stored_text, with_column
from rowledger.values.headers import names_an_id
from rowledger.values.patterns import AMOUNT
from rowledger.values.spellings import CURRENCIES, GROUP_MARK, MINUS, SHORTENED

_EXACT = pa.decimal128(38, 10)
_EXPONENT = r"^\s*[+-]?[0-9]+([.,][0-9]+)?[eE][+-]?[0-9]{1,2}\s*$"
_SURELY_NO_CODE = r"[.,]|[eE][+-]"
_SHORTENED = rf"^\s*{SHORTENED}\s*$"


def is_native(chunk: pa.Table, name: str) -> pa.ChunkedArray:
    return pc.match_substring(chunk["_native"], f",{name},").fill_null(False)


def amounts_of(chunk: pa.Table, name: str, mark: str) -> pa.ChunkedArray:
    """Return a column as decimals, with NULL for what is no number."""
    texts = chunk[name]
    if pc.all(pc.ascii_is_decimal(texts)).as_py() and pc.max(pc.binary_length(texts)).as_py() <= 18:
        return texts.cast(pa.int64()).cast(pa.decimal128(38, 0))
    if mark == "." and pc.all(pc.match_substring_regex(texts, r"^-?[0-9]{1,18}(\.[0-9]{1,10})?$")).as_py():
        return texts.cast(_EXACT)
    digits = _digits(texts, mark)
    if mark != "." and "_native" in chunk.column_names:
        digits = pc.if_else(is_native(chunk, name), _digits(texts, "."), digits)
    digits = pc.replace_substring_regex(digits, r"^([0-9]*\.[0-9]{10})[0-9]+$", r"\1")
    sound = pc.and_(
        pc.match_substring_regex(texts, AMOUNT), pc.match_substring_regex(digits, r"^0[0-9]{0,18}(\.[0-9]*)?$")
    )
    values = pc.if_else(sound, digits, None).cast(_EXACT)
    return pc.if_else(pc.match_substring_regex(texts, f"[-({MINUS}]"), pc.negate(values), values)


def _digits(texts: pa.ChunkedArray, mark: str) -> pa.ChunkedArray:
    """The group mark is dropped only before three digits, so that 12.5 is not read as 125."""
    group = f"[{GROUP_MARK[mark]}]"
    ungrouped = pc.replace_substring_regex(
        texts, f"{group}(?:([0-9]{{2}}){group})?(?:([0-9]{{2}}){group})?([0-9]{{3}})", r"\1\2\3"
    )
    bare = pc.replace_substring_regex(ungrouped, "[^0-9.,]", "")
    return pc.binary_join_element_wise("0", pc.replace_substring(bare, ",", "."), "")


class Numbers:
    """Writes out the numbers that have an exponent, and notes the currency signs of each listed column."""

    def __init__(self, expected: Expected) -> None:
        self._expected = expected
        self.currencies: dict[str, list[str]] = defaultdict(list)

    def take(self, chunk: pa.Table) -> pa.Table:
        for name in source_columns(chunk):
            kind, text = self._expected.type_of(name), stored_text(chunk[name])
            if kind and (b"$" in text or not text.isascii()):
                signs = (sign for sign in CURRENCIES if sign.encode() in text and sign not in self.currencies[name])
                self.currencies[name] += [
                    sign for sign in signs if pc.any(pc.match_substring(chunk[name], sign)).as_py()
                ]
            is_drafted = not self._expected.has_contract and not names_an_id(name)
            if (kind in NUMBERS or is_drafted) and (b"e" in text or b"E" in text):
                chunk = self._expand_exponents(chunk, name, kind)
        return chunk

    def _expand_exponents(self, chunk: pa.Table, name: str, kind: str | None) -> pa.Table:
        """Write 1.5e3 as 1500 and mark it as typed. An id, or a shortened 1.2E+11, is left to fail as invalid."""
        texts = chunk[name].combine_chunks()
        chosen = pc.match_substring_regex(texts, _EXPONENT).fill_null(False)
        if self._expected.identifies(name) or not pc.any(chosen).as_py():
            return chunk
        chosen = pc.and_not(chosen, pc.match_substring_regex(texts, _SHORTENED).fill_null(False))
        if kind is None:
            chosen = pc.and_(chosen, pc.match_substring_regex(texts, _SURELY_NO_CODE).fill_null(False))
        plain = [without_exponent(text.strip().replace(",", ".")) for text in texts.filter(chosen).to_pylist()]
        chunk = with_column(chunk, name, pc.replace_with_mask(texts, chosen, pa.array(plain, pa.string())))
        if "_native" not in chunk.column_names:
            chunk = chunk.append_column("_native", pa.nulls(len(chunk), pa.string()))
        marked = pc.binary_join_element_wise(chunk["_native"].fill_null(","), f"{name},", "")
        return with_column(
            chunk, "_native", pc.if_else(pc.and_not(chosen, is_native(chunk, name)), marked, chunk["_native"])
        )
