"""What some decisions would move beyond their own entity: in those that read it, and in matches and balances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from rowledger import Json
from rowledger.decisions.seed import Decision
from rowledger.warehouse import Warehouse
from rowledger.warehouse.contract import Balance
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.matches import matches_of
from rowledger.warehouse.preview import next_routing
from rowledger.warehouse.what_if import WhatIf

_ZERO = Decimal(0)


@dataclass(frozen=True)
class Limit:
    """One name under a contract's `approval.above`."""

    owner: str
    name: str
    amounts: tuple[tuple[str, str], ...]
    """Each entity whose records it is measured on, with an aggregate over them."""


def limits_reached(entity: EntityState) -> dict[EntityState, list[Limit]]:
    """By the entity whose contract has them. The entity's own columns and measures are not among them."""
    found: dict[EntityState, list[Limit]] = {}
    for other in map(entity.other, entity.session.entities()):
        if not (approval := other.contract.approval):
            continue
        limits = [
            Limit(other.name, one.name, ((other.name, one.sql),)) for one in approval.amounts if _reads(other, entity)
        ]
        for match in (one for one in matches_of(other) if one.owner == other.name and one.name in approval.above):
            sides = [(side, its) for side, its in match.sides.items() if its == entity or _reads(its, entity)]
            amounts = tuple((its.name, f"sum({match.terms.amount_sql[side]})") for side, its in sides)
            limits += [Limit(other.name, match.name, amounts)] * bool(amounts)
        for balance in (one for one in other.contract.balances.values() if one.name in approval.above):
            sums = _sums_of(other.name, balance)
            amounts = tuple(
                (name, sql) for name, sql in sums if name == entity.name or _reads(other.other(name), entity)
            )
            limits += [Limit(other.name, balance.name, amounts)] * bool(amounts)
        found |= {other: limits} if limits else {}
    return found


def _sums_of(owner: str, balance: Balance) -> list[tuple[str, str]]:
    """A record counts by its change or, if it has none, by the balance that it states."""
    change, *stated = (
        balance.amounts[key]["sql"] for key in ("change", "opening", "closing") if key in balance.amounts
    )
    only = f"coalesce({change}, 0) = 0" if balance.stated_in == owner else "true"
    return [
        (owner, f"sum({change})"),
        *((balance.stated_in, f"sum(case when {only} then {sql} end)") for sql in stated),
    ]


def _reads(child: EntityState, parent: EntityState) -> bool:
    return child != parent and any(parent in one.upstream for one in (child, *child.ancestors))


def moved_beyond(
    warehouse: Warehouse,
    entity: EntityState,
    recorded: WhatIf,
    decisions: Sequence[Decision],
    reached: Mapping[EntityState, Sequence[Limit]],
) -> dict[Limit, Decimal]:
    """Each record counts by its change, up or down. A limit that lies behind a model of the user's is left out."""
    session, tables = entity.session, {}
    limits = [
        one
        for own in reached.values()
        for one in own
        if not any(_is_behind_a_model(entity, name) for name, _ in one.amounts)
    ]
    amounts = list(dict.fromkeys(amount for limit in limits for amount in limit.amounts))
    for when, what_if in (("before", recorded), ("after", recorded.plus(decisions))) if amounts else ():
        with what_if, next_routing(warehouse, [name for name, _ in amounts]):
            for name, sql in amounts:
                each = f"select raw_row_id, {sql} from {entity.other(name).table('silver')} group by raw_row_id"
                tables[when, name, sql] = {row[0]: Decimal(str(row[1] or 0)) for row in session.stream(each)}
    moved = {amount: _change(tables["before", *amount], tables["after", *amount]) for amount in amounts}
    return {limit: max(moved[amount] for amount in limit.amounts) for limit in limits}


def _change(before: Mapping[str, Decimal], after: Mapping[str, Decimal]) -> Decimal:
    return sum(
        (abs(after.get(name, _ZERO) - before.get(name, _ZERO)) for name in before.keys() | after.keys()), Decimal(0)
    )


def _is_behind_a_model(entity: EntityState, name: str) -> bool:
    """Whether a change reaches it through a `from` that is made of the entity's Silver, which only a build can run."""
    other = entity.other(name)
    sources = (entity.session.ask(Json, "_sources", one.name)["entities"] for one in (other, *other.ancestors))
    return any(one == entity or _reads(one, entity) for names in sources for one in map(entity.other, names))
