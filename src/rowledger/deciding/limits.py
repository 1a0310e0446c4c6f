"""Whether some decisions need approval, by what they are and by how much they move in all that they reach.

What a command moves is summed over its lines, at the prices that the next build would look up:

- To waive, accept or withdraw a line moves its whole amount, and so does a repair of any other of its values.
- To repair a quarantined 90,000 to 9,000 moves the greater. To repair an accepted 15,000 to 15,100 moves 100.
- A line that takes another's place also moves what it pushes out.
- To repair a price moves the change of each record that looks it up, whether up or down.
- The amount is not known for a value that cannot be read, a replaced or accepted batch, a whole full extract, or a way
  that leads through the user's own models.

A limit counts for each entity that its own looks up, references, is matched with or takes stated balances from. Where
the limits of several entities are passed, the approver must be someone whom all of them name.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from rowledger.decisions.seed import Decision, Row, signer
from rowledger.output.wording import number
from rowledger.warehouse import Warehouse
from rowledger.warehouse.approvals import shared_approvers
from rowledger.warehouse.contract import Approval
from rowledger.warehouse.dry_run import amounts_moved
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.reach import limits_reached, moved_beyond

Moved = Mapping[str, Decimal | None]


@dataclass(frozen=True)
class Needed:
    why: str
    """Words that follow "since"."""
    approvers: list[str]


def needed_approval(
    warehouse: Warehouse, entity: EntityState, rows: Sequence[Row], decisions: Sequence[Decision]
) -> Needed | None:
    """`entity` is the one whose contract rules them. What cannot be worked out counts as too much."""
    first, approval = decisions[0], entity.contract.approval
    if first.decision in ("close", "reopen", "adjust"):
        return closes_need([warehouse.entity(name) for name in dict.fromkeys(one.entity for one in decisions)])
    if first.decision == "forget":
        ruling = [entity] * bool(approval and (approval.closes or approval.above)) + list(limits_reached(entity))
        return _of_all(dict.fromkeys(ruling, "what it lets go may have needed approval"))
    if first.entity != entity.name:
        return _of_all(dict(_too_much(entity, {first.entity.partition(":")[2]: _of_items(decisions)})))
    batches, reached = [one for one in decisions if not one.raw_row_id], limits_reached(entity)
    is_unknown = any(
        one.decision == "accept" or entity.contract.full_extract or one.batch_id in entity.waiting_batches
        for one in batches
    )
    moved: dict[EntityState, Moved] = {entity: {}}
    if approval and approval.amounts:
        unknown = dict.fromkeys(amount.name for amount in approval.amounts)
        moved[entity] = unknown if is_unknown else amounts_moved(warehouse, entity, rows, decisions, approval.amounts)
    if reached:
        # A batch that is accepted changes no record. It lets all that waits on it be published.
        releases = any(one.decision == "accept" for one in batches)
        beyond = {} if releases else moved_beyond(warehouse, entity, warehouse.what_if(rows), decisions, reached)
        for one, limits in reached.items():
            moved[one] = {**moved.get(one, {}), **{limit.name: beyond.get(limit) for limit in limits}}
    return _of_all(
        dict(reason for one, amounts in moved.items() for reason in _too_much(one, amounts, named=one != entity))
    )


def closes_need(entities: Sequence[EntityState]) -> Needed | None:
    why = "the contract asks that of every close, adjustment and reopening"
    return _of_all({one: why for one in entities if one.contract.approval and one.contract.approval.closes})


def _of_all(reasons: Mapping[EntityState, str]) -> Needed | None:
    approvals: dict[str, Approval] = {one.name: one.contract.approval for one in reasons if one.contract.approval}
    if not approvals:
        return None
    why = ", and ".join(dict.fromkeys(reasons.values()))
    named = {name: list(map(signer, one.approvers)) for name, one in approvals.items()}
    return Needed(why, shared_approvers(named, why))


def _too_much(entity: EntityState, moved: Moved, *, named: bool = False) -> Iterator[tuple[EntityState, str]]:
    above, words = entity.contract.approval.above if entity.contract.approval else {}, []
    for name in (name for name in moved if name in above):
        what = f"{name} in {entity.name}" if named else name
        if (amount := moved[name]) is None:
            words.append(f"it is not known how much {what} it moves")
        elif amount > Decimal(above[name]):
            words.append(f"it moves {number(amount)} of {what}, which is more than {number(above[name])}")
    yield from [(entity, words[0])] if words else []


def _of_items(decisions: Sequence[Decision]) -> Decimal | None:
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
