"""Telling what a person changed in a cell from what the spreadsheet did to it.

These readings only compare two texts. What a value means is for the macros to say. They take in more than
the macros do, such as exponents and any currency sign, since a spreadsheet writes those.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from rowledger.spellings import (
    APOSTROPHE,
    CURLY_APOSTROPHE,
    DATE_MARKS,
    FIRST_SHORT_YEAR,
    GROUP_MARK,
    MARKS,
    MINUS,
    MONTHS,
)

_SERIAL_ZERO = date(1899, 12, 30)
_TRUTHS = {
    "true": ("WAHR", "VRAI", "VERDADERO", "VERO", "WAAR", "VERDADEIRO"),
    "false": ("FALSCH", "FAUX", "FALSO", "ONWAAR"),
}
_LONGEST_CELL = 32_767
_ERROR = re.compile(r"#{3,}|#[A-ZÀ-Ý/0¡¿]{3,}[!?]?|#N/A|#NV|Err:\d+")
_EXPONENT = re.compile(rf"[-+]?\d+(?:[{MARKS}]\d+)?E[-+]\d+", re.IGNORECASE)
_NUMBER = re.compile(rf"([-+(]*)([\d{MARKS}]*\d[{MARKS}]?)(?:e([-+]?\d{{1,3}}))?(%?)([-)]?)", re.IGNORECASE)
_TIME = re.compile(
    r"(?:^|[T ,]+)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?(Z|UTC|[-+]\d\d:?(?:\d\d)?)?$",
    re.IGNORECASE,
)
_WORD = r"[^\W\d_]{3,9}\.?"
_TWO_PARTS = re.compile(rf"\d{{1,4}}[{DATE_MARKS},]\d{{1,4}}|{_WORD}[- /]?\d{{1,4}}|\d{{1,2}}[- /]?{_WORD}")
_SHORT_DATE = re.compile(rf"\d{{1,2}}[{DATE_MARKS} ]+{_WORD}|{_WORD}[- ]\d\d")


class Doubt(Exception):
    """An edited cell cannot be taken as it stands. The message says why, and the cure."""


class Moment(NamedTuple):
    days: frozenset[tuple[int, int, int]]
    """Each (year, month, day) that the text can mean. A year of two digits stays so."""
    seconds: Decimal
    zone: str


def is_same(old: str, new: str) -> bool:
    """Whether two texts differ only in what typing passes over, in line ends, or in a lost apostrophe."""
    old, new = (re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text)).strip() for text in (old, new))
    return new in (old, old.removeprefix("'")) or (old.lower() == new.lower() and old.lower() in ("true", "false"))


def damage(old: str, new: str) -> str | None:
    """Name what a spreadsheet does that would turn `old` into `new`, if there is such a thing."""
    old, new = old.strip(), new.strip()
    if _ERROR.fullmatch(new):
        return "an error value"
    if _lost_letters(old, new):
        return "letters lost to an encoding"
    if len(new) >= _LONGEST_CELL - 1 and old.startswith(new):
        return "a long text cut off"
    if new in _TRUTHS.get(old.lower(), ()):
        return "a truth value translated"
    if _same_number(old, new):
        return "leading zeros dropped" if re.match(r"0\d", old) else "a number reformatted"
    if _same_moment(old, new):
        return "a date or time reformatted"
    return "a value taken for a date" if _made_a_date(old, new) else None


def may_be_meant(old: str, new: str, kind: str, mark: str | None) -> bool:
    """Whether `new`, which a spreadsheet may have made of `old`, can also be read as another number or day."""
    if kind in ("integer", "decimal"):
        return bool(set(numbers(new).values()) - {number(old, mark)})
    before, after = moment(old), moment(new)
    if kind not in ("date", "timestamp") or not after:
        return False
    if not before:
        return True
    if len(before.days) > 1:
        # The order by which it is read is not known here, so day and month must have kept their places.
        return _whole_days(before) != _whole_days(after) or _leading(old) != _leading(new)
    days = _whole_days(after)
    if re.match(r"\s*\d\d?\.\d\d?\.", new):
        days = {day for day in days if day[2] == _leading(new)}  # No spreadsheet writes the month first with points.
    return days != _whole_days(before)


def _whole_days(found: Moment) -> set[tuple[int, int, int]]:
    first = 1900 + FIRST_SHORT_YEAR
    return {(year if year > 99 else first + (year - first) % 100, month, day) for year, month, day in found.days}


def _leading(text: str) -> int | None:
    found = re.match(r"\s*(\d+)", text)
    return int(found[1]) if found else None


def respells(old: str, new: str, mark: str | None, sheet_mark: str | None) -> bool:
    """Whether the fault of `old` may be its spelling alone, and a person has written its one reading as `new`."""
    if sheet_mark in numbers(old) or ((mark or ".") in numbers(old) and not re.search("[e%]", old.lower())):
        return False
    if len(set(numbers(old).values())) == 1:
        return set(numbers(old).values()) <= set(numbers(new).values()) and not _EXPONENT.fullmatch(new.strip())
    before, after = moment(old), moment(new)
    return bool(before and after and len(before.days) == 1 and before[:2] == after[:2])


def checked(old: str, new: str, kind: str, *, mark: str | None, sheet_mark: str | None) -> str:
    """Return the text to record for an edited cell of a column of type `kind`.

    `mark` is the decimal mark by which the delivery is read, and `sheet_mark` the one that the file suggests.
    """
    text = new.strip()
    if _EXPONENT.fullmatch(text):
        raise Doubt("it has an exponent, so digits may be lost. Format the cell as text, and type it again")
    if "\ufffd" in text or (not old.isascii() and text.count("?") > old.count("?")):
        raise Doubt("letters were lost to an encoding. Type them again, and save as CSV UTF-8")
    if kind in ("date", "timestamp") and (found := moment(text)) and len(found.days) > 1:
        raise Doubt("it reads two ways. Format the cell as text, and write the year first, as in 2025-04-03")
    if kind not in ("integer", "decimal") or not (readings := numbers(text)):
        return new
    own = "," if mark == "," else "."
    if len(set(readings.values())) == 1:
        return text if own in readings else text.translate(str.maketrans(".,", ",."))
    if sheet_mark != own or own not in text:
        raise Doubt("it reads two ways. Write it with no thousands separator, or with a fourth decimal 0")
    # Where the file leaves the mark in doubt, three decimals would read two ways again.
    return re.sub(r"\.\d{3}", r"\g<0>0", text) if mark in ("mixed", "unclear") else text


def number(text: str, mark: str | None) -> Decimal | None:
    """Return what a text means in a file that shows this decimal mark, or None if it means nothing or two things."""
    readings = numbers(text)
    if mark in (".", ","):
        return readings.get(mark)
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    return readings.get(".") if mark is None and "," not in text else None


def numbers(text: str, *, loosely: bool = False) -> dict[str, Decimal]:
    """Return what a text means under each decimal mark with which it is a number.

    `loosely` reads as a spreadsheet does, to which a separator before three digits or more groups thousands.
    """
    gaps = APOSTROPHE + CURLY_APOSTROPHE
    bare = "".join(char for char in text if not (char.isspace() or char in gaps or unicodedata.category(char) == "Sc"))
    found = _NUMBER.fullmatch(bare.replace(MINUS, "-")) if len(bare) < 80 else None
    if not found:
        return {}
    before, figure, exponent, percent, after = found.groups("")
    sign, power = "-" if set(before + after) & set("-(") else "", int(exponent or 0) - 2 * len(percent)
    grouped = r"\d*(_\d{2,})*_\d{3,}" if loosely else r"[1-9]\d{0,2}(_\d{3})+"
    return {
        mark: Decimal(f"{sign}{figure.replace(group, '').replace(mark, '.')}e{power}")
        for mark, group in GROUP_MARK.items()
        if re.fullmatch(rf"(\d*|{grouped.replace('_', re.escape(group))})(\{mark}\d*)?", figure)
    }


def moment(text: str) -> Moment | None:
    """Return what a date, a time of day or both can mean."""
    text = text.strip()
    clock = _TIME.search(text) if len(text) < 80 else None
    rest = text[: clock.start()] if clock else text
    days = _days(rest)
    if not days and (rest or not clock):
        return None
    if not clock:
        return Moment(days, Decimal(0), "")
    hour = int(clock[1]) % 12 + 12 * (clock[5].lower() == "p") if clock[5] else int(clock[1])
    seconds = 3600 * hour + 60 * int(clock[2]) + Decimal(f"{clock[3] or 0}.{clock[4] or 0}")
    return Moment(days, seconds, clock[6] or "")


def _days(text: str) -> frozenset[tuple[int, int, int]]:
    parts = re.findall(r"\d{1,4}|[^\W\d_]+", text.lower())
    if len(parts) != 3 or not re.fullmatch(rf"\w+([{DATE_MARKS}, ]+\w+){{2}}\.?", text):
        return frozenset()
    first, second, third = parts
    orders = (
        [(first, second, third)]
        if len(first) == 4 and first.isdecimal()
        else [
            (third, second, first),
            (third, first, second),
        ]
    )
    days = set()
    for year, month, day in orders:
        with suppress(ValueError):
            number = int(month) if month.isdecimal() else MONTHS.index(month[:3]) + 1
            date(int(year) or 2000, number, int(day))
            days.add((int(year), number, int(day)))
    return frozenset(days)


def _lost_letters(old: str, new: str) -> bool:
    if old.isascii():
        return False
    for codec in ("cp1252", "latin-1", "mac-roman", "cp850", "cp437", "cp1250"):
        if new in (old.encode().decode(codec, "replace"), old.encode(codec, "replace").decode("cp1252", "replace")):
            return True
    # What Windows-1252 lacks is saved as a question mark, or as the nearest plain letter.
    lacking = [not char.encode("cp1252", "ignore") for char in old]
    return bool(
        re.fullmatch(
            "".join(
                re.escape(char)
                if char.isascii()
                else r"(?:\?\?|[ -~\ufffd]|" + char + ")"
                if lost
                else f"[{char}?\ufffd]"
                for char, lost in zip(old, lacking, strict=True)
            ),
            new,
        )
    )


def _same_number(old: str, new: str) -> bool:
    """The same number, or the same to as many digits as a spreadsheet shows. None ever adds a leading zero."""
    if re.match(r"0\d", new) and len(new) > len(old):
        return False
    for before in numbers(old, loosely=True).values():
        for after in numbers(new, loosely=True).values():
            digits, exponent = after.as_tuple().digits, int(after.as_tuple().exponent)
            if before == after:
                return True
            shortened = _EXPONENT.fullmatch(new) or (len(digits) >= 9 and exponent > int(before.as_tuple().exponent))
            if shortened and abs(before - after) <= Decimal(5).scaleb(exponent - 1):
                return True
            if (
                len(digits) > 15
                and not any(digits[15:])
                and abs(before - after) < Decimal(1).scaleb(after.adjusted() - 14)
            ):
                return True
    return False


def _same_moment(old: str, new: str) -> bool:
    """The same day and time, though seconds, a zone or the century may be gone, or the day be a serial number."""
    before, after = moment(old), moment(new)
    if not before:
        return False
    if not after:
        serials = [serial for serial in numbers(new).values() if 0 <= serial < 100_000]
        days = [_SERIAL_ZERO + timedelta(int(serial)) for serial in serials]
        return any(_same_day(own, (day.year, day.month, day.day)) for own in before.days for day in days)
    year_first = {(day, month, year) for year, month, day in before.days if year < 100}
    same_day = before.days == after.days or any(_same_day(a, b) for a in before.days | year_first for b in after.days)
    step = 60 if after.seconds % 60 == 0 else 1 if after.seconds % 1 == 0 else Decimal("0.001")
    same_time = abs(before.seconds - after.seconds) < step or ":" not in new
    return same_day and same_time and after.zone in ("", before.zone)


def _same_day(one: tuple[int, int, int], other: tuple[int, int, int]) -> bool:
    short = min(one[0], other[0]) < 100
    return one[1:] == other[1:] and (one[0] == other[0] or (short and one[0] % 100 == other[0] % 100))


def _made_a_date(old: str, new: str) -> bool:
    """As 1-2 becomes 02-Jan, MAR1 becomes 1-Mar and, with a decimal comma, 12.5 becomes 12. Mai."""
    if not (_TWO_PARTS.fullmatch(old) and (_SHORT_DATE.fullmatch(new) or moment(new))):
        return False
    before, after = _date_parts(old), _date_parts(new)
    if None in before:
        return False
    # A month's name in another language is unknown here, and may be any.
    return len(before - after) <= (None in after and not re.search(_WORD, old))


def _date_parts(text: str) -> set[int | None]:
    return {
        int(part) % 100 if part.isdecimal() else MONTHS.index(part[:3]) + 1 if part[:3] in MONTHS else None
        for part in re.findall(r"\d+|[^\W\d_]+", text.lower())
    }
