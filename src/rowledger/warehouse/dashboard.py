"""The lists of an entity's section of the dashboard. Where one is cut, its column `_all` says how long it would be."""

from datetime import date

from rowledger import Json
from rowledger.warehouse.contract import Report
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.session import Session

_MOST_BARS = 200
_LETTERS = {"day": 10, "month": 7, "year": 4}
_SETTLED = "count(case when _status = 'waived' then 1 end) as waived"
_SETTLED += ", count(case when _status = 'replaced' then 1 end) as replaced"


def read_lists(entity: EntityState, rows: int) -> Json:
    """`rows` is the length of the queue and of a report."""
    session, contract = entity.session, entity.contract
    lists: Json = {
        "runs": _runs(entity),
        "published": [_published(session, report, rows) for report in contract.reports.values()],
    }
    if not (entity.has("stg") and entity.has("quarantine")):
        return lists
    status = session.sql("_quarantine_status", session.call("_as_built", contract))
    staging = f"(select *, {status} as _status from {entity.table('stg')}) as staged"
    stored = session.columns(f"quarantine_{entity.name}")
    columns = [name for name in contract.column if name in stored]
    dated = bool(contract.business_day and entity.is_routed)
    day = "business_day" if dated else entity.local_day_sql("_arrived_at")
    unit = _unit(session, staging, day)
    return lists | {
        "columns": columns,
        "dated": dated,
        "reasons": _by_reason(session, staging),
        "rules": _by_rule(session, staging),
        "batches": _by_batch(session, staging),
        "unit": unit,
        "days": _by_day(session, staging, _start_of(unit, day)),
        "queue": _queue(entity, columns, rows),
        "waived": _waived(session, staging),
    }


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


def _published(session: Session, report: Report, rows: int) -> Json:
    """A published report's last lines, and the sums of its measures by date if its grain has one."""
    model = f"published_{report.name}"
    table, types = session.table(model), session.columns(model)
    found: Json = {"name": report.name, "description": report.description, "owner": report.owner}
    found["columns"] = [name for name in types if name not in ("_run_id", "_period_status")]
    if not types:
        return found
    grain = [name for name in report.grain if name in types]
    dates = [name for name in grain if types[name].family in ("date", "timestamp")]
    sums = [one.name for one in report.measures if one.name in types and types[one.name].is_number and one.adds_up]
    order = [f"{session.quote(name)} desc nulls last" for name in dates]
    order += [f"{session.quote(name)} nulls last" for name in grain if name not in dates]
    summed = "count(case when _period_status = 'closed' then 1 end) as _closed, count(*) as _lines"
    summed += "".join(f", sum({name}) as {name}" for name in map(session.quote, sums))
    series, unit = [], "day"
    if dates and sums and types[dates[0]].family == "date":
        day = session.quote(dates[0])
        unit = _unit(session, table, day)
        series = session.rows(f"""
            select {_start_of(unit, day)} as _day, {summed}, count(*) over () as _all
            from {table} where {day} is not null group by 1 order by 1 desc limit 400
        """)
    # An amount says more than a count of records.
    counts = [one.name for one in report.measures if one.counts_rows]
    charted = next((name for name in sums if name not in counts), sums[0] if sums else None)
    ordered = f"order by {', '.join(order)}" if order else ""
    return found | {
        "dated_by": dates[0] if dates else None,
        "grain": grain,
        "sums": sums,
        "types": types,
        "lines": session.rows(f"select * from {table} {ordered} limit {rows}"),
        "totals": session.rows(f"select {summed} from {table}")[0],
        "series": series,
        "unit": unit,
        "charted": charted,
        "quotients": [one.name for one in report.measures if one.divides],
    }


def _unit(session: Session, table: str, day: str) -> str:
    """Days, months or years, so that a chart's bars stay wide enough to see."""
    (ends,) = session.rows(f"select min({day}) as first_day, max({day}) as last_day from {table}")
    days = (
        (date.fromisoformat(ends["last_day"]) - date.fromisoformat(ends["first_day"])).days if ends["last_day"] else 0
    )
    return "day" if days <= _MOST_BARS else "month" if days <= 15 * _MOST_BARS else "year"


def _start_of(unit: str, day: str) -> str:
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
            came.raw_row_id, _turn, _owner, _due_at, _reason, _related_raw_row_id, _batch_id, _source_file, _line,
            {cells}, {session.sql("_dialect", "join_words", "_dq_failed_rules")} as _failed
        from {quarantine} as came
        inner join chosen on came.raw_row_id = chosen.raw_row_id
        order by _turn, _due_at, came.raw_row_id
    """)
