"""Numbers, instants and lists as a reader sees them. Amounts stay exact: none passes through a float."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from typing import Any

import pytz


def decimal(value: object) -> Decimal | None:
    """Return the finite number that a warehouse value spells, or None."""
    try:
        found = Decimal(str(value))
    except InvalidOperation:
        return None
    return found if found.is_finite() else None


def number(value: object) -> str:
    """Group the thousands, and drop zeros past the second decimal place."""
    found = decimal(value)
    if found is None:
        return shown(value)
    whole, point, places = f"{found:,f}".partition(".")
    return whole + point + places[:2] + places[2:].rstrip("0")


def percent(share: float) -> str:
    """One decimal place, but never 0% for something nor 100% for less than all."""
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def listed(words: Sequence[str], most: int = 5) -> str:
    parts = [*words[:most], f"{len(words) - most:,} more"] if len(words) > most else words
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def shown(value: object) -> str:
    return "NULL" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def pairs(row: Mapping[str, object]) -> str:
    return "  ".join(f"{name}={shown(value)}" for name, value in row.items())


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def instant(text: str | None) -> str | None:
    """Return an instant from either engine in one spelling: ISO, in UTC."""
    if text is None:
        return None
    moment = datetime.fromisoformat(text)
    return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None).isoformat() + "Z"


def local(text: str, time_zone: str) -> str:
    return datetime.fromisoformat(text).astimezone(pytz.timezone(time_zone)).strftime("%Y-%m-%d %H:%M %Z")


def place(row: Mapping[str, Any]) -> str:
    """Where a delivery stands in its file."""
    return str(row["source_file"]) + ("" if row["line"] is None else f", line {row['line']}")


def counted(count: int, one: str, many: str | None = None) -> str:
    plural = many or (f"{one[:-1]}ies" if one.endswith("ry") else f"{one}s")
    return f"{count:,} {one if count == 1 else plural}"


def cut(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], *([f"and {len(lines) - most:,} more"] if len(lines) > most else [])]
