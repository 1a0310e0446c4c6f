"""The queue as a table to fill in. The workbook and the CSV file have the same columns."""

from collections.abc import Collection
from itertools import chain
from typing import BinaryIO

from rowledger.errors import UserError
from rowledger.output.sheets import LONGEST_CELL, MOST_ROWS, Sheet, new_workbook
from rowledger.output.terminal import printable
from rowledger.quarantine.queue import Queue, Queued

SHEET = "quarantine"
ID, DECISION, NOTE, VERSION = "raw_row_id", "_decision", "_note", "_version"
WRONG, TO_DO = "_what_is_wrong", "_what_to_do"
_BEFORE_VALUES = [ID, WRONG, TO_DO, DECISION, NOTE]
_AFTER_VALUES = ["_reason", "_failed_rules", "_status", "_owner", "_due_at", "_source_file", "_line", "_raw_text"]
_AFTER_VALUES += ["_not_built", VERSION]
OWN_HEADERS = _BEFORE_VALUES + _AFTER_VALUES
DECISIONS = ["repair", "waive", "accept", "withdraw"]
EMPTY = "(empty)"
"""In a fix_ cell, this takes a value out."""


def fix_header(column: str, columns: Collection[str]) -> str:
    """The contract may itself have a column fix_<column>."""
    return f"fix_{column}" + "_here" * (f"fix_{column}" in columns)


def as_shown(value: object) -> str:
    return "" if value is None else printable(str(value).replace("\r\n", "\n"))[:LONGEST_CELL]


def as_sheet(queue: Queue) -> Sheet:
    values = chain(*((name, fix_header(name, queue.columns)) for name in queue.columns))
    headers = [*_BEFORE_VALUES, *values, *_AFTER_VALUES]
    rows = ([as_shown(cells.get(header)) for header in headers] for cells in map(_cells, queue.deliveries))
    return Sheet(SHEET, headers, rows)


def _cells(row: Queued) -> dict[str, object]:
    facts = {f"_{name}": value for name, value in vars(row).items()} | {"_failed_rules": " ".join(row.failed_rules)}
    return {
        **facts,
        **row.values,
        ID: row.raw_row_id,
        WRONG: row.advice.wrong,
        TO_DO: row.advice.to_do,
        VERSION: row.version,
    }


def write_workbook(queue: Queue, file: BinaryIO) -> None:
    """Every cell is text, so no spreadsheet program reads one its own way. Only those to fill in are unlocked."""
    if len(queue.deliveries) > MOST_ROWS:
        raise UserError(f"A sheet holds {MOST_ROWS:,} rows. Export fewer, with --limit, --reason or --owner.")
    table, fixes = as_sheet(queue), [fix_header(name, queue.columns) for name in queue.columns]
    with new_workbook(file) as workbook:
        sheet, text = workbook.add_worksheet(SHEET), {"num_format": "@", "valign": "top"}
        fixed, words = workbook.add_format(text), workbook.add_format(text | {"text_wrap": True})
        at_fault = workbook.add_format(text | {"bold": True, "font_color": "#B9241C"})
        to_fill = workbook.add_format(text | {"locked": False, "bg_color": "#FFF8DC", "border": 7})
        styles = {WRONG: words, TO_DO: words} | dict.fromkeys([DECISION, NOTE, *fixes], to_fill)
        for place, header in enumerate(table.headers):
            longest = max((len(row.values.get(header) or "") for row in queue.deliveries[:200]), default=0)
            width = {ID: 21, WRONG: 48, TO_DO: 36, NOTE: 24}.get(header) or min(max(longest, len(header)) + 4, 40)
            sheet.set_column(place, place, width, fixed, {"hidden": header == VERSION})
            sheet.write_string(0, place, header, workbook.add_format(text | {"bold": True, "bottom": 1}))
        for number, (row, cells) in enumerate(zip(queue.deliveries, table.rows, strict=True), 1):
            for place, (header, cell) in enumerate(zip(table.headers, cells, strict=True)):
                style = at_fault if header in row.advice.columns else styles.get(header, fixed)
                (sheet.write_string if cell else sheet.write_blank)(number, place, cell, style)
        last, decision = max(len(queue.deliveries), 1), table.headers.index(DECISION)
        hint = "Leave this empty for a repair, and type the right value under the fix_ column."
        sheet.data_validation(
            1, decision, last, decision, {"validate": "list", "source": DECISIONS, "input_message": hint}
        )
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, last, len(table.headers) - 1)
        sheet.protect("", {"autofilter": True, "format_columns": True, "format_rows": True})
