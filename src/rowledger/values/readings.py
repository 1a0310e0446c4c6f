"""Every possible meaning of a text as a number or a date, to tell whether it is ambiguous.

The macros decide what a delivery's value means. These functions accept more spellings, such as exponents.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from decimal import Decimal

from rowledger.values.spellings import APOSTROPHE, CURLY_APOSTROPHE, DATE_MARKS, GROUP_MARK, MARKS, MINUS, MONTHS

_NUMBER = re.compile(rf"([-+(]*)([\d{MARKS}]*\d[{MARKS}]?)(?:e([-+]?\d{{1,3}}))?(%?)([-)]?)", re.IGNORECASE)
_TIME = re.compile(r"[T ,]+\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(Z|UTC|[-+]\d\d:?(\d\d)?)?$", re.IGNORECASE)


def number(text: str, mark: str | None) -> Decimal | None:
    """Return what a text means in a file that shows this decimal mark, or None if it means nothing or two things."""
    readings = numbers(text)
    if mark in (".", ","):
        return readings.get(mark)
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    return readings.get(".") if mark is None and "," not in text else None


def numbers(text: str) -> dict[str, Decimal]:
    """Return what a text means under each decimal mark with which it is a number."""
    gaps = APOSTROPHE + CURLY_APOSTROPHE
    bare = "".join(char for char in text if not (char.isspace() or char in gaps or unicodedata.category(char) == "Sc"))
    found = _NUMBER.fullmatch(bare.replace(MINUS, "-")) if len(bare) < 80 else None
    if not found:
        return {}
    before, figure, exponent, percent, after = found.groups("")
    sign, power = "-" if set(before + after) & set("-(") else "", int(exponent or 0) - 2 * len(percent)
    grouped = r"[1-9]\d{0,2}(_\d{3})+"
    return {
        mark: Decimal(f"{sign}{figure.replace(group, '').replace(mark, '.')}e{power}")
        for mark, group in GROUP_MARK.items()
        if re.fullmatch(rf"(\d*|{grouped.replace('_', re.escape(group))})(\{mark}\d*)?", figure)
    }


def days(text: str) -> frozenset[tuple[int, int, int]]:
    """Return each (year, month, day) that a date can mean, with or without a time. A year of two digits stays so."""
    text = _TIME.sub("", text.strip()) if len(text) < 80 else ""
    parts = re.findall(r"\d{1,4}|[^\W\d_]+", text.lower())
    if len(parts) != 3 or not re.fullmatch(rf"\w+([{DATE_MARKS}, ]+\w+){{2}}\.?", text):
        return frozenset()
    first, second, third = parts
    year_first = len(first) == 4 and first.isdecimal()
    orders = [(first, second, third)] if year_first else [(third, second, first), (third, first, second)]
    found = set()
    for year, month, day in orders:
        with suppress(ValueError):
            number = int(month) if month.isdecimal() else MONTHS.index(month[:3]) + 1
            date(int(year) or 2000, number, int(day))
            found.add((int(year), number, int(day)))
    return frozenset(found)
