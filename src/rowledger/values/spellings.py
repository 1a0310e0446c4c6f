"""How numbers, dates and truth values are spelt. Words are in lower case.

The macros run with no Python package, so they read a copy. After a change here or in `headers.py`, write it again:

    python -m rowledger.values.spellings > macros/typing/spellings.sql
"""

import re
import sys
from collections.abc import Mapping

from rowledger.values import headers

TRIMMED = " \t\r\n\u00a0\u202f"
"""What is taken off both ends of every value."""
OTHER_SPACES = "\u00a0\u2009\u202f"
"""The no-break and thin spaces that count as a space within a value."""

TOTAL_WORDS = (
    "((grand|sub|page|report|overall|net|sous)[ -]?)?totals?|total g[eé]n[eé]ral|sum|(gesamt|zwischen|end)?summe"
    "|(ins)?gesamt(betrag)?|(gesamt)?ergebnis|(sub)?totaal|totale?s?|totalt|somme|summ?a|soma|i alt|yhteensä|razem"
    "|celkem|összesen|toplam|итого|всего|合計|合计|小計|小计|总计|総計|Σ"
)
BALANCE_WORDS = (
    "(opening|closing|beginning|ending|starting) balance|(balance )?(brought|carried) forward|balance [bc]/[fd]"
    "|(anfangs|end)saldo|übertrag"
)
BALANCE = r"saldo|solde\b|kontostand|egyenleg|z[uů]statek|likutis|bakiye|остаток|残高|余额|餘額|잔액"
"""The word itself in other languages than English. A record's text may have it too."""
CURRENCIES = "$£€¥₹₩₽₺₪₫₴₦₱฿₡₲₵₸₼₾￥￡＄"
MINUS = "−"
APOSTROPHE, CURLY_APOSTROPHE = "'", "’"
GROUP_MARK = {".": ",", ",": "."}
"""For each decimal mark, the mark that then groups thousands. A space or an apostrophe does so with either."""
MARKS = "".join(GROUP_MARK)
GAPS = " " + APOSTROPHE
FIGURE = rf"[{MARKS}]?[0-9](?:[0-9{MARKS}{GAPS}]*[0-9])?(?:[{MARKS}]\z)?"
READS_TWO_WAYS = f"[1-9][0-9]{{0,2}}[{MARKS}][0-9]{{3}}"
"""An ambiguous number, such as 1,250 or 1.250."""
SHORTENED = r"-?[1-9]([.,][0-9]{1,5})?E\+(1[1-9]|[2-9][0-9])"
"""How a spreadsheet saves a number of 12 digits or more, such as 1.2E+11. The other digits are lost."""

# What may stand around a figure, with 0 for the figure and ¤ for a currency sign.
POSITIVE_FRAMES = ("0", "¤0", "0¤", "+0", "+¤0", "¤+0", "+0¤")
NEGATIVE_FRAMES = ("-0", "-¤0", "¤-0", "-0¤", "0-", "¤0-", "0¤-", "0-¤", "(0)", "(¤0)", "(0¤)", "¤(0)", "(0)¤")
SIGNS = "".join(sorted(set("".join(POSITIVE_FRAMES + NEGATIVE_FRAMES)) - set("0¤")))

DATE_MARKS = "-/."
YEAR = "[0-9]{4}|[0-9]{2}"
FIRST_SHORT_YEAR = 69
"""A year of two digits lies from 1969 to 2068."""
MONTH_NUMBER = "0?[1-9]|1[0-2]"
DAY_OVER_12 = "1[3-9]|2[0-9]|3[01]"
DATE_GAP = f"(?:[{DATE_MARKS}] ?| )"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    "|(?:nov|dec)(?:ember)?"
)
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WEEKDAY = "(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu|thurs?|fri|sat|sun)"
UTC = "z|utc|gmt"
ZONE = UTC + "|(?:utc|gmt)?[+-](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?"
BEFORE_DAY = f"{WEEKDAY}[.]?,? "
BEFORE_TIME = "(?:t|,? (?:at )?)"
TIME = f"([0-9]{{1,2}})(?::([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]+))?)?)?(?: ?([ap])[.]?m[.]?)?(?: ?({ZONE}))?"
"""Its groups are the hour, minute, second, fraction, a or p, and zone."""

TRUE_WORDS = ("true", "t", "yes", "y", "1")
FALSE_WORDS = ("false", "f", "no", "n", "0")


def grouped_digits(mark: str, groups: str = "{1,18}") -> str:
    """Return the pattern of 1,250 or 1 250 where the decimal mark is `mark`. With a point, 12,34,567 is one too.

    Java's stack needs a limit on the number of `groups`. Arrow compiles the pattern far quicker with none.
    """
    thousands = "|".join(f"(?:[{group}][0-9]{{3}}){groups}" for group in GROUP_MARK[mark] + GAPS)
    lakhs = f"|[1-9][0-9]?(?:,[0-9]{{2}}){groups},[0-9]{{3}}" if mark == "." else ""
    return f"[1-9][0-9]{{0,2}}(?:{thousands}){lakhs}"


def day_spellings(day: str = "[0-9]{1,2}", month: str = "[0-9]{1,2}", gap: str = DATE_GAP) -> dict[str, str]:
    """Return the patterns of a day, with a group for each part. The build takes any digits, and asks the calendar."""
    named, nth = f"({MONTH})[.]?", f"({day})(?:st|nd|rd|th)?"
    return {
        "year_last": f"({day}){gap}({month}){gap}({YEAR})",
        "after_year": f"{gap}({month}){gap}({day})",
        "day_then_name": f"{nth}(?: of |{gap})?{named}(?:[-/ ]|, ?)?({YEAR})",
        "name_then_day": f"(?:([0-9]{{4}}){gap}{named}[-/ ]{nth}|{named}[-/ ]?{nth}(?:[-/. ]|, ?)({YEAR}))",
    }


def macro_file() -> str:
    """Return the text of macros/typing/spellings.sql."""
    spellings = {
        "trimmed": TRIMMED,
        "other_spaces": "".join(rf"\x{{{ord(space):x}}}" for space in OTHER_SPACES),
        "currencies": CURRENCIES,
        "minus": MINUS,
        "apostrophe": APOSTROPHE,
        "curly_apostrophe": CURLY_APOSTROPHE,
        "gaps": GAPS,
        "figure": FIGURE,
        "figure_with_point": f"(?:[0-9]*|{grouped_digits('.')})(?:[.][0-9]*)?",
        "figure_with_comma": f"(?:[0-9]*|{grouped_digits(',')})(?:[,][0-9]*)?",
        "reads_two_ways": READS_TWO_WAYS,
        "positive_frames": list(POSITIVE_FRAMES),
        "negative_frames": list(NEGATIVE_FRAMES),
        "date_gap": DATE_GAP,
        **day_spellings(),
        "first_short_year": FIRST_SHORT_YEAR,
        "month_number": MONTH_NUMBER,
        "months": list(MONTHS),
        "weekdays": list(WEEKDAYS),
        "before_day": BEFORE_DAY,
        "before_time": BEFORE_TIME,
        "time": TIME,
        "true_words": list(TRUE_WORDS),
        "false_words": list(FALSE_WORDS),
    }
    header_rule = {"separator": headers.SEPARATOR, "word_start": headers.WORD_START, "longest": headers.LONGEST_NAME}
    return (
        "{# Generated by `python -m rowledger.values.spellings`. Edit spellings.py or headers.py, not this. #}\n"
        f"\n{_macro('_spellings', spellings)}\n\n{_macro('_header_rule', header_rule)}"
    )


def _macro(name: str, table: Mapping[str, object]) -> str:
    entries = "".join(f"        {key!r}: {value!r},\n" for key, value in table.items())
    entries = re.sub(r"(?<!\\)\\x", r"\\u00", entries)  # dbt 2 reads no \x.
    return "{% macro " + name + "() %}\n    {% do return({\n" + entries + "    }) %}\n{% endmacro %}\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(macro_file().encode())
