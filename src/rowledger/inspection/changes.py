"""For `explain`: which extract removed a record, and which row a dated lookup took."""

from rowledger.warehouse import Warehouse
from rowledger.wording import Json


def removing_extracts(warehouse: Warehouse, contract: Json, ids: str) -> dict[str, Json]:
    if not contract["full_extract"]:
        return {}
    extracts = {extract["batch_id"]: extract for extract in warehouse.call("_extracts", contract)}
    rows = warehouse.rows(f"""
        select raw_row_id, _ended_by from {warehouse.relation("stg_" + contract["entity"])}
        where raw_row_id in ({ids}) and _reason = 'removed'
    """)
    return {row["raw_row_id"]: extracts[row["_ended_by"]] for row in rows if row["_ended_by"] in extracts}


def rows_in_force(warehouse: Warehouse, contract: Json, ids: str) -> list[Json]:
    """For each delivery and each lookup with `as_of`: how many rows are in force and, if one is, that row."""
    found = []
    for name, lookup in contract["lookups"].items():
        if not lookup["as_of"] or not warehouse.exists(f"stg_{lookup['to']}"):
            continue
        alone, terms = contract | {"references": [], "lookups": {name: lookup}}, lookup["as_of"]
        spans, start = warehouse.quote(f"lookup_{name}"), terms["from"]["name"]
        if lookup["reads_history"]:
            start = warehouse.contract(lookup["to"])["sequence"] or "_arrived_at"
        shown = dict.fromkeys([*lookup["by"].values(), start, *lookup["reads"]])
        values = "".join(f", parent.{warehouse.quote(one)} as {warehouse.quote(f'value_{one}')}" for one in shown)
        rows = warehouse.rows(f"""
            with {warehouse.call("_parent_steps", alone)}
            asked as (select * from {warehouse.relation("stg_" + contract["entity"])} where raw_row_id in ({ids}))
            select
                asked.raw_row_id as _asked_by, asked.{warehouse.quote(terms["at"]["name"])} as _at,
                coalesce({spans}._matches, 0) as _matches, parent.raw_row_id, parent._source_file, parent._line{values}
            from asked
            {warehouse.call("_join_parents", alone, "asked")}
            left join {warehouse.relation("stg_" + lookup["to"])} as parent on {spans}._found_id = parent.raw_row_id
        """)
        found += [row | {"lookup": name, "parent": lookup["to"]} for row in rows]
    return found
