"""Columns that give a currency or a unit. Amounts in different ones are never added up."""

import re
from collections.abc import Collection

_UNIT = re.compile(r"(.*_)?(currency|ccy|uom)(_.*)?|(?!business_)(.*_)?units?(_code|_of_measure.*)?")


def units_among(columns: Collection[str]) -> list[str]:
    """Those that say what an amount is in. A contract does not declare that, so their names must tell."""
    return list(filter(_UNIT.fullmatch, columns))
