"""Telling a file's records from its footers, notes and summaries."""

from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.readers.inference.roles import Roles
from rowledger.values import patterns


def odd_lines(chunk: pa.Table, roles: Roles) -> pa.Array:
    """A line is odd if it lacks the records' date, or with none their id, and most of what else they have."""

    def has(name: str) -> pa.Array:
        pattern = (
            patterns.dates_in(name) if name in roles.dates else patterns.AMOUNT if name in roles.amounts else r"\S"
        )
        return pc.match_substring_regex(rows[name].fill_null(""), pattern)

    rows = chunk
    if anchor := roles.day or next((name for name in roles.ids if name in roles.usual), None):
        rows = rows.filter(pc.invert(has(anchor)))
    count = reduce(pc.add, (has(name).cast(pa.int32()) for name in roles.usual), pa.repeat(0, len(rows)))
    return rows["_line"].filter(pc.less(count, len(roles.usual) / 2)).combine_chunks()
