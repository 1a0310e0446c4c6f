"""Reading an exported queue back from a spreadsheet, as decisions."""

from dataclasses import dataclass, field
from pathlib import Path

from rowledger.decisions import damage, export
from rowledger.decisions.deliveries import Wanted
from rowledger.decisions.queue import Queue, Queued
from rowledger.errors import UserError, nearest
from rowledger.loading.expected import Expected
from rowledger.loading.formats import read_file
from rowledger.loading.names import match_key
from rowledger.loading.reading import Flags, Refusal, excerpt

_DECISIONS = ["repair", "waive", "accept", "withdraw"]


class _AnExport(Expected):
    def misfit(self, seen: str, flags: str = "") -> Refusal:
        return Refusal(f"no header names {export.ID}. {seen} Start from: rowledger quarantine {self.entity} -o FILE")


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """By the contract's column, or by the export's own header."""
    decimal_mark: str | None
    """The spreadsheet's, as far as the file suggests one."""

    def own(self, header: str) -> str:
        return export.unguarded(self.cells.get(header, "")).strip()


@dataclass
class Edits:
    """What a file asks for. Each of `refused` and `passed_over` names its line."""

    wanted: list[Wanted] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)


def read_rows(path: Path, entity: str, columns: list[str], flags: Flags, edits: Edits) -> list[Row]:
    expected = _AnExport(entity, {export.ID: {}}, {match_key(export.ID): export.ID}, frozenset())
    with read_file(path, flags, expected) as (_, reading):
        records = [record for chunk in reading.chunks for record in chunk.to_pylist()]
    names: dict[str, str] = {}
    for name, header in reading.columns.items():
        meant = _meant(header, columns)
        if meant in names.values():
            raise UserError(f"{path}, line {reading.header_line}: two columns stand for {meant}. Remove one.")
        if meant:
            names[name] = meant
        else:
            edits.passed_over.append(f"line {reading.header_line}: the column '{header}'. {nearest(header, columns)}")
    edits.passed_over += reading.warnings
    mark = "," if "semicolon-separated" in reading.detected else "." if "comma-separated" in reading.detected else None
    rows = []
    for record in records:
        if record.get("_raw_text") is not None:
            edits.refused.append(f"line {record['_line']}: its cells do not line up with the header. Mend the line.")
        else:
            cells = {meant: record.get(name) or "" for name, meant in names.items()}
            rows.append(Row(record["_line"], cells, "." if reading.sheet else mark))
    return rows


def _meant(header: str, columns: list[str]) -> str | None:
    if header.startswith("_") and header.lower() in export.OWN_HEADERS:
        return header.lower()
    known = {match_key(name): name for name in [*export.OWN_HEADERS, *columns]}
    return known.get(match_key(header))


def compare(rows: list[Row], queue: Queue, command: str, edits: Edits) -> None:
    """Add each row's decision. Once any row is marked with one, an unmarked row is at most repaired."""
    deliveries = {delivery.raw_row_id: delivery for delivery in queue.deliveries}
    unmarked = "repair" if any(row.own(export.DECISION) for row in rows) else command
    lines: dict[str, int] = {}
    for row in rows:
        row_id, marked = row.own(export.ID), row.own(export.DECISION).lower()
        try:
            if row_id not in deliveries:
                raise damage.Doubt(f"no delivery has the raw_row_id '{row_id}'. Leave that column as it was exported")
            if lines.setdefault(row_id, row.line) != row.line:
                raise damage.Doubt(f"{row_id} is on line {lines[row_id]} too. Remove one")
            if marked and marked not in _DECISIONS:
                raise damage.Doubt(f"'{marked}' is no decision. {nearest(marked, _DECISIONS)}")
            decision = marked or unmarked
            values = _changes(row, deliveries[row_id], queue.types, edits)
            if values and (decision != "repair" or (command != "repair" and not marked)):
                raise damage.Doubt(f"{', '.join(values)} of {row_id} was edited. Undo that, or record it as a repair")
        except damage.Doubt as doubt:
            edits.refused.append(f"line {row.line}: {str(doubt).rstrip('.')}" + ("" if str(doubt)[-1] == "?" else "."))
            continue
        if values or decision != "repair":
            edits.wanted.append(Wanted(decision, row_id, values=values, note=row.own(export.NOTE) or None))


def _changes(row: Row, delivery: Queued, types: dict[str, str], edits: Edits) -> dict[str, str]:
    changes = {}
    for column in (column for column in types if column in row.cells):
        old, exported, new = delivery.values[column] or "", export.exported_cell(delivery, column), row.cells[column]
        if any(damage.is_same(was, now) for was in (old, exported) for now in (new, export.unguarded(new))):
            continue
        # No spreadsheet reads a value that was guarded for reading two ways, so a person has changed it.
        settled = f"ambiguous_{column}" in delivery.failed_rules
        new = export.unguarded(new) if types[column] == "text" else new.strip().removeprefix("'")
        if damage.is_same(old, new):
            continue
        mended = f"invalid_{column}" in delivery.failed_rules and damage.respells(old, new, delivery.marks[column])
        change = f"{column} '{excerpt(old)}' became '{excerpt(new)}'"
        if not (settled or mended) and (harm := damage.damage(old, new)):
            edits.passed_over.append(f"line {row.line}: {change} ({harm}).")
            continue
        try:
            changes[column] = damage.checked(
                old, new, types[column], mark=delivery.marks[column], sheet_mark=row.decimal_mark
            )
        except damage.Doubt as doubt:
            raise damage.Doubt(f"{change}, but {doubt}") from doubt
    changes = {column: text for column, text in changes.items() if text != delivery.values[column]}
    if changes and row.own(export.VERSION) not in ("", delivery.version):
        raise damage.Doubt(f"{delivery.raw_row_id} has other values than when it was exported. Export the queue again")
    return changes
