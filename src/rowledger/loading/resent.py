"""Recording that a file came again unchanged, so that its feed is not taken to be late.

A feed with no business day is late by the day on which it last came, and a file that is skipped leaves no batch. So it
leaves a small file in `<entity>.resent`, whose id gives the time. `_days_that_came` reads those names.
"""

import hashlib
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from rowledger.contracts.contract import Contract
from rowledger.loading.batch_ids import landed_at, next_batch_id
from rowledger.loading.targets import open_landing
from rowledger.project import Project


def mark_resent(
    project: Project, contract: Contract, written_at: float, batches: Sequence[str], target: str | None
) -> None:
    """`batches` are those that the files repeat. A file that has lain untouched since it was last seen is no news."""
    if not (batches and contract.spec.close.expect_every) or contract.spec.business_day:
        return
    landing = open_landing(project, f"{contract.entity}.resent", target)
    landing.scratch.mkdir(parents=True, exist_ok=True)
    with landing.locked() as written:
        seen = landed_at(max([*batches, *landing.own_batches()]))
        if written_at > seen.timestamp():
            pq.write_table(pa.table({"_format": [1], "repeats": [max(batches)]}), written)
            checksum = hashlib.md5(written.read_bytes(), usedforsecurity=False).hexdigest()
            landing.put(written, f"{next_batch_id(landing.batches(), '', '')}.{checksum}")
