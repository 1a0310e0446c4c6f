"""How the outcomes and reports that a build would give differ from the stored ones."""

from dataclasses import dataclass
from typing import Any

from rowledger.inspection.sums import only_sums
from rowledger.warehouse import Warehouse
from rowledger.wording import Json

MOST_LINES = 1_000


def built(warehouse: Warehouse, model: str) -> Any:
    return warehouse.relation(model) if warehouse.call("_find_node", model) and warehouse.exists(model) else None


@dataclass(frozen=True)
class Stored:
    """An entity's relations in the target, found before any stands in for them. Each is None if it is not there."""

    staging: Any
    silver: Any
    published: dict[str, Any]
    summed_alike: set[str]
    """The reports that were published from this Silver, by the measures that the contract has now."""

    @classmethod
    def find(cls, warehouse: Warehouse, entity: str) -> "Stored":
        def is_alike(name: str, report: Json) -> bool:
            if not (published[name] and (gold := built(warehouse, f"gold_{name}"))):
                return False
            wanted = warehouse.call("_following_state", entity, warehouse.call("_gold_definition", report), "silver_")
            lines = warehouse.names(warehouse.columns(f"gold_{name}"))
            return bool(
                warehouse.call("_state", gold) == wanted
                and set(warehouse.columns(f"gold_{name}")) <= set(warehouse.columns(f"published_{name}"))
                and not warehouse.rows(
                    f"select {lines} from {gold} except select {lines} from {published[name]} limit 1"
                )
            )

        reports = warehouse.contract(entity)["reports"]
        published = {name: built(warehouse, f"published_{name}") for name in reports}
        alike = {name for name, report in reports.items() if is_alike(name, report)}
        return cls(built(warehouse, f"stg_{entity}"), built(warehouse, f"silver_{entity}"), published, alike)

    def deliveries(self, warehouse: Warehouse) -> int:
        return warehouse.rows(f"select count(*) as n from {self.staging}")[0]["n"] if self.staging else 0


def moves(warehouse: Warehouse, entity: str, stored: Stored) -> list[Json]:
    """A delivery is told by its reason, and is quarantined or excluded: a total can be either."""
    before = "select raw_row_id, _outcome, _reason from " + str(
        stored.staging or f"{warehouse.relation(f'stg_{entity}')} where false"
    )
    rows = warehouse.rows(f"""
        select
            coalesce(before._reason, before._outcome) as came_from, before._outcome as from_outcome,
            coalesce(after._reason, after._outcome) as went_to, after._outcome as to_outcome,
            count(*) as deliveries, min(after.raw_row_id) as example
        from {warehouse.relation(f"stg_{entity}")} as after
        left join ({before}) as before on after.raw_row_id = before.raw_row_id
        where not ({warehouse.call("_alike", ["_outcome", "_reason"], "before", "after")})
        group by before._reason, before._outcome, after._reason, after._outcome
    """)
    found = [{"from": row.pop("came_from"), "to": row.pop("went_to"), **row} for row in rows]
    return sorted(found, key=lambda move: (-move["deliveries"], move["from"] or "", move["to"]))


def report_changes(warehouse: Warehouse, contract: Json, report: Json, stored: Stored) -> Json:
    published = stored.published[report["name"]]
    wholes = [
        _whole(warehouse, contract, report, one, stored, _types(warehouse, published)) for one in report["measures"]
    ]
    return line_changes(warehouse, report["name"], report["grain"], published) | {"measures": wholes}


def _types(warehouse: Warehouse, published: Any) -> dict[str, str]:
    types = warehouse.call("_columns_of", published) if published else {}
    return {column: kind for column, kind in types.items() if column not in ("_run_id", "_period_status")}


def line_changes(warehouse: Warehouse, name: str, grain: list[str], published: Any) -> Json:
    """How what stands in for gold_<name> differs from what is published."""
    gold, then, now = (
        warehouse.relation(f"gold_{name}"),
        _types(warehouse, published),
        warehouse.columns(f"gold_{name}"),
    )
    measures = [column for column in now | then if column not in grain]

    def side(relation: Any, types: dict[str, str]) -> str:
        """Lines meet by the text of their grain, which holds when a column changes its type."""
        keys = [f"{_text(warehouse, column, types)} as key_{place}" for place, column in enumerate(grain)]
        values = [
            f"{warehouse.quote(column) if column in types else 'cast(null as string)'} as value_{place}"
            for place, column in enumerate(measures)
        ]
        return f"(select {', '.join([*keys, *values])}, 1 as is_there from {relation or f'{gold} where false'})"

    differs = ["before.is_there is null", "after.is_there is null"]
    differs += [
        f"({_differs(warehouse, place, then.get(column), now.get(column))})" for place, column in enumerate(measures)
    ]
    keys = [f"key_{place}" for place in range(len(grain))]
    shown = [f"coalesce(after.{key}, before.{key}) as {key}" for key in keys]
    shown += [
        f"{when}.value_{place} as {when}_{place}" for place in range(len(measures)) for when in ("before", "after")
    ]
    same_line = warehouse.call("_alike", keys, "before", "after") if keys else "before.is_there = after.is_there"
    rows = warehouse.rows(f"""
        select {", ".join(shown)}, before.is_there as was_there, after.is_there, count(*) over () as lines_changed
        from {side(published, then)} as before
        full outer join {side(gold, now)} as after on {same_line}
        where {" or ".join(differs)}
        order by {", ".join(f"{place + 1} nulls first" for place in range(len(keys))) or "1"}
        limit {MOST_LINES}
    """)
    lines = [
        {
            "grain": {column: row[key] for column, key in zip(grain, keys, strict=True)},
            "change": "new" if not row["was_there"] else "changed" if row["is_there"] else "gone",
            "measures": [
                _figures(column, row[f"before_{place}"], row[f"after_{place}"]) for place, column in enumerate(measures)
            ],
        }
        for row in rows
    ]
    return {
        "report": name,
        "lines_changed": rows[0]["lines_changed"] if rows else 0,
        "lines": lines,
    }


def _text(warehouse: Warehouse, column: str, types: dict[str, str]) -> str:
    if column not in types:
        return "cast(null as string)"
    return str(warehouse.call("_canonical_text", warehouse.quote(column), types[column]))


def _differs(warehouse: Warehouse, place: int, then: str | None, now: str | None) -> str:
    before, after = f"before.value_{place}", f"after.value_{place}"
    if then == now or (_is_number(then) and _is_number(now)):
        kind = then if warehouse.call("_is_float", then) else now
        return str(warehouse.call("_measure_differs", before, after, kind, None))
    return f"cast({before} as string) is distinct from cast({after} as string)"


def _is_number(kind: str | None) -> bool:
    return bool(kind and (kind.startswith(("decimal", "double", "float")) or kind.endswith(("int", "integer"))))


def _whole(
    warehouse: Warehouse, contract: Json, report: Json, measure: Json, stored: Stored, then: dict[str, str]
) -> Json:
    """A sum is the sum of the report's lines. Any other measure, such as an average, is worked out over all records."""
    name, column = report["name"], warehouse.quote(measure["name"])

    def value(sql: str, relation: Any) -> str | int | None:
        found: str | int | None = (
            warehouse.rows(f"select {sql} as figure from {relation}")[0]["figure"] if relation else None
        )
        return found

    if only_sums(measure["written"]):
        before = value(f"sum({column})", _is_number(then.get(measure["name"])) and stored.published[name])
        after = value(f"sum({column})", warehouse.relation(f"gold_{name}"))
    else:
        before = value(measure["sql"], name in stored.summed_alike and stored.silver)
        after = value(measure["sql"], warehouse.relation(f"silver_{contract['entity']}"))
    return _figures(measure["name"], before, after)


def _figures(measure: str, before: object, after: object) -> Json:
    """As text, so that an amount keeps every digit."""
    return {"measure": measure} | {
        when: None if figure is None else str(figure) for when, figure in (("before", before), ("after", after))
    }
