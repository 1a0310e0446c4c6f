"""The command line judges by the decisions that are recorded, whether or not a build has taken them in."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from rowledger.decisions import seed
from rowledger.warehouse import Warehouse

LATEST = "9999-01-01T00:00:00Z"
"""The time of the decisions that are being judged: later than any that is recorded."""
_NUMBERS = count(1)
Key = tuple[str, ...]
_KEY_COLUMNS = ("decision", "raw_row_id", "batch_id", "business_day", "reason", "details", "decided_at")


@dataclass(frozen=True)
class Unbuilt:
    added: list[seed.Row]
    """The recorded rows that the warehouse lacks."""
    removed: bool
    """Whether the warehouse has rows that are no longer in the file."""


def key_of(row: Mapping[str, str | None]) -> Key:
    """What tells one decision from another. dbt reads the text null as no value."""
    texts = ((row[name] or "").strip() for name in _KEY_COLUMNS)
    return tuple("" if text.lower() == "null" else text for text in texts)


def has_decisions(warehouse: Warehouse) -> bool:
    return warehouse.call("_decisions_relation") is not None


def built_rows(warehouse: Warehouse, entity: str, condition: str = "true", *, anywhere: bool = False) -> list[seed.Row]:
    """An entity's rows as the warehouse has them, approved or not. Only those that apply here, unless `anywhere`."""
    if not has_decisions(warehouse):
        return []
    steps = warehouse.call("_decisions_step", entity)
    condition += "" if anywhere else f" and {warehouse.call('_applies_here', entity)}"
    rows = warehouse.rows(f"with {steps} found as (select * from decision_rows where {condition}) select * from found")
    return [{"entity": entity} | {name: cell or "" for name, cell in row.items()} for row in rows]


def built_decisions(warehouse: Warehouse, entity: str) -> list[Key]:
    return [key_of(row) for row in built_rows(warehouse, entity, anywhere=True)]


def assume_nothing(warehouse: Warehouse) -> None:
    for noted in ("assumed", "decided", "closed_days", "requests"):
        warehouse.call("_noted", noted).clear()


def assume_recorded(warehouse: Warehouse, entity: str, recorded: Sequence[seed.Row]) -> Unbuilt:
    """From here on, the macros read the entity's rows of the decisions file as its decisions."""
    own = [row for row in recorded if row["entity"].strip() == entity]
    built = set(built_decisions(warehouse, entity))
    unbuilt = Unbuilt([row for row in own if key_of(row) not in built], bool(built - set(map(key_of, own))))
    if unbuilt.added or unbuilt.removed or not has_decisions(warehouse):
        assume(warehouse, entity, own if unbuilt.removed else unbuilt.added, instead=unbuilt.removed)
    return unbuilt


def assume(warehouse: Warehouse, entity: str, rows: Sequence[seed.Row], *, instead: bool = False) -> None:
    """Add rows to an entity's decisions, or put them `instead` of those, for this command. Nothing is written."""
    sql = _as_query(warehouse, rows)
    if (before := warehouse.call("_decisions_relation")) is not None:
        texts = ", ".join(f"cast({name} as string) as {name}" for name in seed.COLUMNS)
        sql += f"\nunion all\nselect {texts} from {before}"
        sql += f" where trim(entity) <> {warehouse.literal(entity)}" if instead else ""
    _stand_in(warehouse, sql)
    for outdated in ("decided", "closed_days"):
        warehouse.call("_noted", outdated).pop(entity, None)
    warehouse.call("_noted", "requests").clear()


def assume_made(warehouse: Warehouse, entity: str, decisions: Sequence[seed.Decision]) -> None:
    """Add decisions that are not recorded yet, as the latest of all."""
    assume(warehouse, entity, [seed.as_row(decision, "-", "-") | {"decided_at": LATEST} for decision in decisions])


def assume_all(warehouse: Warehouse, rows: Sequence[seed.Row]) -> None:
    """From here on, the macros read these rows as all the decisions of the project."""
    nulled = [{name: "" if cell.lower() == "null" else cell for name, cell in row.items()} for row in rows]
    assume_nothing(warehouse)
    _stand_in(warehouse, _as_query(warehouse, nulled))


def contested(warehouse: Warehouse, subject: str) -> set[str]:
    """The lines, batches and days on which decisions contradict each other. There one may be made again."""
    sides = (
        warehouse.call("_conflicts", subject) if subject.startswith("match:") or _is_routed(warehouse, subject) else []
    )
    return {side["named"] for side in sides}


def _is_routed(warehouse: Warehouse, entity: str) -> bool:
    return entity in warehouse.entities() and warehouse.exists(f"stg_{entity}")


def _stand_in(warehouse: Warehouse, sql: str) -> None:
    """Each has a name of its own, since it may read the one before."""
    name = f"rowledger_assumed_{next(_NUMBERS)}"
    warehouse.call("_make_temporary", name, sql, True)
    warehouse.call("_noted", "assumed")["relation"] = name


def _as_query(warehouse: Warehouse, rows: Sequence[seed.Row]) -> str:
    """An engine reads one long text much sooner than a list of values."""
    text = json.dumps([{name: row.get(name) or "" for name in seed.COLUMNS} for row in rows], separators=(",", ":"))
    return str(warehouse.call("_rows_of_json", warehouse.literal(text), list(seed.COLUMNS)))
