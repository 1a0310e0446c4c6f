"""Deciding in bulk, from an export that was edited in a spreadsheet."""

import codecs
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rowledger.contracts.contract import find_contract
from rowledger.decisions import export, seed, standing
from rowledger.decisions.asking import Desk, cut, refuse
from rowledger.decisions.assumed import assume_nothing, assume_recorded
from rowledger.decisions.deliveries import decide
from rowledger.decisions.edited import Edits, Row, compare, read_rows
from rowledger.decisions.queue import Queued, read_queue
from rowledger.decisions.replaced import heirs_of
from rowledger.errors import UserError
from rowledger.project import Project
from rowledger.readers.reading import Flags
from rowledger.terminal import say, warn
from rowledger.warehouse import Warehouse


def decide_from_file(desk: Desk, command: str, path: Path, encoding: str | None) -> None:
    try:
        flags = Flags(encoding=encoding and codecs.lookup(encoding).name.removesuffix("-sig"))
    except LookupError as error:
        raise UserError(f"'{encoding}' is no encoding. Try utf-8, utf-16, cp1252 or cp1250.") from error
    edits = _edits(desk.project, lambda: desk.warehouse, desk.entity, path, command, flags)
    refuse(edits.refused, f"{path} is refused, and nothing was recorded:")
    if edits.doubtful or edits.passed_over:
        warn(
            f"in {path}, these are not taken as repairs. "
            f"If one was meant: rowledger repair {desk.entity} ID column=value\n  "
            + "\n  ".join([*edits.doubtful, *cut(edits.passed_over, 20)])
        )
    if edits.wanted:
        decide(desk, edits.wanted)
    else:
        say(f"Nothing to record: {path} changes no value and marks no decision.")


def expect_nothing_unrecorded(project: Project, warehouse: Warehouse, entity: str, path: Path) -> None:
    """Before an export takes a file's place. What someone has typed into it must be among the decisions first."""
    if not (path.is_file() and path.stat().st_size):
        return
    cure = f"Write to another file, or first run: rowledger repair {entity} {path} --note WHY"
    try:
        edits = _edits(project, lambda: warehouse, entity, path, "repair", Flags())
    except UserError as error:
        raise UserError(f"{path} is there, and is no export that can be read. Move it, or write to another.") from error
    assume_nothing(warehouse)
    decided = standing.on_deliveries(standing.all_of(seed.read(project), entity))
    unrecorded = [
        one
        for one in edits.wanted
        if one.values or one.decision not in (row["decision"] for row in decided.get(one.raw_row_id, []))
    ]
    if unrecorded or edits.doubtful or edits.refused or edits.loose_notes:
        raise UserError(f"{path} has been filled in, and not all of that is recorded, so it is left as it is. {cure}")


def _edits(
    project: Project, opened: Callable[[], Warehouse], entity: str, path: Path, command: str, flags: Flags
) -> Edits:
    """A line of a file that has been replaced since the export stands for the same line of the new file."""
    edits = Edits()
    if not (rows := read_rows(path, entity, list(find_contract(project, entity).keys.columns), flags, edits)):
        return edits
    warehouse, ids = opened(), [row.own(export.ID) for row in rows]
    warehouse.expect_built(f"bronze_{entity}", entity)
    assume_recorded(warehouse, entity, seed.read(project))
    heirs = heirs_of(warehouse, entity, ids)
    queue = read_queue(project, warehouse, entity, ids=[*ids, *filter(None, heirs.values())])
    deliveries = {delivery.raw_row_id: delivery for delivery in queue.deliveries}
    compare([_moved(row, deliveries.get(heirs.get(row.own(export.ID)) or "")) for row in rows], queue, command, edits)
    if gone := [one.raw_row_id for one in edits.wanted if one.decision != "withdraw" and one.raw_row_id in heirs]:
        is_built = not warehouse.call("_batches_waiting", entity)
        cure = "The new file has changed or lost it. Clear that row." if is_built else "First run: dbt build"
        edits.refused += [f"{row_id} is a line of a file that has been replaced since. {cure}" for row_id in gone]
    return edits


def _moved(row: Row, heir: Queued | None) -> Row:
    if not heir:
        return row
    is_as_exported = row.own(export.VERSION) == replace(heir, raw_row_id=row.own(export.ID)).version
    return replace(
        row, cells=row.cells | {export.ID: heir.raw_row_id} | ({export.VERSION: heir.version} if is_as_exported else {})
    )
