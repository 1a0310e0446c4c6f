"""Mistakes in a contract, and the checks of a single value that most keys share."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from typing import Any

Keypath = tuple[Any, ...]
NAME = r"[^\W_]\w*"


class Mistake(ValueError):
    """Something wrong in a contract. `path` lists the keys that lead to it, and `key` the wrong one under them."""

    def __init__(self, problem: str, *path: Any, key: Any = None) -> None:
        super().__init__(problem)
        self.problem, self.path, self.key = problem, path, key


@contextmanager
def under(*path: Any) -> Iterator[None]:
    """Prefix these keys to the path of any mistake that the block raises."""
    try:
        yield
    except Mistake as mistake:
        mistake.path = (*path, *mistake.path)
        raise


def suggestion(word: object, choices: Iterable[str], *, listing: bool = True) -> str:
    """Offer the choice that is most like `word` and, if none is close, list them all."""
    known = list(choices)
    if not known:
        return "There are none."
    similarity = {choice: SequenceMatcher(None, str(word).lower(), choice.lower()).ratio() for choice in known}
    best = max(known, key=similarity.__getitem__)
    return f"Did you mean '{best}'?" + (f" Known: {', '.join(known)}." if listing and similarity[best] < 0.6 else "")


def one_of(word: Any, choices: Iterable[str], what: str) -> str:
    known = list(choices)
    if not isinstance(word, str) or word not in known:
        raise Mistake(f"unknown {what} '{word}'. {suggestion(word, known)}", key=word)
    return word


def mapping(value: Any) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise Mistake("write this as `name: value` lines.")
    return value


def text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise Mistake("this must be one text. If it holds brackets or a colon, quote it.")
    if not isinstance(value, str):
        raise Mistake(f"YAML read this as {json.dumps(value, default=str)}, not as text: quote it.")
    return value


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def texts(value: Any) -> list[str]:
    """One text or a list of them, as a list."""
    return [text(item) for item in as_list(value)]


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise Mistake(f"write true or false, not '{value}'.")
    return value


def named(value: Any) -> dict[str, Any]:
    """A mapping whose keys become columns, reasons or relations."""
    for name in mapping(value):
        if not re.fullmatch(NAME, text(name)) or name != name.lower():
            raise Mistake(
                f"'{name}' is no name. Use lower case letters, digits and '_', and do not begin with '_'.", key=name
            )
    return dict(value)
