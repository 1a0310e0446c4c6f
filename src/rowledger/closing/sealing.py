"""The seal of a close: all that its pack will hold. docs/reference/pack.md describes its tables."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rowledger import Json
from rowledger.closing import bridging, changes, decided, restating
from rowledger.closing.balances import SealedBalance
from rowledger.closing.matches import SealedMatch
from rowledger.closing.reconciling import SealedReconciliation
from rowledger.closing.restating import Restatement
from rowledger.closing.reviewing import TOTALS
from rowledger.output.wording import counted, place
from rowledger.quarantine.queue import advised_lines
from rowledger.seals.format import Row, Table, Written, write_seal
from rowledger.seals.lines import Layout
from rowledger.status import bridge
from rowledger.status.signatures import as_acknowledged, day_runs
from rowledger.warehouse.balances import balances_of
from rowledger.warehouse.batches import replacements
from rowledger.warehouse.bridge import Bridges, Sums
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.evidence import ClosedDays, counterparts, decisions_on, measure_terms, report_terms
from rowledger.warehouse.periods import Span, closed_periods, control_totals_of
from rowledger.warehouse.reconciliation import Reconciliation
from rowledger.warehouse.report_lines import bookings, closed_lines, own_lines
from rowledger.warehouse.seals import read_books, whole_seals
from rowledger.warehouse.what_if import WhatIf

BATCHES = ["batch_id", "source_file", "checksum", "arrived_at", "deliveries", "of_other_days", "replaced_by"]
LEFT_OUT = ["raw_row_id", "source", "status", "wrong", "values", "raw_text"]
MOST_LEFT_OUT = 20_000


@dataclass(frozen=True)
class Rolling:
    """What a close needs for the balances and reconciliations of the periods that it completes."""

    matches: Sequence[Reconciliation]
    signing: Span
    """All the days of the command."""


@dataclass(frozen=True)
class ToSeal:
    entity: EntityState
    span: Span
    contract_file: Path
    figures: dict[str, Json]
    """Of each day."""
    matches: Sequence[SealedMatch]
    seen_batches: Collection[str] | None
    head: Json = field(default_factory=dict)
    """Its `kind`, and for a close the signer, what was asked, and how the days are known to be complete."""
    rolling: Rolling | None = None


def seal_days(folder: Path, wanted: ToSeal, closed: WhatIf) -> tuple[Written, list[str]]:
    """Return the seal, and what there is to say of it. In `closed` the days are closed, and no longer adjusted."""
    draft = _Draft(wanted, closed)
    return write_seal(folder, draft.head, draft.tables()), draft.said


class _Draft:
    def __init__(self, wanted: ToSeal, closed: WhatIf) -> None:
        self._wanted, self._entity, self._span = wanted, wanted.entity, wanted.span
        entity, span, contract = wanted.entity, wanted.span, wanted.entity.contract
        self._days, self._rows = ClosedDays(entity, span, wanted.seen_batches), decisions_on(entity, entity.name)
        self._signed = decided.signed_rows(entity, self._rows, span.days)
        self._columns = [
            name for name in contract.value_columns if any(name in one["columns"] for one in wanted.figures.values())
        ]
        self._balances = [SealedBalance(one, span) for one in balances_of(entity) if wanted.rolling]
        self._read_reports(closed)
        self._reconciliations = [
            SealedReconciliation(entity, one, self._periods, span, rolling.signing)
            for rolling in filter(None, [wanted.rolling])
            for one in rolling.matches
        ]
        self._read_bridge()
        is_close = wanted.head["kind"] == "close"
        self._restatement = Restatement(entity, span, self._signed if is_close else [])
        day_lines = {name: [*lines, *self._booked[name]] for name, lines in self._day_lines.items()}
        self._changes = self._restatement.changes(wanted.figures, self._reports, self._lines, day_lines, wanted.matches)
        self._changes += [change for one in self._balances for change in one.changes(self._restatement.seals)]
        self.said = self._say() if is_close else []
        self.head = wanted.head | {
            "entity": entity.name,
            "period": str(span),
            "days": wanted.figures,
            "periods": {str(one): one.ends for one in self._periods if contract.calendar},
            "follows": self._restatement.follows,
            **{key: getattr(contract, key) for key in ("time_zone", "key", "full_extract")},
            "columns": self._days.values.kinds,
            "families": self._days.values.families,
            "reports": self._reports,
            "open_reports": [name for name, report in contract.reports.items() if not report.is_signed],
            "bridge_measures": self._measures,
            "bridge": self._bridge,
            "matches": {one.match.name: one.terms for one in wanted.matches},
            "balances": {one.name: one.terms for one in self._balances},
            "reconciliations": {one.name: one.statements for one in self._reconciliations},
        }

    def _read_reports(self, closed: WhatIf) -> None:
        entity, span, days = self._entity, self._span, {*self._span.days}
        # Of a close by an earlier release, only what that signed is sealed.
        signed = [one["reports"] for one in self._wanted.figures.values()]
        reports = {
            name: report.with_only(measures)
            for name, report in entity.contract.reports.items()
            if all(name in its for its in signed)
            if (measures := [one for one in report.measures if all(one.name in its[name]["totals"] for its in signed)])
        }
        self._reports = {name: report_terms(entity, report) for name, report in reports.items()}
        self._day_lines = {name: own_lines(entity, report, span, by_day=True) for name, report in reports.items()}
        with closed:
            self._periods = closed_periods(entity, span)
            for balance in self._balances:
                balance.read_lines(self._periods)
            self._adjustments = [one for one in read_books(entity).adjustments if one.booked_on in days]
            self._closed = {name: closed_lines(entity, report, span) for name, report in reports.items()}
            moves = {name: bookings(entity, report) if self._adjustments else [] for name, report in reports.items()}
        self._booked: dict[str, list[Row]] = {}
        self._lines: dict[str, list[Row]] = {}
        for name, report in reports.items():
            own, layout = [row for row in moves[name] if row["_booked_on"] in days], Layout.of(self._reports[name])
            self._reports[name]["is_adjusted"] = bool(own)
            self._booked[name] = [row | {"_day": row["_booked_on"]} for row in own if row["_kind"] == "in"]
            self._lines[name] = layout.added_up([*own_lines(entity, report, span), *self._booked[name]])

    def _read_bridge(self) -> None:
        bridges, period = Bridges(self._entity, self._span, self._days.scope), str(self._span)
        self._measures = measure_terms(self._entity, bridges.measures, quotients_round=False)
        for name, terms in self._measures.items():
            report, column = bridges.report_of[name], bridges.measures[name].name
            is_sealed = report and column in self._reports.get(report.name, {}).get("measures", {})
            terms |= {"report": report.name if report and is_sealed else None, "name": column}
        for name, units in bridges.units().items():
            self._measures[name]["units"] = units
        sums = bridging.steady(bridges.sums(), self._measures).get(period, Sums())
        self._day_sums = bridging.steady(bridges.sums(by_day=True), self._measures)
        self._bridge = bridging.sealed_bridge(period, sums, self._measures, self._lines, self._booked)
        head = self._wanted.head
        for one in (
            one for one in head.get("acknowledged", []) if one["name"] in TOTALS and one["entity"] == self._entity.name
        ):
            why = one.get("reason") or head["note"]
            self._bridge["notes"].append(f"{head['by']} acknowledged the difference from the control totals: {why}")

    def _say(self) -> list[str]:
        wanted, head, days = self._wanted, self._wanted.head, {*self._span.days}
        done = "restated" if head["asked"]["restate"] else "closed"
        records = counted(sum(one["records"] for one in wanted.figures.values()), "record")
        shown_by = head["complete_by"].replace("_", " ")
        lines = [f"Complete by {shown_by} in {head['compared']}."] if "compared" in head else []
        lines += [*map(as_acknowledged, head.get("acknowledged", [])), *changes.as_lines(self._changes)]
        lines += self._restatement.of_unsealed_days(wanted.figures)
        lines += [
            f"This cancels what {one.decided_by} booked on {one.booked_on} for {day_runs(own)}."
            for one in read_books(self._entity).adjustments
            if (own := [day for day in one.days if day in days])
        ]
        lines += [
            f"It holds what {one.decided_by} booked for {day_runs(one.days)}: {one.note}" for one in self._adjustments
        ]
        lines += [*bridge.as_lines(self._bridge), *(line for one in wanted.matches for line in one.said(days))]
        lines += [line for one in self._reconciliations for line in one.said()]
        lines += [line for one in self._balances for line in one.said()]
        heading = f"{self._entity.name} {self._span} is {done}: {counted(len(days), 'day')}, {records}."
        return [heading, *(f"  {line}" for line in lines)]

    def tables(self) -> Iterator[tuple[str, Table]]:
        entity, days, wanted = self._entity, self._days, self._wanted
        yield "deliveries", days.deliveries(self._columns)
        yield from self._report_tables()
        yield "bridge", bridging.bridge_table(self._bridge)
        yield "day_sums", bridging.day_sums_table(self._day_sums, self._span.days)
        adjusted, columns = self._adjusted()
        yield "adjustments", Table.of(columns, adjusted, "_booked_on", others=days.values.unsigned(self._columns))
        adjusted_ids = {row["raw_row_id"] or "" for row in adjusted}
        batches, replaced = days.batches(), replacements(entity)
        yield "batches", Table.of(BATCHES, [one | {"replaced_by": replaced.get(one["batch_id"])} for one in batches])
        batch_ids = {one["batch_id"] for one in batches}
        decisions = decided.decisions_of(entity, days, self._signed, batch_ids, self._adjustments, adjusted_ids)
        yield "decisions", decided.decisions_table(decisions)
        yield "approvals", Table.of(decided.APPROVALS, decided.approvals(self._rows, decisions))
        restated = [*self._restatement.earlier_rows(), *map(asdict, self._changes)]
        yield "restatements", Table.of(restating.COLUMNS, restated, "business_day", others=restating.SIGNER)
        for one in wanted.matches:
            yield from one.tables(self._span.days, carrying=not one.is_earlier)
            if not one.is_earlier:
                ids = one.counterparts_outside(self._span)
                yield f"counterparts/{one.match.name}", counterparts(one.match, one.side, self._span, ids)
        yield from (one.table() for one in self._reconciliations)
        yield from (table for one in self._balances for table in one.tables())
        for name, lookup in entity.contract.lookups.items():
            yield f"lookups/{name}", days.looked_up(lookup, adjusted_ids)
        yield "control_totals", days.control_totals(control_totals_of(entity, self._span.days))
        yield "left_out", Table.of(LEFT_OUT, self._left_out(), "day", others=LEFT_OUT[3:])
        text = wanted.contract_file.read_bytes().replace(b"\r\n", b"\n").decode(errors="replace")
        yield "contract", Table(["text"], [(None, [text])])
        yield "said", Table(["text"], [(None, [line]) for line in self.said], ["text"])

    def _report_tables(self) -> Iterator[tuple[str, Table]]:
        for name, layout in ((name, Layout.of(terms)) for name, terms in self._reports.items()):
            yield f"published/{name}", Table.of(layout.columns, self._lines[name])
            yield f"day_lines/{name}", Table.of(layout.columns, self._day_lines[name], "_day")
            booked = [*layout.grain, *layout.sums, "_adjusts", "_booked_on", "_is_rest"]
            yield f"booked/{name}", Table.of(booked, self._booked[name], "_day")
            if self._reports[name]["calendar"]:
                columns = [*layout.columns, "_first_day", "_last_day"]
                closed = Table.of(columns, self._closed[name], numbers=layout.measures, grain=layout.grain)
                yield f"closed_lines/{name}", closed

    def _adjusted(self) -> tuple[list[Row], list[str]]:
        """The changed records of the adjustments that are booked on these days, and their columns."""
        seals = whole_seals(self._entity, [one.seal for one in self._adjustments])
        rows = [
            row | {"_booked_on": one.booked_on, "_seal": one.seal}
            for one in self._adjustments
            for row in list(seals[one.seal].rows("changes", one.days))
        ]
        return rows, ["_booked_on", "_adjusts", "_record", "_sign", "raw_row_id", *self._days.values.names, "_seal"]

    def _left_out(self) -> Iterator[Json]:
        lines = advised_lines(self._entity, self._days.quarantined_ids(MOST_LEFT_OUT + 1)).values()
        for one in sorted(lines, key=lambda one: (one.batch_id, one.line or 0, one.raw_row_id)):
            values = json.dumps(one.values, ensure_ascii=False)
            cells = (one.raw_row_id, place(vars(one)), one.status, one.advice.wrong, values, one.raw_text)
            yield dict(zip(LEFT_OUT, cells, strict=True)) | {"day": one.business_day}
