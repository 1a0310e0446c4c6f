"""The one kind of error that a user is meant to read."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_MOST_CAUSES = 30


class UserError(Exception):
    """A mistake that the user can cure. The message names the file, the line and the cure."""


class RefusedFile(UserError):
    """The fault lies in a file that was given, and not in the project or the machine."""


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}"
    return str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"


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
