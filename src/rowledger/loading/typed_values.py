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
            minutes, seconds = divmod(abs(value), timedelta(minutes=1))
            sign = "-" if value < timedelta() else ""
            return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{str(seconds).removeprefix('0:00:')}"
        case bytes():
            try:
                return value.decode()
            except UnicodeDecodeError:
                return f"0x{value.hex()}"
    return str(value)
