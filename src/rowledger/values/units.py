"""Columns that give a currency or a unit. Amounts in different ones are never added up."""

import re
from collections.abc import Collection, Sequence

from babel.numbers import is_currency

from rowledger import Json
from rowledger.values.headers import unit_signs

_UNIT = re.compile(r"(.*_)?(currency|ccy|uom)(_.*)?|(?!business_)(.*_)?units?(_code|_of_measure.*)?")


def units_among(columns: Collection[str], rows: Sequence[Json]) -> list[str]:
    """A column is one by its name, or if at least half of its distinct values are currencies, such as EUR or US$."""
    return [name for name in columns if _UNIT.fullmatch(name) or _are_currencies([row[name] for row in rows])]


def _are_currencies(values: list[object]) -> bool:
    texts = {value.upper() for value in values if isinstance(value, str)}
    known = [text for text in texts if len(text) <= 3 and (is_currency(text) or unit_signs(text))]
    return bool(known) and 2 * len(known) >= len(texts)
