"""Closing, restating and reopening business days."""

from collections.abc import Sequence
from datetime import date

from rowledger.closing.closable import Closing, causes_against_closing
from rowledger.closing.matches import close_matches
from rowledger.closing.reviewing import TOTALS, review, totals_of
from rowledger.decisions import seed
from rowledger.decisions.asking import Desk, cut, refuse
from rowledger.decisions.assumed import assume_recorded, contested
from rowledger.decisions.seed import Decision
from rowledger.decisions.targets import made_here, of_batch
from rowledger.errors import UserError
from rowledger.inspection.bridge import Bridges, as_lines
from rowledger.inspection.completeness import compared
from rowledger.inspection.signatures import as_acknowledged, day_runs
from rowledger.inspection.spans import Span, find_span, read_days
from rowledger.terminal import counted, warn
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, listed

_VERSION: Json = {"version": 3}
"""Of the rows of a close. Those of release 0.2 and earlier have none."""


def close_days(desk: Desk, when: Sequence[str], how: Closing) -> None:
    span, recorded, warehouse = _span(desk, when), seed.read(desk.project), desk.warehouse
    contract, days, done = warehouse.contract(desk.entity), span.days, "restated" if how.restate else "closed"
    causes = causes_against_closing(warehouse, contract, recorded, days, how)
    matches = close_matches(warehouse, desk.entity, recorded, days, carry_forward=how.carry_forward)
    reviewed = review(warehouse, contract, days, how.acknowledge)
    causes += reviewed.causes + matches.causes
    refuse(causes, f"{desk.entity} {span} cannot be {done}, and nothing was recorded:")
    # Only a restatement gets this far with a failed check, and only with the one that closed days have changed.
    held = warehouse.call("_holds", desk.entity)
    changes = warehouse.call("_closed_day_changes", contract)["changes"] if held else []
    figures = warehouse.call("_day_figures", contract, days)
    stamp = _VERSION | made_here(warehouse)
    basis = stamp | _basis(warehouse, contract, days, reviewed.acknowledged)
    basis |= {"signed_as": "restatement"} if how.restate else {}
    decisions = [
        Decision(desk.entity, "close", business_day=date.fromisoformat(day), details=own | basis)
        for day, own in figures.items()
    ]
    decisions += [
        Decision(desk.entity, "saw", batch_id=batch, details=stamp | of_batch(warehouse, desk.entity, batch))
        for batch in _unseen_batches(warehouse, desk.entity)
    ]
    records = counted(sum(own["records"] for own in figures.values()), "record")
    signed = [f"  {day}: {change['difference']}" for change in changes if (day := change["business_day"]) in figures]
    lines = [f"{desk.entity} {span} is {done}: {counted(len(figures), 'day')}, {records}."]
    lines += [f"  Complete by control totals in {basis['compared']}."] if "compared" in basis else []
    lines += [*(f"  {as_acknowledged(one)}" for one in reviewed.acknowledged), *cut(signed, 40)]
    bridge = _bridge(warehouse, contract, span, to_published=not held)
    desk.record(decisions + matches.decisions, [*lines, *bridge, *matches.lines])
    if unsigned := [change["business_day"] for change in changes if change["business_day"] not in figures]:
        warn(f"other closed days have changed too, so the verdict stays HOLD: {listed(unsigned)}.")


def reopen_days(desk: Desk, when: Sequence[str]) -> None:
    span, recorded, warehouse = _span(desk, when), seed.read(desk.project), desk.warehouse
    warehouse.expect_built(f"bronze_{desk.entity}", desk.entity)
    assume_recorded(warehouse, desk.entity, recorded)
    closed = warehouse.call("_closed_days", desk.entity)
    disputed = contested(warehouse, desk.entity)
    if not (days := [day for day in span.days if day in closed or day in disputed]):
        cause = "None of these days is closed." + (f" Closed: {day_runs(closed)}." if closed else "")
        refuse([cause], f"{desk.entity} {span} cannot be reopened, and nothing was recorded:")
    closes = {day: {"of": close["closed_at"]} for day, close in closed.items()}
    reopened = f"{desk.entity} {span}: {counted(len(days), 'closed day')} reopened."
    desk.record(
        [
            Decision(desk.entity, "reopen", business_day=date.fromisoformat(day), details=closes.get(day))
            for day in days
        ],
        [f"{reopened} What was held as period_closed is routed again."],
    )


def _basis(warehouse: Warehouse, contract: Json, days: list[str], acknowledged: list[Json]) -> Json:
    """How the days are known to be complete. Totals that do not match show nothing, and the signer answers for them."""
    unmet = any(one["name"] in TOTALS and one["entity"] == contract["entity"] for one in acknowledged)
    totals = "" if unmet else compared(totals_of(warehouse, contract, days))
    basis: Json = {"complete_by": "control_totals", "compared": totals} if totals else {"complete_by": "declaration"}
    return basis | ({"acknowledged": acknowledged} if acknowledged else {})


def _span(desk: Desk, when: Sequence[str]) -> Span:
    read_days(when)
    desk.expect_note()
    return find_span(desk.warehouse, desk.warehouse.contract(desk.entity), when)


def _bridge(warehouse: Warehouse, contract: Json, span: Span, *, to_published: bool) -> list[str]:
    """A measure is written for accepted records and may fail on the others, which must not stop a close."""
    try:
        bridges = Bridges(warehouse, contract, span).read(to_published=to_published)
        return [f"  {line}" for bridge in bridges for line in as_lines(bridge)]
    except UserError as error:
        warehouse.connect()
        return [f"  The bridge cannot be worked out: {str(error).splitlines()[0]}"]


def _unseen_batches(warehouse: Warehouse, entity: str) -> list[str]:
    """Those that no close of this target has seen, of control totals too. They tell where else the close applies."""
    target, own = warehouse.call("_json_text", "details", "target"), warehouse.call("_target_mark")
    found = f"select batch_id from decisions where decision = 'saw' and {target} = '{own}'"
    rows = warehouse.rows(f"with {warehouse.call('_decisions_step', entity)} found as ({found}) select * from found")
    seen = {row["batch_id"] for row in rows}
    totals = [file["batch_id"] for file in warehouse.call("_landed_files", f"{entity}.totals") if file["batch_id"]]
    return [batch_id for batch_id in (*warehouse.call("_batch_ids", entity), *totals) if batch_id not in seen]
