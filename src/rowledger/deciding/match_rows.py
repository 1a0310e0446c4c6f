"""Decisions on a match or a balance as rows of the decisions file. macros/matching/decisions.sql has their form."""

import json
from collections.abc import Iterator, Mapping, Sequence

from rowledger import Json
from rowledger.decisions.seed import LONGEST_CELL, Decision
from rowledger.warehouse.matches import Record


def match_rows(subject: str, decision: str, items: Mapping[int, Sequence[Record]]) -> Iterator[Decision]:
    entries = [_entry(decision, number, record) for number, records in items.items() for record in records]
    return item_rows(subject, decision, entries)


def item_rows(subject: str, decision: str, entries: Sequence[Json]) -> Iterator[Decision]:
    """One row for all the entries, or as many as their length takes."""
    chunks: list[list[Json]] = []
    room = 0
    for entry in entries:
        if (size := len(json.dumps(entry)) + 2) > room:
            chunks.append([])
            room = LONGEST_CELL // 2
        chunks[-1].append(entry)
        room -= size
    return (Decision(subject, decision, chunk[0]["id"], details={"records": chunk}) for chunk in chunks)


def _entry(decision: str, item: int, record: Record) -> Json:
    facts = {"amount": record.amount} | ({"difference": record.difference} if decision == "waive" else {})
    return {"item": item, "side": record.side, "id": record.raw_row_id} | {
        name: fact for name, fact in facts.items() if fact is not None
    }
