"""Whether the published lines of a report are those of its Gold."""

from rowledger.warehouse import Warehouse


def unpublished(warehouse: Warehouse, entity: str, report: str) -> str | None:
    """Say why they are not."""
    if not _is_published(warehouse, entity, report):
        return f"The last build did not publish {report}. Run: dbt build"
    changed = changed_by_hand(warehouse, entity, report)
    return changed and f"{changed} Run: dbt build"


def changed_by_hand(warehouse: Warehouse, entity: str, report: str) -> str | None:
    """Say so if they are not, although the last build published them."""
    if not _is_published(warehouse, entity, report):
        return None
    names = warehouse.names(warehouse.columns(f"gold_{report}"))
    lines = [f"select {names} from {warehouse.relation(f'{layer}_{report}')}" for layer in ("gold", "published")]
    if any(warehouse.rows(f"{one} except all {other} limit 1") for one, other in (lines, lines[::-1])):
        return f"published_{report} was changed outside dbt."
    return None


def _is_published(warehouse: Warehouse, entity: str, report: str) -> bool:
    published_from = warehouse.call("_state", warehouse.relation(f"published_{report}")).get("of")
    return bool(published_from == warehouse.call("_publishable", entity, report))
