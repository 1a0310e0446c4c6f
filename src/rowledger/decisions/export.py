"""The queue as a workbook or a CSV file, to edit in a spreadsheet."""

import csv
import io
from collections.abc import Collection
from itertools import chain
from typing import BinaryIO

from rowledger.decisions.queue import Queue, Queued
from rowledger.errors import UserError
from rowledger.sheets import LONGEST_CELL, MOST_ROWS, guarded, new_workbook
from rowledger.terminal import printable

ID, DECISION, NOTE, VERSION = "raw_row_id", "_decision", "_note", "_version"
CONTEXT = ["_failed_rules", "_status", "_owner", "_due_at", "_source_file", "_line", "_raw_text", "_not_built"]
WRONG, TO_DO = "_what_is_wrong", "_what_to_do"
OWN_HEADERS = [ID, "_reason", WRONG, TO_DO, DECISION, NOTE, *CONTEXT, VERSION]
DECISIONS = ["repair", "waive", "accept", "withdraw"]
EMPTY = "(empty)"
"""In a fix_ cell, this takes a value out."""


def exported_cell(delivery: Queued, column: str) -> str:
    """A value that reads two ways is guarded as well, or the spreadsheet would choose one."""
    cell = guarded(printable((delivery.values[column] or "").replace("\r\n", "\n")))
    return f"'{cell}" if f"ambiguous_{column}" in delivery.failed_rules and not cell.startswith("'") else cell


def as_csv(queue: Queue, delimiter: str) -> bytes:
    """UTF-8 with a byte order mark, by which Excel knows it."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow([ID, "_reason", *queue.types, DECISION, NOTE, *CONTEXT, VERSION])
    for row in queue.deliveries:
        before, after = [row.raw_row_id, row.reason], ["", "", *_context(row), row.version]
        writer.writerow([*map(_cell, before), *(exported_cell(row, name) for name in queue.types), *map(_cell, after)])
    return text.getvalue().encode("utf-8-sig")


def fix_header(column: str, columns: Collection[str]) -> str:
    """The contract may itself have a column fix_<column>."""
    return f"fix_{column}" + "_here" * (f"fix_{column}" in columns)


def write_workbook(queue: Queue, file: BinaryIO) -> None:
    """Every cell is text, so no spreadsheet program reads one its own way. Only those to fill in are unlocked."""
    if len(queue.deliveries) > MOST_ROWS:
        raise UserError(f"A sheet holds {MOST_ROWS:,} rows. Export fewer, with --limit, --reason or --owner.")
    fixes = {name: fix_header(name, queue.types) for name in queue.types}
    headers = [ID, WRONG, TO_DO, DECISION, NOTE, *chain(*fixes.items()), "_reason", *CONTEXT, VERSION]
    with new_workbook(file) as workbook:
        sheet, text = workbook.add_worksheet("quarantine"), {"num_format": "@", "valign": "top"}
        fixed, words = workbook.add_format(text), workbook.add_format(text | {"text_wrap": True})
        at_fault = workbook.add_format(text | {"bold": True, "font_color": "#B9241C"})
        to_fill = workbook.add_format(text | {"locked": False, "bg_color": "#FFF8DC", "border": 7})
        styles = {WRONG: words, TO_DO: words} | dict.fromkeys([DECISION, NOTE, *fixes.values()], to_fill)
        for place, header in enumerate(headers):
            longest = max((len(row.values.get(header) or "") for row in queue.deliveries[:200]), default=0)
            width = {ID: 21, WRONG: 48, TO_DO: 36, NOTE: 24}.get(header) or min(max(longest, len(header)) + 4, 40)
            sheet.set_column(place, place, width, fixed, {"hidden": header == VERSION})
            sheet.write_string(0, place, header, workbook.add_format(text | {"bold": True, "bottom": 1}))
        for number, row in enumerate(queue.deliveries, 1):
            cells = {ID: row.raw_row_id, WRONG: row.advice.wrong, TO_DO: row.advice.to_do, "_reason": row.reason}
            shown = cells | dict(zip(CONTEXT, _context(row), strict=True)) | {VERSION: row.version}
            shown |= {name: as_shown(row, name) for name in fixes}
            for place, header in enumerate(headers):
                style = at_fault if header in row.advice.columns else styles.get(header, fixed)
                if cell := printable(shown.get(header) or "")[:LONGEST_CELL]:
                    sheet.write_string(number, place, cell, style)
                else:
                    sheet.write_blank(number, place, None, style)
        last, decision = max(len(queue.deliveries), 1), headers.index(DECISION)
        hint = "Leave this empty for a repair, and type the right value under the fix_ column."
        sheet.data_validation(
            1, decision, last, decision, {"validate": "list", "source": DECISIONS, "input_message": hint}
        )
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, last, len(headers) - 1)
        sheet.protect("", {"autofilter": True, "format_columns": True, "format_rows": True})


def as_shown(delivery: Queued, column: str) -> str:
    """A value as a workbook has it."""
    return printable((delivery.values[column] or "").replace("\r\n", "\n"))[:LONGEST_CELL]


def _context(row: Queued) -> list[object]:
    failed = " ".join(row.failed_rules)
    return [failed, row.status, row.owner, row.due_at, row.source_file, row.line, row.raw_text, row.not_built]


def _cell(value: object) -> str:
    return "" if value is None else guarded(printable(value))
