"""The one kind of error that a user is meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """A mistake that the user can cure. The message names the file, the line and the cure."""


def nearest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the closest of `choices`, or lists them all."""
    known = sorted(choices)
    if close := get_close_matches(word, known, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Known: {', '.join(known)}." if known else "There are none yet."
