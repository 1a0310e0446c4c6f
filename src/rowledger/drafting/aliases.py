"""Finding columns that are likely one column under several headers."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.drafting.columns import Column

_MIN_SIMILARITY = 0.6


def likely_aliases(columns: Sequence[Column], sample: pa.Table) -> dict[str, list[Column]]:
    """Group the columns that look alike and that no file has two of, each under the one that most files have."""
    groups: list[list[Column]] = []
    for column in sorted(columns, key=lambda column: -len(column.source.files)):
        similarity = [_similarity(group, column, sample) for group in groups]
        if max(similarity, default=0) >= _MIN_SIMILARITY:
            groups[similarity.index(max(similarity))].append(column)
        else:
            groups.append([column])
    return {group[0].name: group for group in groups}


def _similarity(group: Sequence[Column], column: Column, sample: pa.Table) -> float:
    """Score by type, shared values and name. Two columns that are in one file together score 0."""
    files = {file for file, _ in column.source.files}
    if any(file in files for member in group for file, _ in member.source.files):
        return 0
    first = group[0]
    if first.is_id and column.is_id:
        kind = _MIN_SIMILARITY / 2
    elif (first.is_number, first.is_time) == (column.is_number, column.is_time):
        kind = _MIN_SIMILARITY if column.type != "text" and not first.is_id and not column.is_id else 0
    else:
        return 0
    values = pc.unique(sample[column.name]).drop_null()
    shared = pc.mean(pc.is_in(values, sample[first.name].combine_chunks())).as_py() or 0
    return kind + float(shared) + 0.7 * SequenceMatcher(None, first.name, column.name).ratio()
