"""A report's lines with their closes and adjustments, as text. macros/outcomes/ works them out."""

from collections.abc import Mapping
from decimal import Decimal, localcontext

from rowledger import Json
from rowledger.seals.format import Row
from rowledger.seals.lines import difference
from rowledger.warehouse.contract import Report
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span
from rowledger.warehouse.seals import read_books
from rowledger.warehouse.sql_type import SqlType


def own_lines(entity: EntityState, report: Report, span: Span, *, by_day: bool = False) -> list[Row]:
    """Summed over the records of these days alone. With `by_day`, each has its `_day`."""
    session = entity.session
    records = f"(select *, cast(business_day as string) as _day from {entity.table('silver')} where {span.holds_sql()})"
    grain = report.raw | {"grain": [*["_day"] * by_day, *report.grain]}
    lines = text_rows(entity, session.sql("_report_sql", grain, f"{records} as records"), report)
    has_records = report.grain or by_day or session.rows(f"select 1 as one from {records} as records limit 1")
    return lines if has_records else []


def bookings(entity: EntityState, report: Report) -> list[Row]:
    """What each adjustment takes `out` of a line and puts `in` one, by `_kind`, with `_adjusts` and `_booked_on`."""
    if not read_books(entity).adjustments or not (moving := _moving(entity, report)):
        return []
    session = entity.session
    amounts = (f"_amount_{number} as {session.quote(one['name'])}" for number, one in enumerate(moving, 1))
    columns = ", ".join([*map(session.quote, report.grain), *amounts])
    select = f"select {columns}, _kind, _seal, _booked_on, _adjusts, _is_rest from bookings"
    return text_rows(entity, _after_steps(entity, report, select, "_booking_steps"), report)


def closed_lines(entity: EntityState, report: Report, span: Span) -> list[Row]:
    """The whole lines that are closed and have a day of the span, each with its `_first_day` and `_last_day`."""
    if not entity.session.call("_has_closed_lines", entity.contract, report):
        return []
    names = entity.session.names([*report.grain, *(one.name for one in report.measures), "_first_day", "_last_day"])
    chosen = f"_closed and _last_day >= date '{span.first}' and _first_day <= date '{span.last}'"
    return text_rows(entity, _after_steps(entity, report, f"select {names} from report_lines where {chosen}"), report)


def unbooked_rest(entity: EntityState, report: Report) -> list[Row]:
    """For each closed line that Gold and the adjustments do not give as it was signed: by how much they miss it."""
    if not (moving := _moving(entity, report)):
        return []
    session, names = entity.session, [one["name"] for one in moving]
    selected = session.names([*report.grain, *names, "_first_day", "_last_day"])
    worked = [f"_worked_{number}" for number in range(1, len(names) + 1)]
    differ = (
        f"coalesce({one}, 0) <> coalesce({session.quote(name)}, 0)" for one, name in zip(worked, names, strict=True)
    )
    select = f"select {selected}, {', '.join(worked)} from all_lines where {' or '.join(differ)}"
    return [
        row | {name: f"{difference(row[name], row[one]):f}" for one, name in zip(worked, names, strict=True)}
        for row in text_rows(entity, _after_steps(entity, report, select), report)
    ]


def unsealed_changes(entity: EntityState, report: Report) -> list[str]:
    """The measures that were added after a close, and whose published value on a closed line would now change."""
    session, model = entity.session, f"published_{report.name}"
    shown = session.columns(model) if session.is_built(model) else {}
    measures = [one.name for one in report.measures]
    is_same_grain = {*shown} - {*measures, "_run_id", "_period_status"} == {*report.grain}
    if not (is_same_grain and session.call("_has_closed_lines", entity.contract, report)):
        return []
    found, closes = [], {day.close for day in read_books(entity).days.values()}
    for one in session.ask(Json, "_line_terms", entity.contract, report)["measures"]:
        if (name := one["name"]) not in shown or one["is_live"] or closes <= {*one["signed_by"]}:
            continue
        then, now = (f"{side}.{session.quote(name)}" for side in ("shown", "all_lines"))
        then, now = (f"coalesce({value}, 0)" if one["moves"] else value for value in (then, now))
        same = session.sql("_null_safe_equal", report.grain, "all_lines", "shown")
        select = f"""
            select 1 as one from all_lines inner join {session.table(model)} as shown on {same}
            where _closed and _period_status = 'closed'
                and {session.sql("_measure_differs", then, now, one["type"], None)}
                and coalesce(all_lines._seal, '') not in ({session.literals(["-", *one["signed_by"]])})
            limit 1
        """
        if session.rows(_after_steps(entity, report, select)):
            found.append(name)
    return found


def _moving(entity: EntityState, report: Report) -> list[Json]:
    if not entity.session.call("_has_closed_days", entity.contract, report):
        return []
    return [one for one in entity.session.ask(Json, "_line_terms", entity.contract, report)["measures"] if one["moves"]]


def _after_steps(entity: EntityState, report: Report, select: str, macro: str = "_line_steps") -> str:
    steps = entity.session.sql(macro, entity.contract, report).strip().removesuffix(",")
    return entity.session.sql("_as_subquery", f"with\n{steps}\n{select}", f"lines_of_{report.name}")


def types_of(entity: EntityState, sql: str) -> dict[str, SqlType]:
    return entity.session.typed(entity.session.ask(dict[str, str], "_describe", f"select * from ({sql}) as described"))


def text_rows(entity: EntityState, sql: str, report: Report | None = None) -> list[Row]:
    """In the order of their text. The last digits of a float's sum change from run to run, so it keeps twelve."""
    types = types_of(entity, sql)
    texts = ", ".join(entity.session.as_text(name, kind) for name, kind in types.items())
    sums = [name for name, kind in types.items() if kind.family == "float" and report and name not in report.grain]
    rows = [
        dict(zip(types, row, strict=True)) for row in entity.session.stream(f"select {texts} from ({sql}) as shown")
    ]
    return sorted(
        (row | _to_twelve_digits(row, sums) for row in rows), key=lambda row: [one or "" for one in row.values()]
    )


def _to_twelve_digits(row: Mapping[str, str | None], names: list[str]) -> Row:
    with localcontext(prec=12):
        return {name: f"{+Decimal(text):f}" for name in names if (text := row[name])}
