"""From a header to the name of its source column. The macros get the patterns through `spellings.py`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import count

LONGEST_NAME = 240
SEPARATOR = r"[\W_]+"
WORD_START = "(?<=[as])(?=A)|(?<=9)(?=A[as])|(?<=A)(?!As$)(?=A[as])"
"""On a word's shape: A is a capital, s itself, a any other small letter, and 9 the rest.

It parts netWeight, line2Total and XMLFile, but not IDs or B2B.
"""
_SEPARATOR, _WORD_START = re.compile(SEPARATOR), re.compile(WORD_START)
_ID_WORD = re.compile(r"(^|_)(id|no|nr|num|number|code|ref|reference|key|sku|zip|postcode|phone|fax|account)$")
_DATE_WORD = re.compile("dat[aeou]|day|dag|tag|fecha")
_NO_SUM = re.compile(r"(^|_)(price|rate|percent|pct|discount|level|bal|balance|saldo|avg|average|year|month|week|day)$")


def match_key(name: str) -> str:
    """Return the letters and digits by which a header and a contract's column are compared."""
    return _SEPARATOR.sub("", unicodedata.normalize("NFC", name).lower())


def snake_case(header: str) -> str:
    words = _SEPARATOR.split(unicodedata.normalize("NFC", header[: LONGEST_NAME * 4]))
    parts = (match_key(part) for word in words for part in _camel_parts(word))
    name = "_".join(part for part in parts if part)[:LONGEST_NAME]
    return "source_raw_row_id" if name == "raw_row_id" else name


def unit_signs(header: str) -> list[str]:
    """Return the per cent and currency signs of a header."""
    return list(dict.fromkeys(char for char in header if char == "%" or unicodedata.category(char) == "Sc"))


def precise_name(header: str) -> str:
    """Return a name that also keeps what `snake_case` drops: `VAT %` is vat_pct, and माल keeps its vowel sign."""
    text = unicodedata.normalize("NFC", header[: LONGEST_NAME * 4])
    name = snake_case(text)
    if name and any(map(_is_mark, text)):
        kept = (char if _is_mark(char) else match_key(char) or " " for char in text)
        name = "_".join("".join(kept).split())
    units = ["pct" if sign == "%" else unicodedata.name(sign).removesuffix(" SIGN") for sign in unit_signs(text)]
    return "_".join([name, *map(match_key, units)])[:LONGEST_NAME] if name else ""


@lru_cache(maxsize=1024)
def precise_key(header: str) -> str:
    is_plain = not unit_signs(header) and not any(map(_is_mark, unicodedata.normalize("NFC", header)))
    return match_key(header) if is_plain else precise_name(header).replace("_", "")


def own_names(headers: Sequence[str]) -> list[str]:
    """Return each header's name. `VAT` and `VAT %` in one file get their precise names, vat and vat_pct."""
    keys = defaultdict(set)
    for header in headers:
        keys[match_key(header)].add(precise_key(header))
    return [precise_name(header) if len(keys[match_key(header)]) > 1 else snake_case(header) for header in headers]


def made_unique(wanted: Sequence[str], outranked: Collection[int] = ()) -> tuple[list[str], dict[str, str]]:
    """Return the names, numbered where they repeat or their place is `outranked`, and the name that each repeats."""
    written = set(wanted)
    names: dict[str, None] = {}
    repeated = {}
    for place, own in enumerate(wanted):
        name = own or f"column_{place + 1}"
        if name in names or place in outranked or (not own and name in written):
            stem = name
            name = next(free for n in count(2) if (free := f"{stem}_{n}") not in names and free not in written)
            if own and place not in outranked:
                repeated[name] = own
        names[name] = None
    return list(names), repeated


def names_an_id(name: str) -> bool:
    return bool(_ID_WORD.search(name))


def names_a_date(name: str) -> bool:
    return bool(_DATE_WORD.search(name))


def names_no_sum(name: str) -> bool:
    """Say whether a column's name tells that its numbers are not to be added up."""
    return bool(_NO_SUM.search(name))


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")


def _camel_parts(word: str) -> list[str]:
    shape = "".join("s" if char == "s" else "A" if char.isupper() else "a" if char.islower() else "9" for char in word)
    starts = [found.start() for found in _WORD_START.finditer(shape)]
    return [word[start:end] for start, end in zip([0, *starts], [*starts, len(word)], strict=True)]
