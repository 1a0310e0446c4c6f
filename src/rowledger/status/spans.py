"""Business days as a user names them: by a period, or by the first and the last."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby

from rowledger.errors import UserError, nearest
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span, calendar_periods, month_named

_MOST_DAYS = 3_660
_DAY = r"\d{4}-\d\d?-\d\d?"


def read_days(words: Sequence[str]) -> Span | None:
    """Return None for what may be the names of periods."""
    if not any(re.fullmatch(_DAY, word) for word in words):
        return None
    if len(words) > 2:
        raise UserError("Name one period, such as 2025-10, or the first and the last period or day.")
    first, last = _day(words[0]), _day(words[-1])
    if last < first:
        raise UserError(f"FROM ({first}) is after TO ({last}). Swap them.")
    if (last - first).days >= _MOST_DAYS:
        raise UserError(f"From {first} to {last} is over ten years. Check the dates, or take a shorter period.")
    return Span(first, last)


def _day(word: str) -> date:
    if re.fullmatch(_DAY, word):
        with suppress(ValueError):
            return date(*map(int, word.split("-")))
    raise UserError(f"'{word}' is no day. Write it as 2025-10-27.")


def find_span(entity: EntityState, words: Sequence[str]) -> Span:
    """Two days that are the ends of a period are that period."""
    if not (contract := entity.contract).business_day:
        raise UserError(
            f"{contract.file}: business_day: periods are made of business days, and {contract.entity} has none. "
            "Name a date or timestamp column here."
        )
    if not (days := read_days(words)) and len(words) > 1:
        return _from_first_to_last(entity, [find_span(entity, [word]) for word in words])
    known = calendar_periods(entity) if contract.calendar else month_named(str(days.first)[:7] if days else words[0])
    if days:
        return next((one for one in known.values() if (one.first, one.last) == (days.first, days.last)), days)
    if words[0] in known:
        return known[words[0]]
    if contract.calendar and not known:
        raise UserError(f"The calendar of {contract.entity} is not built yet. Run: dbt build")
    cure = nearest(words[0], list(known)[-60:]) if known else "Write a month as 2025-10, or two days as 2025-10-27."
    raise UserError(f"{contract.entity} has no period '{words[0]}'. {cure}")


def _from_first_to_last(entity: EntityState, periods: Sequence[Span]) -> Span:
    whole = read_days([str(periods[0].first), str(periods[-1].last)])
    assert whole
    if len(periods) > 2 and periods_of(entity, whole) != periods:
        raise UserError("These periods do not follow each other. Name the first and the last, or take them one by one.")
    return (
        periods[0]
        if periods[0] == periods[-1]
        else Span(whole.first, whole.last, None, f"{periods[0]} to {periods[-1]}")
    )


def periods_of(entity: EntityState, span: Span) -> list[Span]:
    """The span cut where a period ends. A part that is a whole period has its name."""
    runs = groupby(span.days, entity.periods_of(span.days).get)
    return [find_span(entity, [days[0], days[-1]]) for days in (list(run) for _, run in runs)]
