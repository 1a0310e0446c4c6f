"""The decisions that a seal holds, in words that an auditor can follow, and the approvals that they had."""

import json
from collections.abc import Collection, Iterator, Sequence

from rowledger import Json
from rowledger.deciding.showing import show_decisions
from rowledger.decisions.seed import Row, details_of
from rowledger.seals.format import Table
from rowledger.status.signatures import approval_of, as_signed, details_in, time_of
from rowledger.warehouse.approvals import requests
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.evidence import ClosedDays
from rowledger.warehouse.seals import Adjustment, find_seals

DECISION = "decision raw_row_id batch_id business_day reason details decided_by decided_at note approved_by approved_at"
DECISIONS = [*DECISION.split(), "record", "source", "before"]
APPROVALS = ["decided_at", "decided_by", "approvers", "why", "seals", "approved_by", "approved_at"]


def signed_rows(entity: EntityState, rows: Sequence[Row], days: Collection[str]) -> list[Json]:
    """`as_signed`, with the closes and reopenings of these days alone."""
    closes = (row for row in rows if row["decision"] == "close" and row["business_day"] <= max(days))
    ids = {details["seal"] for details in map(details_of, closes) if details.get("through", "") >= min(days)}
    signed = as_signed(rows, {name: seal.head for name, seal in find_seals(entity, ids).items()})
    return [row for row in signed if row["decision"] not in ("close", "reopen") or row["business_day"] in days]


def decisions_of(
    entity: EntityState,
    days: ClosedDays,
    signed: Sequence[Json],
    batches: Collection[str],
    adjustments: Sequence[Adjustment],
    adjusted_ids: Collection[str],
) -> list[Json]:
    """Those on its days, batches and lines, the adjustments that are booked in it, and those on their lines."""
    ids, seals = (
        days.ids_among({row["raw_row_id"] or "" for row in signed}) | {*adjusted_ids},
        {one.seal for one in adjustments},
    )

    def belongs(row: Json) -> bool:
        if row["decision"] == "adjust":
            return details_in(row).get("seal") in seals
        return bool(
            row["raw_row_id"] in ids if row["raw_row_id"] else row["batch_id"] in batches or row["business_day"]
        )

    own = list(filter(belongs, signed))
    return [
        row | vars(shown) | {"before": json.dumps(shown.before, ensure_ascii=False) if shown.before else None}
        for row, shown in zip(own, show_decisions(entity, own), strict=True)
    ]


def decisions_table(decisions: Sequence[Json]) -> Table:
    return Table.of(DECISIONS, decisions, others=["details", "note", "record", "before"])


def approvals(rows: Sequence[Row], decisions: Sequence[Json]) -> Iterator[Json]:
    """The request of each of these decisions that needed approval, with its answer."""
    times, asked = {row["decided_at"] for row in decisions}, requests(rows)
    for request in (one for one in asked.values() if one.answer and time_of(one.row) in times):
        details, answer = details_of(request.row), details_of(request.answer or {})
        yield {
            "decided_at": time_of(request.row),
            "decided_by": request.row["decided_by"],
            "approvers": json.dumps(details.get("approvers", []), ensure_ascii=False),
            "why": details.get("why"),
            "seals": " ".join(answer.get("seals") or details.get("seals", [])) or None,
            **approval_of(request.row, asked),
        }
