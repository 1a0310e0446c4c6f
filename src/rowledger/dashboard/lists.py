"""The rows of the page's tables, cut to the room that there is."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import datetime

from markupsafe import Markup

from rowledger import Json
from rowledger.output.sheets import Sheet, as_csv
from rowledger.output.wording import decimal, instant, number, shown
from rowledger.warehouse.sql_type import TEXT


def rules(details: Json) -> list[Json]:
    """Each rule with the quarantined deliveries whose reason it is, and those that fail it besides their reason."""
    failing = {row["rule_name"]: row["deliveries"] for row in details["rules"] if row["outcome"] == "quarantined"}
    reasons = {row["reason"]: row for row in details["reasons"] if row["outcome"] == "quarantined"}
    rows = []
    for rule in reasons | failing:
        own = reasons.get(rule, {"deliveries": 0, "waived": 0, "replaced": 0})
        besides = max(failing.get(rule, 0) - own["deliveries"], 0)
        still_open = own["deliveries"] - own["waived"] - own["replaced"]
        rows.append({"rule": rule, "open": still_open, "waived": own["waived"], "besides": besides})
    return rows


def queue(sections: Sequence[Json], rows: int, as_of: str) -> list[Json]:
    """The open deliveries of all entities, the earliest deadline first."""
    found = []
    for entity in sections:
        for row in entity["lists"].get("queue", [])[:rows]:
            due_at = instant(row["_due_at"]) or as_of
            values = {name: row[name] for name in entity["lists"]["columns"]} if row["_raw_text"] is None else {}
            failed, advice = (row["_failed"] or "").split(), row.get("_advice")
            found.append(
                {
                    "entity": entity["entity"],
                    "time_zone": entity["time_zone"],
                    "raw_row_id": row["raw_row_id"],
                    **{
                        key: row[f"_{key}"]
                        for key in ("owner", "reason", "batch_id", "source_file", "line", "raw_text")
                    },
                    "due_at": due_at,
                    "overdue": datetime.fromisoformat(due_at) < datetime.fromisoformat(as_of),
                    "besides": [rule for rule in failed if rule != row["_reason"]],
                    "related": row["_related_raw_row_id"],
                    "cells": values,
                    "came": row.get("_came", {}),
                    "advice": advice,
                    "at_fault": advice.columns if advice else [],
                }
            )
    return sorted(
        found, key=lambda row: (row["due_at"], row["owner"], row["entity"], row["batch_id"], row["line"] or 0)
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
    return column not in report["grain"] and bool(report["types"][column].is_number)


def cell(report: Json, column: str, value: object) -> str:
    """A quotient's last digits say nothing, so it has two decimals, or three digits that count if it is small."""
    if value is None:
        return "(empty)" if column in report["grain"] else ""
    if not is_amount(report, column):
        return shown(report["types"][column].plain(value))
    is_inexact = column in report.get("quotients", []) or report["types"][column].family == "float"
    if is_inexact and (amount := decimal(value)):
        return number(f"{amount:.{max(2, 2 - amount.adjusted())}f}")
    return number(value)


def as_download(report: Json, rows: int) -> Markup:
    """The lines that the page has, as the address of a CSV file."""
    columns = [*report["columns"], "_period_status"]
    lines = ([report["types"].get(name, TEXT).cell(line[name]) for name in columns] for line in report["lines"][:rows])
    return Markup("data:text/csv;base64,") + b64encode(as_csv(Sheet("", columns, lines))).decode()
