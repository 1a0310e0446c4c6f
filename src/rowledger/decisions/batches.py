"""Withdrawing whole batches, accepting what a full extract removes, and undoing either."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rowledger.decisions import seed
from rowledger.decisions.asking import Desk, refuse
from rowledger.decisions.assumed import assume_recorded
from rowledger.terminal import counted
from rowledger.warehouse import Warehouse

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
    if decision == "accept" and not warehouse.contract(entity)["full_extract"]:
        refuse([f"--batch accepts what a full extract removes, and {entity} has none. Name the deliveries."])
    batches = _built_and_landed(warehouse, entity)
    assume_recorded(warehouse, entity, seed.read(desk.project))
    standing = {row["batch_id"]: row["decision"] for row in warehouse.call("_batch_decisions", entity)}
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
        elif decision == "undo" and standing.get(found[0].batch_id, "undo") == "undo":
            causes.append(f"undo {name}: the batch is not withdrawn.")
        elif decision == "accept" and standing.get(found[0].batch_id) == "withdraw":
            causes.append(f"accept {name}: the batch is withdrawn. First run: rowledger undo {entity} --batch {name}")
        elif decision == standing.get(found[0].batch_id):
            already.append(found[0])
        elif found[0] not in new:
            new.append(found[0])
    refuse(causes)
    told = [
        f"{batch} is {'no longer ' + _DONE[standing[batch.batch_id]] if decision == 'undo' else _DONE[decision]}."
        for batch in new
    ]
    desk.record(
        [seed.Decision(entity, decision, batch_id=batch.batch_id) for batch in new],
        [*told, *(f"{batch} is {_DONE[decision]} already." for batch in already)],
    )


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
