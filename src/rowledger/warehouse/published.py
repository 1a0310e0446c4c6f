"""The lines that readers see of a report, a balance or a match."""

from collections.abc import Iterator
from dataclasses import dataclass

from rowledger.errors import UserError
from rowledger.output.sheets import Value
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span
from rowledger.warehouse.sql_type import SqlType


@dataclass(frozen=True)
class Lines:
    types: dict[str, SqlType]
    texts: list[list[str | None]]

    def cells(self) -> Iterator[list[Value]]:
        """For a spreadsheet."""
        return (list(map(SqlType.cell, self.types.values(), line)) for line in self.texts)


def has_been_published(entity: EntityState, name: str) -> bool:
    return entity.session.is_built(f"published_{name}")


def published_lines(entity: EntityState, name: str, span: Span | None) -> Lines:
    session, contract = entity.session, entity.contract
    types = {column: kind for column, kind in session.columns(f"published_{name}").items() if column != "_run_id"}
    grain = contract.reports[name].grain if name in contract.reports else list(types)[:3]
    grain = contract.balances[name].by if name in contract.balances else grain
    keys = [f"{session.quote(column)} nulls last" for column in grain if column in types]
    keys += [session.sql("_number_of_period", contract, "business_period")] if name in contract.balances else []
    order = ", ".join(keys) or "1"
    days = [day for day in ("business_day", contract.business_day) if day in types and types[day].family == "date"]
    if not span:
        chosen = "true"
    elif days:
        chosen = span.holds_sql(session.quote(days[0]))
    elif "business_period" in types and span.period:
        chosen = f"business_period = {session.literal(span.period)}"
    else:
        raise UserError("This report's lines are neither by day nor by period. Leave out --period.")
    texts = ", ".join(session.as_text(column, kind) for column, kind in types.items())
    sql = f"select {texts} from {session.table(f'published_{name}')} where {chosen} order by {order}"
    return Lines(types, list(map(list, session.stream(sql))))


def adjusted_records(entity: EntityState, span: Span | None) -> Lines:
    """The rows of adjustments_<entity> that are booked on these days, or are of their period."""
    session, model = entity.session, f"adjustments_{entity.name}"
    types = session.columns(model) if session.is_built(model) else {}
    if "_adjusts" not in types:
        return Lines({}, [])
    types = {name: kind for name, kind in types.items() if name != "_seal"}
    periods = session.literals({*entity.periods_of(span.days).values()}) if span else ""
    chosen = f"{span.holds_sql('_booked_on')} or _adjusts in ({periods})" if span else "true"
    texts = ", ".join(session.as_text(column, kind) for column, kind in types.items())
    sql = f"select {texts} from {session.table(model)} where {chosen} order by _booked_on, _adjusts, raw_row_id"
    return Lines(types, list(map(list, session.stream(sql))))
