"""Which of the recorded decisions stand. The loader asks this, since it has no warehouse."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from rowledger.decisions import seed
from rowledger.decisions.seed import Row

REPLACED_BY = "replaced_by"
OF_SEALS = ("close", "adjust", "seal", "saw")
"""The decisions that record a seal. None of them changes a line that the warehouse holds."""
Key = tuple[str, ...]
_KEY_COLUMNS = ("decision", "raw_row_id", "batch_id", "business_day", "reason", "details", "decided_at")


def key_of(row: Row) -> Key:
    """What tells one decision from another. dbt reads the text null as no value."""
    texts = (row[name].strip() for name in _KEY_COLUMNS)
    return tuple("" if text.lower() == "null" else text for text in texts)


def all_of(rows: Iterable[Row], entity: str) -> list[Row]:
    """Return an entity's rows, trimmed, in the order in which they were decided. One that stands twice counts once."""
    own = [{name: cell.strip() for name, cell in row.items()} for row in rows if row["entity"].strip() == entity]
    return sorted({tuple(row.values()): row for row in own}.values(), key=decided_at)


def decided_at(row: Row) -> datetime:
    return seed.instant(row["decided_at"]) or datetime.max.replace(tzinfo=UTC)


def on_deliveries(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """Return each delivery's decisions since its last undo. The last one stands, and the repairs add up."""
    found: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row["raw_row_id"] and row["decision"] == "undo":
            found.pop(row["raw_row_id"], None)
        elif row["raw_row_id"]:
            found[row["raw_row_id"]].append(row)
    return dict(found)


def withdrawals(rows: Iterable[Row]) -> dict[str, Row]:
    """Return the row that withdraws each withdrawn batch."""
    last = {row["batch_id"]: row for row in rows if not row["raw_row_id"] and row["decision"] in ("withdraw", "undo")}
    return {batch_id: row for batch_id, row in last.items() if row["decision"] == "withdraw"}


def days_of(row: Row) -> list[str]:
    """The days that a close, a reopening or an adjustment is about. One row may reach `through` many."""
    details = seed.details_of(row)
    with suppress(ValueError, TypeError):
        first, last = (date.fromisoformat(details.get(key, row["business_day"])) for key in ("first", "through"))
        return [str(first + timedelta(step)) for step in range((last - first).days + 1)]
    return []


def batches_seen(row: Row) -> list[str]:
    return [row["batch_id"], *seed.details_of(row).get("also", "").split()] if row["decision"] == "saw" else []


def has_closed_days(rows: Iterable[Row]) -> bool:
    last = {day: row["decision"] for row in rows if row["decision"] in ("close", "reopen") for day in days_of(row)}
    return "close" in last.values()


def successor(withdrawal: Row | None) -> str | None:
    """Return the batch that was to land in the place of a withdrawn one."""
    return seed.details_of(withdrawal).get(REPLACED_BY) if withdrawal else None


def batch_of(raw_row_id: str) -> str:
    """Return the batch of a delivery that was landed."""
    return raw_row_id.partition("-")[0]
