"""The quarantined deliveries of an entity, each with what is wrong and any decision that waits on it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rowledger.decisions import standing
from rowledger.decisions.seed import Row
from rowledger.errors import UserError, nearest
from rowledger.quarantine.advice import Advice, advise
from rowledger.warehouse import Warehouse
from rowledger.warehouse.approvals import unanswered
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.queue import Line, read_lines, read_quarantined

WAITING = "waits for approval"


@dataclass(frozen=True)
class Queued(Line):
    advice: Advice
    not_built: str | None = None
    """A decision on it that is recorded, and that no build has taken in."""

    @property
    def version(self) -> str:
        """A digest of its values, and one of its last decision. A letter leads, so a spreadsheet leaves it alone."""
        values = [self.raw_row_id, *(text or "" for _, text in sorted(self.values.items()))]
        digests = (hashlib.sha256(json.dumps(part).encode()).hexdigest()[:8] for part in (values, self.decided_at))
        return "v" + "-".join(digests)


@dataclass(frozen=True)
class Queue:
    entity: str
    time_zone: str
    columns: list[str]
    deliveries: list[Queued]
    count: int
    """How many were chosen, whatever the limit."""


def read_queue(
    warehouse: Warehouse,
    name: str,
    recorded: Sequence[Row] | None,
    *,
    reason: str | None,
    owner: str | None,
    waived: bool,
    limit: int | None,
) -> Queue:
    """By deadline, and with the repairs that are recorded, built or not."""
    entity = warehouse.entity(name)
    entity.expect_built("quarantine")
    if reason and reason not in entity.contract.reasons:
        raise UserError(f"{name} has no reason '{reason}'. {nearest(reason, entity.contract.reasons)}")
    with warehouse.what_if(recorded, [name]) as what_if:
        lines, count = read_quarantined(entity, reason=reason, owner=owner, waived=waived, limit=limit)
        waiting = [row for one in unanswered(standing.all_of(recorded or [], name)) for row in one.decisions]
        unbuilt = {_about(row): row["decision"] for row in what_if.unbuilt.get(name, [])}
        unbuilt |= {_about(row): f"{row['decision']} ({WAITING})" for row in waiting if row["decision"] != "saw"}
        deliveries = _with_advice(entity, lines, unbuilt)
    return Queue(name, entity.contract.time_zone, list(entity.contract.column), deliveries, count)


def advised_lines(entity: EntityState, ids: Sequence[str]) -> dict[str, Queued]:
    """These deliveries by id, whatever their outcome."""
    return {one.raw_row_id: one for one in _with_advice(entity, read_lines(entity, ids), {})}


def _about(row: Row) -> str:
    return row["raw_row_id"] or row["batch_id"]


def _with_advice(entity: EntityState, lines: list[Line], unbuilt: Mapping[str, str]) -> list[Queued]:
    others = read_lines(entity, list({line.related_raw_row_id for line in lines if line.related_raw_row_id}))
    related = {line.raw_row_id: line for line in others}
    return [
        Queued(
            **vars(line),
            advice=advise(entity.contract, line, related.get(line.related_raw_row_id or "")),
            not_built=unbuilt.get(line.raw_row_id) or unbuilt.get(line.batch_id),
        )
        for line in lines
    ]
