"""Lines as a person who works the quarantine sees them: their texts with any repairs, and why they are held."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowledger import Json
from rowledger.output.wording import instant
from rowledger.warehouse.decisions import has_decisions
from rowledger.warehouse.entity import EntityState

_AS_SELECTED = (
    "raw_row_id batch_id source_file line raw_text reason status owner keep_until business_day related_raw_row_id"
)


@dataclass(frozen=True)
class Line:
    raw_row_id: str
    batch_id: str
    source_file: str
    line: int | None
    raw_text: str | None
    reason: str | None
    failed_rules: list[str]
    status: str | None
    owner: str | None
    due_at: str | None
    keep_until: str | None
    business_day: str | None
    related_raw_row_id: str | None
    decided_as: str | None
    decided_at: str | None
    """The last decision on it, which may be an undo, and its time."""
    values: dict[str, str | None]
    """As they came, with their repairs."""
    typed: dict[str, str | None]
    marks: dict[str, str | None]
    """The decimal mark by which each number is read."""
    skipped_times: list[str]
    """The columns that hold a local time which the clocks skipped."""


def read_lines(entity: EntityState, ids: Sequence[str]) -> list[Line]:
    """These deliveries by deadline, whatever their outcome."""
    rows = entity.session.rows(_query(entity, entity.session.literals(ids))) if ids else []
    return [_line(entity, row) for row in rows]


def read_quarantined(
    entity: EntityState, *, reason: str | None, owner: str | None, waived: bool, limit: int | None
) -> tuple[list[Line], int]:
    """The lines that are due first, and how many there are in all."""
    equal = {"_status": None if waived else "open", "_reason": reason, "_owner": owner}
    chosen = " and ".join(f"{name} = {entity.session.literal(value)}" for name, value in equal.items() if value)
    sql = _query(entity, f"select raw_row_id from {entity.table('quarantine')} where {chosen or 'true'}")
    rows = entity.session.rows(sql + (f" limit {limit}" if limit else ""))
    return [_line(entity, row) for row in rows], rows[0]["chosen"] if rows else 0


def _query(entity: EntityState, ids: str) -> str:
    """`value_<n>` is the text of the n-th column with its repairs, and `mark_<n>` the decimal mark that reads it."""
    session, contract, columns = entity.session, entity.contract, entity.fed_columns
    settings, steps = contract.settings, ""
    if deciding := has_decisions(session):
        steps = session.sql("_decisions_step", entity.name)
        steps += session.sql("_standing_steps", entity.name, columns, "", contract)
    scopes = [f"bronze.raw_row_id in ({ids})"]
    steps += session.sql("_delivered_step", contract, columns, scopes, decisions="" if deciding else None)
    # A text that is no time in the contract's zone, and is one in UTC, was skipped by the clocks.
    times = [column for column in columns if column.reader == "timestamp"]
    steps += session.sql("_typing_steps", times, settings | {"time_zone": "UTC"}, "delivered", "utc_")
    stored = session.columns(f"stg_{entity.name}")
    cells = [
        f"{session.as_text(name, stored[name], 'staged')} as typed_{place}"
        for place, name in enumerate(contract.value_columns)
        if name in stored
    ]
    for place, column in enumerate(columns):
        cells.append(f"{session.quote('_raw__' + column.name)} as value_{place}")
        if column.reader == "timestamp":
            cells.append(f"delivered.{session.quote(column.name)} is not null as is_time_{place}")
        if column.reader == "number":
            cells.append(f"{session.sql('_decimal_mark', column, settings)} as mark_{place}")
    decided_at = session.as_text("_decided_at", session.sql("instant_type"), "delivered")
    decided = ("delivered._decision", decided_at) if deciding else ("''", "''")
    dated = contract.business_day and "business_day" in session.columns(f"quarantine_{entity.name}")
    return f"""
        with {steps}
        held as (
            select
                raw_row_id, _reason, _dq_failed_rules, _status, _owner, _due_at, _keep_until, _related_raw_row_id,
                cast({"business_day" if dated else "null"} as string) as business_day
            from {entity.table("quarantine")}
        ),
        queued as (
            select
                delivered.raw_row_id, delivered._batch_id as batch_id, delivered._source_file as source_file,
                delivered._line as line, delivered._raw_text as raw_text,
                held._reason as reason, held._status as status, held._owner as owner, held.business_day,
                held._related_raw_row_id as related_raw_row_id, cast(held._keep_until as string) as keep_until,
                {session.sql("_dialect", "join_words", "held._dq_failed_rules")} as failed_rules,
                {session.as_text("_due_at", session.sql("instant_type"), "held")} as due_at,
                {", ".join(cells)}, {decided[0]} as decided_as, {decided[1]} as decided_at,
                count(*) over () as chosen
            from utc_typed as delivered
            left join held on delivered.raw_row_id = held.raw_row_id
            left join (
                select {session.names(name for name in contract.silver_columns if name in stored)}
                from {entity.table("stg")}
            ) as staged on delivered.raw_row_id = staged.raw_row_id
        )
        select * from queued order by due_at, batch_id, line, raw_row_id
    """


def _line(entity: EntityState, row: Json) -> Line:
    columns, failed = list(enumerate(entity.contract.column)), (row["failed_rules"] or "").split()
    return Line(
        **{name: row[name] for name in _AS_SELECTED.split()},
        failed_rules=failed,
        decided_as=row["decided_as"] or None,
        decided_at=row["decided_at"] or None,
        due_at=instant(row["due_at"]),
        values={name: row[f"value_{place}"] for place, name in columns},
        typed={name: row.get(f"typed_{place}") for place, name in enumerate(entity.contract.value_columns)},
        marks={name: row.get(f"mark_{place}") for place, name in columns},
        skipped_times=[name for place, name in columns if row.get(f"is_time_{place}") and f"invalid_{name}" in failed],
    )
