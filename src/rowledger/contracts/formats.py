"""A column's `formats`. The engines' own parsers are not used, since they differ on years, widths and errors."""

import re
from itertools import pairwise

from rowledger.contracts.mistakes import Mistake
from rowledger.values.spellings import MONTH, UTC, WEEKDAY, ZONE

# Each directive's part and pattern. Between other numbers, as in %Y%m%d, the leading zero is required.
_DIRECTIVES = {
    "%Y": ("year", "[0-9]{4}"),
    "%y": ("year", "[0-9]{2}"),
    "%m": ("month", "1[0-2]|0?[1-9]"),
    "%b": ("month", MONTH),
    "%B": ("month", MONTH),
    "%d": ("day", "3[01]|[12][0-9]|0?[1-9]"),
    "%a": ("weekday", WEEKDAY),
    "%A": ("weekday", WEEKDAY),
    "%H": ("hour", "2[0-3]|1[0-9]|0?[0-9]"),
    "%I": ("hour", "1[0-2]|0?[1-9]"),
    "%p": ("half", "[ap]"),
    "%M": ("minute", "[1-5][0-9]|0?[0-9]"),
    "%S": ("second", "[1-5][0-9]|0?[0-9]"),
    "%f": ("fraction", "[0-9]+"),
    "%z": ("zone", ZONE),
    "%Z": ("zone", UTC),
}
_NUMBERS = {"%Y", "%y", "%m", "%d", "%H", "%I", "%M", "%S", "%f"}
_PARTS = ("year", "month", "day", "hour", "minute", "second", "fraction", "half", "zone")


def compile_format(written: str) -> dict[str, str]:
    """Turn a strptime format into a `pattern` for text in lower case, and the replacement that orders its `parts`."""
    tokens = re.findall(r"(?s)%[-_0^#:]?.?|.", " ".join(written.split()))
    pattern, seen = "", []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in _DIRECTIVES:
            part, piece = _DIRECTIVES[token]
            if part in seen:
                raise Mistake(f"'{written}' gives the {part} twice. Keep one; %m is the month and %M the minute.")
            seen.append(part)
            if part != "weekday":
                piece = f"({piece.replace('0?', '0') if _NUMBERS & {before, after} else piece})"
            pattern += piece + ("[.]?m[.]?" if token == "%p" else "")
        elif token.startswith("%") and token != "%%":
            raise Mistake(
                f"'{token}' in '{written}' is not read alike on both engines. Use {' '.join(_DIRECTIVES)} or %%."
            )
        else:
            pattern += re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", token[-1].translate({8722: "-", 304: "I"}).lower())

    if "year" not in seen or "month" not in seen:
        raise Mistake(f"'{written}' needs a year (%Y or %y) and a month (%m, %b or %B), as in '%d/%m/%Y'.")
    if ("%I" in tokens) != ("%p" in tokens):
        raise Mistake(f"in '{written}', %I and %p go together. For hours from 0 to 23 write %H alone.")
    for needed, part in pairwise(_PARTS[2:7]):
        if part in seen and needed not in seen:
            raise Mistake(f"'{written}' gives the {part} but not the {needed}. Add it.")
    captured = [part for part in seen if part != "weekday"]
    groups = {"day": "1"} | {part: f"${number}" for number, part in enumerate(captured, 1)}
    return {"pattern": pattern, "parts": "|".join(groups.get(part, "") for part in _PARTS)}
