"""What alerts read of the open quarantine, and the table rowledger_alerts, in which they keep what was sent."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from rowledger.warehouse import Warehouse
from rowledger.warehouse.entity import EntityState

FORMAT = 1
_PART_CHARACTERS = 1_000_000
_COLUMNS = ["subject", "saved_at", "part", "parts", "state", "format"]


class OpenLine(NamedTuple):
    name: str
    """Its id or, in a full extract, a name that stays the same while list after list brings its key with a fault."""
    owner: str
    reason: str
    due_on: str
    is_overdue: bool


class Saved(NamedTuple):
    saved_at: str
    state: str


def read_open_lines(entity: EntityState) -> list[OpenLine]:
    session, contract, named_by = entity.session, entity.contract, ["came.raw_row_id"]
    if contract.full_extract:
        types = session.columns(f"stg_{entity.name}")
        named_by = [session.as_text(name, types[name], "staged") for name in [*contract.key, "_open_since"]]
    now = session.sql("_instant_literal", datetime.now(UTC).isoformat())
    rows = session.stream(f"""
        select
            came._owner, came._reason, cast({entity.local_day_sql("_due_at")} as string) as _due_on,
            _due_at < {now} as _overdue, {", ".join(named_by)}
        from {entity.table("quarantine")} as came
        {f"inner join {entity.table('stg')} as staged on came.raw_row_id = staged.raw_row_id" * contract.full_extract}
        where came._status = 'open'
        order by came.raw_row_id
    """)
    lines, seen = [], Counter[tuple[str, ...]]()
    for owner, reason, due_on, is_overdue, *parts in rows:
        if contract.full_extract:
            seen[streak := tuple(parts)] += 1
            parts = [hashlib.sha256(repr((streak, seen[streak])).encode()).hexdigest()[:16]]
        lines.append(OpenLine(parts[0], owner, reason, due_on, bool(is_overdue)))
    return lines


def read_saved(warehouse: Warehouse) -> dict[str, Saved]:
    """The latest state of each subject that has all its parts."""
    session = warehouse.session
    table = session.call("_alerts_table")
    if not session.call("_exists", table):
        return {}
    found: dict[tuple[str, str, int], dict[int, str]] = {}
    for row in session.rows(f"select * from {table} order by saved_at"):
        session.call("_expect_format", row["format"], "rowledger_alerts", FORMAT)
        found.setdefault((row["subject"], row["saved_at"], int(row["parts"])), {})[int(row["part"])] = row["state"]
    return {
        subject: Saved(saved_at, "".join(parts[number] for number in range(count)))
        for (subject, saved_at, count), parts in found.items()
        if len(parts) == count
    }


def save(warehouse: Warehouse, states: Mapping[str, Saved]) -> None:
    """A subject's earlier rows go only when its new ones are there."""
    session, rows = warehouse.session, []
    for subject, (saved_at, state) in states.items():
        parts = [state[start : start + _PART_CHARACTERS] for start in range(0, len(state), _PART_CHARACTERS)]
        cells = ((subject, saved_at, number, len(parts), part, FORMAT) for number, part in enumerate(parts))
        rows += [dict(zip(_COLUMNS, map(str, row), strict=True)) for row in cells]
    session.call("_save_alerts", _COLUMNS, rows)
