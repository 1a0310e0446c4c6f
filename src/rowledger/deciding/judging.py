"""Judging decisions on deliveries before they are recorded."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rowledger.contracts.reasons import NO_RECORD_REASONS
from rowledger.decisions.seed import Decision
from rowledger.decisions.standing import batch_of
from rowledger.errors import nearest, refuse
from rowledger.warehouse.decisions import contested, decisions_file, refusals
from rowledger.warehouse.dry_run import Outcome, decided_for, next_outcomes, open_for
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.what_if import LATEST, WhatIf

_EXCLUSIONS_TO_ACCEPT = ("superseded", *NO_RECORD_REASONS)


@dataclass(frozen=True)
class Wanted:
    """A decision on one delivery or, with `reason`, on all that are quarantined for it."""

    decision: str
    raw_row_id: str = ""
    reason: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    note: str | None = None


@dataclass(frozen=True)
class Judged:
    wanted: Wanted
    held_for: str | None
    before: Outcome
    after: Outcome


def judge(entity: EntityState, recorded: WhatIf, wanted: Sequence[Wanted]) -> tuple[list[Judged], list[Wanted]]:
    """Return the decisions to record, and those that stand already. Stop with every cause if any is refused."""
    entity.expect_built()
    repaired, contract = list(dict.fromkeys(name for item in wanted for name in item.values)), entity.contract
    refuse(
        [
            f"{entity.name} has no column '{name}'. {nearest(name, contract.column)}"
            for name in repaired
            if name not in contract.column
        ]
    )
    with recorded:
        if entity.tables_behind:
            mend = f"{decisions_file(entity)} holds a refused row, to mend or remove first"
            refuse([f"{mend}: {cause}" for cause in _refused_rows(entity, new_only=False)])
        if wanted[0].reason:
            before = _chosen_by_reason(entity, wanted[0].decision, wanted[0].reason)
            wanted = [replace(wanted[0], raw_row_id=row_id) for row_id in before]
        else:
            before = next_outcomes(entity, [item.raw_row_id for item in wanted])
        disputed = contested(entity)

    new, already, causes = [], [], []
    for item in wanted:
        found = before.get(item.raw_row_id)
        if found and item.raw_row_id in disputed:
            new.append((item, _held_for(item.decision, found)))
        elif found and _stands_already(item.decision, found):
            already.append(item)
        elif found and (objection := _objection(item.decision, found)):
            causes.append(f"{item.decision} {item.raw_row_id}: {objection}.")
        else:
            new.append((item, _held_for(item.decision, found) if found else None))
    if not new:
        refuse(causes)
        return [], already

    made = [
        Decision(entity.name, one.decision, one.raw_row_id, reason=why, details=one.values or None) for one, why in new
    ]
    with recorded.plus(made):
        causes += _refused_rows(entity, new_only=True)
        if causes and any(item.raw_row_id not in before for item, _ in new) and entity.waiting_batches:
            causes.append("Some landed batches are not built, so their lines are not known yet. Run: dbt build")
        refuse(causes)
        after = next_outcomes(entity, [item.raw_row_id for item, _ in new], repaired)
    judged = [Judged(item, held_for, before[item.raw_row_id], after[item.raw_row_id]) for item, held_for in new]
    refuse(
        [
            f"accept {one.wanted.raw_row_id}: a later version supersedes it all the same. Withdraw that one."
            for one in judged
            if one.wanted.decision == "accept" and one.before.reason == one.after.reason == "superseded"
        ]
    )
    return judged, already


def _chosen_by_reason(entity: EntityState, decision: str, reason: str) -> dict[str, Outcome]:
    if reason not in entity.contract.reasons:
        refuse([f"{entity.name} has no reason '{reason}'. {nearest(reason, entity.contract.reasons)}"])
    find, words = (decided_for, "was decided for") if decision == "undo" else (open_for, "is in open quarantine as")
    if not (found := find(entity, reason)):
        refuse([f"No line of {entity.name} {words} {reason}."])
    return found


def _stands_already(decision: str, found: Outcome) -> bool:
    """A second repair adds to the first, and a second accept overrules what has come to hold the delivery since."""
    if decision == "accept" and (found.outcome == "quarantined" or found.reason in _EXCLUSIONS_TO_ACCEPT):
        return False
    return decision == found.standing and decision != "repair"


def _objection(decision: str, found: Outcome) -> str | None:
    """Why a decision makes no sense on a delivery as it stands, beyond what a build refuses."""
    if decision == "undo":
        return None if found.standing else "no decision on it stands"
    if decision in ("repair", "withdraw") or found.outcome == "quarantined":
        return None
    if decision == "accept" and found.reason in _EXCLUSIONS_TO_ACCEPT:
        return None
    if found.decided_reasons and (decision == "waive" or found.standing == "withdraw"):
        return None  # It was quarantined, and this takes back the decision that let it out.
    return f"the line is {found.outcome}{f' as {found.reason}' if found.reason else ''}, not quarantined"


def _held_for(decision: str, found: Outcome) -> str | None:
    """What holds the delivery now and, for an accept, what an accept that stands has overruled."""
    if decision == "undo":
        return None
    held = found.outcome == "quarantined"
    names = [*found.failed_rules, found.reason] if held else []
    if decision == "accept":
        names += [*found.failed_rules, *(found.decided_reasons if found.standing in ("accept", "withdraw") else [])]
        names = names or [found.reason]
    elif decision == "waive" and not held:
        names += found.decided_reasons
    return " ".join(dict.fromkeys(filter(None, names))) or None


def _refused_rows(entity: EntityState, *, new_only: bool) -> list[str]:
    """What a build would refuse, once it has taken in the batches that are landed."""
    rows = [row for row in refusals(entity) if row.decided_at == LATEST or not (new_only or row.elsewhere)]
    waiting = entity.waiting_batches if rows and not new_only else []
    return [f"{row.decision} {row.subject}: {row.problem}." for row in rows if batch_of(row.subject) not in waiting]
