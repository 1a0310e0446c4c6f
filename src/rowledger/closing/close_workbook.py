"""close.xlsx: a pack for people."""

import io
from collections.abc import Mapping, Sequence
from itertools import islice

from rowledger import Json
from rowledger.closing.evidence import Evidence
from rowledger.decisions.seed import details_of
from rowledger.matching.render import adds_to_gap
from rowledger.output.sheets import Sheet, Value, write_workbook
from rowledger.output.wording import decimal, local, pairs, place
from rowledger.quarantine.queue import advised_lines
from rowledger.status.signatures import as_acknowledged
from rowledger.warehouse.matches import OPEN
from rowledger.warehouse.published import Lines
from rowledger.warehouse.sql_type import DATE

_MOST_ROWS = 20_000


def write_close_workbook(
    evidence: Evidence, reports: Mapping[str, Lines], changes: list[Json], matches: Mapping[str, tuple[str, list[Json]]]
) -> bytes:
    zone = evidence.entity.contract.time_zone
    sheets = [_summary(evidence), _bridge(evidence.bridge)]
    sheets += [_cut(name, [*lines.types], [*islice(lines.cells(), _MOST_ROWS + 1)]) for name, lines in reports.items()]
    restated = [
        [
            DATE.cell(one["business_day"]),
            one["figure"],
            *(decimal(one[when]) for when in ("before", "after")),
            *_signed(one, zone),
        ]
        for one in changes
    ]
    decided = [
        [
            one["decision"],
            one["raw_row_id"] or f"batch {one['batch_id']}",
            one["reason"],
            pairs(details_of({"details": one["details"] or ""})),
            *_signed(one, zone),
        ]
        for one in evidence.decisions
        if not one["business_day"]
    ]
    signed = ["By", "When", "Approved by", "Why"]
    sheets += [
        _cut("Restatements", ["Day", "Figure", "Before", "After", *signed], restated),
        _left_out(evidence),
        _cut("Decisions", ["Decision", "Line", "Held as", "New values", *signed], decided),
        _files(evidence),
        *(_open_items(name, records) for name, (_, records) in matches.items()),
    ]
    write_workbook(file := io.BytesIO(), [sheet for sheet in sheets if sheet.rows])
    return file.getvalue()


def _cut(title: str, headers: Sequence[str], rows: Sequence[Sequence[Value]]) -> Sheet:
    note = [[f"This sheet is cut after {_MOST_ROWS:,} rows. The CSV files of the pack have them all."]]
    return Sheet(title, headers, [*rows[:_MOST_ROWS], *note * (len(rows) > _MOST_ROWS)])


def _signed(row: Json, zone: str) -> list[Value]:
    return [row["decided_by"], local(row["decided_at"], zone), row["approved_by"], row["note"]]


def _summary(evidence: Evidence) -> Sheet:
    span, zone = evidence.span, evidence.entity.contract.time_zone
    rows: list[list[Value]] = [
        ["Period", str(span)],
        ["Business days", f"{span.first} to {span.last}, in {zone}"],
        ["Known to be complete by", evidence.completeness],
        ["Files", f"{len(evidence.batches):,}"],
    ]
    for one in evidence.signatures:
        approved = (
            f" Approved by {one['approved_by']}, {local(one['approved_at'], zone)}." if one["approved_by"] else ""
        )
        signed = f"{one['days']}, by {one['decided_by']}, {local(one['decided_at'], zone)}.{approved}"
        rows += [[one["kind"].title(), signed], ["    Why", one["note"]]]
        rows += [["    In spite of", as_acknowledged(finding)] for finding in one.get("acknowledged", [])]
    for name, report in evidence.entity.contract.reports.items():
        whole = {"business_day", evidence.entity.contract.business_day, *["business_period"] * bool(span.period)}
        part = "" if whole & set(report.grain) else " Where a line has other days too, this is this period's part."
        rows.append([f"The sheet {name}", f"The published figures.{part}"])
    rows.append(["To check this pack", "rowledger verify FILE.zip --digest DIGEST"])
    return Sheet("Summary", ["Close of", evidence.entity.name], rows)


def _bridge(bridge: Json) -> Sheet:
    rows = [
        [
            "    " * (not step["is_total"]) + step["label"],
            *(decimal(step["amounts"].get(name)) for name in bridge["measures"]),
        ]
        for step in bridge["steps"]
    ]
    return Sheet("Bridge", ["Step", *bridge["measures"]], [*rows, *([note] for note in bridge["notes"])])


def _left_out(evidence: Evidence) -> Sheet:
    lines = advised_lines(evidence.entity, evidence.days.quarantined_ids(_MOST_ROWS + 1)).values()
    rows = [
        [one.raw_row_id, place(vars(one)), one.status, one.advice.wrong, *one.values.values(), one.raw_text]
        for one in sorted(lines, key=lambda one: (one.batch_id, one.line or 0, one.raw_row_id))
    ]
    return _cut(
        "Left out", ["Line", "Where", "Status", "What is wrong", *evidence.entity.contract.column, "Its text"], rows
    )


def _files(evidence: Evidence) -> Sheet:
    rows = [
        [
            one["source_file"],
            one["batch_id"],
            local(one["arrived_at"], evidence.entity.contract.time_zone),
            one["deliveries"],
            one["deliveries"] - one["of_other_days"],
        ]
        for one in evidence.batches
    ]
    return _cut("Files", ["File", "Batch", "Arrived", "Lines", "Of this period"], rows)


def _open_items(name: str, records: list[Json]) -> Sheet:
    rows: list[list[Value]] = [
        [
            *(one[key] for key in ("item", "status", "settled", "entity", "raw_row_id")),
            DATE.cell(one["business_day"]),
            decimal(one["amount"]),
            adds_to_gap(one["side"], one["amount"]),
        ]
        for one in records
        if one["status"] in OPEN
    ]
    headers = ["Item", "Status", "Settled as", "Source", "Line", "Day", "Amount", "Adds to the gap"]
    return _cut(f"Reconciling {name}", headers, rows)
