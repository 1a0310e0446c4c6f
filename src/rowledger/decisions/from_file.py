"""Deciding in bulk, from an export that was edited in a spreadsheet."""

import codecs
import json
from pathlib import Path

from rowledger.contracts import find_contract
from rowledger.decisions import export
from rowledger.decisions.asking import Desk, cut, refuse
from rowledger.decisions.deliveries import decide
from rowledger.decisions.edited import Edits, compare, read_rows
from rowledger.decisions.queue import read_queue
from rowledger.errors import UserError
from rowledger.loading.reading import Flags
from rowledger.terminal import say, warn


def decide_from_file(desk: Desk, command: str, path: Path, encoding: str | None) -> None:
    try:
        flags = Flags(encoding=encoding and codecs.lookup(encoding).name.removesuffix("-sig"))
    except LookupError as error:
        raise UserError(f"'{encoding}' is no encoding. Try utf-8, utf-16, cp1252 or cp1250.") from error
    edits = Edits()
    rows = read_rows(path, desk.entity, list(find_contract(desk.project, desk.entity).columns), flags, edits)
    if rows:
        ids = json.dumps([row.own(export.ID) for row in rows])
        compare(rows, read_queue(desk.project, desk.entity, desk.target, ids=ids), command, edits)
    refuse(f"{path} is refused, and nothing was recorded:", edits.refused)
    if edits.passed_over:
        warn(
            f"in {path}, these are not taken as repairs. "
            f"If one was meant: rowledger repair {desk.entity} ID column=value\n  "
            + "\n  ".join(cut(edits.passed_over, 20))
        )
    if edits.wanted:
        decide(desk, edits.wanted)
    else:
        say(f"Nothing to record: {path} changes no value and marks no decision.")
