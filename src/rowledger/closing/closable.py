"""Every cause for which business days cannot be closed, reopened or sealed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

import pytz

from rowledger.closing.balances import doubts_of_balances
from rowledger.decisions import seed, standing
from rowledger.findings import open_ones
from rowledger.status.signatures import day_runs
from rowledger.warehouse.approvals import in_effect, unanswered
from rowledger.warehouse.decisions import all_built_rows, unanswered_messages
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.findings import open_holds
from rowledger.warehouse.matches import matches_of
from rowledger.warehouse.periods import Span, closed_day_changes, control_totals_of, open_quarantine
from rowledger.warehouse.seals import Books, read_books

_CHANGES = ("closed_days_unchanged", "published_balance", "closed_pairs_unchanged", "closed_balances_unchanged")
"""The holds that an adjustment or a restatement ends."""
_RESTATED = (*_CHANGES, "seals_whole")


@dataclass(frozen=True)
class Closing:
    """How a close is asked for."""

    source_complete: bool
    restate: bool
    carry_forward: bool
    acknowledge: Sequence[str]
    entities: Sequence[str]
    """The one that is named, and those that are closed with it."""


def is_about_a_change(finding: str) -> bool:
    return finding.partition(":")[0] in _CHANGES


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
    for match in (one for one in matches_of(entity) if one.is_current and not (behind or causes or restate)):
        causes += [f"The match {match.name} is held. {one.text}" for one in open_ones(match.findings(levels=["hold"]))]
    return causes


def unbuilt_inputs(entity: EntityState, recorded: Sequence[seed.Row]) -> Iterator[str]:
    """Ask it by the built decisions. A close or an adjustment need not be built before the next."""

    def on_lines(rows: Sequence[seed.Row], name: str) -> set[standing.Key]:
        return {
            standing.key_of(row)
            for row in in_effect(standing.all_of(rows, name))
            if row["decision"] not in standing.OF_SEALS
        }

    for one in entities_read(entity):
        if batches := one.waiting_batches:
            named = ", ".join([*batches[:10], *(["..."] if batches[10:] else [])])
            yield f"Batches of {one.name} are landed but not built: {named}. Run: dbt build"
        if rows := one.waiting_rows:
            yield f"The source of {one.name} has rows that are not built: {rows}. Run: dbt build"
        if on_lines(recorded, one.name) != on_lines(all_built_rows(one), one.name):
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
    if how.restate:
        yield from adjustments_held(entity, read_books(entity), span)
    yield from _late_window(entity, span.last)
    is_declared = how.source_complete or (how.restate and closed == span.days)
    is_shown = is_declared or behind or control_totals_of(entity, span.days)
    if not is_shown and all(doubts := list(doubts_of_balances(entity, span).values())):
        besides = "".join(f", and {one}" for one in doubts)
        yield (
            f"There are no control totals to show that everything has arrived{besides}. "
            "If you know that it has, add --source-complete."
        )
    yield from waiting_for_approval(entity, recorded)
    is_queue_built = entity.is_routed and f"quarantine_{entity.name}" not in behind and entity.has("quarantine")
    if is_queue_built and (rows := open_quarantine(entity, span)):
        lines = "".join(f"\n    {row.raw_row_id}  {row.reason}  {row.day or 'no day'}" for row in rows)
        yield (
            f"{rows[0].still_open} quarantined {'delivery is' if len(rows) == 1 else 'deliveries are'} still open. "
            f"Repair, waive, accept or withdraw; to see all: rowledger quarantine {entity.name}{lines}"
        )


def waiting_for_approval(entity: EntityState, recorded: Sequence[seed.Row]) -> Iterator[str]:
    for waiting in unanswered_messages(entity)[:1]:
        yield f"{waiting} First run: rowledger approve {entity.name} --by NAME"
    for parent in (parent.name for parent in entity.ancestors):
        asked = (row for request in unanswered(standing.all_of(recorded, parent)) for row in request.decisions)
        if any(row["decision"] not in (*standing.OF_SEALS, "reopen") for row in asked):
            yield f"A decision on {parent}, which it reads, waits. Run: rowledger approve {parent} --by NAME"


def adjustments_held(entity: EntityState, books: Books, span: Span) -> Iterator[str]:
    """Opening or restating days cancels adjustments: all of a period's, and none booked on a closed day."""
    days, periods = {*span.days}, entity.periods_of({day for one in books.adjustments for day in one.days})
    touched = {period for day, period in periods.items() if day in days}
    if left := sorted(day for day, period in periods.items() if period in touched and day not in days):
        yield (
            f"The same period has adjustments of {day_runs(left)} too. They are cancelled together, or a record that "
            "moved between its days would count on both. Name those days too, or the whole period."
        )
    for one in books.adjustments:
        if (own := [day for day in one.days if day in days]) and one.booked_on in books.days.keys() - days:
            yield (
                f"An adjustment of {day_runs(own)} is booked on {one.booked_on}, which is closed. Name both periods, "
                f"or reopen that one first. Or book the change: rowledger adjust {entity.name} --into PERIOD"
            )


def causes_against_sealing(entity: EntityState, span: Span) -> list[str]:
    """For a close by an earlier release. Ask it by the built decisions."""
    if behind := entity.tables_behind:
        return [_not_up_to_date(behind)]
    closed = read_books(entity).days
    if not all(day in closed for day in span.days):
        return ["Its close is recorded but not built. Run: dbt build"]
    if changed := [one.business_day for one in closed_day_changes(entity) if one.business_day in span.days]:
        return [
            f"The figures of {day_runs(changed)} are no longer those that were signed. Undo the cause and build, or "
            f"sign them anew: rowledger close {entity.name} {span.period or ' '.join(span.ends)} --restate"
        ]
    return _hold(entity, restate=True)


def _not_up_to_date(tables: list[str]) -> str:
    return f"These tables are not up to date: {', '.join(tables)}. Run: dbt build"


def _hold(entity: EntityState, *, restate: bool) -> list[str]:
    holds = open_holds(entity, skip=_RESTATED if restate else ())
    return [f"The verdict is HOLD. {hold.text}" for hold in holds if hold.name != "up_to_date"] or _last_hold(entity)


def _last_hold(entity: EntityState) -> list[str]:
    """The last build may have been held by what the gate's own checks do not see, such as a test of the user's."""
    if not (run := entity.last_run):
        return ["No build has reached a verdict. Run: dbt build"]
    held_by = ", ".join(name for name in (run.held_by or "").split() if name.partition(":")[0] not in _RESTATED)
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
