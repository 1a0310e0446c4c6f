"""Whole patterns for what the build reads as a number or a date, put together from its own table of spellings.

They suit both Python and Arrow. The readers and the draft have no patterns of their own for this.
"""

import re
from collections import defaultdict
from functools import cache

from rowledger.values import spellings
from rowledger.values.headers import names_a_date
from rowledger.values.spellings import APOSTROPHE, CURLY_APOSTROPHE, DATE_MARKS, MARKS, OTHER_SPACES

_SPACE = f"[ {OTHER_SPACES}]"
_ENDS = f"[{spellings.TRIMMED}]*"
_SIGN = {"¤": f"[¤{spellings.CURRENCIES}]", "-": f"[-{spellings.MINUS}]"}


def _figure(mark: str) -> str:
    grouped = (
        spellings.grouped_digits(mark, "+").replace("[ ]", _SPACE).replace(APOSTROPHE, APOSTROPHE + CURLY_APOSTROPHE)
    )
    return f"(?:[0-9]+|{grouped})(?:[{mark}][0-9]+|[{mark}]{_ENDS}$)?|[{mark}][0-9]+"


@cache
def number(marks: str = MARKS) -> str:
    """Return the pattern of a number whose decimal mark is one of these."""
    endings = defaultdict(list)
    for frame in spellings.POSITIVE_FRAMES + spellings.NEGATIVE_FRAMES:
        before, after = ([_SIGN.get(sign, re.escape(sign)) for sign in side] for side in frame.split("0"))
        endings["".join(f"{sign}{_SPACE}*" for sign in before)].append("".join(f"{_SPACE}*{sign}" for sign in after))
    figure = "|".join(map(_figure, marks))
    framed = "|".join(f"{before}(?:{figure})(?:{'|'.join(after)})" for before, after in endings.items())
    return f"^{_ENDS}(?:{framed}){_ENDS}$"


def _days() -> str:
    """Only days that some calendar has, so that a code such as 20-40-60 is none. For 20251027 see `dates_in`."""
    day, month = f"{spellings.MONTH_NUMBER}|{spellings.DAY_OVER_12}", spellings.MONTH_NUMBER
    found = [spellings.day_spellings(day, month)[name] for name in ("day_then_name", "name_then_day")]
    for gap in (*(f"[{mark}] ?" for mark in DATE_MARKS), " "):
        day_first, month_first = spellings.day_spellings(day, month, gap), spellings.day_spellings(month, day, gap)
        found += [day_first["year_last"], month_first["year_last"], f"(?:{spellings.YEAR}){day_first['after_year']}"]
    return "|".join(found)


def _moment(time: str) -> str:
    """The build takes any run of spaces for one."""
    plain = re.sub(r"(\[[^] ]+) ]", r"(?:\1]| )", f"(?:{spellings.BEFORE_DAY})?(?:{_days()}){time}")
    return f"(?i)^{_ENDS}{plain.replace(' ', f'(?:{_SPACE}+)')}{_ENDS}$"


AMOUNT = number()
_MIDNIGHT = f"(?:0?0:00(?::00(?:[.,]0+)?)?|12(?::00){{0,2}} ?a[.]?m[.]?)(?: ?(?:{spellings.ZONE}))?"
DATE = _moment(f"(?:{spellings.BEFORE_TIME}{_MIDNIGHT})?")
TIMESTAMP = _moment(f"(?:{spellings.BEFORE_TIME}{spellings.TIME})?")
PACKED_DATE = "^(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])$"


def dates_in(column: str) -> str:
    """Return the pattern of a column's dates and timestamps. Only its name can tell 20251027 from a number."""
    return f"{TIMESTAMP}|{PACKED_DATE}" if names_a_date(column) else TIMESTAMP


is_amount = re.compile(AMOUNT).match
