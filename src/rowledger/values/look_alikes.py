"""Values that look the same to a person but differ in a key or a grain, such as North and NORTH."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from rowledger.output.wording import clipped

FEW_VALUES = 1_000
MOST_VALUES = 100_000
"""How many different values of a column are compared."""
LEFT_OUT = r"^0+|[^!-~]|[.,;:!?'\x22]"
"""A coarse filter for ASCII: with these removed and in lower case, look-alikes are equal, as are a few other values."""
BEYOND_ASCII = r"[^\t-~]"
_MOST_SHOWN = 3
_AT_THE_ENDS = re.compile(r"^[.,;:!?'\"]+|[.,;:!?'\"]+$")


def watched_columns(texts: Iterable[str], named: Sequence[str]) -> dict[str, int | None]:
    """The text columns to compare, with a limit on distinct values: those `named`, or with none all up to a limit."""
    return {name: None if named else FEW_VALUES for name in texts if name in named or not named}


def look_alike_groups(values: Iterable[str]) -> list[list[str]]:
    groups: dict[str, dict[str, None]] = defaultdict(dict)
    for value in map(str.strip, values):
        groups[folded_form(value)][value] = None
    return sorted(sorted(group) for folded, group in groups.items() if folded and len(group) > 1)


def differ_only_by_case(alike: Iterable[list[str]]) -> bool:
    """Whether `upper` joins each group on every engine. Not all of them make SS of ß."""
    return all(len({(value.upper(), value.lower()) for value in group}) == 1 for group in alike)


def look_alike_message(column: str, alike: Sequence[list[str]]) -> str:
    shown = [_describe(group) for group in alike[:_MOST_SHOWN]]
    more = f"; and {len(alike) - len(shown):,} more" * (len(alike) > len(shown))
    return (
        f"values of {column} differ only by case, spacing, punctuation, leading zeros or how a letter is encoded, "
        f"and count as different: {'; '.join(shown)}{more}."
    )


def folded_form(value: str) -> str:
    plain = value if value.isascii() else unicodedata.normalize("NFKC", value)
    folded = _AT_THE_ENDS.sub("", "".join(plain.casefold().split()))
    return folded.lstrip("0") if folded.isdecimal() else folded


def _describe(group: list[str]) -> str:
    """Where two would print alike, show how each is encoded."""
    values = [clipped(value, 60) for value in group[:_MOST_SHOWN]]
    looks = [unicodedata.normalize("NFKC", value) for value in values]
    return " and ".join(
        f"'{value}'" + f" ({ascii(value)[1:-1]})" * (looks.count(look) > 1)
        for value, look in zip(values, looks, strict=True)
    )
