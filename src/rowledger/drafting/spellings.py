"""Patterns of the commoner spellings that the macros type with no setting. They only choose a draft's types."""

from rowledger.values.spellings import (
    APOSTROPHE,
    CURRENCIES,
    DATE_MARKS,
    DAY_OVER_12,
    FALSE_WORDS,
    GROUP_MARK,
    MONTH,
    MONTH_NUMBER,
    TRUE_WORDS,
    UTC,
    YEAR,
)

_CURRENCY = f"[{CURRENCIES}]"
_SIGNS = rf"{_CURRENCY}?\p{{Zs}}?"
_DAY, _MONTH, _YEAR, _MARK = f"({MONTH_NUMBER}|{DAY_OVER_12})", f"({MONTH_NUMBER})", f"({YEAR})", f"[{DATE_MARKS}]"
_DAY_AND_MONTH = "|".join(f"({_DAY}[{mark}]{_MONTH}|{_MONTH}[{mark}]{_DAY})[{mark}]{_YEAR}" for mark in DATE_MARKS)
_DATE = (
    rf"((\d{{4}}|\d\d){_MARK}{_MONTH}{_MARK}{_DAY}|{_DAY_AND_MONTH}"
    rf"|{_DAY}[ /-]({MONTH})[ /-]{_YEAR}|({MONTH}) {_DAY},? \d{{4}})"
)
_TIME = r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,6}0*)?)?( ?[ap]m)?"
_ZONE = rf" ?({UTC}|[+-]\d\d(:?\d\d)?)"
_LONE_COMMA = r"^\D*[1-9]\d{0,2},\d{3}\D*$"

PATTERNS = {
    "date": rf"(?i)^{_DATE}([ T](0?0:00(:00(\.0+)?)?|12:00(:00)? ?am))?$",
    "timestamp": rf"(?i)^{_DATE}([ T]{_TIME}({_ZONE})?)?$",
    "local time": rf"(?i)^{_DATE}[ T]{_TIME}$",
    "day or month first": rf"^{_MONTH}{_MARK}{_MONTH}{_MARK}{_YEAR}($|[ T])",
    "packed date": r"^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$",
    # Single letters are left out, since T or F may be a code.
    "boolean": f"(?i)^({'|'.join(word for word in TRUE_WORDS + FALSE_WORDS if len(word) > 1)})$",
    "yes": "(?i)^y$",
    "no": "(?i)^n$",
    "leading zero": r"^0\d+$",
    "plain integer": r"^-?\d+(\.0)?$",
    "lone comma": _LONE_COMMA,
    "lone point": _LONE_COMMA.replace("},", "}[.]"),
    "not above zero": r"[-(]|^[^1-9]*$",
    "digit": r"\d",
    "list of objects": r"^\[\{",
}
ERROR = r"^(#(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR)|Err:\d+|=.*)$"

# How Business Central and its kin write an empty id, choice and date.
_OF_APIS = ("00000000-0000-0000-0000-000000000000", "_x0020_", "0001-01-01", "0001-01-01T00:00:00Z")
CERTAIN_NULL_WORDS = ("NULL", "\\N", *_OF_APIS)
NULL_WORDS = (*CERTAIN_NULL_WORDS, "null", "Null", "N/A", "n/a", "NA", "na", "n.a.", "NaN", "nan", "None", "none", "-")
"""Words such as N/A can be real text, so they count as NULL only in a column that is not text."""


def number(mark: str) -> str:
    """Return the pattern of a number whose decimal mark is `mark`."""
    gap = rf"[{GROUP_MARK[mark]}{APOSTROPHE}\p{{Zs}}]"
    digits = rf"((\d+|[1-9]\d{{0,2}}({gap}\d{{3}})+|[1-9]\d?({gap}\d\d)+{gap}\d{{3}})([{mark}]\d+)?|[{mark}]\d+)"
    amount = rf"({_SIGNS}{digits}|{digits}\p{{Zs}}?{_CURRENCY})"
    return rf"^([+-]?{amount}|{_SIGNS}-{digits}|{amount}-|\({amount}\)|{_SIGNS}\({digits}\))$"
