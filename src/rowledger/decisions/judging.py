"""Judging decisions on deliveries before they are recorded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rowledger.contracts.reasons import NO_RECORD_REASONS
from rowledger.decisions import seed
from rowledger.decisions.asking import refuse
from rowledger.decisions.assumed import LATEST, assume_made, assume_recorded, contested
from rowledger.decisions.foreseen import Foreseen, foresee
from rowledger.warehouse import Warehouse
from rowledger.wording import Json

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
    before: Foreseen
    after: Foreseen


def judge(
    warehouse: Warehouse, entity: str, recorded: Sequence[seed.Row], wanted: Sequence[Wanted]
) -> tuple[list[Judged], list[Wanted]]:
    """Return the decisions to record, and those that stand already. Stop with every cause if any is refused."""
    contract = warehouse.contract(entity)
    warehouse.expect_built(f"bronze_{entity}", entity)
    repaired = list(dict.fromkeys(name for item in wanted for name in item.values))
    refuse(_unknown_names(warehouse, contract, repaired, [item.reason for item in wanted if item.reason]))
    assume_recorded(warehouse, entity, recorded)
    if warehouse.call("_tables_behind", entity):
        file = warehouse.call("_decisions_node")["original_file_path"]
        mend = f"{file} holds a refused row, to mend or remove first"
        refuse([f"{mend}: {_told(row)}" for row in _refused_rows(warehouse, contract)])

    if wanted[0].reason:
        before = _chosen_by_reason(warehouse, contract, wanted[0].decision, wanted[0].reason)
        wanted = [replace(wanted[0], raw_row_id=row_id) for row_id in before]
    else:
        before = foresee(warehouse, contract, _one_of(warehouse, wanted))

    new, already, causes, disputed = [], [], [], contested(warehouse, entity)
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
    if new:
        made = [
            seed.Decision(entity, item.decision, item.raw_row_id, reason=held_for, details=item.values or None)
            for item, held_for in new
        ]
        assume_made(warehouse, entity, made)
        causes += [_told(row) for row in _refused_rows(warehouse, contract) if row["decided_at"] == LATEST]
    if causes and any(item.raw_row_id not in before for item, _ in new) and warehouse.call("_batches_waiting", entity):
        causes.append("Some landed batches are not built, so their deliveries are not known yet. Run: dbt build")
    refuse(causes)

    after = foresee(warehouse, contract, _one_of(warehouse, (item for item, _ in new)), repaired) if new else {}
    judged = [Judged(item, held_for, before[item.raw_row_id], after[item.raw_row_id]) for item, held_for in new]
    refuse(
        [
            f"accept {one.wanted.raw_row_id}: a later version supersedes it all the same. Withdraw that one."
            for one in judged
            if one.wanted.decision == "accept" and one.before.reason == one.after.reason == "superseded"
        ]
    )
    return judged, already


def _unknown_names(warehouse: Warehouse, contract: Json, columns: list[str], reasons: list[str]) -> list[str]:
    return [
        f"{contract['entity']} has no {kind} '{name}'. {warehouse.call('_nearest', name, known)}"
        for kind, names, known in (("column", columns, contract["column"]), ("reason", reasons, contract["reasons"]))
        for name in names
        if name not in known
    ]


def _chosen_by_reason(warehouse: Warehouse, contract: Json, decision: str, reason: str) -> dict[str, Foreseen]:
    if decision == "undo":
        words = "was decided for"
        condition = f"instr(' ' || _decided_reason || ' ', {warehouse.literal(f' {reason} ')}) > 0"
        condition += " and _decision <> 'undo'"
    else:
        words = "is in open quarantine as"
        condition = warehouse.call("_has_status", contract, "open")
        condition += f" and _reason = {warehouse.literal(reason)}"
    if not (found := foresee(warehouse, contract, condition)):
        refuse([f"No delivery of {contract['entity']} {words} {reason}."])
    return found


def _one_of(warehouse: Warehouse, wanted: Iterable[Wanted]) -> str:
    return f"raw_row_id in ({warehouse.literals(item.raw_row_id for item in wanted)})"


def _stands_already(decision: str, found: Foreseen) -> bool:
    """A second repair adds to the first, and a second accept overrules what has come to hold the delivery since."""
    if decision == "accept" and (found.outcome == "quarantined" or found.reason in _EXCLUSIONS_TO_ACCEPT):
        return False
    return decision == found.standing and decision != "repair"


def _objection(decision: str, found: Foreseen) -> str | None:
    """Why a decision makes no sense on a delivery as it stands, beyond what a build refuses."""
    if decision == "undo":
        return None if found.standing else "no decision on it stands"
    if decision in ("repair", "withdraw") or found.outcome == "quarantined":
        return None
    if decision == "accept" and found.reason in _EXCLUSIONS_TO_ACCEPT:
        return None
    if found.decided_reasons and (decision == "waive" or found.standing == "withdraw"):
        return None  # It was quarantined, and this takes back the decision that let it out.
    return f"the delivery is {found.outcome}{f' as {found.reason}' if found.reason else ''}, not quarantined"


def _held_for(decision: str, found: Foreseen) -> str | None:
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


def _refused_rows(warehouse: Warehouse, contract: Json) -> list[Json]:
    """What a build would refuse, once it has taken in the batches that are landed."""
    rows = warehouse.rows(f"{warehouse.call('_refusals', contract)} order by decided_at, subject")
    waiting = warehouse.call("_batches_waiting", contract["entity"]) if rows else []
    return [
        row
        for row in rows
        if row["decided_at"] == LATEST or not (row["elsewhere"] or row["subject"].split("-")[0] in waiting)
    ]


def _told(refusal: Json) -> str:
    return f"{refusal['decision']} {refusal['subject']}: {refusal['problem']}."
