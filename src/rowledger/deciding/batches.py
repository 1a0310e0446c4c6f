"""Withdrawing whole batches, accepting one as right in spite of its findings, and undoing either."""

import re
from collections.abc import Sequence

from rowledger.deciding.session import DecisionSession
from rowledger.decisions.seed import Decision
from rowledger.decisions.standing import REPLACED_BY
from rowledger.errors import UserError, nearest, refuse
from rowledger.findings import catalogue
from rowledger.output.wording import counted, cut, listed
from rowledger.warehouse import batches as stored
from rowledger.warehouse.batches import Batch, BatchDecision
from rowledger.warehouse.decisions import batch_details, contested
from rowledger.warehouse.entity import EntityState

_DONE = {"withdraw": "withdrawn", "accept": "accepted"}


def decide_batches(session: DecisionSession, decision: str, named: Sequence[str]) -> None:
    """`named` holds ids, or the names of files."""
    session.expect_note()
    entity, batches = session.state, stored.read_batches(session.state)
    with session.recorded:
        decided = stored.batch_decisions(entity)
        # These may be decided again, whatever stands on them.
        unsettled = set() if decision == "accept" else contested(entity) | stored.partly_withdrawn(entity)
        new: dict[Batch, None] = {}
        already, causes = [], []
        for name in named:
            file = re.split(r"[/\\]", name)[-1]
            found = [one for one in batches if one.batch_id == name]
            found = found or [one for one in batches if one.source_file == file]
            standing = decided[found[0].batch_id].decision if found and found[0].batch_id in decided else "undo"
            if not found:
                known = (word for one in batches[-200:] for word in (one.source_file, one.batch_id))
                causes.append(
                    f"No batch of {entity.name} has the id or file name '{name}'. {nearest(name, known, listing=False)}"
                )
            elif len(found) > 1:
                ids = ", ".join(one.batch_id for one in found[-20:])
                causes.append(f"{len(found)} batches came from {name}. Name one by its id: {ids}")
            elif decision == "accept" and standing == "withdraw":
                causes.append(
                    f"accept {name}: the batch is withdrawn. First run: rowledger undo {entity.name} --batch {name}"
                )
            elif decision == "accept" or decision != standing or found[0].batch_id in unsettled:
                new[found[0]] = None
            elif decision == "undo":
                causes.append(f"undo {name}: the batch is not withdrawn.")
            else:
                already.append(f"{_called(found[0])} is withdrawn already.")
        refuse(causes)
        decisions, lines = (
            _accept(entity, [*new]) if decision == "accept" else _withdraw_or_undo(entity, decision, [*new], decided)
        )
    session.record(decisions, lines + already)


def _called(batch: Batch) -> str:
    return f"Batch {batch.batch_id} ({batch.source_file}, {counted(batch.deliveries, 'line')})"


def _withdraw_or_undo(
    entity: EntityState, decision: str, batches: Sequence[Batch], decided: dict[str, BatchDecision]
) -> tuple[list[Decision], list[str]]:
    decisions, lines = [], []
    for batch in batches:
        before = decided.get(batch.batch_id) or BatchDecision(batch.batch_id, "undo", None)
        details = batch_details(entity, batch.batch_id)
        if decision == before.decision == "withdraw" and before.replaced_by:
            # Withdrawn again, a replaced file still goes only where its replacement counts.
            details = {REPLACED_BY: before.replaced_by} | details
        decisions.append(Decision(entity.name, decision, batch_id=batch.batch_id, details=details or None))
        lines.append(
            f"{_called(batch)} is {_DONE.get(decision) or 'no longer ' + _DONE.get(before.decision, 'withdrawn')}."
        )
        lines += [
            f"  Batch {old}, which it replaced, stays withdrawn. "
            f"To bring that back: rowledger undo {entity.name} --batch {old}"
            for old, one in decided.items()
            if decision == one.decision == "withdraw" and one.replaced_by == batch.batch_id
        ]
    return decisions, lines


def _accept(entity: EntityState, batches: Sequence[Batch]) -> tuple[list[Decision], list[str]]:
    """An accept names the findings that it ends, so one that turns up later is not waved through."""
    decisions, lines, waiting = [], [], entity.waiting_batches
    removes = ["mass_removal"] if entity.contract.full_extract else []
    open_rows = stored.open_batch_findings(entity) if entity.has_models and entity.silver_is_current else None
    for batch in batches:
        if batch.batch_id in waiting:
            names, details, rows = _before_a_build(entity, batch) + removes, {}, []
        elif open_rows is None and not removes:
            raise UserError(f"The tables of {entity.name} are behind, so what is open is not known. Run: dbt build")
        else:
            rows = [row for row in open_rows or [] if row.batch_id == batch.batch_id]
            names = [row.name for row in rows] + removes
            details = {"evidence": [row.evidence for row in rows if row.evidence]}
        accepted, names = stored.accepted_findings(entity, batch.batch_id), list(dict.fromkeys(names))
        if rows or set(names) - accepted:
            recorded = {**details, **batch_details(entity, batch.batch_id)} or None
            decisions.append(
                Decision(entity.name, "accept", None, batch.batch_id, reason=" ".join(names), details=recorded)
            )
            ended = [f"  In spite of {row.name}: {row.message}" for row in rows]
            lines += [f"{_called(batch)} is accepted.", *(cut(ended, 20) or [f"  That covers {listed(names, 20)}."])]
        elif accepted:
            lines.append(f"{_called(batch)} is accepted already.")
        else:
            refuse(
                [
                    f"{_called(batch)} has no open finding as the tables stand. "
                    "To let in quarantined lines, name their ids."
                ]
            )
    return decisions, lines


def _before_a_build(entity: EntityState, batch: Batch) -> list[str]:
    """What the loader has found in a landed file or, if it found nothing, all that a build may find."""
    names = [name for name, one in catalogue().items() if one.about == "batch" and one.level != "note"]
    found = stored.found_by_load(entity, batch.batch_id)
    return [name for name in names if name in found] or names
