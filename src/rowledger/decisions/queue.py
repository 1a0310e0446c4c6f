"""The quarantined deliveries of an entity, with their recorded repairs."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from rowledger.decisions import seed, standing
from rowledger.decisions.advice import Advice, Line, advise
from rowledger.decisions.assumed import assume_recorded, has_decisions
from rowledger.decisions.requests import unanswered
from rowledger.errors import UserError
from rowledger.project import Project
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, instant

WAITING = "waits for approval"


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
    advice: Advice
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


def read_queue(
    project: Project | None,
    warehouse: Warehouse,
    entity: str,
    *,
    ids: Sequence[str] = (),
    reason: str | None = None,
    owner: str | None = None,
    waived: bool = False,
    limit: int | None = None,
) -> Queue:
    """Return the quarantined deliveries by deadline or, with `ids`, those deliveries whatever their outcome.

    Given the `project`, they have the repairs that are recorded there too.
    """
    contract, quarantine = warehouse.contract(entity), warehouse.relation(f"quarantine_{entity}")
    warehouse.expect_built(f"bronze_{entity}", entity)
    warehouse.expect_built(f"quarantine_{entity}", quarantine.identifier)
    if reason and reason not in contract["reasons"]:
        meant = warehouse.call("_nearest", reason, contract["reasons"])
        raise UserError(f"{entity} has no reason '{reason}'. {meant}")
    unbuilt = _unbuilt(project, warehouse, entity) if project and not project.var("rowledger_decisions") else {}

    equal = {"_status": None if waived else "open", "_reason": reason, "_owner": owner}
    chosen = " and ".join(f"{name} = {warehouse.literal(value)}" for name, value in equal.items() if value)
    scope = warehouse.literals(ids) or f"select raw_row_id from {quarantine} where {chosen or 'true'}"
    rows = warehouse.rows(_query(warehouse, contract, scope) + (f" limit {limit}" if limit else ""))
    types = {column["name"]: column["type"] for column in contract["columns"]}
    others = warehouse.literals({row["related_raw_row_id"] for row in rows} - {None})
    related = {
        row["raw_row_id"]: row for row in (warehouse.rows(_query(warehouse, contract, others)) if others else [])
    }
    deliveries = [_queued(contract, row, related.get(row["related_raw_row_id"]), unbuilt) for row in rows]
    return Queue(entity, contract["time_zone"], types, deliveries, int(rows[0]["chosen"]) if rows else 0)


def _unbuilt(project: Project, warehouse: Warehouse, entity: str) -> dict[str, str]:
    recorded = seed.read(project)
    added = assume_recorded(warehouse, entity, recorded).added
    waiting = [row for request in unanswered(standing.all_of(recorded, entity)) for row in request.decisions]
    return {row["raw_row_id"] or row["batch_id"]: row["decision"] for row in added} | {
        row["raw_row_id"] or row["batch_id"]: f"{row['decision']} ({WAITING})"
        for row in waiting
        if row["decision"] != "saw"
    }


def _query(warehouse: Warehouse, contract: Json, scope: str) -> str:
    """`value_<n>` is the text of the n-th column with its repairs, and `mark_<n>` the decimal mark that reads it."""
    entity, columns = contract["entity"], warehouse.call("_fed_columns", contract)
    deciding, steps = has_decisions(warehouse), ""
    if deciding:
        steps = warehouse.call("_decisions_step", entity) + warehouse.call(
            "_standing_steps", entity, columns, "", contract
        )
    scopes = [f"bronze.raw_row_id in ({scope})"]
    steps += warehouse.call("_delivered_step", contract, columns, scopes, decisions="" if deciding else None)
    # A time that is none in the contract's zone, and is one in UTC, was skipped by the clocks.
    times = [column for column in columns if column["type"] == "timestamp"]
    steps += warehouse.call("_typing_steps", times, contract["settings"] | {"time_zone": "UTC"}, "delivered", "utc_")
    stored = warehouse.columns(f"stg_{entity}")
    cells = [
        f"{warehouse.call('_canonical_text', f'staged.{warehouse.quote(name)}', stored[name])} as typed_{place}"
        for place, name in enumerate(contract["value_columns"], 1)
        if name in stored
    ]
    for place, column in enumerate(columns, 1):
        cells.append(f"{warehouse.quote('_raw__' + column['name'])} as value_{place}")
        if column in times:
            cells.append(f"delivered.{warehouse.quote(column['name'])} is not null as is_time_{place}")
        if column["type"] in ("integer", "decimal"):
            cells.append(f"{warehouse.call('_decimal_mark', column, contract['settings'])} as mark_{place}")
    dated = contract["business_day"] and "business_day" in warehouse.columns(f"quarantine_{entity}")
    return f"""
        with {steps}
        held as (
            select
                raw_row_id, _reason, _dq_failed_rules, _status, _owner, _due_at, _keep_until, _related_raw_row_id,
                cast({"business_day" if dated else "null"} as string) as business_day
            from {warehouse.relation(f"quarantine_{entity}")}
        ),
        queued as (
            select
                delivered.raw_row_id,
                held._reason as reason,
                {warehouse.call("_joined", "held._dq_failed_rules")} as failed_rules,
                held._status as status,
                held._owner as owner,
                {warehouse.call("_canonical_text", "held._due_at", warehouse.call("instant_type"))} as due_at,
                cast(held._keep_until as string) as keep_until,
                held.business_day,
                held._related_raw_row_id as related_raw_row_id,
                delivered._batch_id as batch_id,
                delivered._source_file as source_file,
                delivered._line as line,
                {", ".join(cells)},
                delivered._raw_text as raw_text,
                count(*) over () as chosen
            from utc_typed as delivered
            left join held on delivered.raw_row_id = held.raw_row_id
            left join (
                select {warehouse.names(name for name in contract["silver_columns"] if name in stored)}
                from {warehouse.relation(f"stg_{entity}")}
            ) as staged on delivered.raw_row_id = staged.raw_row_id
        )
        select * from queued order by due_at, batch_id, line, raw_row_id
    """


def _line(contract: Json, row: Json) -> Line:
    columns = dict(enumerate(contract["column"], 1))
    typed = {name: row.get(f"typed_{place}") for place, name in enumerate(contract["value_columns"], 1)}
    failed = (row["failed_rules"] or "").split()
    return Line(
        row["raw_row_id"],
        row["source_file"],
        None if row["line"] is None else int(row["line"]),
        {name: row[f"value_{place}"] for place, name in columns.items()},
        typed,
        [name for place, name in columns.items() if row.get(f"is_time_{place}") and f"invalid_{name}" in failed],
    )


def _queued(contract: Json, row: Json, related: Json | None, unbuilt: dict[str, str]) -> Queued:
    line, failed = _line(contract, row), (row["failed_rules"] or "").split()
    reasons = list(dict.fromkeys([*filter(None, [row["reason"]]), *failed]))
    plain = "raw_row_id reason status owner keep_until business_day related_raw_row_id batch_id source_file raw_text"
    return Queued(
        **{name: row[name] for name in plain.split()},
        failed_rules=failed,
        due_at=instant(row["due_at"]),
        line=line.line,
        values=line.values,
        advice=advise(contract, reasons, line, _line(contract, related) if related else None),
        marks={name: row.get(f"mark_{place}") for place, name in enumerate(line.values, 1)},
        not_built=unbuilt.get(row["raw_row_id"]) or unbuilt.get(row["batch_id"]),
    )
