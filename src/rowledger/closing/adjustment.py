"""The seal of an adjustment: the changed records, what else it moves, and its days as they now stand."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain, groupby
from pathlib import Path

from rowledger import Json
from rowledger.closing import changes
from rowledger.closing.balances import MovedBalance
from rowledger.closing.changes import Change
from rowledger.closing.matches import Moved, SealedMatch, moved_records, signed_items
from rowledger.closing.storing import Sealed, stamp
from rowledger.decisions.seed import Decision
from rowledger.errors import UserError
from rowledger.output.wording import counted, listed
from rowledger.seals.format import Row, Table, Written, write_seal
from rowledger.seals.lines import Layout, difference
from rowledger.seals.records import Versions, signed_records, versions
from rowledger.warehouse.balances import balances_of
from rowledger.warehouse.contract import Report
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.evidence import Values, report_terms
from rowledger.warehouse.matches import Matched, matches_of
from rowledger.warehouse.periods import day_figures
from rowledger.warehouse.preview import EntityPreview
from rowledger.warehouse.report_lines import bookings, unbooked_rest, unsealed_changes
from rowledger.warehouse.seals import assume_seal, read_books, whole_seals
from rowledger.warehouse.what_if import WhatIf


def seal_adjustment(
    folder: Path,
    entity: EntityState,
    preview: EntityPreview,
    days: Sequence[str],
    into: date,
    head: Json,
    recorded: WhatIf,
) -> Sealed:
    """Ask it inside `next_build`. The changed records are booked first, and whatever they leave over is the `rest`."""
    draft = _Draft(entity, days, into, head)
    first = write_seal(folder, draft.head, [draft.changes_table()])
    assume_seal(entity, first)
    reports = [report for report in entity.contract.reports.values() if report.calendar.columns]
    with recorded.plus([_decision(entity, first, into)] if days else []):
        if changed := [f"{one.name}.{measure}" for one in reports for measure in unsealed_changes(entity, one)]:
            raise UserError(
                f"{changed[0]} came after the close, and the changed records do not explain what it now gives for "
                "closed lines. Undo the cause, or restate. Nothing was recorded."
            )
        rest = {report.name: unbooked_rest(entity, report) for report in reports}
        moves = {one.name: [row for row in bookings(entity, one) if row["_seal"] == first.id] for one in reports}
    for row in (row for rows in rest.values() for row in rows):
        within = [day for day in days if (row["_first_day"] or "") <= day <= (row["_last_day"] or "")]
        row["_day"] = max(within, default=row["_last_day"])
    balances = [MovedBalance(one, days) for one in balances_of(entity)]
    amounts = chain(*rest.values(), *(one.rows for one in balances))
    if further := {row["_day"] or "" for row in amounts} - {*days}:
        draft = _Draft(entity, sorted({*days, *further}), into, head)
    if not draft.head["days"]:
        raise UserError(f"What has changed of {entity.name} cannot be booked. Restate it. Nothing was recorded.")
    said = draft.say(reports, moves, rest, preview) + [f"  {line}" for one in balances for line in one.said()]
    tables = chain(draft.tables(reports, rest, said), (one.table() for one in balances))
    written = write_seal(folder, draft.head, tables)
    if any(one.rows for one in balances):
        _expect_balances_as_signed(entity, written, recorded.plus([_decision(entity, written, into)]))
    return Sealed(entity, written, _decision(entity, written, into), said)


def _expect_balances_as_signed(entity: EntityState, written: Written, booked: WhatIf) -> None:
    assume_seal(entity, written)
    with booked:
        for balance in balances_of(entity):
            if periods := sorted({row["business_period"] or "" for row in balance.changed_lines()}):
                raise UserError(
                    f"{balance.name} would still not be as it was signed for {listed(periods)}. Book the change in a "
                    "period after the last closed one, or restate. Nothing was recorded."
                )


def _decision(entity: EntityState, written: Written, into: date) -> Decision:
    days = written.head["days"]
    details = stamp(entity) | {"first": min(days), "through": max(days), "seal": written.id}
    return Decision(entity.name, "adjust", business_day=into, details=details)


def _layout(figures: Json) -> object:
    return figures["columns"], {name: list(report["totals"]) for name, report in figures["reports"].items()}


class _Draft:
    def __init__(self, entity: EntityState, days: Sequence[str], into: date, head: Json) -> None:
        self._entity, self._days, self._into, self._values = entity, days, into, Values(entity)
        books, key = read_books(entity).days, entity.contract.key
        follows = {day: books[day].head or "" for day in days}
        seals = whole_seals(entity, {*follows.values(), *(books[day].close or "" for day in days)})
        for name, report in entity.contract.reports.items():
            grains = (seal.head["reports"].get(name, {}).get("grain", report.grain) for seal in seals.values())
            if any({*grain} != {*report.grain} for grain in grains):
                raise UserError(f"{name} has another grain than was signed. That can only be restated.")
        pieces = [
            (seals[name], [day for day in days if follows[day] == name]) for name in dict.fromkeys(follows.values())
        ]
        signed = {day: [name for name in self._values.names if name in books[day].figures["columns"]] for day in days}
        self._signed = {name for names in signed.values() for name in names}
        self._periods, self._now = entity.periods_of(days), self._values.records(days)
        before = [row for seal, own in pieces for row in list(signed_records(seal, own)) if row["business_day"]]
        self._records = versions(before, self._now, key, signed, self._values.numbers)
        self._expect_no_successor_held()
        self._matches: list[tuple[SealedMatch, list[str], list[Moved]]] = []
        for match in matches_of(entity):
            kept = [(seal, own) for seal, own in pieces if match.name in seal.head["matches"]]
            if its_days := [day for _, own in kept for day in own]:
                now = SealedMatch(match, match.side_of(entity.name), Matched(match, is_made=True).items_on(its_days))
                then = [item for seal, own in kept for item in signed_items(seal, match.name, own)]
                moved = [one for one in moved_records(now, then, self._records, key) if one.day in its_days]
                self._matches.append((now, its_days, moved))
        figures: Json = {}
        for _, own in pieces:
            for _, alike in groupby(own, lambda day: _layout(books[day].figures)):
                figures |= day_figures(entity, same := list(alike), books[same[0]].figures)
        self.head = head | {
            "kind": "adjustment",
            "entity": entity.name,
            "booked_on": str(into),
            "days": {day: figures[day] for day in days},
            "follows": follows,
            "reports": {},
            "matches": {now.match.name: now.terms for now, _, _ in self._matches},
        }

    def _expect_no_successor_held(self) -> None:
        """As after `load --replaces`: booking these out would count a corrected line as gone."""
        contract = self._entity.contract
        names = contract.key or contract.content
        held = {tuple(map(row.get, names)) for row in self._values.late_lines()}
        gone = (one for one in self._records if not one.after and tuple(map(one.latest.get, names)) in held)
        if found := [one.name(contract.key) for one in gone]:
            raise UserError(
                f"This would book {listed(found)} as removed, but each has come again and is set aside. Nothing was "
                f"recorded. Waive those lines, or first run: rowledger accept {contract.entity} --reason period_closed"
            )

    def changes_table(self) -> tuple[str, Table]:
        values, key = self._values, self._entity.contract.key
        rows = [
            row | {"_adjusts": self._periods[row["business_day"] or ""], "_record": one.name(key), "_sign": sign}
            for one in self._changed
            for sign, row in (("-1", one.before), ("1", one.after))
            if row
        ]
        columns = ["_adjusts", "_record", "_sign", "raw_row_id", *values.names]
        others = values.unsigned(self._signed)
        return "changes", Table.of(columns, rows, "business_day", others=others, numbers=values.numbers)

    @property
    def _changed(self) -> list[Versions]:
        return [one for one in self._records if one.changed]

    def tables(
        self, reports: Sequence[Report], rest: dict[str, list[Row]], said: Sequence[str]
    ) -> Iterator[tuple[str, Table]]:
        values = self._values
        yield self.changes_table()
        columns = ["raw_row_id", *values.names, *values.rounded]
        yield "records", Table.of(columns, self._now, "business_day", others=values.unsigned(self._signed))
        for report in (report for report in reports if rest[report.name]):
            sums = [one.name for one in report.measures if one.name in rest[report.name][0]]
            rows = [row | {"_adjusts": self._periods[row["_day"] or ""]} for row in rest[report.name]]
            table = Table.of([*report.grain, *sums, "_adjusts"], rows, "_day", numbers=sums, grain=report.grain)
            yield f"rest/{report.name}", table
        for now, days, moved in self._matches:
            yield from now.tables(days, carrying=False)
            entries = [
                (one.day, [one.record, one.after and one.after.raw_row_id, *map(one.before.get, ("status", "amount"))])
                for one in moved
            ]
            yield (
                f"moved/{now.match.name}",
                Table(["_record", "raw_row_id", "status", "amount"], entries, (), ["amount"]),
            )
        yield "said", Table(["text"], [(None, [line]) for line in said], ["text"])

    def say(
        self, reports: Sequence[Report], moves: dict[str, list[Row]], rest: dict[str, list[Row]], preview: EntityPreview
    ) -> list[str]:
        entity, key = self._entity, self._entity.contract.key
        found: list[Change] = [*changes.record_changes(self._records, key)]
        found += [change for now, _, moved in self._matches for change in changes.match_changes(now.match.name, moved)]
        lines = changes.as_lines(found)
        for report in reports:
            layout = Layout.of(report_terms(entity, report))
            out = [row for row in moves[report.name] if row["_kind"] == "out"]
            taken = [row | {name: f"{difference(row[name], None):f}" for name in layout.sums} for row in out]
            booked = layout.added_up([*taken, *rest[report.name]])
            for name, line in [*((layout.name(line), line) for line in booked), ("in all", layout.totals(booked))]:
                if amounts := [
                    changes.signed(measure, line[measure]) for measure in layout.sums if difference(None, line[measure])
                ]:
                    lines.append(f"{report.name}, {name}: {', '.join(amounts)}")
            if booked and (fixed := [name for name in layout.measures if name not in layout.sums]):
                lines.append(f"{report.name}: only sums and counts are adjusted, and not {listed(fixed)}.")
        if not lines:
            lines = [f"{one.business_day}: {one.difference}" for one in preview.closed_day_changes]
        periods = listed(list(dict.fromkeys(self._periods.values())), 12)
        records = counted(len(self._changed), "changed record")
        heading = f"{entity.name} is adjusted for {periods}: {records}, booked on {self._into}."
        return [heading, *(f"  {line}" for line in lines)]
