"""A header below the first: the same one on each page of a list, or another that begins a second table."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.readers.expected import Expected
from rowledger.readers.reading import Reading, Refusal, excerpt
from rowledger.values.headers import match_key, unit_signs

_COLUMNS_WATCHED = 3


def repeated_headers(chunk: pa.Table, reading: Reading, expected: Expected) -> list[int]:
    """Return the lines that are the header again. Refuse one that names the columns otherwise."""
    headers = {name: header for name, header in reading.columns.items() if header and name in chunk.column_names}
    if len(headers) < 2 or not len(chunk):
        return []
    written = [*headers.values(), *(alias for column in expected.columns.values() for alias in column.aliases)]
    cases = {case for text in written for case in (text, text.upper(), text.lower(), text.title())}
    variants, may_be_header = pa.array(cases, pa.string()), False
    for name in list(headers)[:_COLUMNS_WATCHED]:
        first = chunk[name][0].as_py() or ""
        values = chunk[name] if first == first.strip() else pc.utf8_trim_whitespace(chunk[name])
        may_be_header = pc.or_(may_be_header, pc.is_in(values, variants))
    own = [expected.listed(header) or match_key(header) for header in headers.values()]
    units = list(map(unit_signs, headers.values()))
    lines = []
    for row in chunk.filter(may_be_header).to_pylist():
        cells = [(row[name] or "").strip() for name in headers]
        named = [expected.listed(cell) or match_key(cell) for cell in cells]
        known = [name for name in named if name and name in own]
        is_header = len(set(known)) >= max(2, len(own) / 2) and not any(re.match(r"\W*\d", cell) for cell in cells)
        if named == own and list(map(unit_signs, cells)) == units:
            lines.append(row["_line"])
        elif named == own or is_header:
            raise Refusal(
                f"a second header names the columns otherwise than the first: {excerpt(' | '.join(cells), 200)}. "
                "The lines below it would land in the wrong columns. Give each table a file of its own.",
                row["_line"],
            )
    return lines
