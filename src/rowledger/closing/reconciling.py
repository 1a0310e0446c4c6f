"""What a seal holds of a match for each period that it completes: its items, brought forward to carried forward."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta

from rowledger import Json
from rowledger.output.wording import cut, number
from rowledger.seals.format import Row, Table
from rowledger.seals.lines import comparable
from rowledger.status import reconciliation
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span, closed_periods
from rowledger.warehouse.reconciliation import ITEM_COLUMNS, Reconciliation
from rowledger.warehouse.seals import find_seals, read_books, seal_faults

STAGES = ("brought forward", "new", "cleared", "carried forward")
_TOTALS = ("own", "theirs", "within_tolerance")


class SealedReconciliation:
    def __init__(
        self, entity: EntityState, source: Reconciliation, periods: Sequence[Span], span: Span, signing: Span
    ) -> None:
        """The seal is of `span`, and the command is `signing` those days and perhaps more."""
        self._entity, self._source, self.name = entity, source, source.match.name
        self._sides = source.match.terms.entity
        self.statements: dict[str, Json] = {}
        self._rows: list[Row] = []
        for period, statement in zip(periods, source.statements(periods) if periods else [], strict=True):
            totals, brought = self._brought_forward(period, signing)
            self.statements[str(period)] = statement | {"brought_forward": totals}
            carried = source.items(period)
            staged = zip(STAGES, (brought, _not_in(carried, brought), _not_in(brought, carried), carried), strict=True)
            where: Row = {"business_period": str(period), "_day": str(min(period.last, span.last))}
            self._rows += [row | where | {"stage": stage} for stage, rows in staged for row in rows]

    def _brought_forward(self, period: Span, signing: Span) -> tuple[Json, list[Row]]:
        """As the period before was signed, unless it was not, or is being signed now."""
        eve = period.first - timedelta(1)
        signed = self._signed_through(eve) if eve < signing.first else None
        statement, items = signed or (self._source.statements([Span(eve, eve)])[0], self._source.items(Span(eve, eve)))
        return {name: statement[name] for name in _TOTALS}, items

    def _signed_through(self, day: date) -> tuple[Json, list[Row]] | None:
        """What the close that completed this day's period has carried forward, if its seal is whole."""
        books = read_books(self._entity).days
        for period in closed_periods(self._entity, Span(day, day)):
            last = max((books[one] for one in period.days), key=lambda one: one.closed_at).close or ""
            seal = find_seals(self._entity, [last])[last] if last and not seal_faults(self._entity, [last]) else None
            if seal and (statement := seal.head.get("reconciliations", {}).get(self.name, {}).get(str(period))):
                return statement, _carried(seal.rows(f"reconciliation/{self.name}"), str(period))
        return None

    def table(self) -> tuple[str, Table]:
        rows = (row | {"entity": self._sides[row["side"] or ""]} for row in self._rows)
        columns = ["business_period", "stage", "entity", *ITEM_COLUMNS]
        return f"reconciliation/{self.name}", Table.of(columns, rows, "_day")

    def said(self) -> Iterator[str]:
        for period, statement in self.statements.items():
            yield f"{self.name} at the end of {period}:"
            yield from (
                f"  {label}{f' ({records})' * bool(records)}: {amount}"
                for label, records, amount in reconciliation.as_rows(statement, self._sides)
            )
            unlisted = [
                f"{self._sides[row['side'] or '']} {row['record']} of {row['business_day']} ({number(row['amount'])}): "
                + ("in transit." if row["status"] == "in_transit" else f"still {row['status']}.")
                for row in _carried(self._rows, period)
                if not row["settled"]
                if row["status"] == "in_transit" or (row["business_day"] or "9") < statement["first_day"]
            ]
            yield from (f"  {line}" for line in cut(unlisted, 20))


def _carried(rows: Iterable[Row], period: str) -> list[Row]:
    return [row for row in rows if (row["business_period"], row["stage"]) == (period, STAGES[-1])]


def _not_in(items: Sequence[Row], others: Sequence[Row]) -> list[Row]:
    def identity(row: Row) -> tuple[str | None, ...]:
        return row["side"], row["raw_row_id"], comparable(row["amount"])

    known = set(map(identity, others))
    return [row for row in items if identity(row) not in known]
