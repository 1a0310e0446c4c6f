"""A published report for the dashboard: its latest rows, and sums that are of all its rows."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from rowledger import Json
from rowledger.errors import UserError
from rowledger.warehouse.contract import Report
from rowledger.warehouse.dashboard import bar_unit, start_of
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.sql_type import SqlType
from rowledger.warehouse.units import read_units

PERIOD, STATUS, ROWS = "_period", "_period_status", "_rows"
Table = dict[str, list[str | None]]
"""The texts of each column."""

ALWAYS_WHOLE = 200
"""A report of so few rows is never cut, and so needs no further sums."""
_MOST_PERIOD_SUMS = 5000


@dataclass(frozen=True)
class Published:
    name: str
    description: str | None
    owner: str | None
    types: dict[str, SqlType] = field(default_factory=dict)
    """Of its grain and its measures. Empty if it was never published."""
    grain: list[str] = field(default_factory=list)
    sums: list[str] = field(default_factory=list)
    """The measures that may be added up over its rows."""
    inexact: list[str] = field(default_factory=list)
    """The measures that are floats or quotients."""
    period: str | None = None
    """What its column PERIOD is called, if it has one."""
    count: int = 0
    closed: int = 0
    run_id: str | None = None
    rows: Table = field(default_factory=dict)
    """The latest first."""
    by_period: Table = field(default_factory=dict)
    """Sums and ROWS by PERIOD, STATUS and unit, the latest first. Empty if there are too many."""
    summaries: list[Table] = field(default_factory=list)
    """The same by further columns of the grain."""
    chart: Json | None = None
    units: list[str] = field(default_factory=list)
    """The columns of its grain across which nothing is added up."""


def read_published(entity: EntityState, report: Report, most: int) -> Published:
    """No table of it has more than `most` rows."""
    session, model = entity.session, f"published_{report.name}"
    if not (stored := session.columns(model)):
        return Published(report.name, report.description, report.owner)
    types = {name: kind for name, kind in stored.items() if name not in ("_run_id", STATUS)}
    grain = [name for name in report.grain if name in types]
    measures = [one for one in report.measures if one.name in types and types[one.name].is_number]
    sums = [one.name for one in measures if one.adds_up]
    units = read_units(session, report, grain, session.table(model))
    days = [name for name in grain if types[name].family == "date"]
    days.sort(key=lambda name: name not in ("business_day", entity.contract.business_day))
    title, period, place = _period(entity, grain, days)
    table = f"(select *, {period} as {PERIOD}, {place} as _place from {session.table(model)}) as published"

    def texts(names: Collection[str]) -> dict[str, str]:
        return {name: session.as_text(name, types[name]) if name in types else name for name in names}

    def read(cells: dict[str, str], rest: str, limit: int) -> Table:
        listed = ", ".join(f"{sql} as _cell_{number}" for number, sql in enumerate(cells.values()))
        rows = list(session.stream(f"select {listed} from {table} {rest} limit {limit}"))
        return {name: [row[number] for row in rows] for number, name in enumerate(cells)}

    def summed(by: Collection[str], limit: int) -> Table:
        keys = list(dict.fromkeys([PERIOD, STATUS, *units, *by]))
        cells = texts(keys) | {name: f"cast(sum({session.quote(name)}) as string)" for name in sums}
        rest = f"group by {session.names(keys)} order by max(_place) desc nulls last"
        found = read(cells | {ROWS: "cast(count(*) as string)"}, rest, limit + 1)
        return found if len(found[ROWS]) <= limit else {}

    (whole,) = session.rows(f"""
        select count(*) as lines, count(case when {STATUS} = 'closed' then 1 end) as closed, max(_run_id) as run_id
        from {table}
    """)
    times = [name for name in grain if types[name].family == "timestamp"]
    order = [f"{session.quote(name)} desc nulls last" for name in ["_place", *days, *times]]
    order += [f"{session.quote(name)} nulls last" for name in grain if name not in days + times]
    by_period = summed([], _MOST_PERIOD_SUMS)
    # All that does not follow from the day comes first: it answers most filters at once.
    groups = [tuple(name for name in grain if name not in report.calendar.columns + times), *zip(grain)]
    summaries = (summed(by, most) for by in dict.fromkeys(groups) if by and whole["lines"] > ALWAYS_WHOLE)
    # An amount says more than a count of records, unless it is in several units.
    is_mixed = any(not by_period or len({*by_period[name]}) > 1 for name in units)
    charted = sorted((one for one in measures if one.adds_up), key=lambda one: one.counts_rows)
    charted = [one for one in charted if one.counts_rows or not is_mixed]
    return Published(
        report.name,
        report.description,
        report.owner,
        types,
        grain,
        sums,
        [one.name for one in measures if one.divides or types[one.name].family == "float"],
        title,
        whole["lines"],
        whole["closed"],
        whole["run_id"],
        read(texts([*types, PERIOD, STATUS]), f"order by {', '.join(order)}", most),
        by_period,
        list(filter(None, summaries)),
        _chart(entity, table, days[0], charted[0].name) if days and charted else None,
        units,
    )


def _period(entity: EntityState, grain: list[str], days: list[str]) -> tuple[str | None, str, str]:
    """What a row's period is called, SQL for its name, and SQL by which it is ordered."""
    session, contract = entity.session, entity.contract
    day = session.quote(days[0]) if days else "cast(null as date)"
    # A faulty calendar stops the build, and must not take the last figures off the page as well.
    with suppress(UserError):
        if "business_period" in grain:
            return "Period", "business_period", session.sql("_number_of_period", contract, "business_period")
        if days and days[0] in ("business_day", contract.business_day):
            return "Period", session.sql("_period_of", contract, day), day
    return f"Month of {days[0]}" if days else None, start_of("month", day), day


def _chart(entity: EntityState, table: str, column: str, measure: str) -> Json:
    session = entity.session
    day, amount = session.quote(column), session.quote(measure)
    unit = bar_unit(session, table, day)
    series = session.rows(f"""
        select
            {start_of(unit, day)} as _day, count(case when {STATUS} = 'closed' then 1 end) as _closed,
            count(*) as _lines, sum({amount}) as {amount}, count(*) over () as _all
        from {table} where {day} is not null group by 1 order by 1 desc limit 400
    """)
    return {"measure": measure, "by": column if unit == "day" else unit, "unit": unit, "series": series}
