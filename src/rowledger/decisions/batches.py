"""Withdrawing whole batches, accepting one as right in spite of its findings, and undoing either."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rowledger.decisions import seed
from rowledger.decisions.asking import Desk, cut, refuse
from rowledger.decisions.assumed import assume_recorded, contested
from rowledger.decisions.standing import REPLACED_BY
from rowledger.decisions.targets import of_batch
from rowledger.errors import UserError
from rowledger.findings import catalogue
from rowledger.terminal import counted
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, listed

_DONE = {"withdraw": "withdrawn", "accept": "accepted"}


@dataclass(frozen=True)
class Batch:
    batch_id: str
    source_file: str
    deliveries: int

    def __str__(self) -> str:
        return f"Batch {self.batch_id} ({self.source_file}, {counted(self.deliveries, 'delivery')})"


def decide_batches(desk: Desk, decision: str, named: Sequence[str]) -> None:
    """`named` holds ids, or the names of files."""
    desk.expect_note()
    warehouse, entity = desk.warehouse, desk.entity
    batches = _built_and_landed(warehouse, entity)
    is_built = decision == "accept" and entity in warehouse.entities() and warehouse.call("_is_sound_state", entity)
    assume_recorded(warehouse, entity, seed.read(desk.project))
    decided = {row["batch_id"]: row for row in warehouse.call("_batch_decisions", entity)}
    standing = {batch_id: row["decision"] for batch_id, row in decided.items()}
    unsettled = contested(warehouse, entity) | _with_lines_back(warehouse, entity)
    new: list[Batch] = []
    already, causes = [], []
    for name in named:
        file = re.split(r"[/\\]", name)[-1]
        found = [one for one in batches if one.batch_id == name] or [one for one in batches if one.source_file == file]
        if not found:
            causes.append(f"No batch of {entity} has the id or file name '{name}'. {_meant(warehouse, name, batches)}")
        elif len(found) > 1:
            ids = ", ".join(one.batch_id for one in found[-20:])
            causes.append(f"{len(found)} batches came from {name}. Name one by its id: {ids}")
        elif decision != "accept" and found[0].batch_id in unsettled:
            new += [] if found[0] in new else found
        elif decision == "undo" and standing.get(found[0].batch_id, "undo") == "undo":
            causes.append(f"undo {name}: the batch is not withdrawn.")
        elif decision == "accept" and standing.get(found[0].batch_id) == "withdraw":
            causes.append(f"accept {name}: the batch is withdrawn. First run: rowledger undo {entity} --batch {name}")
        elif decision != "accept" and decision == standing.get(found[0].batch_id):
            already.append(found[0])
        elif found[0] not in new:
            new.append(found[0])
    refuse(causes)
    if decision == "accept":
        _accept(desk, new, warehouse.call("_acceptable_rows", entity) if is_built else None)
        return
    told = [
        f"{batch} is {_DONE.get(decision) or 'no longer ' + _DONE.get(standing[batch.batch_id], 'withdrawn')}."
        for batch in new
    ]
    told += [
        f"  Batch {old}, which it replaced, stays withdrawn. To bring that back: rowledger undo {entity} --batch {old}"
        for old, row in decided.items()
        if decision == row["decision"] == "withdraw" and row[REPLACED_BY] in (batch.batch_id for batch in new)
    ]
    decisions = []
    for batch in new:
        # Withdrawn again, a replaced file still goes only where its replacement counts.
        before = decided[batch.batch_id] if decision == standing.get(batch.batch_id) == "withdraw" else {}
        details = {REPLACED_BY: before[REPLACED_BY]} if before.get(REPLACED_BY) else {}
        details |= of_batch(warehouse, entity, batch.batch_id)
        decisions.append(seed.Decision(entity, decision, batch_id=batch.batch_id, details=details or None))
    desk.record(decisions, [*told, *(f"{batch} is {_DONE[decision]} already." for batch in already)])


def _with_lines_back(warehouse: Warehouse, entity: str) -> set[str]:
    """The withdrawn batches of which a line was decided later, and so is not withdrawn."""
    if not warehouse.call("_withdrawn_batches", entity) or not warehouse.exists(f"bronze_{entity}"):
        return set()
    rows = warehouse.rows(f"""
        with {warehouse.call("_decisions_step", entity)} {warehouse.call("_standing_steps", entity, [])}
        found as (
            select distinct _batch_id from {warehouse.relation(f"bronze_{entity}")} as bronze
            {warehouse.call("_join_standing", "bronze")}
            where decided.instant > withdrawal.instant and decided.decision <> 'withdraw'
        )
        select * from found
    """)
    return {row["_batch_id"] for row in rows}


def _accept(desk: Desk, batches: Sequence[Batch], open_rows: list[Json] | None) -> None:
    """An accept names the findings that it ends, so one that turns up later is not waved through."""
    warehouse, entity, decisions, told = desk.warehouse, desk.entity, [], []
    waiting = warehouse.call("_batches_waiting", entity)
    removes = ["mass_removal"] * bool(warehouse.contract(entity)["full_extract"])
    for batch in batches:
        if batch.batch_id in waiting:
            names, details, rows = _before_a_build(warehouse, entity, batch) + removes, None, []
        elif open_rows is None and not removes:
            raise UserError(f"The tables of {entity} are behind, so what is open is not known. Run: dbt build")
        else:
            rows = [row for row in open_rows or [] if row["batch_id"] == batch.batch_id]
            names = [row["name"] for row in rows] + removes
            details = {"evidence": [row["evidence"] for row in rows if row.get("evidence")]}
        accepts = warehouse.call("_batch_accepts", entity).get(batch.batch_id, [])
        if rows or set(names) - {name for accept in accepts for name in accept["names"]}:
            reason = " ".join(dict.fromkeys(names))
            details = (details or {}) | of_batch(warehouse, entity, batch.batch_id) or None
            decisions.append(seed.Decision(entity, "accept", batch_id=batch.batch_id, reason=reason, details=details))
            ended = [f"  In spite of {row['name']}: {row['message']}" for row in rows]
            told += [f"{batch} is accepted.", *(cut(ended, 20) or [f"  That covers {listed(reason.split(), 20)}."])]
        elif accepts:
            told.append(f"{batch} is accepted already.")
        else:
            refuse([f"{batch} has no open finding as the tables stand. To let in quarantined lines, name their ids."])
    desk.record(decisions, told)


def _before_a_build(warehouse: Warehouse, entity: str, batch: Batch) -> list[str]:
    """What the loader has said of a landed file or, if it said nothing, all that a build may find."""
    files = [file for file in warehouse.call("_landed_files", entity) if file["batch_id"] == batch.batch_id]
    noted = {
        one["name"]
        for file in warehouse.call("_counted_files", entity, files)
        for one in file["notes"].get("findings", [])
    }
    names = [name for name, one in catalogue().items() if one.about == "batch" and one.level != "note"]
    return [name for name in names if name in noted] or names


def _built_and_landed(warehouse: Warehouse, entity: str) -> list[Batch]:
    sources = [warehouse.relation(f"bronze_{entity}")] if warehouse.exists(f"bronze_{entity}") else []
    waiting = warehouse.call("_batches_waiting", entity)
    if files := [file for file in warehouse.call("_landed_files", entity) if file["batch_id"] in waiting]:
        sources.append(warehouse.call("_read_landed", files))
    taken = warehouse.call("_empty_batches", entity)
    empty = {batch_id: batch["source_file"] for batch_id, batch in taken.items()}
    if warehouse.contract(entity)["full_extract"]:
        counted_files = warehouse.call("_counted_files", entity, files)
        empty |= {file["batch_id"]: file["notes"].get("source_file") for file in counted_files if not file["row_count"]}
    return [Batch(batch_id, source_file, 0) for batch_id, source_file in empty.items()] + [
        Batch(row["_batch_id"], row["source_file"], int(row["deliveries"]))
        for source in sources
        for row in warehouse.rows(f"""
            select _batch_id, min(_source_file) as source_file, count(*) as deliveries
            from {source} group by _batch_id order by 1
        """)
    ]


def _meant(warehouse: Warehouse, name: str, batches: list[Batch]) -> str:
    latest = batches[-200:]
    known = dict.fromkeys([*(one.source_file for one in latest), *(one.batch_id for one in latest)])
    return str(warehouse.call("_nearest", name, list(known))).split(" Known: ")[0]
