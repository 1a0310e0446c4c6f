"""The lists of an entity's section of the dashboard. Where one is cut, its column `_all` says how long it would be."""

from collections.abc import Sequence
from datetime import date

from rowledger import Json
from rowledger.decisions.seed import Row, details_of
from rowledger.decisions.standing import all_of, key_of
from rowledger.warehouse.decisions import built_keys, built_rows
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.seals import find_seals
from rowledger.warehouse.session import Session

_MOST_BARS = 200
_LETTERS = {"day": 10, "month": 7, "year": 4}
_SETTLED = "count(case when _status = 'waived' then 1 end) as waived"
_SETTLED += ", count(case when _status = 'replaced' then 1 end) as replaced"


def read_lists(entity: EntityState, rows: int) -> Json:
    """`rows` is the length of the queue."""
    session, contract = entity.session, entity.contract
    lists: Json = {"runs": _runs(entity)}
    if not (entity.has("stg") and entity.has("quarantine")):
        return lists
    status = session.sql("_quarantine_status", session.call("_as_built", contract))
    staging = f"(select *, {status} as _status from {entity.table('stg')}) as staged"
    stored = session.columns(f"quarantine_{entity.name}")
    columns = [name for name in contract.column if name in stored]
    dated = bool(contract.business_day and entity.is_routed)
    day = "business_day" if dated else entity.local_day_sql("_arrived_at")
    unit = bar_unit(session, staging, day)
    return lists | {
        "columns": columns,
        "key": contract.key,
        "dated": dated,
        "reasons": _by_reason(session, staging),
        "rules": _by_rule(session, staging),
        "batches": _by_batch(session, staging),
        "unit": unit,
        "days": _by_day(session, staging, start_of(unit, day)),
        "queue": _queue(entity, columns, rows),
        "waived": _waived(session, staging),
    }


def decisions_here(entity: EntityState, subject: str, recorded: Sequence[Row] | None) -> tuple[list[Row], set[str]]:
    """In order, those that apply in this target and those that no build has taken in, and the times of the latter."""
    built = set(built_keys(entity.session, subject))
    new = [row for row in all_of(recorded or [], subject) if key_of(row) not in built]
    return all_of([*built_rows(entity.session, subject), *new], subject), {row["decided_at"] for row in new}


def restated_figures(entity: EntityState, closes: Sequence[Row]) -> list[Json]:
    """What the seals of these closes say that they changed: records, lines of reports, and totals."""
    seals = find_seals(entity, {seal for row in closes if (seal := details_of(row).get("seal"))})
    # A row that names its signer is carried over from an earlier restatement.
    return [row for seal in seals.values() for row in seal.rows("restatements") if not row["decided_at"]]


def adjusted_figures(entity: EntityState, seal: str, rows: int) -> list[Json]:
    """The first records that an adjustment changed, each with the `changes` of its signed columns."""
    session, model = entity.session, f"adjustments_{entity.name}"
    types = session.columns(model) if session.is_built(model) else {}
    if "_seal" not in types:
        return []
    texts = ", ".join(f"{session.as_text(name, kind)} as {session.quote(name)}" for name, kind in types.items())
    found = session.rows(f"""
        select {texts}, count(*) over () as _all from {session.table(model)}
        where _seal = {session.literal(seal)} order by _adjusts, raw_row_id limit {rows}
    """)
    names = [name for name in entity.contract.silver_columns if f"{name}_before" in types]
    for row in found:
        values = ((name, row[f"{name}_before"], row[f"{name}_after"]) for name in names)
        row["changes"] = [(name, before, after) for name, before, after in values if before != after]
    return found


def _runs(entity: EntityState) -> list[Json]:
    return entity.session.rows(f"""
        select
            run_id, verdict, deliveries, accepted, quarantined, excluded, held_by, batch_count, contract_hash,
            finished_at, count(*) over () as _all
        from {entity.session.table("rowledger_runs")}
        where entity = '{entity.name}'
        order by finished_at desc
        limit 50
    """)


def bar_unit(session: Session, table: str, day: str) -> str:
    """Days, months or years, so that a chart's bars stay wide enough to see."""
    (ends,) = session.rows(f"select min({day}) as first_day, max({day}) as last_day from {table}")
    days = (
        (date.fromisoformat(ends["last_day"]) - date.fromisoformat(ends["first_day"])).days if ends["last_day"] else 0
    )
    return "day" if days <= _MOST_BARS else "month" if days <= 15 * _MOST_BARS else "year"


def start_of(unit: str, day: str) -> str:
    return f"substr(cast({day} as string), 1, {_LETTERS[unit]})"


def _by_reason(session: Session, staging: str) -> list[Json]:
    return session.rows(f"""
        select _outcome as outcome, _reason as reason, count(*) as deliveries, {_SETTLED}
        from {staging}
        where _outcome <> 'accepted'
        group by _outcome, _reason
        order by 3 desc, 2
    """)


def _by_rule(session: Session, staging: str) -> list[Json]:
    """How many quarantined deliveries fail each rule, and how many accepted ones meet each warning."""
    failed, warned = (session.sql("_dialect", "unnest", column) for column in ("_dq_failed_rules", "_dq_warnings"))
    return session.rows(f"""
        select rule_name, outcome, count(*) as deliveries
        from (
            select _outcome as outcome, {failed} as rule_name from {staging} where _outcome = 'quarantined'
            union all
            select _outcome as outcome, {warned} as rule_name from {staging} where _outcome = 'accepted'
        ) as failures
        group by rule_name, outcome
        order by 3 desc, 1
    """)


def _by_batch(session: Session, staging: str) -> list[Json]:
    outcomes = ", ".join(
        f"count(case when _outcome = '{outcome}' then 1 end) as {session.quote(outcome)}"
        for outcome in ("accepted", "quarantined", "excluded")
    )
    return session.rows(f"""
        select
            _batch_id as batch_id, min(_source_file) as source_file, min(_arrived_at) as arrived_at,
            count(*) as deliveries, {outcomes}, {_SETTLED}, count(*) over () as _all
        from {staging}
        group by _batch_id
        order by 3 desc, 1 desc
        limit 100
    """)


def _by_day(session: Session, staging: str, day: str) -> list[Json]:
    """Deliveries with no day come first, so that the limit never drops them."""
    return session.rows(f"""
        select
            _day, count(*) as deliveries, count(case when _outcome = 'quarantined' then 1 end) as quarantined,
            {_SETTLED}, count(_day) over () as _all
        from (select {day} as _day, _outcome, _status from {staging}) as dated
        group by _day
        order by _day desc nulls first
        limit 400
    """)


def _waived(session: Session, staging: str) -> list[Json]:
    return session.rows(f"""
        select
            _reason as reason, _decided_by as decided_by, _decided_note as note, count(*) as deliveries,
            max(_decided_at) as decided_at, count(*) over () as _all
        from {staging}
        where _outcome = 'quarantined' and _status = 'waived'
        group by _reason, _decided_by, _decided_note
        order by 4 desc, 5 desc, 1
        limit 100
    """)


def _queue(entity: EntityState, columns: list[str], rows: int) -> list[Json]:
    """The most urgent open deliveries, taken in turn from each owner and reason so that a cut list lacks none."""
    session, quarantine = entity.session, entity.table("quarantine")
    cells = ", ".join(f"substr({name}, 1, 401) as {name}" for name in map(session.quote, [*columns, "_raw_text"]))
    return session.rows(f"""
        with
        turns as (
            select
                raw_row_id, _due_at,
                row_number() over (partition by _owner, _reason order by _due_at, _batch_id, _line, raw_row_id) as _turn
            from {quarantine}
            where _status = 'open'
        ),
        chosen as (select raw_row_id, _turn from turns order by _turn, _due_at, raw_row_id limit {rows})
        select
            came.raw_row_id, _turn, _owner, _due_at, _reason, _batch_id, _source_file, _line,
            {cells}, {session.sql("_dialect", "join_words", "_dq_failed_rules")} as _failed
        from {quarantine} as came
        inner join chosen on came.raw_row_id = chosen.raw_row_id
        order by _turn, _due_at, came.raw_row_id
    """)
