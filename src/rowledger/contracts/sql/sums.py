"""Whether a measure over two sets of records is the sum of the measure over each."""

from contextlib import suppress

from rowledger.contracts.mistakes import Mistake
from rowledger.contracts.sql.tokens import Token, tokens_of

_ADDING = {"sum", "fsum", "count", "count_if", "countif"}
_TYPES = {"decimal", "numeric", "bigint", "int", "integer", "double"}
_HARMLESS = {"round", "coalesce", "ifnull", "nvl", "cast", "try_cast", "as", "filter", *_TYPES}
_DIVIDING = {"/", "//"}
_SCALING = {"*", "**", "%", *_DIVIDING}
_SUM = Token("sign", "Σ", spaced=False)


def only_sums(sql: str) -> bool:
    """Whether it is made of sums and counts alone, none of them distinct and none divided or multiplied by another."""
    outline: list[Token] = []
    with suppress(Mistake):
        outline = _outline(tokens_of(sql))
    if _SUM not in outline or any(one.kind in ("name", "string") and one.word not in _HARMLESS for one in outline):
        return False
    places = [place for place, token in enumerate(outline) if token == _SUM]
    if any(token.word in _SCALING for token in outline[places[0] : places[-1]]):
        return False
    before = [token.word for token in outline[: places[0]] if token.word in {"+", "-", *_DIVIDING}]
    return not (before and before[-1] in _DIVIDING)


def _outline(tokens: list[Token]) -> list[Token]:
    """Leave out brackets that hold no sum: `round(sum(a * b) / 2, 1)` gives `round Σ / 2 , 1`."""
    levels: list[list[Token]] = [[]]
    for token in tokens:
        if token.word == "(":
            levels.append([])
        elif token.word == ")" and len(levels) > 1:
            inside, outside = levels.pop(), levels[-1]
            if outside and outside[-1].word in _ADDING:
                outside[-1] = _SUM
            if _SUM in inside or (inside and inside[0].word == "distinct"):
                outside += inside
        else:
            levels[-1].append(token)
    return levels[0]
