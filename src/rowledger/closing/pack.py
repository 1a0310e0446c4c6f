"""The pack: a seal and its approval as one zip. verify.py checks it, and docs/reference/pack.md gives its format.

A pack of other days than were signed together is put together from each day's seal. An average of a line that spans
several seals is then empty, unless the whole line is closed and within the pack. A period's balances and
reconciliations are in the seal that closed its last open day.
"""

import csv
import hashlib
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, product
from pathlib import Path
from typing import IO, Any

from rowledger import Json, verify
from rowledger.closing import bridging, decided, earlier, restating
from rowledger.closing.close_workbook import write_close_workbook
from rowledger.closing.contents import Contents
from rowledger.closing.storing import as_decisions, land, scratch_folder
from rowledger.contracts.contract import find_contract
from rowledger.decisions import seed
from rowledger.errors import UserError, refuse
from rowledger.output.files import writing_whole
from rowledger.project import Project
from rowledger.seals.format import head_text
from rowledger.seals.lines import Layout
from rowledger.status.signatures import day_runs, details_in
from rowledger.status.spans import find_span, read_days
from rowledger.warehouse import Warehouse, open_warehouse
from rowledger.warehouse.decisions import unanswered_messages
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.evidence import decisions_on, spare_memory
from rowledger.warehouse.periods import Span
from rowledger.warehouse.seals import assume_seal, read_books, whole_seals
from rowledger.warehouse.what_if import WhatIf

_MATCHED = (
    "item side entity raw_row_id business_day amount status pass settled difference match_id is_kept _judged_earlier"
)


def write_pack(project: Project, entity: str, when: Sequence[str], path: Path, target: str | None) -> verify.Pack:
    """Write the pack, if it passes `verify`, and return what that found."""
    find_contract(project, entity)
    read_days(when)
    with writing_whole(path) as file:
        with open_warehouse(project, target) as warehouse, scratch_folder(project) as folder:
            spare_memory(state := warehouse.entity(entity))
            state.expect_built()
            span = find_span(state, when)
            with _all_sealed(project, target, warehouse, state, span, folder), zipfile.ZipFile(file, "w") as archive:
                _Writer(archive).write(_contents(state, span))
        file.flush()
        try:
            pack = verify.verify(file.name)
        except verify.Refused as refusal:
            raise UserError(f"The pack was not written, since {refusal}. Pack fewer days at a time.") from refusal
        if pack.faults:
            raise UserError("\n  ".join(["The pack was not written, since it does not hold:", *pack.faults[:10]]))
    return pack


def _all_sealed(
    project: Project, target: str | None, warehouse: Warehouse, entity: EntityState, span: Span, folder: Path
) -> WhatIf:
    """The recorded decisions, by which each of these days is closed and has a seal."""
    rows = seed.recorded(project)
    with warehouse.what_if(rows, [entity.name]) as recorded:
        if still_open := sorted({*span.days} - entity.closed_days.keys()):
            cause = " ".join([f"These days are not closed: {day_runs(still_open)}.", *unanswered_messages(entity)[:1]])
            refuse([cause], f"{entity.name} {span} cannot be packed:")
        if not (spans := earlier.unsealed_spans(entity, span.days)):
            return recorded
    sealed = list(earlier.seal_earlier(project, warehouse, entity, spans, folder))
    with recorded:
        decisions = as_decisions(sealed)
    if rows is None:
        for one in sealed:
            assume_seal(entity, one.written)
        return recorded.plus(decisions)
    land(project, target, sealed)
    seed.record(project, decisions, by=None, note=earlier.NOTE)
    return warehouse.what_if(seed.read(project), [entity.name])


def _contents(entity: EntityState, span: Span) -> Contents:
    books, rows = read_books(entity).days, decisions_on(entity, entity.name)
    days: dict[str, list[str]] = {}
    for day in sorted(span.days, key=lambda day: books[day].sealed_at):
        days.setdefault(books[day].close or "", []).append(day)
    seals = whole_seals(entity, days)
    signed = (row for row in decided.signed_rows(entity, rows, span.days) if row["decision"] == "close")
    closes = [row for row in signed if row["business_day"] in days.get(details_in(row).get("seal", ""), [])]
    # The note that was signed stands, even if it is reworded in the decisions file.
    closes = [row | {"note": seals[details_in(row)["seal"]].head["note"]} for row in closes]
    return Contents(
        span, [(seals[name], own) for name, own in days.items()], closes, list(decided.approvals(rows, closes))
    )


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def write(self, contents: Contents) -> None:
        head, steps = contents.last.head, bridging.bridge_table(contents.bridge)
        self._bytes("close.xlsx", write_close_workbook(contents))
        self._table("deliveries", contents.columns("deliveries"), contents.deliveries())
        for name, lines in contents.lines.items():
            self._table(f"published/{name}", Layout.of(contents.reports[name]).columns, lines)
        self._csv("bridge", [steps.columns, *(cells for _, cells in steps.rows)])
        self._table("decisions", decided.DECISIONS, contents.decisions)
        self._table("approvals", decided.APPROVALS, contents.approvals)
        self._table("batches", contents.columns("batches"), contents.batches)
        self._table("restatements", restating.COLUMNS, contents.restatements)
        for name in contents.matches:
            self._table(f"matches/{name}", _MATCHED.split(), contents.matched(name))
        for name in contents.reconciliations:
            self._table(part := f"reconciliation/{name}", contents.columns(part), contents.reconciling(name))
        for name, folder in product(contents.balances, ("balances", "movements")):
            self._table(part := f"{folder}/{name}", contents.columns(part), contents.balance_rows(folder, name))
        further = ["control_totals", *contents.parts("lookups"), *contents.parts("counterparts"), "adjustments"]
        further += contents.parts("breaks")
        for part in (*further, *(f"booked/{name}" for name, lines in contents.booked.items() if lines)):
            self._table(part, contents.columns(part), contents.rows(part))
        self._bytes("contract.yml", "".join(row["text"] or "" for row in contents.last.rows("contract")).encode())
        for seal, _ in contents.pieces:
            self._bytes(f"seals/{seal.id}.json", head_text(seal.head).encode())
        adjusted = {
            name for seal, _ in contents.pieces for name, terms in seal.head["reports"].items() if terms["is_adjusted"]
        }
        manifest = {
            "format": verify.FORMAT,
            "entity": head["entity"],
            "period": str(contents.span),
            "days": contents.span.days,
            "seals": {seal.id: sorted(days) for seal, days in contents.pieces},
            "signatures": [
                {key: value for key, value in one.items() if key != "changes"} for one in contents.signatures
            ],
            "full_extract": head["full_extract"],
            "columns": {name: kind for seal, _ in contents.pieces for name, kind in seal.head["columns"].items()},
            "reports": {name: terms | {"is_adjusted": name in adjusted} for name, terms in contents.reports.items()},
            "bridge": contents.bridge_measures,
            "matches": contents.matches,
            "reconciliations": contents.reconciliations,
            "balances": contents.balances,
            "files": {name: self._digest(name) for name in self._archive.namelist()},
        }
        self._bytes("manifest.json", json.dumps(manifest, indent=1).encode() + b"\n")

    def _digest(self, name: str) -> str:
        with self._archive.open(name) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]

    @contextmanager
    def _file(self, name: str) -> Iterator[IO[bytes]]:
        entry = zipfile.ZipInfo(name)
        entry.compress_type, entry.external_attr, entry.create_system = zipfile.ZIP_DEFLATED, 0o644 << 16, 3
        with self._archive.open(entry, "w", force_zip64=name == "deliveries.csv") as file:
            yield file

    def _bytes(self, name: str, content: bytes) -> None:
        with self._file(name) as file:
            file.write(content)

    def _table(self, name: str, headers: Sequence[str], rows: Iterable[Json]) -> None:
        self._csv(name, chain([headers], (map(row.get, headers) for row in rows)))

    def _csv(self, name: str, rows: Iterable[Iterable[Any]]) -> None:
        with self._file(f"{name}.csv") as file, io.TextIOWrapper(file, encoding="utf-8", newline="") as text:
            csv.writer(text).writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    """An apostrophe stands before an empty text, and before one that a spreadsheet could run. A number gets none."""
    if not isinstance(value, str) or value[:1].isalnum():
        return value
    is_number = value[:1] == "-" and value[1:].replace(".", "", 1).isdecimal()
    return value if is_number or value[:1] in ("_", "{") else f"'{value}"
