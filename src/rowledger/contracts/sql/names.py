"""What each token of an author's SQL means: a column, a lookup's column, a string, or a word of SQL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rowledger.contracts.mistakes import Mistake, one_of
from rowledger.contracts.placeholders import call, has_placeholder
from rowledger.contracts.sql.text import name, string
from rowledger.contracts.sql.tokens import Token, name_parts


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A column may have one of these names. It is read as the column if quoted, or where only a value could stand.
_STRUCTURE = _words(
    "and or not is in null true false case when then else end between like ilike distinct from as where escape interval"
)
# These work unquoted as a column and as a unit alike.
_UNITS = _words(
    """year quarter month week day hour minute second millisecond microsecond years months weeks days hours minutes
    seconds milliseconds microseconds dow isodow doy dayofweek dayofyear epoch time zone at"""
)
_OTHER_WORDS = _words(
    """by asc desc nulls first last both leading trailing for similar to rlike regexp glob div mod collate nocase all
    any some with without within group precision isnull notnull unknown placing ignore respect"""
)
_VOLATILE = _words(
    """now today current_date current_time current_timestamp localtime localtimestamp curdate getdate get_current_time
    get_current_timestamp transaction_timestamp current_localtime current_localtimestamp unix_timestamp age ago random
    rand randn randstr uniform uuid uuidv4 uuidv7 gen_random_uuid shuffle setseed nextval monotonically_increasing_id
    current_user current_setting current_timezone getenv getvariable"""
)
_BEFORE_A_VALUE = _words("and or when then else between")


@dataclass
class Names:
    """Reads one expression, and notes what it reads."""

    columns: Sequence[str] | None
    """What it may read, or None for anything."""
    lookups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The columns that each lookup offers."""
    read: list[str] = field(default_factory=list)
    looked_up: list[tuple[str, str]] = field(default_factory=list)

    def resolve(self, tokens: list[Token]) -> list[Token]:
        """Return the tokens with columns checked and quoted and strings escaped. They must form one expression."""
        _check_one_expression(tokens)
        words = ["", *(token.text.lower() for token in tokens), ""]
        has_lambda = "lambda" in words or "->" in words
        resolved = []
        for before, token, after in zip(words, tokens, words[2:], strict=False):
            if token.kind == "string":
                prefix, _, text = token.text[:-1].partition("'")
                quoted = call("rowledger._quoted", text) if has_placeholder(text) else string(text.replace("''", "'"))
                resolved.append(replace(token, text=prefix + quoted))
            elif has_placeholder(token.text):
                resolved.append(replace(token, text=call("rowledger._constant", token.text)))
            else:
                resolved.append(self._name(token, before, after, has_lambda) if token.kind == "name" else token)
        return resolved

    def _name(self, token: Token, before: str, after: str, has_lambda: bool) -> Token:
        word, *rest = name_parts(token) or [""]
        is_column = word in (self.columns or ())
        if rest:
            return replace(token, text=self._qualified(word, rest[0]), column=True)
        if token.text[0] in '"`':
            return self._column(token, word if self.columns is None else one_of(word, self.columns, "column"))
        if word in _VOLATILE and (after == "(" or (word.startswith(("current_", "localtime")) and not is_column)):
            raise Mistake(
                f"{token.text} can give another answer in each build, so outcomes would not follow from the data. "
                'For "now", read _arrived_at.'
            )
        if (before, word) == (")", "over") or (not is_column and (word == "select" or (before, word) == ("(", "from"))):
            raise Mistake(f"'{word}' reads other rows. Use lookups or references for that.")
        if after in ("(", "by") or before in ("::", "as") or after.startswith("'"):
            return token
        if is_column:
            return self._column_or_word(token, word, before, after)
        if self.columns is not None and not has_lambda and word not in _STRUCTURE | _UNITS | _OTHER_WORDS:
            one_of(word, self.columns, "column")
        return token

    def _column_or_word(self, token: Token, word: str, before: str, after: str) -> Token:
        if word in ("true", "false", "null"):
            raise Mistake(f'{token.text} is both a column and a word of SQL. Write the column as "{word}".')
        if word in _STRUCTURE:
            value_is_due = before in _BEFORE_A_VALUE or before[-1:] in "(,+-*/%<>=|"
            opens = word in ("not", "case", "interval", "distinct") or (before, word) == ("(", "where")
            return self._column(token, word) if value_is_due and not opens else token
        if word in _UNITS and (word != "at" or after == "time"):
            self.read.append(word)
            is_unit = after in ("from", "time") or before in ("at", "time", ")") or before[-1:].isdigit()
            return replace(token, column=not (is_unit or before.endswith("'")))
        return self._column(token, word)

    def _column(self, token: Token, column: str) -> Token:
        self.read.append(column)
        return replace(token, text=name(column), column=True)

    def _qualified(self, first: str, second: str) -> str:
        if self.columns is None:
            return f"{name(first)}.{name(second)}"
        lookup = one_of(first, self.lookups, "lookup")
        self.looked_up.append((lookup, one_of(second, self.lookups[lookup], f"column of {lookup}")))
        return name(f"_{lookup}__{second}")


def _check_one_expression(tokens: list[Token]) -> None:
    if not tokens:
        raise Mistake("the SQL is empty.")
    depth = 0
    for token in (token for token in tokens if token.kind != "string" and token.text[0] not in '"`'):
        for sign in ";${}":
            if sign in token.text and not has_placeholder(token.text):
                raise Mistake(f"remove the {sign}: this is one SQL expression.")
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
        if depth < 0 or (token.text == "," and depth == 0):
            raise Mistake(f"the {token.text} stands outside any brackets: this is one SQL expression.")
    if depth:
        raise Mistake("a bracket is never closed. If YAML cut the SQL at a comma or a #, quote it.")
