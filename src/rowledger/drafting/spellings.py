"""What a draft looks for in values, beyond the numbers and dates of `values.patterns`."""

from rowledger.values import patterns
from rowledger.values.spellings import DATE_GAP, FALSE_WORDS, MINUS, MONTH_NUMBER, TRUE_WORDS, YEAR

NEGATIVE = f"[-({MINUS}]"
_OPTIONAL_UNIT, _WITH_CENTS = r"\pL{0,3}", r"\d+(,\d\d)*([.,'\s]\d{3})*[.,]\d\d"
_LONE_COMMA = r"^\D*[1-9]\d{0,2},\d{3}\D*$"

PATTERNS = {
    "date": patterns.DATE,
    "timestamp": patterns.TIMESTAMP,
    "packed date": patterns.PACKED_DATE,
    "local time": r"(?i)[ T]\d\d?:[\d:.]+( ?[ap]\.?m\.?)?$",
    "day or month first": rf"^(({MONTH_NUMBER}){DATE_GAP}){{2}}({YEAR})\b",
    # Single letters are left out, since T or F may be a code.
    "boolean": f"(?i)^({'|'.join(word for word in TRUE_WORDS + FALSE_WORDS if len(word) > 1)})$",
    "yes": "(?i)^y$",
    "no": "(?i)^n$",
    "leading zero": r"^0\d+$",
    "plain integer": r"^-?\d+(\.0)?$",
    "lone comma": _LONE_COMMA,
    "lone point": _LONE_COMMA.replace("},", "}[.]"),
    "not above zero": f"{NEGATIVE}|^[^1-9]*$",
    "digit": r"\d",
    "money": rf"^\W*{_OPTIONAL_UNIT}\W*{_WITH_CENTS}\s*{_OPTIONAL_UNIT}\W*$",
    "list of objects": r"^\[\{",
}
ERROR = r"^(#(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR)|Err:\d+|=.*)$"

# How Business Central and its kin write an empty id, choice and date.
_OF_APIS = ("00000000-0000-0000-0000-000000000000", "_x0020_", "0001-01-01", "0001-01-01T00:00:00Z")
CERTAIN_NULL_WORDS = ("NULL", "\\N", *_OF_APIS)
_DASHES = (dash * length for dash in "-\u2013\u2014" for length in (1, 2, 3))
NULL_WORDS = (
    *CERTAIN_NULL_WORDS,
    *_DASHES,
    "null",
    "Null",
    "N/A",
    "n/a",
    "NA",
    "na",
    "n.a.",
    "NaN",
    "nan",
    "None",
    "none",
)
"""Words such as N/A, and dashes, can be real text, so they count as NULL only in a column that is not text."""

_SIDES = (
    "D/C D/K S/H -/+ DR/CR DB/CR DBIT/CRDT DEBIT/CREDIT DEBITS/CREDITS DÉBIT/CRÉDIT DÉBITO/CRÉDITO DEBITO/CREDITO "
    "DEBET/CREDIT DEBET/KREDIT SOLL/HABEN AF/BIJ DEBE/HABER CARGO/ABONO DARE/AVERE USCITE/ENTRATE BELASTUNG/GUTSCHRIFT "
    "OUT/IN OUTFLOW/INFLOW WITHDRAWAL/DEPOSIT WITHDRAWALS/DEPOSITS EXPENSE/INCOME 借/贷 支出/收入 出金/入金"
)
SIDES = [tuple(pair.split("/")) for pair in _SIDES.split()]
"""The words for a debit and a credit, in a column of signs or as two headers."""
