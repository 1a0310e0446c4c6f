"""Decisions on a match as rows of the decisions file. macros/matching/decisions.sql reads them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from rowledger import Json
from rowledger.decisions.seed import LONGEST_CELL, Decision
from rowledger.warehouse.matches import Record

OF_A_CLOSE = ("keep", "carry", "note")


def match_rows(
    subject: str, decision: str, items: Mapping[int, Sequence[Record]], closed: tuple[str, str] | None = None
) -> Iterator[Decision]:
    """One row for all the items, or as many as their length takes. A close gives the entity and the day `closed`."""
    entity, day = closed or (None, None)
    entries = [_entry(decision, number, record) for number, records in items.items() for record in records]
    chunks: list[list[Json]] = []
    room = 0
    for entry in entries:
        if (size := len(json.dumps(entry)) + 2) > room:
            chunks.append([])
            room = LONGEST_CELL // 2
        chunks[-1].append(entry)
        room -= size
    for chunk in chunks:
        yield Decision(
            subject,
            decision,
            None if closed else chunk[0]["id"],
            business_day=date.fromisoformat(day) if day else None,
            reason=entity,
            details={"records": chunk},
        )


def _entry(decision: str, item: int, record: Record) -> Json:
    """What a close records is also all that its pack says of the match."""
    facts = {"amount": record.amount}
    facts |= {"difference": record.difference} if decision in ("waive", "carry") else {}
    facts |= {"day": record.business_day, "status": record.status} if decision in OF_A_CLOSE else {}
    facts |= {"pass": record.passed} if decision == "keep" else {}
    return {"item": item, "side": record.side, "id": record.raw_row_id} | {
        name: fact for name, fact in facts.items() if fact is not None
    }
