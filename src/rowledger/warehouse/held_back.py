"""Each measure of an entity's reports over its open quarantine and its accepted records, whatever their grain."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rowledger import Json
from rowledger.warehouse.contract import Expression
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.units import mixed_units

Amount = str | int | None


@dataclass(frozen=True)
class HeldMeasure:
    report: str
    measure: str
    sums: bool
    counts_rows: bool
    held: Amount
    accepted: Amount
    both: Amount
    without_amount: int
    """How many held deliveries have no amount for it."""


@dataclass(frozen=True)
class HeldMeasures:
    counted: int = 0
    """The open deliveries that are records. Of those that repeat each other only the first counts."""
    measures: list[HeldMeasure] = field(default_factory=list)


def read_held_measures(entity: EntityState) -> HeldMeasures:
    listed = {f"measure_{place}": one for place, one in enumerate(_measures(entity))}
    measures = {key: measure for key, (_, measure, has_one_unit) in listed.items() if has_one_unit}
    totals = _totals(entity, measures)
    held, accepted, both = (totals.get(part, {}) for part in ("held", "accepted", None))
    blanks = _blanks(entity, measures) if measures and held else {}
    found = []
    for key, (report, one, has_one_unit) in listed.items():
        amounts, sums = (held.get(key), accepted.get(key), both.get(key)), one.adds_up and has_one_unit
        found.append(HeldMeasure(report, one.name, sums, one.counts_rows, *amounts, blanks.get(key, 0)))
    return HeldMeasures(held.get("_counted", 0), found)


def _measures(entity: EntityState) -> Iterator[tuple[str, Expression, bool]]:
    """Each with its report, and whether all its amounts are in one currency or unit."""
    for name, report in entity.contract.reports.items():
        is_mixed = bool(mixed_units(entity, report))
        yield from ((name, one, one.counts_rows or not is_mixed) for one in report.measures)


@dataclass(frozen=True)
class HeldAmount:
    measure: str
    amount: Amount
    without_amount: int


def read_held_amounts(entity: EntityState, most: int) -> dict[tuple[str | None, str | None], list[HeldAmount]]:
    """The first measures that are sums, by owner and reason. None in either place stands for all."""
    sums: dict[str, Expression] = {}
    for one in (one for _, one, has_one_unit in _measures(entity) if has_one_unit):
        if one.adds_up and not one.counts_rows and one.sql not in (other.sql for other in sums.values()):
            sums.setdefault(one.name, one)
    if not (measures := list(enumerate(sums.values()))[:most]):
        return {}
    flags = ", ".join(f"{_is_blank(entity, one)} as _blank_{n}" for n, one in measures)
    figures = (
        f"{one.sql} as _amount_{n}, count(case when _blank_{n} then 1 end) as _blanks_{n}" for n, one in measures
    )
    sql = f"""
        with {_held_steps(entity)},
        singly as (select raw_row_id as _held_id, {flags} from held group by raw_row_id)
        select _held_owner, _held_reason, {", ".join(figures)}
        from held inner join singly on raw_row_id = _held_id
        group by cube (_held_owner, _held_reason)
    """
    with entity.session.surviving_failure():
        rows = entity.session.rows(sql)
    return {
        (row["_held_owner"], row["_held_reason"]): [
            HeldAmount(one.name, row[f"_amount_{n}"], row[f"_blanks_{n}"]) for n, one in measures
        ]
        for row in rows
    }


def _held_steps(entity: EntityState) -> str:
    """Ends in `held`: the open quarantine with its typed values, less the repeats and the files' own totals."""
    return f"""
        numbered as (
            select
                {entity.session.names(entity.contract.silver_columns, "staged")},
                came._owner as _held_owner, came._reason as _held_reason,
                {entity.session.sql("_repeat_number", entity.contract)} as _repeat
            from {entity.table("quarantine")} as came
            inner join {entity.table("stg")} as staged on came.raw_row_id = staged.raw_row_id
            where came._status = 'open' and staged._outcome = 'quarantined'
                and not {entity.session.sql("_is_no_record", "staged")}
        ),
        held as (select * from numbered where _repeat = 1)
    """


def _totals(entity: EntityState, measures: dict[str, Expression]) -> dict[str | None, Json]:
    """The measures over `held`, over `accepted` and, under None, over both."""
    names = entity.session.names(entity.contract.silver_columns)
    figures = "".join(f"{measure.sql} as {column}, " for column, measure in measures.items())
    rows = entity.session.rows(f"""
        with {_held_steps(entity)},
        parts as (
            select 'held' as _part, {names} from held
            union all
            select 'accepted' as _part, {names} from {entity.table("stg")} where _outcome = 'accepted'
        )
        select _part, {figures} count(*) as _counted from parts group by rollup (_part)
    """)
    return {row["_part"]: row for row in rows}


def _is_blank(entity: EntityState, measure: Expression) -> str:
    """A delivery has no amount if it lacks a value that the measure reads, and so adds nothing to it."""
    lacks = " or ".join(f"{entity.session.names([name])} is null" for name in measure.reads)
    adds_nothing = f" and coalesce(({measure.sql}) = 0, true)" if measure.adds_up else ""
    return (f"bool_or({lacks})" if lacks else "false") + adds_nothing


def _blanks(entity: EntityState, measures: dict[str, Expression]) -> Json:
    flags = ", ".join(f"{_is_blank(entity, measure)} as _blank_{column}" for column, measure in measures.items())
    counts = ", ".join(f"count(case when _blank_{column} then 1 end) as {column}" for column in measures)
    return entity.session.rows(f"""
        with {_held_steps(entity)},
        singly as (select {flags} from held group by raw_row_id)
        select {counts} from singly
    """)[0]
