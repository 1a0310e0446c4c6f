"""The queue as a CSV file to edit in a spreadsheet."""

import csv
import io
import re

from rowledger.decisions.queue import Queue, Queued
from rowledger.terminal import printable

ID, DECISION, NOTE, VERSION = "raw_row_id", "_decision", "_note", "_version"
CONTEXT = ["_failed_rules", "_status", "_owner", "_due_at", "_source_file", "_line", "_raw_text", "_not_built"]
OWN_HEADERS = [ID, "_reason", DECISION, NOTE, *CONTEXT, VERSION]

# A spreadsheet set to another separator starts a cell after that one too.
_FORMULA = r"""['"\s]*[=+\-@＝＋－＠]"""
_TO_GUARD = re.compile(rf"^(?={_FORMULA}|'*[\t\r])|(?<=[;,\t\r\n])(?={_FORMULA})")
_GUARD = re.compile(rf"^'(?={_FORMULA}|'*[\t\r])|(?<=[;,\t\r\n])'(?={_FORMULA})")


def guarded(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could see a formula begin."""
    return _TO_GUARD.sub("'", text)


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)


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
        context = [" ".join(row.failed_rules), row.status, row.owner, row.due_at, row.source_file, row.line]
        before, after = [row.raw_row_id, row.reason], ["", "", *context, row.raw_text, row.not_built, row.version]
        writer.writerow([*map(_cell, before), *(exported_cell(row, name) for name in queue.types), *map(_cell, after)])
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> str:
    return "" if value is None else guarded(printable(value))
