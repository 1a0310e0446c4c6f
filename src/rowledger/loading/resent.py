"""Recording that a file came again unchanged.

A file that is skipped leaves no batch. So it leaves a small file in `<entity>.resent`, whose id gives the time. The
macro `_days_that_came` reads those names, and so does the inbox.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from rowledger.loading.batch_ids import landed_at, next_batch_id
from rowledger.loading.landing import Landing


def mark_resent(resent: Landing, paths: Sequence[Path], batches: Sequence[str]) -> None:
    """`batches` are those that the files repeat. A file that has lain untouched since it was last seen is no news."""
    resent.scratch.mkdir(parents=True, exist_ok=True)
    with resent.locked() as written:
        written_at = max(path.stat().st_mtime for path in paths)
        if batches and written_at > landed_at(max([*batches, *resent.own_batches()])).timestamp():
            pq.write_table(pa.table({"_format": [1], "repeats": [max(batches)]}), written)
            checksum = hashlib.md5(written.read_bytes(), usedforsecurity=False).hexdigest()
            resent.put(written, f"{next_batch_id(resent.batches(), '', '')}.{checksum}")
