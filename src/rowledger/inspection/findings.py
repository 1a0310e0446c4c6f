"""An entity's findings as the tables stand: those that the macros find, and the few that need Python."""

from collections.abc import Callable, Sequence
from typing import Any

from rowledger.findings import Finding, Level, entry
from rowledger.inspection.published import changed_by_hand
from rowledger.look_alikes import LEFT_OUT, MOST_VALUES, look_alike_message, watched_columns
from rowledger.warehouse import Warehouse
from rowledger.wording import Json


def read_findings(warehouse: Warehouse, entity: str, levels: Sequence[Level], **scope: Any) -> list[Finding]:
    """Checks that found nothing are included. The macro `_findings` says what the scope may hold."""
    found = warehouse.call("_findings", entity, scope | {"levels": levels})
    for name, find in _FINDERS.items():
        if entry(name).level in levels and (entry(name).previewed or "preview" not in scope):
            rows = [{"message": message} for message in find(warehouse, warehouse.contract(entity), scope) if message]
            found += [warehouse.call("_open_finding", entity, name, rows, scope)] if rows else []
    return list(map(Finding.of, found))


def read_match_findings(warehouse: Warehouse, match: Json, **scope: Any) -> list[Finding]:
    return list(map(Finding.of, warehouse.call("_match_findings", match, scope)))


def find_published_changed(warehouse: Warehouse, contract: Json, scope: Json) -> list[str | None]:
    return [changed_by_hand(warehouse, contract["entity"], report) for report in contract["reports"]]


def find_look_alikes(warehouse: Warehouse, contract: Json, scope: Json) -> list[str | None]:
    """If the scope has days, North and NORTH are given only if a record of those days has one of the two."""
    named = [*contract["key"], *(name for report in contract["reports"].values() for name in report["grain"])]
    staging, messages = warehouse.relation(f"stg_{contract['entity']}"), []
    texts = [one["name"] for one in contract["columns"] if one["type"] == "text"]
    for column, most in watched_columns(texts, named).items():
        rows = warehouse.rows(f"""
            with different as (
                select {warehouse.quote(column)} as spelt, bool_or({warehouse.call("_within_days", scope)}) as is_asked
                from {staging} where _outcome = 'accepted' group by 1
            ),
            folded as (
                select *, {warehouse.call("_replaced", "lower(spelt)", LEFT_OUT, "")} as rest from different
                {f"where (select count(*) from different) <= {most}" if most else ""}
            )
            select spelt from folded
            where rest in (select rest from folded group by rest having count(*) > 1 and bool_or(is_asked))
            order by rest, spelt
            limit {MOST_VALUES}
        """)
        messages.append(look_alike_message(column, (str(row["spelt"]) for row in rows)))
    return messages


_FINDERS: dict[str, Callable[[Warehouse, Json, Json], list[str | None]]] = {
    "published_changed": find_published_changed,
    "look_alikes": find_look_alikes,
}
