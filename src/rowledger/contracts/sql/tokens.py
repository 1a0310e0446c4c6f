"""An author's SQL as tokens. They are never put through a generator: functions and operators are the engine's own.

sqlglot's parser would refuse some SQL that an engine takes, and its generator may change what a function means.
"""

import re
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import TokenType
from sqlglot.tokens import Tokenizer

from rowledger.contracts.mistakes import Mistake
from rowledger.contracts.placeholders import PLACEHOLDER, has_placeholder

_OPERATORS = ("::", "->>", "->", "||", "//", "**", "<=>", "<=", ">=", "<>", "!=", "==", "<<", ">>")


class _StandardSql(Tokenizer):
    """Strings double their quote and have no escapes. It knows no word, since any may be a column."""

    IDENTIFIERS = ['"', "`"]  # noqa: RUF012
    KEYWORDS = dict.fromkeys(_OPERATORS, TokenType.OPERATOR)
    NESTED_COMMENTS = False


@dataclass(frozen=True)
class Token:
    kind: Literal["string", "name", "constant", "sign"]
    text: str
    """As it is written or, once it has been read, as an engine is given it."""
    spaced: bool
    """Whether a space or a comment stands before it."""
    column: bool = False
    """Whether it names a column, or a column of a lookup."""

    @property
    def word(self) -> str:
        """The word or sign of SQL that it is, or nothing for a value."""
        return "" if self.column or self.kind in ("string", "constant") else self.text.lower()


def tokens_of(sql: str) -> list[Token]:
    placeholders = [found[0] for found in PLACEHOLDER.finditer(sql)]
    places = count()
    source = PLACEHOLDER.sub(lambda _: f"_placeholder{next(places)}_", sql)
    tokenizer = _StandardSql()
    try:
        found = tokenizer.tokenize(source)
    except TokenError as error:
        opening = re.search(r"['\"`]|/\*", source[tokenizer.tokens[-1].end + 1 if tokenizer.tokens else 0 :])
        sign = opening[0] if opening else "a comment"
        raise Mistake(f"{sign} is never closed. Inside a string, write a quote twice: 'O''Brien'.") from error

    tokens: list[Token] = []
    end = 0
    for token in found:
        text = source[token.start : token.end + 1]
        text = re.sub(r"_placeholder(\d+)_", lambda place: placeholders[int(place[1])], text) if placeholders else text
        _append(tokens, Token(_kind(text), text, spaced=bool(tokens) and token.start > end))
        end = token.end + 1
    return tokens


def _kind(text: str) -> Literal["string", "name", "constant", "sign"]:
    if text.endswith("'"):
        return "string"
    if has_placeholder(text) or re.match(r"\.?\d", text):
        return "constant"
    return "name" if text[0] in '"`_' or text[0].isalpha() else "sign"


def _append(tokens: list[Token], token: Token) -> None:
    """Join what the tokenizer takes apart: `lookup.column`, and a number with its suffix."""
    last = tokens[-1] if tokens and not token.spaced else None
    if last and last.kind == "constant" and (token.kind in ("name", "constant") or token.text == "."):
        tokens[-1] = replace(last, text=last.text + token.text)
    elif last and token.kind == "name" and last.text == "." and not last.spaced and _is_bare_name(tokens[:-1]):
        tokens[-2:] = [replace(tokens[-2], text=f"{tokens[-2].text}.{token.text}")]
    else:
        tokens.append(token)


def _is_bare_name(tokens: list[Token]) -> bool:
    return bool(tokens) and tokens[-1].kind == "name" and len(name_parts(tokens[-1])) == 1


def name_parts(token: Token) -> list[str]:
    return [part.strip('"`').lower() for part in re.findall(r'"[^"]+"|`[^`]+`|[^."`]+', token.text)]


def joined(tokens: list[Token]) -> str:
    return "".join(" " * token.spaced + token.text for token in tokens).strip()
