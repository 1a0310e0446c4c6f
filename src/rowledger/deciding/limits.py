"""Whether some decisions need approval, by what they are and by how much they move."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from rowledger.decisions.seed import Decision
from rowledger.output.wording import number
from rowledger.warehouse.contract import Approval
from rowledger.warehouse.dry_run import amounts_moved
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.what_if import WhatIf


def why_approval(
    entity: EntityState, approval: Approval, recorded: WhatIf, decisions: Sequence[Decision]
) -> str | None:
    """Return words that follow "since", or None if they need none. What cannot be worked out counts as too much."""
    first, batches = decisions[0], [one for one in decisions if not one.raw_row_id]
    if first.decision in ("close", "reopen"):
        return "the contract asks that of every close and reopening" if approval.closes else None
    if first.decision == "forget":
        return "what it lets go may have needed approval" if approval.closes or approval.above else None
    if first.entity != entity.name:
        moved = {first.entity.removeprefix("match:"): _of_a_match(decisions)}
    elif any(
        one.decision == "accept" or entity.contract.full_extract or one.batch_id in entity.waiting_batches
        for one in batches
    ):
        moved = dict.fromkeys(amount.name for amount in approval.amounts)
    else:
        moved = amounts_moved(entity, recorded, decisions, approval.amounts) if approval.amounts else {}
    for name in (name for name in moved if name in approval.above):
        if (amount := moved[name]) is None:
            return f"it is not known how much {name} it moves"
        if amount > Decimal(approval.above[name]):
            return f"it moves {number(amount)} of {name}, which is more than {number(approval.above[name])}"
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
