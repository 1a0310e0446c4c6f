"""How the stand-ins of a preview differ from the stored tables."""

from dataclasses import dataclass

from rowledger.warehouse.balances import MOVES, BalanceState
from rowledger.warehouse.contract import Expression, Report
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.matches import SIGNED
from rowledger.warehouse.session import Session
from rowledger.warehouse.sql_type import SqlType

MOST_LINES = 1_000


@dataclass(frozen=True)
class Table:
    name: str
    types: dict[str, SqlType]

    @classmethod
    def find(cls, session: Session, model: str) -> "Table | None":
        return cls.of(session, model) if session.is_built(model) else None

    @classmethod
    def of(cls, session: Session, model: str) -> "Table":
        types = {
            name: kind for name, kind in session.columns(model).items() if name not in ("_run_id", "_period_status")
        }
        return cls(session.table(model), types)


@dataclass(frozen=True)
class Stored:
    """An entity's tables in the target, found before any stands in for them."""

    staging: Table | None
    silver: Table | None
    published: dict[str, Table | None]
    deliveries: int
    summed_alike: set[str]
    """The reports that were published from this Silver, by the measures that the contract has now."""

    @classmethod
    def find(cls, entity: EntityState) -> "Stored":
        session, alike = entity.session, set()
        published = {name: Table.find(session, f"published_{name}") for name in entity.contract.reports}
        for name, shown in published.items():
            gold = Table.find(session, f"gold_{name}")
            is_current = gold and session.call("_gold_is_current", entity.name, name)
            if shown and gold and is_current and {*gold.types} <= {*shown.types}:
                lines = f"select {session.names(gold.types)} from"
                if entity.is_published(name) or not session.rows(
                    f"{lines} {gold.name} except {lines} {shown.name} limit 1"
                ):
                    alike.add(name)
        published |= {name: Table.find(session, f"published_{name}") for name in entity.contract.balances}
        staging, silver = (Table.find(session, f"{layer}_{entity.name}") for layer in ("stg", "silver"))
        deliveries = session.rows(f"select count(*) as n from {staging.name}")[0]["n"] if staging else 0
        return cls(staging, silver, published, deliveries, alike)


@dataclass(frozen=True)
class Move:
    """Each end is a reason, or `accepted`. Its outcome is given too: a file's total may be quarantined or excluded."""

    from_: str | None
    to: str
    from_outcome: str | None
    to_outcome: str
    deliveries: int
    example: str


@dataclass(frozen=True)
class MatchMove:
    """A move from a status to itself is of records that get another counterpart. `pairs` counts those after it."""

    from_: str | None
    to: str | None
    records: int
    pairs: int
    example: str


@dataclass(frozen=True)
class Figures:
    """As text, so that an amount keeps every digit."""

    measure: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class MatchChanges:
    match: str
    moves: list[MatchMove]
    gap: Figures


@dataclass(frozen=True)
class LineChange:
    grain: dict[str, str | None]
    change: str
    measures: list[Figures]


@dataclass(frozen=True)
class ReportChanges:
    report: str
    lines_changed: int
    lines: list[LineChange]
    measures: list[Figures]
    """Of the report as a whole."""


def _stored_or_empty(stored: Table | None, fresh: str) -> str:
    return stored.name if stored else f"{fresh} where false"


def outcome_moves(entity: EntityState, stored: Stored) -> list[Move]:
    before = f"select raw_row_id, _outcome, _reason from {_stored_or_empty(stored.staging, entity.table('stg'))}"
    to = entity.session.quote("to")
    sql = f"""
        select
            coalesce(before._reason, before._outcome) as from_, before._outcome as from_outcome,
            coalesce(after._reason, after._outcome) as {to}, after._outcome as to_outcome,
            count(*) as deliveries, min(after.raw_row_id) as example
        from {entity.table("stg")} as after
        left join ({before}) as before on after.raw_row_id = before.raw_row_id
        where not ({entity.session.sql("_null_safe_equal", ["_outcome", "_reason"], "before", "after")})
        group by before._reason, before._outcome, after._reason, after._outcome
        order by deliveries desc, 1 nulls first, 3
    """
    return entity.session.fetch(Move, sql)


def match_moves(session: Session, name: str, stored: Table | None) -> MatchChanges:
    fresh, to = session.table(f"match_{name}"), session.quote("to")
    theirs = "min(case when _side = 'theirs' then raw_row_id end) over (partition by _match_id)"
    paired = f"select *, _match_id || ' ' || {theirs} as _pair from"
    sql = f"""
        select
            before._status as from_, after._status as {to}, count(*) as records,
            count(distinct after._match_id) as pairs, min(coalesce(after.raw_row_id, before.raw_row_id)) as example
        from ({paired} {_stored_or_empty(stored, fresh)}) as before
        full outer join ({paired} {fresh}) as after
            on before._side = after._side and before.raw_row_id = after.raw_row_id
        where not ({session.sql("_null_safe_equal", ["_status", "_pair"], "before", "after")})
        group by before._status, after._status
        order by records desc, 1 nulls first, 2 nulls first
    """
    gaps = (_value(session, f"coalesce(sum({SIGNED}), 0)", table) for table in (stored.name if stored else None, fresh))
    return MatchChanges(name, session.fetch(MatchMove, sql), _figures("gap", *gaps))


def report_changes(entity: EntityState, report: Report, stored: Stored, lines: Table) -> ReportChanges:
    whole = [_whole(entity, report.name, measure, stored) for measure in report.measures]
    return line_changes(entity.session, report.name, report.grain, stored.published[report.name], lines, whole)


def balance_changes(balance: BalanceState, published: Table | None, lines: Table) -> ReportChanges:
    """As a whole it has what all periods add up to, and its breaks."""
    session, name = balance.entity.session, balance.name
    tables = (published.name if published else None, lines.name)
    whole = [_figures(one, *(_value(session, f"sum({one})", table) for table in tables)) for one in MOVES]
    breaks = Table.find(session, f"breaks_{name}")
    now = f"(with {balance.sql('_break_steps')} select * from breaks) as found"
    counts = (_value(session, "count(*) - count(_settled)", table) for table in (breaks.name if breaks else None, now))
    whole += [_figures("open breaks", *counts)] * balance.spec.is_stated
    return line_changes(session, name, [*balance.spec.by, "business_period"], published, lines, whole)


def _whole(entity: EntityState, report: str, measure: Expression, stored: Stored) -> Figures:
    """A sum is the sum of the report's lines. Any other measure, such as an average, is worked out over all records."""
    session, published = entity.session, stored.published[report]
    if measure.adds_up:
        sql, after = f"sum({session.quote(measure.name)})", session.table(f"gold_{report}")
        was_number = published and measure.name in published.types and published.types[measure.name].is_number
        before = published if was_number else None
    else:
        sql, after = measure.sql, entity.table("silver")
        before = stored.silver if report in stored.summed_alike else None
    return _figures(measure.name, _value(session, sql, before.name if before else None), _value(session, sql, after))


def _value(session: Session, sql: str, table: str | None) -> object:
    return session.rows(f"select {sql} as figure from {table}")[0]["figure"] if table else None


def line_changes(
    session: Session, name: str, grain: list[str], published: Table | None, fresh: Table, whole: list[Figures]
) -> ReportChanges:
    """How the `fresh` lines differ from those that are published."""
    gold, now = fresh.name, fresh.types
    then = published.types if published else {}
    measures = [column for column in now | then if column not in grain]

    def side(table: str, types: dict[str, SqlType]) -> str:
        """Lines meet by the text of their grain, which holds when a column changes its type."""
        absent = "cast(null as string)"
        texts = (session.as_text(column, types[column]) if column in types else absent for column in grain)
        values = (session.quote(column) if column in types else absent for column in measures)
        selected = [f"{text} as key_{place}" for place, text in enumerate(texts)]
        selected += [f"{value} as value_{place}" for place, value in enumerate(values)]
        return f"(select {', '.join(selected)}, 1 as is_there from {table})"

    differs = ["before.is_there is null", "after.is_there is null"]
    differs += [f"({_differs(session, place, then.get(one), now.get(one))})" for place, one in enumerate(measures)]
    keys = [f"key_{place}" for place in range(len(grain))]
    shown = [f"coalesce(after.{key}, before.{key}) as {key}" for key in keys]
    shown += [f"{when}.value_{n} as {when}_{n}" for n in range(len(measures)) for when in ("before", "after")]
    same_line = session.sql("_null_safe_equal", keys, "before", "after") if keys else "before.is_there = after.is_there"
    rows = session.rows(f"""
        select {", ".join(shown)}, before.is_there as was_there, after.is_there, count(*) over () as lines_changed
        from {side(_stored_or_empty(published, gold), then)} as before
        full outer join {side(gold, now)} as after on {same_line}
        where {" or ".join(differs)}
        order by {", ".join(f"{place + 1} nulls first" for place in range(len(keys))) or "1"}
        limit {MOST_LINES}
    """)
    lines = [
        LineChange(
            {column: row[key] for column, key in zip(grain, keys, strict=True)},
            "new" if not row["was_there"] else "changed" if row["is_there"] else "gone",
            [_figures(column, row[f"before_{n}"], row[f"after_{n}"]) for n, column in enumerate(measures)],
        )
        for row in rows
    ]
    return ReportChanges(name, rows[0]["lines_changed"] if rows else 0, lines, whole)


def _differs(session: Session, place: int, then: SqlType | None, now: SqlType | None) -> str:
    before, after = f"before.value_{place}", f"after.value_{place}"
    if then and now and (then == now or (then.is_number and now.is_number)):
        return session.sql("_measure_differs", before, after, str(then if then.family == "float" else now), None)
    return f"cast({before} as string) is distinct from cast({after} as string)"


def _figures(measure: str, *figures: object) -> Figures:
    return Figures(measure, *(None if figure is None else str(figure) for figure in figures))
