"""The rows of the page's tables, cut to the room that there is."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from rowledger import Json
from rowledger.matching.render import adds_to_gap
from rowledger.output.wording import instant
from rowledger.seals.lines import total

_OWNER_AND_REASON = itemgetter("owner", "reason")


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
                    "names": entity["names"],
                    "record": " ".join(filter(None, map(values.get, entity["lists"]["key"]))),
                    "decided": entity["decided"].pending.get(row["raw_row_id"])
                    or entity["decided"].pending.get(row["_batch_id"]),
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


def by_reason(entity: Json) -> list[Json]:
    """An entity's whole open quarantine, a row for each owner and reason."""
    lines = entity.get("open_quarantine", [])
    return [
        owners([entity | {"open_quarantine": list(own)}])[0] | {"reason": reason}
        for (_, reason), own in groupby(sorted(lines, key=_OWNER_AND_REASON), _OWNER_AND_REASON)
    ]


def decisions(sections: Sequence[Json], rows: int) -> list[Json]:
    """Those of all entities, the latest first."""
    found = [one | {"of": entity} for entity in sections for one in entity["decided"].decisions[:rows]]
    return sorted(found, key=itemgetter("at"), reverse=True)


def requests(entities: Sequence[Json]) -> list[Json]:
    """What waits for approval, the oldest first. Of the entities that share a request, one has its words."""
    found = [one | {"of": entity} for entity in entities for one in entity["decided"].requests]
    found.sort(key=lambda one: (one["at"], not one["said"]))
    return [next(together) for _, together in groupby(found, itemgetter("at"))]


def gap(records: Sequence[Json]) -> str:
    """What an open item adds to its match's gap."""
    amounts = (adds_to_gap(one["side"], one["amount"]) for one in records)
    return total(f"{amount:f}" for amount in amounts if amount is not None) or ""
