"""Each measure of an entity's reports over its open quarantine and its accepted records, whatever their grain."""

from dataclasses import dataclass, field

from rowledger.inspection.sums import only_sums
from rowledger.warehouse import Warehouse
from rowledger.wording import Json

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
    """The open deliveries. Of those that repeat each other only the first counts."""
    measures: list[HeldMeasure] = field(default_factory=list)


def read_held_measures(warehouse: Warehouse, contract: Json) -> HeldMeasures:
    listed = [(name, measure) for name, report in contract["reports"].items() for measure in report["measures"]]
    measures = {
        f"measure_{place}": measure | {"report": report, "sums": only_sums(measure["written"])}
        for place, (report, measure) in enumerate(listed, 1)
    }
    totals = _totals(warehouse, contract, measures)
    held, accepted, both = (totals.get(part, {}) for part in ("held", "accepted", None))
    blanks = _blanks(warehouse, contract, measures) if measures and held else {}
    return HeldMeasures(
        held.get("_counted", 0),
        [
            HeldMeasure(
                report=measure["report"],
                measure=measure["name"],
                sums=measure["sums"],
                counts_rows=measure["sql"].lower().startswith("count"),
                held=held.get(column),
                accepted=accepted.get(column),
                both=both.get(column),
                without_amount=blanks.get(column, 0),
            )
            for column, measure in measures.items()
        ],
    )


def _held_steps(warehouse: Warehouse, contract: Json) -> str:
    """Ends in `held`: the open quarantine with its typed values, less the repeats."""
    quarantine, staging = (warehouse.relation(f"{layer}_{contract['entity']}") for layer in ("quarantine", "stg"))
    return f"""
        numbered as (
            select
                {warehouse.names(contract["silver_columns"], "staged")},
                {warehouse.call("_repeat_number", contract)} as _repeat
            from {quarantine} as came
            inner join {staging} as staged on came.raw_row_id = staged.raw_row_id
            where came._status = 'open' and staged._outcome = 'quarantined'
        ),
        held as (select * from numbered where _repeat = 1)
    """


def _totals(warehouse: Warehouse, contract: Json, measures: dict[str, Json]) -> dict[str | None, Json]:
    """The measures over `held`, over `accepted` and, under None, over both."""
    names, staging = warehouse.names(contract["silver_columns"]), warehouse.relation(f"stg_{contract['entity']}")
    figures = "".join(f"{measure['sql']} as {column}, " for column, measure in measures.items())
    rows = warehouse.rows(f"""
        with {_held_steps(warehouse, contract)},
        parts as (
            select 'held' as _part, {names} from held
            union all
            select 'accepted' as _part, {names} from {staging} where _outcome = 'accepted'
        )
        select _part, {figures} count(*) as _counted from parts group by rollup (_part)
    """)
    return {row["_part"]: row for row in rows}


def _blanks(warehouse: Warehouse, contract: Json, measures: dict[str, Json]) -> Json:
    """A delivery has no amount if it lacks a value that the measure reads and so adds nothing to it."""

    def is_blank(measure: Json) -> str:
        lacks = " or ".join(f"{warehouse.names([name])} is null" for name in measure["reads"])
        adds_nothing = f" and coalesce(({measure['sql']}) = 0, true)" if measure["sums"] else ""
        return (f"bool_or({lacks})" if lacks else "false") + adds_nothing

    flags = ", ".join(f"{is_blank(measure)} as _blank_{column}" for column, measure in measures.items())
    counts = ", ".join(f"count(case when _blank_{column} then 1 end) as {column}" for column in measures)
    return warehouse.rows(f"""
        with {_held_steps(warehouse, contract)},
        singly as (select {flags} from held group by raw_row_id)
        select {counts} from singly
    """)[0]
