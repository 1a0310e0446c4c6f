"""What a seal holds of a match for each period that it completes: its items, brought forward to carried forward."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from rowledger import Json
from rowledger.output.wording import cut, number
from rowledger.seals.format import Row, Table
from rowledger.seals.lines import comparable
from rowledger.status import reconciliation
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span, periods_with
from rowledger.warehouse.reconciliation import ITEM_COLUMNS, Reconciliation
from rowledger.warehouse.seals import find_seals, read_books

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
        eve, books = period.first - timedelta(1), read_books(self._entity).days
        for before in periods_with(self._entity, [str(eve)]):
            if all(day in books for day in before.days) and eve < signing.first:
                last = max((books[day] for day in before.days), key=lambda day: day.closed_at).close or ""
                for seal in find_seals(self._entity, [last]).values():
                    if signed := seal.head.get("reconciliations", {}).get(self.name, {}).get(str(before)):
                        rows = list(seal.rows(f"reconciliation/{self.name}"))
                        ended = [
                            one for one in rows if (one["business_period"], one["stage"]) == (str(before), STAGES[3])
                        ]
                        return {name: signed[name] for name in _TOTALS}, ended
        (statement,) = self._source.statements([Span(eve, eve)])
        return {name: statement[name] for name in _TOTALS}, self._source.items(Span(eve, eve))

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
            carried = (row for row in self._rows if (row["business_period"], row["stage"]) == (period, STAGES[3]))
            unlisted = [
                f"{self._sides[row['side'] or '']} {row['record']} of {row['business_day']} ({number(row['amount'])}): "
                + ("in transit." if row["status"] == "in_transit" else f"still {row['status']}.")
                for row in carried
                if not row["settled"]
                if row["status"] == "in_transit" or (row["business_day"] or "9") < statement["first_day"]
            ]
            yield from (f"  {line}" for line in cut(unlisted, 20))


def _not_in(items: Sequence[Row], others: Sequence[Row]) -> list[Row]:
    def identity(row: Row) -> tuple[str | None, ...]:
        return row["side"], row["raw_row_id"], comparable(row["amount"])

    known = set(map(identity, others))
    return [row for row in items if identity(row) not in known]
