"""What a decision says of the target that it was made in. macros/decisions/targets.sql has the rules."""

from rowledger.warehouse import Warehouse
from rowledger.wording import Json


def made_here(warehouse: Warehouse) -> Json:
    return {"target": warehouse.call("_target_mark")}


def of_batch(warehouse: Warehouse, entity: str, batch_id: str) -> Json:
    """Every target numbers its own intakes of a source, so only the time of one tells it from another target's."""
    copied = warehouse.call("_copied_batches", entity) if batch_id.startswith("intake-") else []
    arrivals = [batch["arrived_at"] for batch in copied if batch["batch_id"] == batch_id]
    return made_here(warehouse) | {"arrived_at": arrivals[0]} if arrivals else {}
