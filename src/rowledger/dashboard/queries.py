"""Reading the lists of an entity's section. Where one is cut, its column `_all` says how long it would be."""

import re
from datetime import date

from rowledger.decisions.queue import read_queue
from rowledger.inspection.status_facts import local_day
from rowledger.inspection.sums import only_sums
from rowledger.warehouse import Warehouse
from rowledger.wording import Json

_SUMMABLE = re.compile(r"\w*int|decimal|double|float")
_MOST_BARS = 200
_LETTERS = {"day": 10, "month": 7, "year": 4}
_SETTLED = "count(case when _status = 'waived' then 1 end) as waived"
_SETTLED += ", count(case when _status = 'replaced' then 1 end) as replaced"


def read_lists(warehouse: Warehouse, entity: str, rows: int, *, routed: bool) -> Json:
    """`rows` is the length of the queue and of a report. Only tables `routed` by the present contract are dated."""
    contract = warehouse.contract(entity)
    lists: Json = {
        "runs": _runs(warehouse, entity),
        "published": [_published(warehouse, report, rows) for report in contract["reports"].values()],
    }
    if not (warehouse.exists(f"stg_{entity}") and warehouse.exists(f"quarantine_{entity}")):
        return lists
    status = warehouse.call("_quarantine_status", {"has_history": "_replaced" in warehouse.columns(f"stg_{entity}")})
    staging = f"(select *, {status} as _status from {warehouse.relation(f'stg_{entity}')}) as staged"
    stored = warehouse.columns(f"quarantine_{entity}")
    columns = [name for name in contract["column"] if name in stored]
    dated = bool(contract["business_day"] and routed)
    day = "business_day" if dated else local_day(warehouse, "_arrived_at", contract)
    unit = _unit(warehouse, staging, day)
    return lists | {
        "columns": columns,
        "dated": dated,
        "reasons": _by_reason(warehouse, staging),
        "rules": _by_rule(warehouse, staging),
        "batches": _by_batch(warehouse, staging),
        "unit": unit,
        "days": _by_day(warehouse, staging, _start_of(unit, day)),
        "queue": _advised(warehouse, entity, _queue(warehouse, entity, columns, rows), routed=routed),
        "waived": _waived(warehouse, staging),
    }


def _runs(warehouse: Warehouse, entity: str) -> list[Json]:
    return warehouse.rows(f"""
        select
            run_id, verdict, deliveries, accepted, quarantined, excluded, held_by, batch_count, contract_hash,
            finished_at, count(*) over () as _all
        from {warehouse.relation("rowledger_runs")}
        where entity = {warehouse.literal(entity)}
        order by finished_at desc
        limit 50
    """)


def _published(warehouse: Warehouse, report: Json, rows: int) -> Json:
    """A published report's last lines, and the sums of its measures by date if its grain has one."""
    model = f"published_{report['name']}"
    table, types = warehouse.relation(model), warehouse.columns(model)
    found = {key: report[key] for key in ("name", "description", "owner")}
    found["columns"] = [name for name in types if name not in ("_run_id", "_period_status")]
    if not types:
        return found
    grain = [name for name in report["grain"] if name in types]
    dates = [name for name in grain if types[name] == "date" or types[name].startswith("timestamp")]
    sums = [
        measure["name"]
        for measure in report["measures"]
        if _SUMMABLE.match(types.get(measure["name"], "")) and only_sums(measure["written"])
    ]
    order = [f"{warehouse.quote(name)} desc nulls last" for name in dates]
    order += [f"{warehouse.quote(name)} nulls last" for name in grain if name not in dates]
    summed = "count(case when _period_status = 'closed' then 1 end) as _closed, count(*) as _lines"
    summed += "".join(f", sum({name}) as {name}" for name in map(warehouse.quote, sums))
    series, unit = [], "day"
    if dates and sums and types[dates[0]] == "date":
        day = warehouse.quote(dates[0])
        unit = _unit(warehouse, table, day)
        series = warehouse.rows(f"""
            select {_start_of(unit, day)} as _day, {summed}, count(*) over () as _all
            from {table} where {day} is not null group by 1 order by 1 desc limit 400
        """)
    # An amount says more than a count of records.
    counts = [one["name"] for one in report["measures"] if one["written"].lower().startswith("count")]
    charted = next((name for name in sums if name not in counts), sums[0] if sums else None)
    ordered = f"order by {', '.join(order)}" if order else ""
    return found | {
        "dated_by": dates[0] if dates else None,
        "grain": grain,
        "sums": sums,
        "types": types,
        "lines": warehouse.rows(f"select * from {table} {ordered} limit {rows}"),
        "totals": warehouse.rows(f"select {summed} from {table}")[0],
        "series": series,
        "unit": unit,
        "charted": charted,
        "quotients": [one["name"] for one in report["measures"] if one["divides"]],
    }


def _unit(warehouse: Warehouse, table: str, day: str) -> str:
    """Days, months or years, so that a chart's bars stay wide enough to see."""
    (ends,) = warehouse.rows(f"select min({day}) as first_day, max({day}) as last_day from {table}")
    days = (
        (date.fromisoformat(ends["last_day"]) - date.fromisoformat(ends["first_day"])).days if ends["last_day"] else 0
    )
    return "day" if days <= _MOST_BARS else "month" if days <= 15 * _MOST_BARS else "year"


def _start_of(unit: str, day: str) -> str:
    return f"substr(cast({day} as string), 1, {_LETTERS[unit]})"


def _by_reason(warehouse: Warehouse, staging: str) -> list[Json]:
    return warehouse.rows(f"""
        select _outcome as outcome, _reason as reason, count(*) as deliveries, {_SETTLED}
        from {staging}
        where _outcome <> 'accepted'
        group by _outcome, _reason
        order by 3 desc, 2
    """)


def _by_rule(warehouse: Warehouse, staging: str) -> list[Json]:
    """How many quarantined deliveries fail each rule, and how many accepted ones meet each warning."""
    failed, warned = (warehouse.call("_each", column) for column in ("_dq_failed_rules", "_dq_warnings"))
    return warehouse.rows(f"""
        select rule_name, outcome, count(*) as deliveries
        from (
            select _outcome as outcome, {failed} as rule_name from {staging} where _outcome = 'quarantined'
            union all
            select _outcome as outcome, {warned} as rule_name from {staging} where _outcome = 'accepted'
        ) as failures
        group by rule_name, outcome
        order by 3 desc, 1
    """)


def _by_batch(warehouse: Warehouse, staging: str) -> list[Json]:
    outcomes = ", ".join(
        f"count(case when _outcome = '{outcome}' then 1 end) as {warehouse.quote(outcome)}"
        for outcome in ("accepted", "quarantined", "excluded")
    )
    return warehouse.rows(f"""
        select
            _batch_id as batch_id, min(_source_file) as source_file, min(_arrived_at) as arrived_at,
            count(*) as deliveries, {outcomes}, {_SETTLED}, count(*) over () as _all
        from {staging}
        group by _batch_id
        order by 3 desc, 1 desc
        limit 100
    """)


def _by_day(warehouse: Warehouse, staging: str, day: str) -> list[Json]:
    """Deliveries with no day come first, so that the limit never drops them."""
    return warehouse.rows(f"""
        select
            _day, count(*) as deliveries, count(case when _outcome = 'quarantined' then 1 end) as quarantined,
            {_SETTLED}, count(_day) over () as _all
        from (select {day} as _day, _outcome, _status from {staging}) as dated
        group by _day
        order by _day desc nulls first
        limit 400
    """)


def _waived(warehouse: Warehouse, staging: str) -> list[Json]:
    return warehouse.rows(f"""
        select
            _reason as reason, _decided_by as decided_by, _decided_note as note, count(*) as deliveries,
            max(_decided_at) as decided_at, count(*) over () as _all
        from {staging}
        where _outcome = 'quarantined' and _status = 'waived'
        group by _reason, _decided_by, _decided_note
        order by 4 desc, 5 desc, 1
        limit 100
    """)


def _advised(warehouse: Warehouse, entity: str, rows: list[Json], *, routed: bool) -> list[Json]:
    """Give the queue the values that were judged, with their repairs, and what is wrong with them."""
    if not (rows and routed):
        return rows
    queue = read_queue(None, warehouse, entity, ids=[row["raw_row_id"] for row in rows])
    found = {one.raw_row_id: one for one in queue.deliveries}
    return [
        row
        | one.values
        | {"_raw_text": one.raw_text, "_advice": one.advice}
        | {
            "_came": {
                name: row.get(name) for name, value in one.values.items() if (value and value[:401]) != row.get(name)
            }
        }
        for row in rows
        if (one := found.get(row["raw_row_id"]))
    ]


def _queue(warehouse: Warehouse, entity: str, columns: list[str], rows: int) -> list[Json]:
    """The most urgent open deliveries, taken in turn from each owner and reason so that a cut list lacks none."""
    quarantine = warehouse.relation(f"quarantine_{entity}")
    cells = ", ".join(f"substr({name}, 1, 401) as {name}" for name in map(warehouse.quote, [*columns, "_raw_text"]))
    return warehouse.rows(f"""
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
            {cells}, {warehouse.call("_joined", "_dq_failed_rules")} as _failed
        from {quarantine} as came
        inner join chosen on came.raw_row_id = chosen.raw_row_id
        order by _turn, _due_at, came.raw_row_id
    """)
