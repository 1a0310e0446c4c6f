"""Whether some decisions need approval, by what they are and by how much they move."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from rowledger.decisions import seed
from rowledger.decisions.assumed import assume_made, assume_nothing, assume_recorded
from rowledger.decisions.foreseen import next_rows, rerouted
from rowledger.decisions.seed import Decision
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, number


def why_approval(
    warehouse: Warehouse, contract: Json, recorded: Sequence[seed.Row], decisions: Sequence[Decision]
) -> str | None:
    """Return words that follow "since", or None if they need none. What cannot be worked out counts as too much."""
    approval, first = contract["approval"], decisions[0]
    if not approval:
        return None
    if first.decision in ("close", "reopen"):
        return "the contract asks that of every close and reopening" if approval["closes"] else None
    if first.decision == "forget":
        return "what it lets go may have needed approval" if approval["closes"] or approval["above"] else None
    if first.entity != contract["entity"]:
        moved: dict[str, Decimal | None] = {first.entity.removeprefix("match:"): _of_a_match(decisions)}
    else:
        moved = _of_deliveries(warehouse, contract, recorded, decisions) if approval["amounts"] else {}
    for name, amount in moved.items():
        if name in approval["above"] and amount is None:
            return f"it is not known how much {name} it moves"
        if name in approval["above"] and amount is not None and amount > Decimal(str(approval["above"][name])):
            return f"it moves {number(amount)} of {name}, which is more than {number(approval['above'][name])}"
    return None


def _of_a_match(decisions: Sequence[Decision]) -> Decimal | None:
    """A waiver moves the difference that it accepts, and the others the greater side of each item."""
    items: dict[tuple[str, int], dict[str, Decimal]] = defaultdict(lambda: {"own": Decimal(0), "theirs": Decimal(0)})
    for decision in decisions:
        for record in (decision.details or {})["records"]:
            if "amount" not in record:
                return None
            items[decision.decision, record["item"]][record["side"]] += Decimal(record["amount"])
    sizes = (
        abs(sides["own"] - sides["theirs"]) if kind == "waive" else max(map(abs, sides.values()))
        for (kind, _), sides in items.items()
    )
    return sum(sizes, Decimal(0))


def _of_deliveries(
    warehouse: Warehouse, contract: Json, recorded: Sequence[seed.Row], decisions: Sequence[Decision]
) -> dict[str, Decimal | None]:
    entity, amounts = contract["entity"], contract["approval"]["amounts"]
    batches = [one for one in decisions if not one.raw_row_id]
    waiting = warehouse.call("_batches_waiting", entity) if batches else []
    if any(one.decision == "accept" or one.batch_id in waiting or contract["full_extract"] for one in batches):
        return dict.fromkeys((amount["name"] for amount in amounts), None)
    ids = warehouse.literals((one.batch_id if batches else one.raw_row_id) or "" for one in decisions)
    named = f"{'_batch_id' if batches else 'raw_row_id'} in ({ids})"

    assume_nothing(warehouse)
    assume_recorded(warehouse, entity, recorded)
    assume_made(warehouse, entity, decisions)
    after = rerouted(warehouse, contract, "approval") or next_rows(warehouse, contract, named)
    warehouse.call("_make_temporary", "rowledger_after", after, True)
    assume_nothing(warehouse)
    assume_recorded(warehouse, entity, recorded)
    before = next_rows(warehouse, contract, "raw_row_id in (select raw_row_id from rowledger_after)")
    repaired = {name for one in decisions for name in one.details or {}}
    return {one["name"]: _moved(warehouse, one, f"({before})", named, repaired) for one in amounts}


def _moved(warehouse: Warehouse, amount: Json, before: str, named: str, repaired: set[str]) -> Decimal | None:
    """Each delivery counts with the greater of its amounts before and after; one whose amount alone is mended, with the
    change. Those that are pushed out or let in by the decided ones are summed apart, and the greater sum counts."""
    unreadable = ["malformed_row", *(f"{how}_{name}" for name in amount["reads"] for how in ("invalid", "ambiguous"))]
    lacks = " or ".join(f"array_contains(_dq_failed_rules, {warehouse.literal(rule)})" for rule in unreadable)

    def each(rows: str) -> str:
        return f"""(
            select
                raw_row_id, _outcome, {amount["sql"]} as _amount, bool_or({named}) as _named, bool_or({lacks}) as _lacks
            from {rows} as deliveries group by raw_row_id, _outcome
        )"""

    was, now = "coalesce(was._amount, 0)", "coalesce(now._amount, 0)"
    only_mended = "was._outcome = 'accepted' and now._outcome = 'accepted'"
    only_mended += "" if repaired <= set(amount["reads"]) else " and false"
    rows = warehouse.rows(f"""
        select
            sum(case when {only_mended} then abs({now} - {was}) else greatest(abs({was}), abs({now})) end) as moved,
            bool_or(now._named and was._lacks and now._lacks) as is_unknown
        from {each("rowledger_after")} as now inner join {each(before)} as was on now.raw_row_id = was.raw_row_id
        where now._named or (was._outcome = 'accepted') <> (now._outcome = 'accepted')
        group by now._named
    """)
    if any(row["is_unknown"] for row in rows):
        return None
    return max((Decimal(row["moved"]) for row in rows), default=Decimal(0))
