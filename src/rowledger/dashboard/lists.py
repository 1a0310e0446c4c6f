"""The rows of the page's tables, cut to the room that there is."""

import re
from collections.abc import Sequence
from datetime import datetime

from rowledger.inspection.story import same_on_both_engines
from rowledger.inspection.wording import Json, instant, number, shown

_NUMERIC = re.compile(r"\w*int|decimal|double|float|real")


def rules(details: Json) -> list[Json]:
    """Each rule with the quarantined deliveries whose reason it is, and those that fail it besides their reason."""
    failing = {row["rule_name"]: row["deliveries"] for row in details["rules"] if row["outcome"] == "quarantined"}
    reasons = {row["reason"]: row for row in details["reasons"] if row["outcome"] == "quarantined"}
    rows = []
    for rule in reasons | failing:
        own = reasons.get(rule, {"deliveries": 0, "waived": 0})
        besides = max(failing.get(rule, 0) - own["deliveries"], 0)
        rows.append(
            {"rule": rule, "open": own["deliveries"] - own["waived"], "waived": own["waived"], "besides": besides}
        )
    return rows


def queue(sections: Sequence[Json], rows: int, as_of: str) -> list[Json]:
    """The open deliveries of all entities, the earliest deadline first."""
    found = []
    for entity in sections:
        for row in entity["lists"].get("queue", [])[:rows]:
            due_at = instant(row["_due_at"]) or as_of
            values = {name: row[name] for name in entity["lists"]["columns"]} if row["_raw_text"] is None else {}
            failed = (row["_failed"] or "").split()
            found.append(
                {
                    "entity": entity["entity"],
                    "time_zone": entity["time_zone"],
                    "raw_row_id": row["raw_row_id"],
                    "owner": row["_owner"],
                    "due_at": due_at,
                    "overdue": datetime.fromisoformat(due_at) < datetime.fromisoformat(as_of),
                    "reason": row["_reason"],
                    "besides": [rule for rule in failed if rule != row["_reason"]],
                    "related": row["_related_raw_row_id"],
                    "batch_id": row["_batch_id"],
                    "source_file": row["_source_file"],
                    "line": row["_line"],
                    "raw_text": row["_raw_text"],
                    "cells": values,
                    "at_fault": [name for name in values if any(_names_column(rule, name) for rule in failed)],
                }
            )
    return sorted(
        found, key=lambda row: (row["due_at"], row["owner"], row["entity"], row["batch_id"], row["line"] or 0)
    )


def _names_column(rule: str, column: str) -> bool:
    return rule.removesuffix(column) in (
        "missing_",
        "invalid_",
        "ambiguous_",
        "out_of_range_",
        "unexpected_",
        "unknown_",
    )


def owners(entities: Sequence[Json]) -> list[Json]:
    """Each owner's whole open quarantine, however the queue is cut. The one with the most overdue comes first."""
    found: dict[str, Json] = {}
    for entity in entities:
        for line in entity.get("open_quarantine", []):
            owner = found.setdefault(line["owner"], {"owner": line["owner"], "open": 0, "overdue": 0, "due_at": None})
            owner["open"] += line["deliveries"]
            owner["overdue"] += line["deliveries"] if line["overdue"] else 0
            if owner["due_at"] is None or line["due_at"] < owner["due_at"]:
                owner |= {"due_at": line["due_at"], "time_zone": entity["time_zone"]}
    return sorted(found.values(), key=lambda owner: (-owner["overdue"], owner["due_at"], owner["owner"]))


def is_amount(report: Json, column: str) -> bool:
    """A number in the grain is an id or a year, and is shown as it is."""
    return column not in report["grain"] and _NUMERIC.match(report["types"][column]) is not None


def cell(report: Json, column: str, value: object) -> str:
    if is_amount(report, column):
        return number(value)
    return shown(same_on_both_engines(value) if report["types"][column].startswith("timestamp") else value)
