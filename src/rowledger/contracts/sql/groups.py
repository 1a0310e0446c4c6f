"""SQL tokens, nested by their brackets and split at their operators."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from rowledger.contracts.sql.tokens import Token

# What ends an argument, and what ends a sum within one. The engines rank || and ^ differently.
_BETWEEN_ARGUMENTS = (",", ":", "as", "where", "for", "order", "by", "asc", "desc", "placing")
AFTER_A_SUM = frozenset(
    """= == <> != < > <= >= <=> & | ! ~ << >> and or not is in like ilike rlike regexp glob similar to between escape
    distinct from isnull notnull""".split()  # noqa: SIM905
)
_NO_FUNCTION = {*AFTER_A_SUM, *_BETWEEN_ARGUMENTS, "when", "then", "else", "interval", "div", ""}


@dataclass(frozen=True)
class Group:
    """Brackets, a call, or case … end."""

    opening: Token
    items: list["Token | Group"]
    closing: Token
    function: Token | None = None

    word = ""

    def tokens(self) -> Iterator[Token]:
        yield from filter(None, (self.function, self.opening))
        for item in self.items:
            yield from item.tokens() if isinstance(item, Group) else [item]
        yield self.closing


Item = Token | Group


def grouped(tokens: Iterator[Token], closings: Sequence[str] = ()) -> tuple[list[Item], Token | None]:
    """The items up to one of `closings`, and that token."""
    items: list[Item] = []
    for token in tokens:
        if token.word in closings:
            return items, token
        if token.word not in ("(", "[", "case"):
            items.append(token)
            continue
        inner, closing = grouped(tokens, ("end",) if token.word == "case" else (")", "]"))
        function = None
        last = items[-1] if items and token.word == "(" else None
        if isinstance(last, Token) and last.kind == "name" and last.word not in _NO_FUNCTION:
            function = last
            items.pop()
        items.append(Group(token, inner, closing or replace(token, text=""), function))
    return items, None


def split(items: Sequence[Item], splits_at: Callable[[int], bool]) -> list[Token | list[Item]]:
    """Split at some tokens and keep them: `a + b * c` at the + gives [[a], +, [b, *, c]]."""
    run: list[Item] = []
    parts: list[Token | list[Item]] = [run]
    for place, item in enumerate(items):
        if isinstance(item, Token) and splits_at(place):
            run = []
            parts += [item, run]
        else:
            run.append(item)
    return parts


def ends_an_argument(items: Sequence[Item], place: int) -> bool:
    word, before = items[place].word, items[place - 1].word if place else ""
    return word in _BETWEEN_ARGUMENTS or (word, place) == ("distinct", 0) or (word == "from" and before != "distinct")


def is_binary(items: Sequence[Item], place: int) -> bool:
    before = items[place - 1] if 0 < place < len(items) - 1 else None
    return before is not None and not (
        isinstance(before, Token) and (before.kind == "sign" or before.word == "interval")
    )


def function_of(item: Item) -> str:
    """The name of the function that the item calls, or "" if it is no call."""
    return item.function.word if isinstance(item, Group) and item.function else ""


def arguments_of(call: Group) -> list[list[Item]]:
    return runs(split(call.items, lambda place: call.items[place].word == ","))


def runs(parts: Sequence[Token | list[Item]]) -> list[list[Item]]:
    return [part for part in parts if not isinstance(part, Token)]
