"""Every cause for which business days cannot be closed or packed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

import pytz

from rowledger.decisions import seed, standing
from rowledger.status.signatures import day_runs
from rowledger.status.staleness import decisions_waiting
from rowledger.warehouse.approvals import unanswered
from rowledger.warehouse.decisions import built_decisions, unanswered_messages
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.findings import open_holds, unpublished
from rowledger.warehouse.matches import matches_of
from rowledger.warehouse.periods import Span, control_totals_of, open_quarantine
from rowledger.warehouse.what_if import WhatIf

CHANGED_DAYS = "closed_days_unchanged"


@dataclass(frozen=True)
class Closing:
    """How a close is asked for."""

    source_complete: bool
    restate: bool
    carry_forward: bool
    acknowledge: tuple[str, ...]


def entities_read(entity: EntityState) -> list[EntityState]:
    """It, its parents, and the other sides of its matches."""
    return list(dict.fromkeys([entity, *entity.upstream, *_matched_with(entity)]))


def _matched_with(entity: EntityState) -> list[EntityState]:
    names = {side for match in matches_of(entity) for side in match.terms.entity.values()} - {entity.name}
    return list(map(entity.other, sorted(names)))


def holds_against_closing(entity: EntityState, behind: list[str], *, restate: bool) -> list[str]:
    """The holds of the entity, its ancestors and the other sides of its matches, as they were built."""
    causes = _hold(entity, restate=restate)
    for parent in [] if causes or behind else entity.ancestors:
        causes += [f"It reads {parent.name}. {cause}" for cause in _last_hold(parent)]
    for other in [] if behind else _matched_with(entity):
        if lagging := ", ".join(other.tables_behind):
            causes.append(f"{other.name} is matched with it, and these are not up to date: {lagging}. Run: dbt build")
        # Two sides may both need a restatement, and one has to go first.
        causes += [f"{other.name} is matched with it. {cause}" for cause in _hold(other, restate=restate)]
    return causes


def unbuilt_inputs(entity: EntityState, recorded: WhatIf) -> Iterator[str]:
    for one in entities_read(entity):
        if batches := one.waiting_batches:
            named = ", ".join([*batches[:10], *(["..."] if batches[10:] else [])])
            yield f"Batches of {one.name} are landed but not built: {named}. Run: dbt build"
        if rows := one.waiting_rows:
            yield f"The source of {one.name} has rows that are not built: {rows}. Run: dbt build"
        if one.name in recorded.unbuilt:
            yield f"Decisions on {one.name} are recorded but not built. Run: dbt build"


def causes_in_the_days(
    entity: EntityState, span: Span, how: Closing, behind: list[str], recorded: Sequence[seed.Row]
) -> Iterator[str]:
    if behind:
        yield _not_up_to_date(behind)
    closed = sorted(entity.closed_days.keys() & span.days)
    if closed and not how.restate:
        yield f"Already closed: {day_runs(closed)}. Leave those days out, reopen them, or sign a change with --restate."
    elif how.restate and not closed:
        yield "None of these days is closed, so there is nothing to restate. Leave out --restate."
    yield from _late_window(entity, span.last)
    is_declared = how.source_complete or (how.restate and closed == span.days)
    if not (is_declared or behind or control_totals_of(entity, span.days)):
        yield (
            "There are no control totals to show that everything has arrived. "
            "If you know that it has, add --source-complete."
        )
    for waiting in unanswered_messages(entity)[:1]:
        yield f"{waiting} First run: rowledger approve {entity.name} --by NAME"
    for parent in (parent.name for parent in entity.ancestors):
        asked = (row for request in unanswered(standing.all_of(recorded, parent)) for row in request.decisions)
        if any(row["decision"] not in ("close", "saw", "reopen") for row in asked):
            yield f"A decision on {parent}, which it reads, waits. Run: rowledger approve {parent} --by NAME"
    is_queue_built = entity.is_routed and f"quarantine_{entity.name}" not in behind and entity.has("quarantine")
    if is_queue_built and (rows := open_quarantine(entity, span)):
        lines = "".join(f"\n    {row.raw_row_id}  {row.reason}  {row.day or 'no day'}" for row in rows)
        yield (
            f"{rows[0].still_open} quarantined {'delivery is' if len(rows) == 1 else 'deliveries are'} still open. "
            f"Repair, waive, accept or withdraw; to see all: rowledger quarantine {entity.name}{lines}"
        )


def causes_against_packing(entity: EntityState, recorded: Sequence[seed.Row] | None, span: Span) -> list[str]:
    entity.expect_built("stg")
    if behind := entity.tables_behind:
        return [_not_up_to_date(behind)]
    causes = _hold(entity, restate=False) or [
        *filter(None, (unpublished(entity, one) for one in entity.contract.reports))
    ]
    if recorded is not None and (waiting := decisions_waiting(entity.name, recorded, built_decisions(entity))):
        causes.append(f"{waiting} Run: dbt build")
    if still_open := sorted({*span.days} - entity.closed_days.keys()):
        causes.append(
            " ".join([f"These days are not closed: {day_runs(still_open)}.", *unanswered_messages(entity)[:1]])
        )
    return causes


def _not_up_to_date(tables: list[str]) -> str:
    return f"These tables are not up to date: {', '.join(tables)}. Run: dbt build"


def _hold(entity: EntityState, *, restate: bool) -> list[str]:
    holds = open_holds(entity, skip=[CHANGED_DAYS] * restate)
    return [f"The verdict is HOLD. {hold.text}" for hold in holds if hold.name != "up_to_date"] or _last_hold(entity)


def _last_hold(entity: EntityState) -> list[str]:
    """The last build may have been held by what the gate's own checks do not see, such as a test of the user's."""
    if not (run := entity.last_run):
        return ["No build has reached a verdict. Run: dbt build"]
    held_by = ", ".join(name for name in (run.held_by or "").split() if name != CHANGED_DAYS)
    return [f"The last build's verdict is HOLD: {held_by}. Cure that, and run: dbt build"] if held_by else []


def _late_window(entity: EntityState, last: date) -> Iterator[str]:
    late_days, time_zone = entity.contract.close.late_days, entity.contract.time_zone
    ends = date.fromordinal(min(last.toordinal() + 1 + late_days, date.max.toordinal()))
    until = f"{ends} {entity.contract.day_starts_at or '00:00'}"
    if f"{datetime.now(pytz.timezone(time_zone)):%Y-%m-%d %H:%M}" < until:
        yield (
            f"The late window has not passed: deliveries for {last} may come until {until} {time_zone} "
            f"(late_days: {late_days})."
        )
