"""Reading an exported queue back. Only what stands under `_decision`, `_note` and the `fix_` columns is taken."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rowledger.contracts.columns import Column
from rowledger.contracts.spec import ContractSpec
from rowledger.errors import UserError, nearest
from rowledger.output.sheets import unguarded
from rowledger.quarantine import export
from rowledger.quarantine.queue import Queued
from rowledger.readers.expected import Expected
from rowledger.readers.file import read_file
from rowledger.readers.reading import Flags, Refusal, excerpt
from rowledger.values import readings
from rowledger.values.headers import match_key

_SPREADSHEET_DIGITS = 15
"""A spreadsheet keeps this many digits of a number, and turns the rest into zeros."""
_EXPONENT = re.compile(r"[-+]?\d+(?:[.,]\d+)?E[-+]\d+", re.IGNORECASE)
_LOST_LETTERS = "letters were lost to an encoding. Type them again, and save as CSV UTF-8."


class _AnExport(Expected):
    def misfit(self, seen: str, flags: str = "") -> Refusal:
        return Refusal(f"no header names {export.ID}. {seen} Start from: rowledger quarantine {self.entity} -o FILE")


class _BadRow(Exception):
    """The message says why, and the cure."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """By the export's header."""
    numbers: frozenset[str]
    """The cells that a workbook holds as numbers, not as text."""
    is_locked: bool
    """Whether it is of the exported workbook, in which no program changes a cell by itself."""

    def text(self, header: str) -> str:
        return unguarded(self.cells.get(header, "")).strip()


@dataclass(frozen=True)
class Edit:
    decision: str
    raw_row_id: str
    values: dict[str, str]
    note: str | None


@dataclass
class Edits:
    """What a file asks for. Each of `refused` and `passed_over` names its line."""

    wanted: list[Edit] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    changed_values: dict[str, list[int]] = field(default_factory=dict)
    """For each column that is only shown, the lines on which the spreadsheet may have reformatted it."""
    loose_notes: dict[str, str] = field(default_factory=dict)
    """The notes of the rows that ask for nothing new, by id."""


def read_rows(path: Path, entity: str, columns: list[str], flags: Flags, edits: Edits) -> list[Row]:
    spec = ContractSpec.model_construct(columns={export.ID: Column.model_validate({"type": "text"})})
    with read_file(path, flags, _AnExport(entity, spec)) as (_, reading):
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
    has_fixes = any(export.fix_header(column, columns) in names.values() for column in columns)
    if not has_fixes and any(names.get(name) not in export.OWN_HEADERS for name in reading.columns):
        raise UserError(
            f"{path}, line {reading.header_line}: it has no fix_ column, and values that are edited in place are not "
            f"read, so nothing was recorded. Type your corrections under the fix_ columns of a new export: "
            f"rowledger quarantine {entity} -o new.csv"
        )
    edits.passed_over += [finding.message for finding in reading.findings]
    rows = []
    for record in records:
        if record.get("_raw_text") is not None:
            edits.refused.append(f"line {record['_line']}: its cells do not line up with the header. Mend the line.")
        else:
            cells = {meant: record.get(name) or "" for name, meant in names.items()}
            numbers = frozenset(meant for name, meant in names.items() if f",{name}," in (record.get("_native") or ""))
            rows.append(Row(record["_line"], cells, numbers, reading.sheet == export.SHEET))
    return rows


def _meant(header: str, columns: list[str]) -> str | None:
    if header.startswith("_") and header.lower() in export.OWN_HEADERS:
        return header.lower()
    fixes = [export.fix_header(column, columns) for column in columns]
    known = {match_key(name): name for name in [*export.OWN_HEADERS, *fixes, *columns]}
    return known.get(match_key(header))


def compare(
    rows: list[Row], deliveries: Mapping[str, Queued], columns: Mapping[str, Column], command: str, edits: Edits
) -> None:
    """Add each row's decision. If any row has a `_decision`, the rows without one only have their fixes applied."""
    unmarked = "repair" if any(row.text(export.DECISION) for row in rows) else command
    lines: dict[str, int] = {}
    for row in rows:
        row_id, marked = row.text(export.ID), row.text(export.DECISION).lower()
        try:
            if not (delivery := deliveries.get(row_id)):
                raise _BadRow(f"no line has the raw_row_id '{row_id}'. Leave that column as it was exported.")
            if lines.setdefault(row_id, row.line) != row.line:
                raise _BadRow(f"{row_id} is on line {lines[row_id]} too. Remove one.")
            if marked and marked not in export.DECISIONS:
                raise _BadRow(f"'{marked}' is no decision. {nearest(marked, export.DECISIONS)}")
            decision, values = marked or unmarked, _fixes(row, delivery, columns)
            if marked == "repair" and not values:
                raise _BadRow(
                    "it is marked repair, and no fix_ cell has a value. Type one, or choose another decision."
                )
            values = {column: text for column, text in values.items() if text != (delivery.values[column] or "")}
            # A row with no _version cannot show that its author knew of an earlier decision.
            version = row.text(export.VERSION)
            is_as_exported = version == delivery.version if version else not delivery.decided_at
            if not is_as_exported and (values or decision not in ("repair", delivery.decided_as)):
                raise _BadRow(
                    f"{row_id} has been decided since this export. Export the queue again, and keep _version."
                )
            if values and (decision != "repair" or (command != "repair" and not marked)):
                raise _BadRow(
                    f"{', '.join(values)} of {row_id} was edited. Clear its fix_ cell, or mark the row repair."
                )
            # After a repair, the row shows values that the delivery no longer has.
            if is_as_exported or version.partition("-")[0] == delivery.version.partition("-")[0]:
                _note_changed_values(row, delivery, decision, values, columns, edits)
        except _BadRow as fault:
            edits.refused.append(f"line {row.line}: {fault}")
            continue
        if is_as_exported and (values or decision != "repair"):
            edits.wanted.append(Edit(decision, row_id, values, row.text(export.NOTE) or None))
        elif row.text(export.NOTE):
            edits.loose_notes[row_id] = row.text(export.NOTE)
            if is_as_exported:
                edits.passed_over.append(f"line {row.line}: it has a note, and no decision or fix.")


def _note_changed_values(
    row: Row, delivery: Queued, decision: str, fixes: Mapping[str, str], columns: Mapping[str, Column], edits: Edits
) -> None:
    """A correction that was typed in the wrong column must not be lost in silence."""
    for column, value in delivery.values.items():
        shown, fix = _plain(export.as_shown(value)), export.fix_header(column, delivery.values)
        if column not in row.cells or shown in (_plain(row.cells[column]), _plain(row.text(column))):
            continue
        if row.is_locked:
            raise _BadRow(f"{column} was edited where it is only shown. Put it back, and type the value under {fix}.")
        old, new, reader = value or "", row.text(column), columns[column].type.kind.reader
        if reader == "number" and {*readings.numbers(new).values()} == {readings.number(old, delivery.marks[column])}:
            continue
        is_another = reader == "number" or not _may_be_reformatted(old, new, is_day=reader in ("date", "timestamp"))
        would_count = decision == "accept" or (bool(fixes) and column not in fixes)
        is_at_fault = decision == "accept" and column in delivery.advice.columns + delivery.advice.reads
        if would_count and (is_another or is_at_fault):
            raise _BadRow(
                f"{column} is not as exported, and the {decision} would count '{excerpt(old)}'. To correct it, "
                f"use {fix} and mark the row repair. If the spreadsheet changed it, delete the column {column}."
            )
        if is_another:
            edits.passed_over.append(f"line {row.line}: {column} is '{excerpt(new)}', not '{excerpt(old)}'. Use {fix}.")
        else:
            edits.changed_values.setdefault(column, []).append(row.line)


def _may_be_reformatted(old: str, new: str, is_day: bool) -> bool:
    """Whether a spreadsheet may have made `new` of `old` by itself, as it makes 7 of 007, and never P1 of P2."""
    if is_day:
        return bool(_days(old) & _days(new))
    if {*readings.numbers(old).values()} & {*readings.numbers(new).values()}:
        return True
    if old.isdecimal() and new.isdecimal():
        return len(old) > _SPREADSHEET_DIGITS
    is_converted = readings.days(new) or _EXPONENT.fullmatch(new) or new.startswith("#")
    return bool(is_converted and not old.isalpha()) or old.lower() == new.lower() or _has_lost_letters(old, new)


def _has_lost_letters(old: str, new: str) -> bool:
    return "\ufffd" in new or (new.count("?") > old.count("?") and not old.isascii())


def _days(text: str) -> set[tuple[int, int, int]]:
    return {(year % 100, month, day) for year, month, day in readings.days(text)}


def _plain(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


def _fixes(row: Row, delivery: Queued, columns: Mapping[str, Column]) -> dict[str, str]:
    fixes = {}
    for name, column in columns.items():
        header = export.fix_header(name, columns)
        if text := row.text(header):
            try:
                fixes[name] = _checked(text, column.type.kind.reader, delivery.marks[name], header in row.numbers)
                if _has_lost_letters(delivery.values[name] or "", text):
                    raise _BadRow(_LOST_LETTERS)
            except _BadRow as fault:
                raise _BadRow(f"{header} is '{excerpt(text)}', but {fault}") from fault
    return fixes


def _checked(text: str, reader: str, mark: str | None, is_number: bool) -> str:
    """Return the text to record for a fix_ cell. `mark` is the decimal mark by which its delivery is read."""
    if text.lower() == export.EMPTY:
        return ""
    if is_number and reader == "text":
        raise _BadRow("it is held as a number, so digits may be lost. Type it again, with an ' before it.")
    if _EXPONENT.fullmatch(text):
        raise _BadRow("it has an exponent, so digits may be lost. Format the cell as text, and type it again.")
    if reader in ("date", "timestamp") and len(readings.days(text)) > 1:
        raise _BadRow("it reads two ways. Format the cell as text, and write the year first, as in 2025-04-03.")
    if reader != "number" or not (numbers := readings.numbers(text)):
        return text
    own = "," if mark == "," else "."
    if len(set(numbers.values())) == 1:
        return text if own in numbers else text.translate(str.maketrans(".,", ",."))
    if not is_number or own != ".":
        raise _BadRow("it reads two ways. Write it with no thousands separator, or with a fourth decimal 0.")
    # Where the delivery's file leaves the mark in doubt, three decimals would read two ways again.
    return f"{text}0" if mark in ("mixed", "unclear") else text
