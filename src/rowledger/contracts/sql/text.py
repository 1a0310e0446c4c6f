"""Names and strings as SQL that means the same on both engines."""

import re

from rowledger.contracts.placeholders import call

# What either engine may take for its own word where a column is meant.
_RESERVED = frozenset(
    """all analyse analyze and anti any array as asc asof asymmetric at authorization between bigint binary bit boolean
    both by call case cast char character check coalesce collate collation column columns concurrently constraint
    create cross current_catalog current_date current_role current_schema current_time current_timestamp current_user
    date day days dec decimal default deferrable desc describe distinct div do double else end escape except execute
    exists extract false fetch filter first float for foreign freeze from full generated glob grant group grouping
    having hour hours ilike in initially inner inout int integer intersect interval into is isnull join lambda last
    lateral leading left like limit localtime localtimestamp map minus minute minutes mod month months national natural
    nchar none not notnull null nullif numeric offset on only or order out outer over overlaps overlay pivot
    pivot_longer pivot_wider placing position positional precision primary qualify real recursive references regexp
    returning right rlike row second seconds select semi session_user setof show similar smallint some struct substring
    summarize symmetric table tablesample then time timestamp to trailing treat trim true try_cast union unique unknown
    unpack unpivot user using values varchar variadic verbose week when where window with within year years""".split()  # noqa: SIM905
)


def name(column: str) -> str:
    plain = re.fullmatch("[a-z_][a-z0-9_]*", column) and column not in _RESERVED
    return column if plain else call("adapter.quote", column)


def string(text: str) -> str:
    return f"'{text}'" if re.fullmatch(r"[\w .,:/+%-]*", text) else call("rowledger.literal", text)
