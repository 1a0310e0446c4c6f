"""From a header to the name of its source column."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import count

LONGEST_NAME = 240
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
# On a word's shape (A: capital, a: small letter, 9: digit): netWeight, line2Total, XMLFile, but not IDs.
_WORD_START = re.compile(r"(?<=a)(?=A)|(?<=[A9])(?=Aa)")


def match_key(name: str) -> str:
    """Return the letters and digits by which a header and a contract's column are compared."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFC", name).lower())


def snake_case(header: str) -> str:
    words = _NOT_ALPHANUMERIC.split(unicodedata.normalize("NFC", header[: LONGEST_NAME * 4]))
    parts = (match_key(part) for word in words for part in _camel_parts(word))
    name = "_".join(part for part in parts if part)[:LONGEST_NAME]
    return "source_raw_row_id" if name == "raw_row_id" else name


def column_names(headers: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Return a unique name for each header, and for each repeated header the name that it repeats."""
    wanted = [snake_case(header) for header in headers]
    written = set(wanted)
    names: dict[str, None] = {}
    repeated = {}
    for position, own in enumerate(wanted, start=1):
        name = own or f"column_{position}"
        if name in names or (not own and name in written):
            stem = name
            name = next(free for n in count(2) if (free := f"{stem}_{n}") not in names and free not in written)
            if own:
                repeated[name] = own
        names[name] = None
    return list(names), repeated


def _camel_parts(word: str) -> list[str]:
    shape = "".join("A" if char.isupper() else "a" if char.islower() else "9" for char in word)
    starts = [found.start() for found in _WORD_START.finditer(shape)]
    starts = [start for start in starts if not (shape[start - 1] == "A" and word[start + 1 :] == "s")]
    return [word[start:end] for start, end in zip([0, *starts], [*starts, len(word)], strict=True)]
