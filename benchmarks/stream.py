"""One endless, repeatable stream of receipts: about 3% repeat an earlier one, and about 2% are invalid."""

from pathlib import Path

import duckdb

_STREAM = """
with deliveries as (
    select
        position,
        case
            when hash(position, 'repeats') % 100 < 3 then cast(hash(hash(position), 'which') % (position + 1) as bigint)
            else position
        end as receipt
    from range($first, $last) as positions (position)
)
select
    'P' || hash(hash(receipt, 'plant')) % 40 as plant_id,
    case when hash(hash(receipt, 'unnumbered')) % 100 > 0 then 'R' || receipt end as receipt_id,
    strftime(timestamp '2025-01-01' + to_seconds($apart * receipt), '%Y-%m-%dT%H:%M:%SZ') as received_at,
    'V' || hash(hash(receipt, 'vendor')) % 5000 as vendor_id,
    case when hash(hash(receipt, 'empty')) % 100 > 0 then 5000 + hash(hash(receipt, 'kg')) % 20000 else 0 end
        as net_weight_kg
from deliveries
order by position
"""

CONTRACT = """\
models:
  - name: stg_ENTITY
    config:
      meta:
        rowledger:
          key: [plant_id, receipt_id]
          time_zone: America/Chicago
          business_day: received_at
          columns:
            plant_id: text
            receipt_id: text
            received_at: timestamp
            vendor_id: text
            net_weight_kg: {type: integer, required: true}
          rules:
            positive_weight: net_weight_kg > 0
          reports:
            daily_ENTITY:
              grain: [plant_id, business_day]
              measures: {receipts: count(*), kg: sum(net_weight_kg)}
"""


def write_receipts(path: Path, first: int, last: int, seconds_apart: int = 3) -> Path:
    """Write the deliveries from `first` up to `last` as CSV."""
    with duckdb.connect() as connection:
        connection.execute("set enable_progress_bar = false")
        connection.sql(_STREAM, params={"first": first, "last": last, "apart": seconds_apart}).write_csv(str(path))
    return path
