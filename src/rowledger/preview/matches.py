"""How a match that a build would give differs from the stored one."""

from typing import Any

from rowledger.matching.matched import SIGNED
from rowledger.warehouse import Warehouse
from rowledger.wording import Json


def match_moves(warehouse: Warehouse, name: str, stored: Any) -> Json:
    """A move from a status to itself is of records that get another counterpart. `pairs` counts those after it."""
    fresh = warehouse.relation(f"match_{name}")

    def with_counterpart(relation: Any) -> str:
        theirs = "min(case when _side = 'theirs' then raw_row_id end) over (partition by _match_id)"
        return f"(select *, _match_id || ' ' || {theirs} as _pair from {relation})"

    rows = warehouse.rows(f"""
        select
            before._status as came_from, after._status as went_to, count(*) as records,
            count(distinct after._match_id) as pairs, min(coalesce(after.raw_row_id, before.raw_row_id)) as example
        from {with_counterpart(stored or f"{fresh} where false")} as before
        full outer join {with_counterpart(fresh)} as after
            on before._side = after._side and before.raw_row_id = after.raw_row_id
        where not ({warehouse.call("_alike", ["_status", "_pair"], "before", "after")})
        group by before._status, after._status
    """)
    moves = [{"from": row.pop("came_from"), "to": row.pop("went_to"), **row} for row in rows]

    def gap(relation: Any) -> str:
        return str(warehouse.rows(f"select coalesce(sum({SIGNED}), 0) as gap from {relation}")[0]["gap"])

    return {
        "match": name,
        "moves": sorted(moves, key=lambda move: (-move["records"], move["from"] or "", move["to"] or "")),
        "gap": {"measure": "gap", "before": gap(stored) if stored else None, "after": gap(fresh)},
    }
