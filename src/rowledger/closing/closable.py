"""Every cause for which business days cannot be closed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

import pytz

from rowledger.closing.reviewing import totals_of
from rowledger.decisions import seed, standing
from rowledger.decisions.assumed import assume_recorded, built_decisions
from rowledger.decisions.requests import unanswered
from rowledger.findings import Finding
from rowledger.inspection.freshness import decisions_waiting
from rowledger.inspection.published import unpublished
from rowledger.inspection.signatures import day_runs
from rowledger.matching.matched import matches_of
from rowledger.warehouse import Warehouse
from rowledger.wording import Json

CHANGED_DAYS = "closed_days_unchanged"


@dataclass(frozen=True)
class Closing:
    """How a close is asked for."""

    source_complete: bool
    restate: bool
    carry_forward: bool
    acknowledge: tuple[str, ...]


def causes_against_closing(
    warehouse: Warehouse, contract: Json, recorded: Sequence[seed.Row], days: list[str], how: Closing
) -> list[str]:
    entity, restate = contract["entity"], how.restate
    warehouse.call("_noted", "compared")["decisions"] = True
    # The tables are judged by the decisions that made them, so this comes before the recorded ones are assumed.
    behind = warehouse.call("_tables_behind", entity)
    held = _hold(warehouse, entity, restate=restate) if warehouse.exists("rowledger_runs") else []
    for parent in warehouse.ancestors(entity) if not (held or behind) else []:
        held += [f"It reads {parent}. {cause}" for cause in _last_hold(warehouse, parent)]
    matched = {side for match in matches_of(warehouse, entity) for side in match["entity"].values()} - {entity}
    for other in sorted(matched if not behind else []):
        if lagging := warehouse.call("_tables_behind", other):
            held.append(
                f"{other} is matched with it, and these are not up to date: {', '.join(lagging)}. Run: dbt build"
            )
        # Two sides may both need a restatement, and one has to go first.
        held += [f"{other} is matched with it. {cause}" for cause in _hold(warehouse, other, restate=restate)]

    read = dict.fromkeys([entity, *warehouse.ancestors(entity), *contract["bronze_parents"], *sorted(matched)])
    causes = [*held, *(cause for other in read for cause in _unbuilt(warehouse, other, recorded))]
    if behind:
        causes.append(f"These tables are not up to date: {', '.join(behind)}. Run: dbt build")

    closed_days = warehouse.call("_closed_days", entity)
    closed = [day for day in days if day in closed_days]
    if closed and not restate:
        cure = "Leave those days out, reopen them, or sign a change with --restate."
        causes.append(f"Already closed: {day_runs(closed)}. {cure}")
    elif restate and not closed:
        causes.append("None of these days is closed, so there is nothing to restate. Leave out --restate.")
    causes += _late_window(contract, days[-1])
    declared = how.source_complete or (restate and closed == days)
    if not (declared or behind or totals_of(warehouse, contract, days)):
        causes.append(
            "There are no control totals to show that everything has arrived. "
            "If you know that it has, add --source-complete."
        )
    if waiting := warehouse.call("_unanswered", contract):
        causes.append(f"{waiting[0]['message']} First run: rowledger approve {entity} --by NAME")
    for parent in warehouse.ancestors(entity):
        asked = (row for request in unanswered(standing.all_of(recorded, parent)) for row in request.decisions)
        if any(row["decision"] not in ("close", "saw", "reopen") for row in asked):
            causes.append(f"A decision on {parent}, which it reads, waits. Run: rowledger approve {parent} --by NAME")
    quarantine = f"quarantine_{entity}"
    if warehouse.call("_routed_by_contract", entity) and quarantine not in behind and warehouse.exists(quarantine):
        causes += _open_quarantine(warehouse, entity, days[0], days[-1])
    return causes


def causes_against_packing(
    warehouse: Warehouse, contract: Json, recorded: Sequence[seed.Row] | None, days: list[str]
) -> list[str]:
    entity = contract["entity"]
    warehouse.expect_built(f"stg_{entity}", entity)
    if behind := warehouse.call("_tables_behind", entity):
        return [f"These tables are not up to date: {', '.join(behind)}. Run: dbt build"]
    causes = _hold(warehouse, entity, restate=False)
    causes += [
        cause for report in contract["reports"] if not causes and (cause := unpublished(warehouse, entity, report))
    ]
    if recorded is not None and (waiting := decisions_waiting(entity, recorded, built_decisions(warehouse, entity))):
        causes.append(f"{waiting} Run: dbt build")
    closed = warehouse.call("_closed_days", entity)
    if still_open := [day for day in days if day not in closed]:
        asked = [request["message"] for request in warehouse.call("_unanswered", contract)]
        causes.append(" ".join([f"These days are not closed: {day_runs(still_open)}.", *asked[:1]]))
    return causes


def _hold(warehouse: Warehouse, entity: str, *, restate: bool) -> list[str]:
    holds = warehouse.call("_holds", entity, {"skip": [CHANGED_DAYS] * restate})
    causes = [f"The verdict is HOLD. {Finding.of(hold).text}" for hold in holds if hold["name"] != "up_to_date"]
    return causes or _last_hold(warehouse, entity)


def _last_hold(warehouse: Warehouse, entity: str) -> list[str]:
    """The last build may have been held by what the gate's own checks do not see, such as a test of the user's."""
    runs = warehouse.rows(f"""
        select held_by from {warehouse.relation("rowledger_runs")}
        where entity = {warehouse.literal(entity)} order by finished_at desc limit 1
    """)
    if not runs:
        return ["No build has reached a verdict. Run: dbt build"]
    held_by = ", ".join(name for name in (runs[0]["held_by"] or "").split() if name != CHANGED_DAYS)
    return [f"The last build's verdict is HOLD: {held_by}. Cure that, and run: dbt build"] if held_by else []


def _unbuilt(warehouse: Warehouse, entity: str, recorded: Sequence[seed.Row]) -> Iterator[str]:
    if batches := warehouse.call("_batches_waiting", entity):
        named = ", ".join([*batches[:10], *(["..."] if batches[10:] else [])])
        yield f"Batches of {entity} are landed but not built: {named}. Run: dbt build"
    if rows := warehouse.call("_rows_waiting", warehouse.contract(entity)):
        yield f"The source of {entity} has rows that are not built: {rows}. Run: dbt build"
    decisions = assume_recorded(warehouse, entity, recorded)
    if decisions.added or decisions.removed:
        yield f"Decisions on {entity} are recorded but not built. Run: dbt build"


def _late_window(contract: Json, last: str) -> Iterator[str]:
    late_days, time_zone = contract["close"]["late_days"], contract["time_zone"]
    ends = date.fromordinal(min(date.fromisoformat(last).toordinal() + 1 + late_days, date.max.toordinal()))
    until = f"{ends} {contract['day_starts_at'] or '00:00'}"
    if f"{datetime.now(pytz.timezone(time_zone)):%Y-%m-%d %H:%M}" < until:
        yield (
            f"The late window has not passed: deliveries for {last} may come until {until} {time_zone} "
            f"(late_days: {late_days})."
        )


def _open_quarantine(warehouse: Warehouse, entity: str, first: str, last: str) -> Iterator[str]:
    """Of these days, of no day, or that would take the place of one of their records."""
    staging, within = warehouse.relation(f"stg_{entity}"), f"business_day between date '{first}' and date '{last}'"
    rows = warehouse.rows(f"""
        select raw_row_id, _reason, cast(business_day as string) as day, count(*) over () as still_open
        from {staging}
        where {warehouse.call("_has_status", warehouse.contract(entity), "open")} and (
            business_day is null or {within}
            or _related_raw_row_id in (select raw_row_id from {staging} where {within})
        )
        order by raw_row_id
        limit 10
    """)
    if rows:
        lines = "".join(f"\n    {row['raw_row_id']}  {row['_reason']}  {row['day'] or 'no day'}" for row in rows)
        yield (
            f"{rows[0]['still_open']} quarantined {'delivery is' if len(rows) == 1 else 'deliveries are'} still open. "
            f"Repair, waive, accept or withdraw; to see all: rowledger quarantine {entity}{lines}"
        )
