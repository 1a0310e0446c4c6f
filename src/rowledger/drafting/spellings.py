"""Patterns of the spellings that the macros type with no setting. They only choose a draft's types."""

_SIGNS = r"[£$€¥₹]?\p{Zs}?"
_MONTH_NAME = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    "|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?"
)
_DAY, _MONTH, _YEAR = r"(0?[1-9]|[12]\d|3[01])", "(0?[1-9]|1[0-2])", r"(\d{4}|\d\d)"
_DAY_AND_MONTH = "|".join(f"({_DAY}[{mark}]{_MONTH}|{_MONTH}[{mark}]{_DAY})[{mark}]{_YEAR}" for mark in "/.-")
_DATE = (
    rf"(\d{{4}}[/.-]{_MONTH}[/.-]{_DAY}|{_DAY_AND_MONTH}"
    rf"|{_DAY}[ /-]({_MONTH_NAME})[ /-]{_YEAR}|({_MONTH_NAME}) {_DAY},? \d{{4}})"
)
_TIME = r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,6}0*)?)?( ?[ap]m)?"
_ZONE = r" ?(z|utc|gmt|[+-]\d\d(:?\d\d)?)"

DATE = rf"(?i)^{_DATE}([ T](0?0:00(:00(\.0+)?)?|12:00(:00)? ?am))?$"
TIMESTAMP = rf"(?i)^{_DATE}([ T]{_TIME}({_ZONE})?)?$"
LOCAL_TIME = rf"(?i)^{_DATE}[ T]{_TIME}$"
DAY_OR_MONTH_FIRST = rf"^{_MONTH}[/.-]{_MONTH}[/.-]{_YEAR}($|[ T])"
PACKED_DATE = r"^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$"
BOOLEAN = "(?i)^(true|false|t|f|yes|no|y|n|1|0)$"
LEADING_ZERO = r"^0\d+$"
PLAIN_INTEGER = r"^-?\d+(\.0)?$"
LONE_COMMA = r"^\D*[1-9]\d{0,2},\d{3}\D*$"
NOT_ABOVE_ZERO = r"[-(]|^[^1-9]*$"

CERTAIN_NULL_WORDS = ("NULL", "\\N", "#N/A")
NULL_WORDS = (*CERTAIN_NULL_WORDS, "null", "Null", "N/A", "n/a", "NA", "na", "n.a.", "NaN", "nan", "None", "none", "-")
"""Those that are not certain can be real text, so they count only where they stand among numbers or dates."""


def number(mark: str) -> str:
    """Return the pattern of a number whose decimal mark is `mark`."""
    gap = rf"[{',' if mark == '.' else '.'}'\p{{Zs}}]"
    digits = rf"((\d+|[1-9]\d{{0,2}}({gap}\d{{3}})+|[1-9]\d?({gap}\d\d)+{gap}\d{{3}})([{mark}]\d+)?|[{mark}]\d+)"
    amount = rf"({_SIGNS}{digits}|{digits}\p{{Zs}}?[£$€¥₹])"
    return rf"^([+-]?{amount}|{_SIGNS}-{digits}|{amount}-|\({amount}\)|{_SIGNS}\({digits}\))$"
