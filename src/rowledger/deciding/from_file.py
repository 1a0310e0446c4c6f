"""Deciding in bulk, from an export of the queue that was filled in."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rowledger.contracts.contract import find_contract
from rowledger.deciding.deliveries import decide
from rowledger.deciding.judging import Wanted
from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed, standing
from rowledger.errors import UserError, refuse
from rowledger.output.terminal import say, warn
from rowledger.output.wording import cut, listed
from rowledger.project import Project
from rowledger.quarantine import export
from rowledger.quarantine.filled_in import Edits, Row, compare, read_rows
from rowledger.quarantine.queue import Queued, advised_lines
from rowledger.readers.reading import Flags
from rowledger.warehouse import Warehouse
from rowledger.warehouse.batches import successors_of


def decide_from_file(session: DecisionSession, command: str, path: Path, encoding: str | None) -> None:
    edits = _edits(session.project, lambda: session.warehouse, session.entity, path, command, Flags(encoding=encoding))
    refuse(edits.refused, f"{path} is refused, and nothing was recorded:")
    passed_over = edits.passed_over + [
        f"line {listed(list(map(str, lines)))}: {column} is not as exported. Only the fix_ columns are read."
        for column, lines in edits.changed_values.items()
    ]
    if passed_over:
        warn("\n  ".join([f"in {path}:", *cut(passed_over, 20)]))
    if edits.wanted:
        decide(session, [Wanted(**vars(edit)) for edit in edits.wanted])
    else:
        say(f"Nothing to record: {path} has no new value and no new decision.")


def expect_nothing_unrecorded(project: Project, warehouse: Warehouse, entity: str, path: Path) -> None:
    """Before an export takes a file's place. What someone has typed into it must be among the decisions first."""
    if not (path.is_file() and path.stat().st_size):
        return
    try:
        edits = _edits(project, lambda: warehouse, entity, path, "repair", Flags())
    except UserError as error:
        raise UserError(f"{path} is there, and is no export that can be read. Move it, or write to another.") from error
    recorded = standing.all_of(seed.read(project), entity)
    decided, notes = standing.on_deliveries(recorded), {(row["raw_row_id"], *row["note"].split()) for row in recorded}
    new_notes = {(row_id, *note.split()) for row_id, note in edits.loose_notes.items()} - notes
    unrecorded = [
        one
        for one in edits.wanted
        if one.values or one.decision not in (row["decision"] for row in decided.get(one.raw_row_id, []))
    ]
    if unrecorded or new_notes or edits.changed_values or edits.refused or edits.passed_over:
        raise UserError(
            f"{path} has been filled in, and not all of that is recorded, so it is left as it is. "
            f"Write to another file, or first run: rowledger repair {entity} {path} --note WHY"
        )


def _edits(
    project: Project, opened: Callable[[], Warehouse], name: str, path: Path, command: str, flags: Flags
) -> Edits:
    """A line of a file that has been replaced since the export stands for the same line of the new file."""
    edits, columns = Edits(), find_contract(project, name).spec.columns
    if not (rows := read_rows(path, name, list(columns), flags, edits)):
        return edits
    entity, ids = opened().entity(name), [row.text(export.ID) for row in rows]
    entity.expect_built("quarantine")
    with opened().what_if(seed.read(project), [name]):
        successors = successors_of(entity, ids)
        deliveries = advised_lines(entity, [*ids, *filter(None, successors.values())])
    # The replacement withdrew these lines, which has its own message below.
    deliveries |= {row_id: replace(deliveries[row_id], decided_at=None) for row_id in successors.keys() & deliveries}
    rows = [_moved(row, deliveries.get(successors.get(row.text(export.ID)) or "")) for row in rows]
    compare(rows, deliveries, columns, command, edits)
    if gone := [one.raw_row_id for one in edits.wanted if one.decision != "withdraw" and one.raw_row_id in successors]:
        cure = (
            "First run: dbt build" if entity.waiting_batches else "The new file has changed or lost it. Clear that row."
        )
        edits.refused += [f"{row_id} is a line of a file that has been replaced since. {cure}" for row_id in gone]
    return edits


def _moved(row: Row, successor: Queued | None) -> Row:
    if not successor:
        return row
    is_as_exported = row.text(export.VERSION) == replace(successor, raw_row_id=row.text(export.ID)).version
    version = {export.VERSION: successor.version} if is_as_exported else {}
    return replace(row, cells=row.cells | {export.ID: successor.raw_row_id} | version)
