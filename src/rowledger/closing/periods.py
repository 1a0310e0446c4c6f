"""Closing, restating and reopening business days."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path

from rowledger import Json
from rowledger.closing import closable
from rowledger.closing.balances import doubts_of_balances
from rowledger.closing.closable import Closing
from rowledger.closing.matches import SealedMatch
from rowledger.closing.reviewing import TOTALS, review
from rowledger.closing.sealing import Rolling, ToSeal, seal_days
from rowledger.closing.storing import Sealed, as_decisions, land, scratch_folder, stamp
from rowledger.contracts.contract import find_contract
from rowledger.deciding.limits import closes_need
from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed
from rowledger.decisions.seed import Decision
from rowledger.errors import refuse
from rowledger.output.terminal import warn
from rowledger.output.wording import counted, listed
from rowledger.status.completeness import compared
from rowledger.status.signatures import day_runs
from rowledger.status.spans import find_span, periods_of, read_days
from rowledger.warehouse.balances import balances_of
from rowledger.warehouse.decisions import contested
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.matches import Matched, changed_pair_days, matches_of
from rowledger.warehouse.periods import Span, closed_day_changes, control_totals_of, day_figures
from rowledger.warehouse.reconciliation import Reconciliation
from rowledger.warehouse.seals import read_books


@dataclass
class Plan:
    """What a close or an adjustment would record, or why it is refused."""

    causes: list[str] = field(default_factory=list)
    sealed: list[Sealed] = field(default_factory=list)
    saw: list[Decision] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def record(self, session: DecisionSession) -> None:
        said = [line for one in self.sealed for line in (*one.said, f"  Its seal: {one.written.id}")]
        session.record(
            [*(one.decision for one in self.sealed), *self.saw],
            said,
            first=lambda: land(session.project, session.target, self.sealed),
        )


def close_days(session: DecisionSession, when: Sequence[str], how: Closing) -> None:
    span = _span(session, when)
    for name in how.entities:
        find_contract(session.project, name)
    with scratch_folder(session.project) as folder:
        plan = plan_close(session, span, how, seed.read(session.project), folder)
        done = "restated" if how.restate else "closed"
        refuse(plan.causes, f"{listed(how.entities)} {span} cannot be {done}, and nothing was recorded:")
        still_changed = _changed_besides(session, span, how) if how.restate else {}
        plan.record(session)
    for name, days in still_changed.items():
        warn(f"other closed days have changed too, so the verdict stays HOLD: {name} {day_runs(days)}.")


def plan_close(
    session: DecisionSession,
    span: Span,
    how: Closing,
    rows: Sequence[seed.Row],
    folder: Path,
    seen: Mapping[str, Collection[str]] | None = None,
) -> Plan:
    """`rows` are the recorded decisions. An approver asks this again, with the batches that the request had `seen`."""
    warehouse, plan = session.warehouse, Plan()
    entities = list(map(warehouse.entity, how.entities))
    spans = {one: find_span(one, [str(span.first), str(span.last)]) for one in entities}
    matches = {match.terms.subject: match for one in entities for match in matches_of(one)}
    behind, acknowledged = {}, {}
    # The tables are judged by the decisions that made them. Unbuilt decisions on other entities are no matter.
    with warehouse.what_if(None):
        for one in entities:
            behind[one] = one.tables_behind
            plan.causes += closable.holds_against_closing(one, behind[one], restate=how.restate)
            plan.causes += closable.unbuilt_inputs(one, rows)
    parts = [(one, part) for one in entities for part in _parts(one, spans[one])]
    read = dict.fromkeys(other for one in entities for other in closable.entities_read(one))
    items_of = [*matches, *(balance.subject for one in read for balance in one.contract.balances.values())]
    with warehouse.what_if(rows, items_of):
        for one, part in parts:
            reviewed = review(one, part.days, span, how.acknowledge)
            acknowledged[one, part] = reviewed.acknowledged
            plan.causes += reviewed.causes
    with warehouse.what_if(rows, [*(one.name for one in read), *items_of]) as recorded:
        reconciled = {}
        sealed_matches: dict[EntityState, list[SealedMatch]] = {one: [] for one in entities}
        for one in entities:
            plan.causes += closable.causes_in_the_days(one, spans[one], how, behind[one], rows)
        for match in matches.values():
            if not all(side.silver_is_current for side in match.sides.values()):
                plan.causes.append(f"The match {match.name} is not up to date. Run: dbt build")
                continue
            items = (matched := Matched(match)).items_of(span)
            reconciled[match.name] = Reconciliation(match, matched.table)
            for one in (one for one in entities if one.name in match.terms.entity.values()):
                sealed_matches[one].append(own := SealedMatch(match, match.side_of(one.name), items))
                plan.causes += [] if how.carry_forward else own.causes()
        if plan.causes:
            return Plan(list(dict.fromkeys(plan.causes)))

        through = {"version": 3, "through": str(span.last)}
        closed = recorded.plus(
            [Decision(one.name, "close", business_day=span.first, details=through) for one in entities]
        )
        needed, doubts = closes_need(entities), {one: doubts_of_balances(one, span) for one in entities}
        signer = {
            "by": seed.signer(session.by),
            "note": seed.as_text(session.note),
            "approvers": needed and needed.approvers,
        }
        for one, part in parts:
            basis, figures = _basis(one, part, acknowledged[one, part], doubts[one]), day_figures(one, part.days)
            head = {"kind": "close", "asked": asdict(how)} | signer | basis
            own_matches = [match.of(part) for match in sealed_matches[one]]
            path = find_contract(session.project, one.name).path
            rolling = Rolling([reconciled[match.match.name] for match in own_matches], span)
            wanted = ToSeal(one, part, path, figures, own_matches, seen[one.name] if seen else None, head, rolling)
            written, said = seal_days(folder, wanted, closed)
            details = stamp(one) | {
                "through": str(part.last),
                "seal": written.id,
                "signs": " ".join(one.contract.signed),
            }
            details |= (
                {"fingerprint": _fingerprint(figures)} | basis | ({"signed_as": "restatement"} if how.restate else {})
            )
            plan.sealed.append(
                Sealed(one, written, Decision(one.name, "close", business_day=part.first, details=details), said)
            )
        plan.saw = as_decisions(plan.sealed)[len(plan.sealed) :]
    return plan


def reopen_days(session: DecisionSession, when: Sequence[str]) -> None:
    span, entity = _span(session, when), session.state
    entity.expect_built()
    with session.recorded:
        closed, disputed, books = entity.closed_days, contested(entity), read_books(entity)
    days = [day for day in span.days if day in closed or day in disputed]
    none_closed = "None of these days is closed." + (f" Closed: {day_runs(closed)}." if closed else "")
    causes = closable.adjustments_held(entity, books, span) if days else [none_closed]
    refuse(list(causes), f"{session.entity} {span} cannot be reopened, and nothing was recorded:")
    closes = {day: {"of": closed_at} for day, closed_at in closed.items()}
    reopened = f"{session.entity} {span}: {counted(len(days), 'closed day')} reopened."
    cancelled = [
        f"  This cancels what {one.decided_by} booked on {one.booked_on} for {day_runs(own)}."
        for one in books.adjustments
        if (own := [day for day in one.days if day in days])
    ]
    session.record(
        [
            Decision(session.entity, "reopen", business_day=date.fromisoformat(day), details=closes.get(day))
            for day in days
        ],
        [f"{reopened} What was held as period_closed is routed again.", *cancelled],
    )


def _parts(entity: EntityState, span: Span) -> list[Span]:
    """Whole periods get a seal each, so that each has a pack of its own."""
    parts = periods_of(entity, span)
    return parts if all(part.period for part in parts) else [span]


def _basis(entity: EntityState, span: Span, acknowledged: list[Json], doubts: Mapping[str, str | None]) -> Json:
    """How the days are known to be complete. Totals that do not match show nothing, and the signer answers for them."""
    unmet = any(one["name"] in TOTALS and one["entity"] == entity.name for one in acknowledged)
    totals = "" if unmet else compared(control_totals_of(entity, span.days))
    basis: Json = {"complete_by": "control_totals", "compared": totals} if totals else {"complete_by": "declaration"}
    if not (unmet or totals) and (stated := [name for name, doubt in doubts.items() if not doubt]):
        basis = {"complete_by": "stated_balances", "compared": listed(stated, 20)}
    return basis | ({"acknowledged": acknowledged} if acknowledged else {})


def _fingerprint(figures: Json) -> str:
    """Two branches that have closed the same days agree if this is the same."""
    return hashlib.sha256(json.dumps(figures, sort_keys=True).encode()).hexdigest()[:16]


def _changed_besides(session: DecisionSession, span: Span, how: Closing) -> dict[str, list[str]]:
    """The changed days that this restatement leaves out, those of the other side of a match too."""
    found: dict[str, set[str]] = {}
    with session.warehouse.what_if(None):
        for one in map(session.warehouse.entity, how.entities):
            found.setdefault(one.name, set()).update(change.business_day for change in closed_day_changes(one))
            readable = (balance for balance in balances_of(one) if balance.is_readable)
            found[one.name].update(row["_last_day"] or "" for balance in readable for row in balance.changed_lines())
            for name, days in (
                pair for match in matches_of(one) if match.is_current for pair in changed_pair_days(match).items()
            ):
                found.setdefault(name, set()).update(days)
    left = {name: sorted(days - {*span.days} if name in how.entities else days) for name, days in found.items()}
    return {name: days for name, days in left.items() if days}


def _span(session: DecisionSession, when: Sequence[str]) -> Span:
    read_days(when)
    session.expect_note()
    return find_span(session.state, when)
