"""The lines of files that have been replaced, and the same lines in the files that count now."""

from collections.abc import Sequence

from rowledger.decisions.standing import REPLACED_BY, batch_of
from rowledger.warehouse import Warehouse


def last_replacements(warehouse: Warehouse, entity: str) -> dict[str, str]:
    """For each replaced batch, the one that has its place in this target."""
    decided = warehouse.call("_batch_decisions", entity)
    last: dict[str, str] = {}
    for row in reversed([row for row in decided if row["decision"] == "withdraw" and row[REPLACED_BY]]):
        last[row["batch_id"]] = last.get(row[REPLACED_BY], row[REPLACED_BY])
    return last


def heirs_of(warehouse: Warehouse, entity: str, ids: Sequence[str]) -> dict[str, str | None]:
    """For those of these lines that were replaced: the new line with the same texts, if Bronze has one.

    Identical lines are taken in order, and only where both files have as many.
    """
    last = last_replacements(warehouse, entity)
    heirs: dict[str, str | None] = dict.fromkeys(row_id for row_id in ids if batch_of(row_id) in last)
    columns = warehouse.call("_fed_columns", warehouse.contract(entity)) if heirs else []
    texts = warehouse.call("_trimmed_texts", columns, [column["name"] for column in columns], "bronze")
    for old in {batch_of(row_id) for row_id in heirs}:
        rows = warehouse.rows(f"""
            with lines as (
                select
                    raw_row_id, _batch_id, content,
                    row_number() over (partition by _batch_id, content order by _line, raw_row_id) as nth,
                    count(*) over (partition by _batch_id, content) as copies
                from (
                    select raw_row_id, _batch_id, _line, {warehouse.call("_digest", ["_raw_text", *texts])} as content
                    from {warehouse.relation(f"bronze_{entity}")} as bronze
                    where _batch_id in ({warehouse.literals([old, last[old]])})
                ) as digested
            )
            select was.raw_row_id as old_id, now.raw_row_id as new_id
            from lines as was
            inner join lines as now on {warehouse.call("_alike", ["content", "nth", "copies"], "was", "now")}
            where was._batch_id = {warehouse.literal(old)} and now._batch_id <> was._batch_id
                and was.raw_row_id in ({warehouse.literals(heirs)})
        """)
        heirs |= {row["old_id"]: row["new_id"] for row in rows}
    return heirs
