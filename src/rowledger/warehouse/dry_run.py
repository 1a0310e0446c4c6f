"""What the next build would make of some deliveries, by the build's own routing. Ask it inside a `WhatIf`."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from rowledger.decisions.seed import Decision, Row
from rowledger.warehouse import Warehouse
from rowledger.warehouse.contract import Expression
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.preview import next_routing
from rowledger.warehouse.what_if import WhatIf

_ROUTED = "raw_row_id _batch_id _outcome _reason _dq_failed_rules _dq_warnings _decision _decided_reason"


@dataclass(frozen=True)
class Outcome:
    outcome: str
    reason: str | None
    failed_rules: list[str]
    standing: str | None
    """The decision that stands on it."""
    decided_reasons: list[str]
    """What held it when that was decided."""
    business_day: str | None
    typed: dict[str, str | None]
    """The values of the columns that were asked for."""

    @property
    def is_open(self) -> bool:
        return self.outcome == "quarantined" and self.standing != "waive"


def next_outcomes(entity: EntityState, ids: Sequence[str], columns: Sequence[str] = ()) -> dict[str, Outcome]:
    return _outcomes(entity, f"raw_row_id in ({entity.session.literals(ids)})", columns)


def open_for(entity: EntityState, reason: str) -> dict[str, Outcome]:
    """The deliveries that would be in open quarantine with this reason."""
    return _outcomes(entity, f"{entity.is_open_sql()} and _reason = {entity.session.literal(reason)}")


def decided_for(entity: EntityState, reason: str) -> dict[str, Outcome]:
    """The deliveries whose standing decision was made while this reason held them."""
    names_it = f"instr(' ' || _decided_reason || ' ', {entity.session.literal(f' {reason} ')}) > 0"
    return _outcomes(entity, f"{names_it} and _decision <> 'undo'")


def _outcomes(entity: EntityState, condition: str, columns: Sequence[str] = ()) -> dict[str, Outcome]:
    session, contract = entity.session, entity.contract
    texts = (session.as_text(name, contract.column[name].sql_type) for name in columns)
    rows = session.rows(f"""
        select
            raw_row_id, _outcome, _reason, _decided_reason,
            {"".join(f"{text} as typed_{place}, " for place, text in enumerate(texts))}
            {session.sql("_dialect", "join_words", "_dq_failed_rules")} as failed,
            nullif(_decision, 'undo') as standing,
            cast({"business_day" if contract.business_day else "null"} as string) as business_day
        from ({_next_rows(entity, condition)}) as latest
        order by raw_row_id
    """)
    return {
        row["raw_row_id"]: Outcome(
            outcome=row["_outcome"],
            reason=row["_reason"],
            failed_rules=(row["failed"] or "").split(),
            standing=row["standing"],
            decided_reasons=(row["_decided_reason"] or "").split(),
            business_day=row["business_day"],
            typed={name: row[f"typed_{place}"] for place, name in enumerate(columns)},
        )
        for row in rows
    }


def _next_rows(entity: EntityState, condition: str) -> str:
    """A query for the rows that would meet a condition: the stored ones, but for those that a build routes again."""
    stored = f"select {_names(entity)} from {entity.table('stg')} where {condition}"
    if not (routed := _rerouted(entity)):
        return stored
    if not entity.is_routed:
        return f"{routed} where {condition}"
    return f"""
        select * from (
            select *, row_number() over (partition by raw_row_id order by _age) as _nth
            from (
                select 1 as _age, * from ({stored}) as stored union all select 0 as _age, * from ({routed}) as fresh
            ) as versions
        ) as ranked
        where _nth = 1 and {condition}
    """


def _rerouted(entity: EntityState, name: str | None = None) -> str | None:
    routing = entity.session.call("_pending_routing", entity.contract, name)
    return f"select {_names(entity)} from (\n{routing}\n) as routed" if routing else None


def _names(entity: EntityState) -> str:
    versions = entity.session.ask(list[str], "_version_columns", entity.contract)
    return entity.session.names([*_ROUTED.split(), *entity.contract.value_columns, *versions])


def amounts_moved(
    warehouse: Warehouse,
    entity: EntityState,
    recorded_rows: Sequence[Row],
    decisions: Sequence[Decision],
    amounts: Sequence[Expression],
) -> dict[str, Decimal | None]:
    """How much of each amount the decisions would move, or None where a line's amount cannot be read."""
    session, on_batches = entity.session, any(not one.raw_row_id for one in decisions)
    ids = session.literals((one.batch_id if on_batches else one.raw_row_id) or "" for one in decisions)
    named = f"{'_batch_id' if on_batches else 'raw_row_id'} in ({ids})"
    recorded = warehouse.what_if(recorded_rows, [one.name for one in (entity, *entity.ancestors)])
    if any(one.waiting_batches or one.name in recorded.unbuilt for one in entity.ancestors):
        before = _routed_with_parents(warehouse, entity, recorded, "rowledger_before")
        after = _routed_with_parents(warehouse, entity, recorded.plus(decisions), "rowledger_after")
    else:
        with recorded.plus(decisions):
            after = session.temporary("rowledger_after", _rerouted(entity, "approval") or _next_rows(entity, named))
        with recorded:
            before = f"({_next_rows(entity, f'raw_row_id in (select raw_row_id from {after})')})"
    repaired = {name for one in decisions for name in one.details or {}}
    return {one.name: _moved(entity, one, before, after, named, repaired <= set(one.reads)) for one in amounts}


def _routed_with_parents(warehouse: Warehouse, entity: EntityState, what_if: WhatIf, name: str) -> str:
    """A relation of all its deliveries, with what its parents have yet to build, such as a new price list."""
    with what_if, next_routing(warehouse, [entity.name]):
        return entity.session.temporary(name, f"select {_names(entity)} from {entity.table('stg')}")


def _moved(
    entity: EntityState, amount: Expression, before: str, after: str, named: str, repairs_amount_alone: bool
) -> Decimal | None:
    """A delivery counts with the greater of its amounts before and after. If only its amount is repaired, it counts
    with the change. The named deliveries are summed apart from those that they displace, and the greater sum counts."""
    unreadable = ["malformed_row", *(f"{how}_{name}" for name in amount.reads for how in ("invalid", "ambiguous"))]
    lacks = " or ".join(f"array_contains(_dq_failed_rules, {entity.session.literal(rule)})" for rule in unreadable)

    def each(rows: str) -> str:
        return f"""(
            select raw_row_id, _outcome, {amount.sql} as _amount, bool_or({named}) as _named, bool_or({lacks}) as _lacks
            from {rows} as deliveries group by raw_row_id, _outcome
        )"""

    was, now = "coalesce(was._amount, 0)", "coalesce(now._amount, 0)"
    by_change = "was._outcome = 'accepted' and now._outcome = 'accepted'" if repairs_amount_alone else "false"
    rows = entity.session.rows(f"""
        select
            sum(case when {by_change} then abs({now} - {was}) else greatest(abs({was}), abs({now})) end) as moved,
            bool_or(now._named and was._lacks and now._lacks) as is_unknown
        from {each(after)} as now inner join {each(before)} as was on now.raw_row_id = was.raw_row_id
        where now._named or (was._outcome = 'accepted') <> (now._outcome = 'accepted')
        group by now._named
    """)
    if any(row["is_unknown"] for row in rows):
        return None
    return max((Decimal(row["moved"]) for row in rows), default=Decimal(0))
