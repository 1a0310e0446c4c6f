"""Business days: what they hold, what a close would record of them, and how closed ones have changed."""

import calendar
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from rowledger import Json
from rowledger.decisions.standing import batches_seen
from rowledger.warehouse.contract import ControlTotals, FromMacro
from rowledger.warehouse.entity import EntityState


@dataclass(frozen=True)
class Span:
    first: date
    last: date
    period: str | None = None
    name: str | None = field(default=None, compare=False)
    """Of several periods."""

    @classmethod
    def of(cls, days: Sequence[str]) -> "Span":
        return cls(date.fromisoformat(days[0]), date.fromisoformat(days[-1]))

    def __str__(self) -> str:
        return self.period or self.name or " to ".join(dict.fromkeys(self.ends))

    @property
    def ends(self) -> tuple[str, str]:
        return str(self.first), str(self.last)

    @property
    def days(self) -> list[str]:
        return [str(self.first + timedelta(offset)) for offset in range((self.last - self.first).days + 1)]

    def holds_sql(self, day: str = "business_day") -> str:
        return f"{day} between date '{self.first}' and date '{self.last}'"


@dataclass(frozen=True)
class OpenLine:
    raw_row_id: str
    reason: str
    day: str | None
    still_open: int
    """How many there are, whatever the limit."""


@dataclass(frozen=True)
class DayChange:
    business_day: str
    difference: str


class StatedTotals(FromMacro):
    """Control totals as CTEs that end in `by_period`. The macro `_stated_by_period` says more."""

    sql: str
    by_day: bool
    sums: list[Json]


def calendar_periods(entity: EntityState) -> dict[str, Span]:
    return {
        row["period"]: Span(date.fromisoformat(row["first_day"]), date.fromisoformat(row["last_day"]), row["period"])
        for row in entity.session.ask(list[Json], "_calendar_periods", entity.contract)
    }


def month_named(month: str) -> dict[str, Span]:
    if not re.fullmatch(r"[1-9]\d{3}-(0[1-9]|1[0-2])", month):
        return {}
    first = date.fromisoformat(f"{month}-01")
    return {month: Span(first, first.replace(day=calendar.monthrange(first.year, first.month)[1]), month)}


def periods_with(entity: EntityState, days: Collection[str]) -> list[Span]:
    """The whole periods that have one of these days, in order."""
    names = dict.fromkeys(entity.periods_of(sorted(days)).values())
    known = calendar_periods(entity) if entity.contract.calendar else {}
    return [span for name in names if (span := (known or month_named(name)).get(name))]


def closed_periods(entity: EntityState, span: Span) -> list[Span]:
    """The periods that have a day of the span, and are closed on all their days."""
    closed = entity.closed_days.keys()
    return [one for one in periods_with(entity, span.days) if closed >= {*one.days}]


def open_quarantine(entity: EntityState, span: Span) -> list[OpenLine]:
    """The first open lines that are of these days, are of no day, or would replace a record of these days."""
    sql = f"""
        select raw_row_id, _reason as reason, cast(business_day as string) as day, count(*) over () as still_open
        from {entity.table("stg")}
        where {entity.is_open_sql()} and (
            business_day is null or {span.holds_sql()}
            or _related_raw_row_id in (select raw_row_id from {entity.table("stg")} where {span.holds_sql()})
        )
        order by raw_row_id
        limit 10
    """
    return entity.session.fetch(OpenLine, sql)


def day_figures(entity: EntityState, days: list[str], signed: Json | None = None) -> dict[str, Json]:
    """What a seal records of each day. Given what was `signed` for them, it keeps those columns and reports."""
    reports = {name: list(its["totals"]) for name, its in signed["reports"].items()} if signed else {}
    reports |= {
        name: [one.name for one in its.measures] for name, its in entity.contract.reports.items() if its.is_signed
    }
    layout = {"columns": signed["columns"] if signed else entity.contract.signed, "reports": reports}
    return entity.session.ask(dict[str, Json], "_day_figures", entity.contract, days, layout)


def closed_day_changes(entity: EntityState, stored_staging: object = None) -> list[DayChange]:
    changes = entity.session.ask(Json, "_closed_day_changes", entity.contract, stored_staging)["changes"]
    return [DayChange(**change) for change in changes]


def moved_periods(entity: EntityState) -> list[str]:
    return list(entity.session.ask(dict[str, str], "_moved_periods", entity.contract).values())


def unseen_batches(entity: EntityState) -> list[str]:
    """The batches, of control totals too, that no close in this target has recorded."""
    session = entity.session
    is_own = f"{session.sql('_dialect', 'json_text', 'details', 'target')} = '{session.sql('_target_mark')}'"
    rows = session.query_decisions(entity.name, f"select * from decisions where decision = 'saw' and {is_own}")
    seen = {None, *(batch for row in rows for batch in batches_seen(row))}
    totals = [file["batch_id"] for file in session.ask(list[Json], "_landed_files", f"{entity.name}.totals")]
    return [batch for batch in (*session.ask(list[str], "_batch_ids", entity.name), *totals) if batch not in seen]


def stated_totals(entity: EntityState, totals: ControlTotals) -> StatedTotals | None:
    """None if they are neither by day nor by period."""
    stated = entity.session.call("_stated_by_period", entity.contract, totals)
    return StatedTotals.model_validate(stated) if stated else None


def control_totals_of(entity: EntityState, days: list[str]) -> list[ControlTotals]:
    """The control totals that cover these days. A landed file for September says nothing of October."""
    session, found = entity.session, []
    periods = session.literals(["", *session.ask(list[str], "_periods_between", entity.contract, days[0], days[-1])])
    lines = f"select 1 as one from by_period where _period in ({periods}) or _period is null limit 1"
    for totals in entity.control_totals:
        stated = stated_totals(entity, totals) if totals.headers and not totals.mistake else None
        if not stated or session.rows(f"with {stated.sql} {lines}"):
            found.append(totals)
    return found
