"""The quarantined deliveries of an entity, with their recorded repairs."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from rowledger.decisions.asking import recorded
from rowledger.inspection.wording import instant
from rowledger.project import Project
from rowledger.warehouse import ask


@dataclass(frozen=True)
class Queued:
    raw_row_id: str
    reason: str | None
    failed_rules: list[str]
    status: str | None
    owner: str | None
    due_at: str | None
    keep_until: str | None
    business_day: str | None
    related_raw_row_id: str | None
    batch_id: str
    source_file: str
    line: int | None
    values: dict[str, str | None]
    raw_text: str | None
    not_built: str | None
    """A decision on it that is recorded, and that no build has taken in."""
    marks: dict[str, str | None] = field(default_factory=dict)
    """The decimal mark by which each number is read."""

    @property
    def version(self) -> str:
        """Names the values as they stand. It begins with a letter, so that a spreadsheet leaves it alone."""
        texts = json.dumps([self.raw_row_id, *(text or "" for _, text in sorted(self.values.items()))])
        return "v" + hashlib.sha256(texts.encode()).hexdigest()[:10]


@dataclass(frozen=True)
class Queue:
    entity: str
    time_zone: str
    types: dict[str, str]
    deliveries: list[Queued]
    count: int
    """How many were chosen, whatever the limit."""


def read_queue(project: Project, entity: str, target: str | None, **choice: Any) -> Queue:
    """`choice` holds the arguments of the macro `_ask_queue`."""
    own = None if project.var("rowledger_decisions") else recorded(project).get(entity, "[]")
    answer = ask(project, "queue", target=target, entity=entity, recorded=own, **choice)
    types, rows = dict(answer["columns"]), answer["rows"]
    deliveries = [_queued(row, list(types), answer["unbuilt"]) for row in rows]
    return Queue(entity, answer["time_zone"], types, deliveries, int(rows[0]["chosen"]) if rows else 0)


def _queued(row: dict[str, Any], columns: list[str], unbuilt: dict[str, str]) -> Queued:
    plain = "raw_row_id reason status owner keep_until business_day related_raw_row_id batch_id source_file raw_text"
    return Queued(
        **{name: row[name] for name in plain.split()},
        failed_rules=(row["failed_rules"] or "").split(),
        due_at=instant(row["due_at"]),
        line=None if row["line"] is None else int(row["line"]),
        values={name: row[f"value_{place}"] for place, name in enumerate(columns, 1)},
        marks={name: row.get(f"mark_{place}") for place, name in enumerate(columns, 1)},
        not_built=unbuilt.get(row["raw_row_id"]) or unbuilt.get(row["batch_id"]),
    )
