"""The text of a value that came typed, from a workbook or from Parquet."""

import math
from datetime import datetime, timedelta
from decimal import Decimal

_EXACT_INTEGERS = 2**53


def float_text(number: float) -> str:
    """Write a number with no exponent, in the 15 digits that a float is good for. Whole numbers stay exact."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else str(number)
    if number.is_integer():
        return str(int(number)) if abs(number) <= _EXACT_INTEGERS else without_exponent(repr(number)).removesuffix(".0")
    return without_exponent(f"{number:.15g}")


def without_exponent(number: str) -> str:
    return format(Decimal(number), "f") if "e" in number or "E" in number else number


def duration_text(count: int, places: int) -> str:
    """Write so many 10^-places of a second as hours, minutes and seconds."""
    seconds, part = divmod(abs(count), 10**places)
    fraction = f".{part * 10 ** (9 - places):09}".removesuffix("000") if part else ""
    return f"{'-' * (count < 0)}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"


def without_noise(number: float, shown: int) -> float:
    """Return 0.78 for 0.7799999999988358, which a subtraction left. A figure that someone typed has fewer digits."""
    if len(repr(number).partition("e")[0].replace(".", "").strip("-0")) >= 12:
        for places in (max(shown, 2), max(shown, 4)):
            if abs(number - round(number, places)) < 10.0 ** -(places + 5):
                return round(number, places)
    return number


def value_text(value: object) -> str:
    match value:
        case str():
            return value
        case bool():
            return "true" if value else "false"
        case float():
            return float_text(value)
        case datetime():
            return value.isoformat(" ")
        case timedelta():
            return duration_text(value // timedelta(microseconds=1), 6)
        case bytes():
            try:
                return value.decode()
            except UnicodeDecodeError:
                return f"0x{value.hex()}"
    return str(value)
