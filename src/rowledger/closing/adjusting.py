"""`rowledger adjust`: booking the changes to closed days in an open period."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from rowledger import Json
from rowledger.closing import closable, earlier
from rowledger.closing.adjustment import seal_adjustment
from rowledger.closing.periods import Plan
from rowledger.closing.storing import as_decisions, land, scratch_folder
from rowledger.deciding.limits import closes_need
from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed
from rowledger.errors import refuse
from rowledger.output.terminal import say, warn
from rowledger.output.wording import counted
from rowledger.status.signatures import day_runs
from rowledger.status.spans import find_span, read_days
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.evidence import Values
from rowledger.warehouse.matches import changed_pair_days, matches_of
from rowledger.warehouse.periods import moved_periods
from rowledger.warehouse.preview import EntityPreview, next_build
from rowledger.warehouse.seals import assume_seal, read_books
from rowledger.warehouse.what_if import WhatIf


@dataclass(frozen=True)
class _Changed:
    """An entity as the next build would have it."""

    entity: EntityState
    preview: EntityPreview
    days: list[str]

    @property
    def needs_booking(self) -> bool:
        return bool(self.days) or any(
            name.startswith(("published_balance", "closed_balances_unchanged")) for name in self.preview.held_by
        )


def adjust_days(session: DecisionSession, into: str) -> None:
    read_days([into])
    session.expect_note()
    session.state.expect_built("stg")
    day, rows = find_span(session.state, [into]).first, seed.read(session.project)
    with scratch_folder(session.project) as folder:
        plan = plan_adjustment(session, day, _with_earlier_sealed(session, rows, folder), folder)
        refuse(plan.causes, f"{session.entity} cannot be adjusted, and nothing was recorded:")
        plan.record(session)
    for words in plan.warnings:
        warn(words)


def plan_adjustment(session: DecisionSession, into: date, rows: Sequence[seed.Row], folder: Path) -> Plan:
    """An approver asks this again. A changed pair that the other side of a match has signed too is booked for both."""
    with _as_it_would_be(session, rows) as (recorded, found):
        late = len(Values(session.state).late_lines())
        warnings = [_still_held(session.entity, late)] * bool(late)
        if not (changed := [one for one in found if one.needs_booking]):
            return Plan([" But ".join(["Nothing that was signed has changed.", *warnings])])
        causes = [cause for one in changed for cause in _causes(one, into, rows)]
        if causes:
            return Plan(causes)
        needed = closes_need([one.entity for one in changed])
        head: Json = {
            "by": seed.signer(session.by),
            "note": seed.as_text(session.note),
            "approvers": needed and needed.approvers,
        }
        head |= {"asked": {"entities": [session.entity]}}
        sealed = [seal_adjustment(folder, one.entity, one.preview, one.days, into, head, recorded) for one in changed]
        early = [one for one in sealed if min(one.written.head["days"]) > str(into)]
        causes = [
            f"{into} is before the days to adjust, {day_runs(one.written.head['days'])}. Name a later period."
            for one in early
        ]
        return Plan(causes, sealed, as_decisions(sealed)[len(sealed) :], warnings)


@contextmanager
def _as_it_would_be(session: DecisionSession, rows: Sequence[seed.Row]) -> Iterator[tuple[WhatIf, list[_Changed]]]:
    warehouse, name = session.warehouse, session.entity
    matches = {match.name: (match.owner, match.terms.entity["theirs"]) for match in matches_of(session.state)}
    names = list(dict.fromkeys([name, *(side for sides in matches.values() for side in sides)]))
    with warehouse.what_if(rows) as recorded, next_build(warehouse, names, matches) as previews:
        of_pairs: dict[str, set[str]] = {}
        for side, days in (pair for match in matches for pair in changed_pair_days(warehouse.match(match)).items()):
            of_pairs.setdefault(side, set()).update(days)
        yield (
            recorded,
            [
                _Changed(warehouse.entity(one.entity), one, sorted({*one.closed_days, *of_pairs.get(one.entity, ())}))
                for one in previews
                if one.entity == name or one.entity in of_pairs
            ],
        )


def _causes(changed: _Changed, into: date, rows: Sequence[seed.Row]) -> Iterator[str]:
    entity, preview, books = changed.entity, changed.preview, read_books(changed.entity)
    for hold in (one for one in preview.findings if one.level == "hold" and not closable.is_about_a_change(one.name)):
        yield f"{entity.name} would be held all the same. {hold.text}"
    for name in (*preview.not_previewed, *preview.left_out):
        yield f"{entity.name} is made from {name}, which has changed since the last build. Run: dbt build"
    if str(into) in books.days:
        yield f"{entity.name} is closed on {into}. Name an open period, or an open day."
    elif entity.periods_of([str(into)])[str(into)] == str(into):
        yield f"The calendar of {entity.name} has no period for {into}. Add it, or name another day."
    elif later := [day for day in changed.days if day > str(into)]:
        yield f"{into} is before the days to adjust, {day_runs(later)}. Name a later period."
    yield from closable.waiting_for_approval(entity, rows)
    yield from (f"{words}. That can only be restated." for words in moved_periods(entity))
    contract = entity.contract
    for day in changed.days:
        figures = books.days[day].figures or {}
        gone = [f"the column {name}" for name in figures.get("columns", []) if name not in contract.value_columns]
        for name, signed in figures.get("reports", {}).items():
            present = [one.name for one in contract.reports[name].measures] if name in contract.reports else []
            gone += [f"{name}.{measure}" for measure in signed["totals"] if measure not in present]
        if gone:
            yield f"The close of {day} signed {gone[0]}, which is gone. That can only be restated."
            break


def _with_earlier_sealed(session: DecisionSession, rows: list[seed.Row], folder: Path) -> list[seed.Row]:
    """Seal the changed days that an earlier release closed, and return the decisions with those seals."""
    sides = closable.entities_read(session.state)
    with session.warehouse.what_if(rows, [one.name for one in sides]):
        if not any(earlier.unsealed_spans(one, one.closed_days) for one in sides):
            return rows
    with _as_it_would_be(session, rows) as (_, found):
        wanted = [(one.entity, earlier.unsealed_spans(one.entity, one.days)) for one in found]
    sealed = [
        one
        for entity, spans in wanted
        for one in earlier.seal_earlier(session.project, session.warehouse, entity, spans, folder)
    ]
    with session.warehouse.what_if(rows):
        decisions = as_decisions(sealed)
    if session.dry_run:
        for one in sealed:
            assume_seal(one.entity, one.written)
        return seed.as_if_recorded(session.project, decisions, by=session.by, note=earlier.NOTE)
    land(session.project, session.target, sealed)
    seed.record(session.project, decisions, by=session.by, note=earlier.NOTE)
    for one in sealed:
        say(f"{one.entity.name} {one.written.head['period']}, which an earlier release closed, now has a seal.")
    return seed.read(session.project)


def _still_held(entity: str, late: int) -> str:
    return (
        f"{counted(late, 'late line is', 'late lines are')} still set aside. To book them, first run: "
        f"rowledger accept {entity} --reason period_closed --note WHY"
    )
