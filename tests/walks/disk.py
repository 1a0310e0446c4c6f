"""Reads a project's landed batches, decisions and control totals from its folder, with none of the product's code."""

import csv
import json
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

import pyarrow.parquet as pq
from routing.reference import Delivery, grouped

DECISIONS = "seeds/decisions/rowledger_decisions.csv"
TOTALS = "seeds/sales_totals.csv"


@dataclass(frozen=True)
class Decision:
    decision: str
    raw_row_id: str | None
    batch_id: str | None
    business_day: date | None
    reason: str | None
    details: dict | None


@dataclass(frozen=True)
class Batch:
    id: str
    name: str
    deliveries: list

    @property
    def lines(self):
        return [delivery.texts for delivery in self.deliveries]


def batches(root, entity):
    """The landed batches, in the order in which they were loaded."""
    found, recorded = {}, [made for together in decisions(root, entity) for made in together]
    replaces = {(made.details or {}).get("replaced_by"): made.batch_id for made in recorded}
    for file in _own_files(root, entity):
        rows = pq.read_table(file).to_pylist()
        id, name = rows[0]["_batch_id"], rows[0]["_source_file"]
        old = found[replaces[id]].deliveries[0] if id in replaces else None
        found[id] = Batch(id, name, [_delivery(row, old and (old.stands_for or old)) for row in rows])
    return list(found.values())


def _own_files(root, entity):
    return sorted((root / "landing" / entity).glob("*.duckdb-*.parquet"))


def _delivery(row, stands_for):
    return Delivery(
        id=f"{row['_batch_id']}-{row['_line']}",
        batch=row["_batch_id"],
        arrived_at=row["_arrived_at"],
        line=row["_line"],
        file_bytes=row["_content_id"],
        texts={name: text or "" for name, text in row.items() if not name.startswith("_")},
        stands_for=stands_for,
    )


def decisions(root, entity):
    """An entity's decisions, as a list for each instant at which some were recorded.

    A replacement counts only if its file has landed for this target.
    """
    landed = {None, *(file.name.split(".")[0] for file in _own_files(root, entity))}
    rows = [row for row in _rows(root / DECISIONS) if row["entity"] == entity]
    rows = [row for row in rows if json.loads(row["details"] or "{}").get("replaced_by") in landed]
    by_instant = grouped(rows, lambda row: datetime.fromisoformat(row["decided_at"]))
    return [[_decision(row) for row in by_instant[instant]] for instant in sorted(by_instant)]


def withdrawn_batches(root, entity):
    recorded = [made for together in decisions(root, entity) for made in together]
    last = {made.batch_id: made.decision for made in recorded if made.batch_id and made.decision != "saw"}
    return {batch for batch, decision in last.items() if decision == "withdraw"}


def _decision(row):
    return Decision(
        *(row[name] or None for name in ("decision", "raw_row_id", "batch_id")),
        business_day=date.fromisoformat(row["business_day"]) if row["business_day"] else None,
        reason=row["reason"] or None,
        details=json.loads(row["details"]) if row["details"] else None,
    )


def totals(root):
    """Return {day: (count, kg)}."""
    return {
        date.fromisoformat(row["business_day"]): (int(row["row_count"]), Decimal(row["kg"]))
        for row in _rows(root / TOTALS)
    }


def _rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, strict=True))
