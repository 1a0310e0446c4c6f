"""The one kind of error that a user is meant to read."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_MOST_CAUSES = 30


class UserError(Exception):
    """A mistake that the user can cure. The message names the file, the line and the cure."""


def nearest(word: str, choices: Iterable[str], *, listing: bool = True) -> str:
    """Return a sentence that offers the closest of `choices`, or, if none is close and with `listing`, lists them."""
    known = sorted(set(choices))
    if close := get_close_matches(word, known, n=1, cutoff=0.6 if listing else 0):
        return f"Did you mean '{close[0]}'?"
    return f"Known: {', '.join(known)}." if known else "There are none yet."


def refuse(causes: Sequence[str], heading: str = "Refused, and nothing was recorded:") -> None:
    """Stop with all these causes at once, if there is any."""
    if causes:
        more = [f"and {len(causes) - _MOST_CAUSES:,} more"] if len(causes) > _MOST_CAUSES else []
        raise UserError("\n  - ".join([heading, *causes[:_MOST_CAUSES], *more]))
