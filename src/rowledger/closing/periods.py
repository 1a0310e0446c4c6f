"""Closing, restating and reopening business days."""

from collections.abc import Sequence
from datetime import date

from rowledger import Json
from rowledger.closing.closable import Closing, causes_in_the_days, entities_read, holds_against_closing, unbuilt_inputs
from rowledger.closing.matches import close_matches
from rowledger.closing.reviewing import TOTALS, review
from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed
from rowledger.decisions.seed import Decision
from rowledger.errors import UserError, refuse
from rowledger.output.terminal import warn
from rowledger.output.wording import counted, cut, listed
from rowledger.status import bridge
from rowledger.status.completeness import compared
from rowledger.status.signatures import as_acknowledged, day_runs
from rowledger.status.spans import find_span, read_days
from rowledger.warehouse.bridge import Bridges
from rowledger.warehouse.decisions import batch_details, contested, target_details
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.matches import matches_of
from rowledger.warehouse.periods import Span, closed_day_changes, control_totals_of, day_figures, unseen_batches

_VERSION: Json = {"version": 3}
"""The format of the rows of a close. Those of release 0.2 and earlier have none."""


def close_days(session: DecisionSession, when: Sequence[str], how: Closing) -> None:
    span, rows, entity = _span(session, when), seed.read(session.project), session.state
    done = "restated" if how.restate else "closed"
    # The tables are judged by the decisions that made them. Unbuilt decisions on other entities are no matter.
    with session.warehouse.what_if(None):
        behind = entity.tables_behind
        causes = holds_against_closing(entity, behind, restate=how.restate)
    subjects = [*(one.name for one in entities_read(entity)), *(match.terms.subject for match in matches_of(entity))]
    with session.warehouse.what_if(rows, subjects) as recorded:
        causes += [*unbuilt_inputs(entity, recorded), *causes_in_the_days(entity, span, how, behind, rows)]
        matches = close_matches(entity, span, carry_forward=how.carry_forward)
        reviewed = review(entity, span.days, how.acknowledge)
    refuse(
        causes + reviewed.causes + matches.causes, f"{entity.name} {span} cannot be {done}, and nothing was recorded:"
    )

    changes, figures = closed_day_changes(entity) if how.restate else [], day_figures(entity, span.days)
    stamp = _VERSION | target_details(entity)
    basis = stamp | _basis(entity, span, reviewed.acknowledged) | ({"signed_as": "restatement"} if how.restate else {})
    decisions = [
        Decision(entity.name, "close", business_day=date.fromisoformat(day), details=own | basis)
        for day, own in figures.items()
    ]
    decisions += [
        Decision(entity.name, "saw", batch_id=batch, details=stamp | batch_details(entity, batch))
        for batch in unseen_batches(entity)
    ]
    records = counted(sum(own["records"] for own in figures.values()), "record")
    signed = [f"  {change.business_day}: {change.difference}" for change in changes if change.business_day in figures]
    lines = [f"{entity.name} {span} is {done}: {counted(len(figures), 'day')}, {records}."]
    lines += [f"  Complete by control totals in {basis['compared']}."] if "compared" in basis else []
    lines += [*(f"  {as_acknowledged(one)}" for one in reviewed.acknowledged), *cut(signed, 40)]
    session.record(
        decisions + matches.decisions, lines + _bridge(entity, span, to_published=not changes) + matches.lines
    )
    if unsigned := [change.business_day for change in changes if change.business_day not in figures]:
        warn(f"other closed days have changed too, so the verdict stays HOLD: {listed(unsigned)}.")


def reopen_days(session: DecisionSession, when: Sequence[str]) -> None:
    span = _span(session, when)
    session.state.expect_built()
    with session.recorded:
        closed, disputed = session.state.closed_days, contested(session.state)
    if not (days := [day for day in span.days if day in closed or day in disputed]):
        cause = "None of these days is closed." + (f" Closed: {day_runs(closed)}." if closed else "")
        refuse([cause], f"{session.entity} {span} cannot be reopened, and nothing was recorded:")
    closes = {day: {"of": closed_at} for day, closed_at in closed.items()}
    reopened = f"{session.entity} {span}: {counted(len(days), 'closed day')} reopened."
    session.record(
        [
            Decision(session.entity, "reopen", business_day=date.fromisoformat(day), details=closes.get(day))
            for day in days
        ],
        [f"{reopened} What was held as period_closed is routed again."],
    )


def _basis(entity: EntityState, span: Span, acknowledged: list[Json]) -> Json:
    """How the days are known to be complete. Totals that do not match show nothing, and the signer answers for them."""
    unmet = any(one["name"] in TOTALS and one["entity"] == entity.name for one in acknowledged)
    totals = "" if unmet else compared(control_totals_of(entity, span.days))
    basis: Json = {"complete_by": "control_totals", "compared": totals} if totals else {"complete_by": "declaration"}
    return basis | ({"acknowledged": acknowledged} if acknowledged else {})


def _span(session: DecisionSession, when: Sequence[str]) -> Span:
    read_days(when)
    session.expect_note()
    return find_span(session.state, when)


def _bridge(entity: EntityState, span: Span, *, to_published: bool) -> list[str]:
    """A measure is written for accepted records and may fail on the others, which must not stop a close."""
    try:
        bridges = Bridges(entity, span).read(to_published=to_published)
        return [f"  {line}" for one in bridges for line in bridge.as_lines(bridge.as_json(one))]
    except UserError as error:
        return [f"  The bridge cannot be worked out: {str(error).splitlines()[0]}"]
