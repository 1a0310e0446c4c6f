"""The pack: the evidence of a close as one zip. rowledger/verify.py checks it, and docs/pack.md gives its format."""

import csv
import hashlib
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from rowledger import Json, verify
from rowledger.closing.close_workbook import write_close_workbook
from rowledger.closing.evidence import Evidence
from rowledger.contracts.contract import find_contract
from rowledger.decisions import seed
from rowledger.errors import UserError
from rowledger.output.files import writing_whole
from rowledger.project import Project
from rowledger.status.spans import find_span, read_days
from rowledger.warehouse import open_warehouse
from rowledger.warehouse.evidence import spare_memory

_DECISION = (
    "decision raw_row_id batch_id business_day reason details decided_by decided_at note approved_by approved_at"
)
_BATCH = "batch_id source_file checksum arrived_at deliveries of_other_days"
_CHANGE = "business_day figure before after decided_by decided_at approved_by note"
_MATCHED = "item side entity raw_row_id business_day amount status pass settled"


def write_pack(project: Project, entity: str, when: Sequence[str], path: Path, target: str | None) -> verify.Pack:
    """Write the pack, if it passes `verify`, and return what that found."""
    contract_file = find_contract(project, entity).path
    read_days(when)
    with writing_whole(path) as file:
        with open_warehouse(project, target) as warehouse, zipfile.ZipFile(file, "w") as archive:
            spare_memory(state := warehouse.entity(entity))
            evidence = Evidence(state, find_span(state, when), seed.recorded(project))
            _Writer(archive).write(evidence, contract_file)
        file.flush()
        try:
            pack = verify.verify(file.name)
        except verify.Refused as refusal:
            raise UserError(f"The pack was not written, since {refusal}. Pack fewer days at a time.") from refusal
        if pack.faults:
            raise UserError("\n  ".join(["The pack was not written, since it does not hold:", *pack.faults[:10]]))
    return pack


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def write(self, evidence: Evidence, contract_file: Path) -> None:
        contract, days = evidence.entity.contract, evidence.days
        reports = {name: days.report(report) for name, report in contract.reports.items()}
        matches, bridge = evidence.matches(), evidence.bridge
        changes = [one | change for one in evidence.signatures for change in one["changes"]]
        with self._file("close.xlsx") as file:
            file.write(write_close_workbook(evidence, reports, changes, matches))
        self._csv("deliveries.csv", days.deliveries())
        for name, lines in reports.items():
            self._csv(f"published/{name}.csv", [list(lines.types), *lines.texts])
        steps = [{"_step": step["step"], "_label": step["label"], **step["amounts"]} for step in bridge["steps"]]
        self._table("bridge.csv", " ".join(["_step", "_label", *bridge["measures"]]), steps)
        self._table("decisions.csv", _DECISION, evidence.decisions)
        self._table("batches.csv", _BATCH, evidence.batches)
        self._table("restatements.csv", _CHANGE, changes)
        for name, (_, records) in matches.items():
            self._table(f"matches/{name}.csv", _MATCHED, records)
        with self._file("contract.yml") as file:
            file.write(contract_file.read_bytes().replace(b"\r\n", b"\n"))
        manifest = {
            "format": verify.FORMAT,
            "entity": contract.entity,
            "period": str(evidence.span),
            "days": evidence.span.days,
            "signatures": [
                {key: value for key, value in one.items() if key != "changes"} for one in evidence.signatures
            ],
            "full_extract": contract.full_extract,
            "columns": days.kinds(),
            "reports": {
                name: {
                    "grain": report.grain,
                    "measures": days.measure_terms({one.name: one for one in report.measures}),
                }
                for name, report in contract.reports.items()
            },
            "bridge": days.measure_terms(days.bridges.measures, quotients_round=False),
            "matches": {name: {"side": side} for name, (side, _) in matches.items()},
            "files": {name: self._digest(name) for name in self._archive.namelist()},
        }
        with self._file("manifest.json") as file:
            file.write(json.dumps(manifest, indent=1).encode() + b"\n")

    def _digest(self, name: str) -> str:
        with self._archive.open(name) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]

    @contextmanager
    def _file(self, name: str) -> Iterator[IO[bytes]]:
        entry = zipfile.ZipInfo(name)
        entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
        with self._archive.open(entry, "w", force_zip64=name == "deliveries.csv") as file:
            yield file

    def _table(self, name: str, headers: str, rows: Iterable[Json]) -> None:
        self._csv(name, [headers.split(), *([row.get(header) for header in headers.split()] for row in rows)])

    def _csv(self, name: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._file(name) as file, io.TextIOWrapper(file, encoding="utf-8", newline="") as text:
            csv.writer(text).writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    """An apostrophe stands before an empty text, and before one that a spreadsheet could run. A number gets none."""
    if not isinstance(value, str) or value[:1].isalnum():
        return value
    is_number = value[:1] == "-" and value[1:].replace(".", "", 1).isdecimal()
    return value if is_number or value[:1] in ("_", "{") else f"'{value}"
