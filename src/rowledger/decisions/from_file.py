"""Deciding in bulk, from an export that was edited in a spreadsheet."""

import codecs
from pathlib import Path

from rowledger.contracts.contract import find_contract
from rowledger.decisions import export
from rowledger.decisions.asking import Desk, cut, refuse
from rowledger.decisions.deliveries import decide, of_replaced_files
from rowledger.decisions.edited import Edits, compare, read_rows
from rowledger.decisions.queue import read_queue
from rowledger.errors import UserError
from rowledger.readers.reading import Flags
from rowledger.terminal import say, warn


def decide_from_file(desk: Desk, command: str, path: Path, encoding: str | None) -> None:
    try:
        flags = Flags(encoding=encoding and codecs.lookup(encoding).name.removesuffix("-sig"))
    except LookupError as error:
        raise UserError(f"'{encoding}' is no encoding. Try utf-8, utf-16, cp1252 or cp1250.") from error
    edits = Edits()
    rows = read_rows(path, desk.entity, list(find_contract(desk.project, desk.entity).keys.columns), flags, edits)
    if rows:
        ids = [row.own(export.ID) for row in rows]
        compare(rows, read_queue(desk.project, desk.warehouse, desk.entity, ids=ids), command, edits)
    back = [one.raw_row_id for one in edits.wanted if one.decision != "withdraw"]
    edits.refused += [
        f"{row_id} is a line of a file that has been replaced since. Export the quarantine again."
        for row_id in of_replaced_files(desk, back)
    ]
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
