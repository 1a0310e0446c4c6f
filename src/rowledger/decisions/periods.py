"""Closing, restating and reopening business days."""

import json
from datetime import date

from rowledger.decisions.asking import Desk, cut, recorded
from rowledger.decisions.seed import Decision
from rowledger.errors import UserError
from rowledger.inspection.wording import counted, listed
from rowledger.terminal import warn

_MOST_DAYS = 3_660


def close_days(desk: Desk, first: date, last: date, *, source_complete: bool, restate: bool) -> None:
    span = _span(desk, first, last)
    answer = desk.judge(
        "close",
        f"{span} cannot be {'restated' if restate else 'closed'}, and nothing was recorded:",
        recorded=json.dumps(recorded(desk.project)),
        first=first.isoformat(),
        last=last.isoformat(),
        source_complete=source_complete,
        restate=restate,
    )
    figures = answer["figures"]
    basis = {"complete_by": "declaration" if answer["declared"] else "control_totals"}
    basis |= {"signed_as": "restatement"} if restate else {}
    decisions = [
        Decision(desk.entity, "close", business_day=date.fromisoformat(day), details=own | basis)
        for day, own in figures.items()
    ]
    decisions += [Decision(desk.entity, "saw", batch_id=batch_id) for batch_id in answer["unseen"]]
    records = counted(sum(own["records"] for own in figures.values()), "record")
    signed = [
        f"  {day}: {change['difference']}" for change in answer["changes"] if (day := change["business_day"]) in figures
    ]
    heading = f"{span} is {'restated' if restate else 'closed'}: {counted(len(figures), 'day')}, {records}."
    desk.record(decisions, [heading, *cut(signed, 40)])
    if unsigned := [change["business_day"] for change in answer["changes"] if change["business_day"] not in figures]:
        warn(f"other closed days have changed too, so the verdict stays HOLD: {listed(unsigned)}.")


def reopen_days(desk: Desk, first: date, last: date) -> None:
    span = _span(desk, first, last)
    heading = f"{span} cannot be reopened, and nothing was recorded:"
    days = desk.judge("reopen", heading, first=first.isoformat(), last=last.isoformat())["days"]
    desk.record(
        [Decision(desk.entity, "reopen", business_day=date.fromisoformat(day)) for day in days],
        [f"{span}: {counted(len(days), 'closed day')} reopened. What was held as period_closed is routed again."],
    )


def _span(desk: Desk, first: date, last: date) -> str:
    if last < first:
        raise UserError(f"FROM ({first}) is after TO ({last}). Swap them.")
    if (last - first).days >= _MOST_DAYS:
        raise UserError(f"From {first} to {last} is over ten years. Check the dates, or take a shorter period.")
    desk.expect_note()
    return f"{desk.entity} {first}" + (f" to {last}" if last > first else "")
