"""A column's `pattern`: the regular expressions that RE2 (DuckDB) and Java (Spark) read alike."""

import re

from rowledger.contracts.mistakes import Mistake

_ESCAPE = r"\\(?:[dDwWsStnr]|p\{(?:L|Lu|Ll|N)\}|[ -/:-@\[-`{-~])"
# A repeat, a group's start, a class, a single thing, or else something outside the subset.
_TOKEN = re.compile(
    r"(?s)((?:[*+?]|\{[0-9]+(?:,[0-9]*)?\})\??)|(\((?:\?:|(?!\?)))"
    rf"|(\[(?!\^\])(?:{_ESCAPE}|(?!&&)[^\[\]\\])+\])|({_ESCAPE}|[^(\[{{\\])|(.{{1,3}})"
)
_EXPANDED = {r"\s": r"\t\n\f\r ", r"\S": r"\x00-\x08\x0b\x0e-\x1f!-\x{10ffff}", "-": r"\-"}
_MOST_REPEATS = 1000


def compile_pattern(pattern: str) -> str:
    """Return the pattern as both engines are given it."""
    body = pattern.removeprefix("(?i)")
    if not body:
        raise Mistake("this pattern is empty. Fill it or remove it.")
    pieces = ["(?i)"] if body != pattern else []
    # RE2 refuses repeats that multiply past its limit. `sizes` holds the greatest product in each open group.
    sizes = [1]
    last: int | None = None
    for repeat, opening, members, single, other in _TOKEN.findall(body):
        if other or (repeat and last is None) or (single == ")" and len(sizes) == 1):
            raise Mistake(
                f"'{other or repeat or single}' in this pattern is out of place, or not read alike on both engines. "
                r"Use characters, [classes], . \d \w \s, (groups), | and the repeats ? * + {m,n}. "
                r"Put \ before a sign that stands for itself."
            )
        if repeat:
            sizes[-1], last = max(sizes[-1], _repeated(repeat, last or 1)), None
        elif opening:
            sizes.append(1)
            last = None
        else:
            last = sizes.pop() if single == ")" else 5 if r"\p{" in members + single else 1
            sizes[-1], last = max(sizes[-1], last), None if single in ("|", "^", "$") else last
        members = f"[{single}]" if single in (r"\s", r"\S") else members
        pieces.append(_compile_class(members) if members else repeat + opening + single)
    if len(sizes) > 1:
        raise Mistake(r"a '(' in this pattern is never closed. Close it, or write \( for the sign itself.")
    return "".join(pieces).replace("\n", r"\n").replace("\r", r"\r")


def _repeated(repeat: str, size: int) -> int:
    counts = [int(count) for count in re.findall("[0-9]+", repeat)] or [1]
    if counts[0] > counts[-1] or size * counts[-1] > _MOST_REPEATS:
        raise Mistake(
            f"'{repeat}' in this pattern must count upwards, and to {_MOST_REPEATS} at most, with the repeats inside "
            "it multiplied in. Lower it, or use + or *."
        )
    return size * counts[-1]


def _compile_class(members: str) -> str:
    r"""Check the ranges of a [class], and spell out \s and \S, on which the engines differ."""
    start = "[^" if members.startswith("[^") else "["
    pieces = []
    for low, high in re.findall(f"(?s)({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", members[len(start) : -1]):
        if high and (any(re.match(r"\\[A-Za-z]", end) for end in (low, high)) or low[-1] > high[-1]):
            raise Mistake(
                rf"'{low}-{high}' in this pattern is no range. Write the lower character first, or \- for a hyphen."
            )
        pieces.append(_EXPANDED.get(low, low) + (f"-{_EXPANDED.get(high, high)}" if high else ""))
    return f"{start}{''.join(pieces)}]"
