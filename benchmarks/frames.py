"""The same rows validated and split by dataframely. It keeps no Bronze, and rejects every copy of a repeat."""

from pathlib import Path

import dataframely as dy
import polars as pl


class Receipts(dy.Schema):
    plant_id = dy.String(primary_key=True)
    receipt_id = dy.String(primary_key=True)
    received_at = dy.Datetime(time_zone="UTC", nullable=False)
    vendor_id = dy.String(nullable=True)
    net_weight_kg = dy.Int64(nullable=False, min_exclusive=0)


def split(source: Path) -> tuple[int, int]:
    """Return how many rows are valid, and their weight."""
    rows = pl.read_csv(source, schema_overrides={"received_at": pl.Datetime(time_zone="UTC")})
    valid, _failures = Receipts.filter(rows, cast=True)
    return len(valid), int(valid["net_weight_kg"].sum())
