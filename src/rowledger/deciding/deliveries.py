"""Deciding on deliveries, and saying what the next build will make of it."""

from collections.abc import Sequence

from rowledger.deciding.judging import Judged, Wanted, judge
from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed, standing
from rowledger.decisions.seed import Decision, expect_readable
from rowledger.output.terminal import say, warn
from rowledger.output.wording import clipped, counted, cut, listed
from rowledger.quarantine.queue import advised_lines
from rowledger.warehouse.batches import replacements
from rowledger.warehouse.dry_run import Outcome, next_outcomes

_DONE = {"repair": "repaired", "waive": "waived", "accept": "accepted", "withdraw": "withdrawn", "undo": "undone"}
_MOST_LINES = 40


def decide(session: DecisionSession, wanted: Sequence[Wanted]) -> None:
    if not all(item.note for item in wanted):
        session.expect_note()
    asked = [
        Decision(session.entity, one.decision, one.raw_row_id, details=one.values, note=one.note) for one in wanted
    ]
    expect_readable(asked, by=session.by, note=session.note)
    judged, already = judge(session.state, session.recorded, wanted)
    with session.recorded:
        closed_days, replaced = session.state.closed_days, replacements(session.state)
        displaces, displaced_days = _displacing(session, judged)
    # Every repair is printed: only a person can see that a value is not the one that was meant.
    repairs = [_describe(one) for one in judged if one.wanted.values]
    others = [_describe(one) + displaces.get(one.wanted.raw_row_id, "") for one in judged if not one.wanted.values]
    others += [f"{item.raw_row_id} is {_DONE[item.decision]} already." for item in already]
    session.record([_decision(session.entity, one) for one in judged], [*repairs, *cut(others, _MOST_LINES)])
    still_open = [one.wanted.raw_row_id for one in judged if one.after.is_open and one.wanted.decision != "undo"]
    if still_open:
        warn(f"{counted(len(still_open), 'line stays', 'lines stay')} in quarantine: {listed(still_open)}.")
    is_repeated = any(one.after.reason == "exact_replay" for one in judged)
    if is_repeated and session.state.contract.full_extract:
        say("The same line in an earlier list gets the same decision, and that copy is the one that counts.")
    # A decision on one delivery overrules the withdrawal of its batch.
    counting = [one.wanted.raw_row_id for one in judged if one.after.reason != "withdrawn"]
    if ids := [row_id for row_id in counting if standing.batch_of(row_id) in replaced]:
        warn(
            "these lines of a replaced file are no longer withdrawn. If they count, the verdict is HOLD. "
            f"Unless that one lacks them, run: rowledger withdraw {session.entity} {' '.join(ids)}"
        )
    in_silver = {
        row.business_day for one in judged for row in _moves(one) if row.outcome == "accepted"
    } | displaced_days
    if days := sorted(day for day in closed_days if day in in_silver):
        warn(
            f"this touches closed days: {listed(days)}. If their figures change, the verdict is HOLD until you book "
            f"that in an open period, with rowledger adjust {session.entity} --into PERIOD, or sign those days anew: "
            f"rowledger close {session.entity} {days[0]} {days[-1]} --restate"
        )


def _displacing(session: DecisionSession, judged: Sequence[Judged]) -> tuple[dict[str, str], set[str | None]]:
    """Words on the record whose place each accepted line takes, and the days of those records."""
    held = ("key_conflict", "period_closed")
    ids = [one.wanted.raw_row_id for one in judged if one.wanted.decision == "accept" and one.before.reason in held]
    lines = advised_lines(session.state, ids[:_MOST_LINES]) if session.state.has("quarantine") else {}
    words = {row_id: f" {row.advice.wrong}" for row_id, row in lines.items() if row.related_raw_row_id}
    related = [lines[row_id].related_raw_row_id or "" for row_id in words]
    return words, {one.business_day for one in next_outcomes(session.state, related).values()} if related else set()


def _decision(entity: str, judged: Judged) -> Decision:
    item = judged.wanted
    return Decision(
        entity,
        item.decision,
        item.raw_row_id,
        seed.seen_mark(item.raw_row_id),
        reason=judged.held_for,
        details=item.values or None,
        note=item.note,
    )


def _moves(judged: Judged) -> list[Outcome]:
    moved = judged.wanted.values or judged.before.outcome != judged.after.outcome
    return [judged.before, judged.after] if moved else []


def _describe(judged: Judged) -> str:
    item, after = judged.wanted, judged.after
    values = ", ".join(_reading(name, text, after.typed[name]) for name, text in item.values.items())
    reasons = ", ".join(after.failed_rules) if after.is_open and after.failed_rules else after.reason
    outcome = after.outcome + (f" as {reasons}" if reasons else "")
    if item.decision == "waive":
        return f"{item.raw_row_id} waived: it stays out, {outcome}."
    what = f" ({values})" if values else f" despite {judged.held_for}" if item.decision == "accept" else ""
    return f"{item.raw_row_id} {_DONE[item.decision]}{what}: it will be {outcome}."


def _reading(name: str, text: str, typed: str | None) -> str:
    """A repair is read by its own file's spellings, so say how whenever that is not plain to see."""
    how = "" if (typed or "") == text.strip() else f", read as {'no value' if typed is None else typed}"
    return f"{name}={clipped(text, 80)!r}{how}"
