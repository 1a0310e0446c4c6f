"""Reading an exported queue back from a spreadsheet, as decisions."""

from dataclasses import dataclass, field
from pathlib import Path

from rowledger.contracts.columns import Column
from rowledger.contracts.keys import Keys
from rowledger.decisions import damage, export
from rowledger.decisions.judging import Wanted
from rowledger.decisions.queue import Queue, Queued
from rowledger.errors import UserError, nearest
from rowledger.headers import match_key
from rowledger.readers.expected import Expected
from rowledger.readers.formats import read_file
from rowledger.readers.reading import Flags, Refusal, excerpt
from rowledger.sheets import unguarded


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
    numbers: frozenset[str] = frozenset()
    """The cells that the workbook holds as numbers, not as text."""

    def own(self, header: str) -> str:
        return unguarded(self.cells.get(header, "")).strip()


@dataclass
class Edits:
    """What a file asks for. Each of `refused`, `passed_over` and `doubtful` names its line."""

    wanted: list[Wanted] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)
    """Passed over too, though a person may have meant them."""
    loose_notes: list[int] = field(default_factory=list)
    """The lines that have a note and nothing else."""


def read_rows(path: Path, entity: str, columns: list[str], flags: Flags, edits: Edits) -> list[Row]:
    expected = _AnExport(entity, Keys.model_construct(columns={export.ID: Column.model_validate({"type": "text"})}))
    with read_file(path, flags, expected) as (_, reading):
        chunks = list(reading.chunks)
    records = [record for chunk in reading.mended(lambda: chunks) or chunks for record in chunk.to_pylist()]
    names: dict[str, str] = {}
    for name, header in reading.columns.items():
        meant = _meant(header, columns)
        if meant in names.values():
            raise UserError(f"{path}, line {reading.header_line}: two columns stand for {meant}. Remove one.")
        if meant:
            names[name] = meant
        else:
            edits.passed_over.append(f"line {reading.header_line}: the column '{header}'. {nearest(header, columns)}")
    edits.passed_over += [finding.message for finding in reading.findings]
    mark = {";": ",", ",": "."}.get(reading.delimiter or "")
    rows = []
    for record in records:
        if record.get("_raw_text") is not None:
            edits.refused.append(f"line {record['_line']}: its cells do not line up with the header. Mend the line.")
        else:
            cells = {meant: record.get(name) or "" for name, meant in names.items()}
            numbers = frozenset(meant for name, meant in names.items() if f",{name}," in (record.get("_native") or ""))
            rows.append(Row(record["_line"], cells, "." if reading.sheet else mark, numbers))
    return rows


def _meant(header: str, columns: list[str]) -> str | None:
    if header.startswith("_") and header.lower() in export.OWN_HEADERS:
        return header.lower()
    fixes = [export.fix_header(column, columns) for column in columns]
    known = {match_key(name): name for name in [*export.OWN_HEADERS, *fixes, *columns]}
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
            if marked and marked not in export.DECISIONS:
                raise damage.Doubt(f"'{marked}' is no decision. {nearest(marked, export.DECISIONS)}")
            decision = marked or unmarked
            if any(export.fix_header(column, queue.types) in row.cells for column in queue.types):
                values, doubtful = _fixes(row, deliveries[row_id], queue.types, marked), dict[str, str]()
            else:
                values, doubtful = _changes(row, deliveries[row_id], queue.types, edits)
            if values and row.own(export.VERSION) not in ("", deliveries[row_id].version):
                raise damage.Doubt(f"{row_id} has other values than when it was exported. Export the queue again")
            if doubtful and (values or marked or decision != "repair"):
                raise damage.Doubt(_either_or(queue.entity, row_id, doubtful))
            if values and (decision != "repair" or (command != "repair" and not marked)):
                raise damage.Doubt(f"{', '.join(values)} of {row_id} was edited. Undo that, or record it as a repair")
        except damage.Doubt as doubt:
            edits.refused.append(f"line {row.line}: {str(doubt).rstrip('.')}" + ("" if str(doubt)[-1] == "?" else "."))
            continue
        edits.doubtful += [f"line {row.line}: {change}." for change in doubtful.values()]
        if values or decision != "repair":
            edits.wanted.append(Wanted(decision, row_id, values=values, note=row.own(export.NOTE) or None))
        elif row.own(export.NOTE) and row.own(export.VERSION) == deliveries[row_id].version:
            edits.loose_notes.append(row.line)


def _either_or(entity: str, row_id: str, doubtful: dict[str, str]) -> str:
    return (
        f"{' and '.join(doubtful.values())}. That may be a correction or the spreadsheet's doing, so the rest of the "
        f"row cannot be taken. If it is a correction, remove the row and run: rowledger repair {entity} {row_id} "
        f"{' '.join(f'{column}=VALUE' for column in doubtful)}. If not, delete the column {' and '.join(doubtful)} "
        "from the file, or put the old text back in a cell formatted as text"
    )


def _changes(row: Row, delivery: Queued, types: dict[str, str], edits: Edits) -> tuple[dict[str, str], dict[str, str]]:
    """Return the new text of each edited column, and what became of those that may or may not have been edited."""
    changes, doubtful = {}, {}
    for column in (column for column in types if column in row.cells):
        old, exported, new = delivery.values[column] or "", export.exported_cell(delivery, column), row.cells[column]
        if any(damage.is_same(was, now) for was in (old, exported) for now in (new, unguarded(new))):
            continue
        # No spreadsheet reads a value that was guarded for reading two ways, so a person has changed it.
        settled = f"ambiguous_{column}" in delivery.failed_rules
        new = unguarded(new) if types[column] == "text" else new.strip().removeprefix("'")
        if damage.is_same(old, new):
            continue
        mark = delivery.marks[column]
        mended = f"invalid_{column}" in delivery.failed_rules and damage.respells(old, new, mark, row.decimal_mark)
        change = f"{column} '{excerpt(old)}' became '{excerpt(new)}'"
        if not (settled or mended) and (harm := damage.damage(old, new)):
            misspelt = {f"invalid_{column}", f"unexpected_{column}"}.intersection(delivery.failed_rules)
            if misspelt or damage.may_be_meant(old, new, types[column], mark):
                doubtful[column] = f"{change} ({harm})"
            else:
                edits.passed_over.append(f"line {row.line}: {change} ({harm}).")
            continue
        try:
            changes[column] = damage.checked(old, new, types[column], mark=mark, sheet_mark=row.decimal_mark)
        except damage.Doubt as doubt:
            raise damage.Doubt(f"{change}, but {doubt}") from doubt
    return {column: text for column, text in changes.items() if text != delivery.values[column]}, doubtful


def _fixes(row: Row, delivery: Queued, types: dict[str, str], marked: str) -> dict[str, str]:
    """Return what stands in the fix_ cells. Whatever is there was typed by a person."""
    fixes, is_as_exported = {}, row.own(export.VERSION) == delivery.version
    for column, kind in types.items():
        header, old = export.fix_header(column, types), export.as_shown(delivery, column)
        shown, new = row.cells.get(column, old), row.cells.get(header, "").strip()
        if is_as_exported and not damage.is_same(old, shown) and not damage.damage(old, shown):
            raise damage.Doubt(
                f"{column} was edited where it is only shown. Put it back, and type the value under {header}"
            )
        if new.lower() == export.EMPTY:
            fixes[column] = ""
        elif new and header in row.numbers and kind == "text":
            raise damage.Doubt(
                f"{header} holds the number {new}, so digits may be lost. Type it again, with an ' before it"
            )
        elif new:
            try:
                marks = {"mark": delivery.marks[column], "sheet_mark": "." if header in row.numbers else None}
                fixes[column] = damage.checked(old, new, kind, **marks)
            except damage.Doubt as doubt:
                raise damage.Doubt(f"{header} is '{excerpt(new)}', but {doubt}") from doubt
    if marked == "repair" and not fixes:
        raise damage.Doubt("it is marked repair, and no fix_ cell has a value. Type one, or choose another decision")
    return {column: text for column, text in fixes.items() if text != (delivery.values[column] or "")}
