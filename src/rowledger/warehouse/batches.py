"""An entity's batches, built or only landed, and what is decided on them."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowledger import Json
from rowledger.decisions.standing import batch_of
from rowledger.warehouse.entity import EntityState


@dataclass(frozen=True)
class Batch:
    batch_id: str
    source_file: str
    deliveries: int


@dataclass(frozen=True)
class BatchDecision:
    batch_id: str
    decision: str
    replaced_by: str | None


@dataclass(frozen=True)
class BatchFinding:
    """A row of a finding that `accept --batch` can end."""

    name: str
    batch_id: str
    message: str
    evidence: str | None = None


def read_batches(entity: EntityState) -> list[Batch]:
    session, files = entity.session, _landed(entity, entity.waiting_batches)
    sources = [entity.table("bronze")] if entity.has("bronze") else []
    sources += [session.sql("_read_landed", files)] if files else []
    taken = session.ask(dict[str, Json], "_empty_batches", entity.name)
    empty = {batch_id: batch["source_file"] for batch_id, batch in taken.items()}
    for file in session.ask(list[Json], "_counted_files", entity.name, files) if entity.contract.full_extract else []:
        empty |= {} if file["row_count"] else {file["batch_id"]: file["notes"].get("source_file")}
    selected = "_batch_id as batch_id, min(_source_file) as source_file, count(*) as deliveries"
    return [Batch(batch_id, source_file, 0) for batch_id, source_file in empty.items()] + [
        batch
        for source in sources
        for batch in session.fetch(Batch, f"select {selected} from {source} group by _batch_id order by 1")
    ]


def _landed(entity: EntityState, batch_ids: Sequence[str]) -> list[Json]:
    files = entity.session.ask(list[Json], "_landed_files", entity.name)
    return [file for file in files if file["batch_id"] in batch_ids]


def batch_files(entity: EntityState) -> dict[str, str]:
    """The file of each landed batch that Bronze holds."""
    return {
        one["batch_id"]: one["source_file"] for one in entity.session.ask(list[Json], "_landed_batches", entity.name)
    }


def found_by_load(entity: EntityState, batch_id: str) -> set[str]:
    """The names of the findings that the loader wrote into a landed file."""
    files = entity.session.ask(list[Json], "_counted_files", entity.name, _landed(entity, [batch_id]))
    return {one["name"] for file in files for one in file["notes"].get("findings", [])}


def open_batch_findings(entity: EntityState) -> list[BatchFinding]:
    return entity.session.ask(list[BatchFinding], "_acceptable_rows", entity.name)


def accepted_findings(entity: EntityState, batch_id: str) -> set[str]:
    accepts = entity.session.ask(dict[str, list[Json]], "_batch_accepts", entity.name)
    return {name for accept in accepts.get(batch_id, []) for name in accept["names"]}


def batch_decisions(entity: EntityState) -> dict[str, BatchDecision]:
    """The decision that stands on each batch that has one."""
    return {one.batch_id: one for one in entity.session.ask(list[BatchDecision], "_batch_decisions", entity.name)}


def partly_withdrawn(entity: EntityState) -> set[str]:
    """The withdrawn batches of which a line was decided later, and so counts again."""
    session = entity.session
    if not session.call("_withdrawn_batches", entity.name) or not entity.has("bronze"):
        return set()
    rows = session.rows(f"""
        with {session.sql("_decisions_step", entity.name)} {session.sql("_standing_steps", entity.name, [])}
        found as (
            select distinct _batch_id from {entity.table("bronze")} as bronze
            {session.sql("_join_standing", "bronze")}
            where decided.instant > withdrawal.instant and decided.decision <> 'withdraw'
        )
        select * from found
    """)
    return {row["_batch_id"] for row in rows}


def replacements(entity: EntityState) -> dict[str, str]:
    """For each replaced batch, the one that has its place now, at the end of any chain of replacements."""
    last: dict[str, str] = {}
    for one in reversed(batch_decisions(entity).values()):
        if one.decision == "withdraw" and one.replaced_by:
            last[one.batch_id] = last.get(one.replaced_by, one.replaced_by)
    return last


def successors_of(entity: EntityState, ids: Sequence[str]) -> dict[str, str | None]:
    """For each of these lines whose batch was replaced: the new batch's line with the same texts, if there is one.

    Identical lines are paired in order, and only where both files have equally many.
    """
    session, last = entity.session, replacements(entity)
    found: dict[str, str | None] = dict.fromkeys(row_id for row_id in ids if batch_of(row_id) in last)
    for old in {batch_of(row_id) for row_id in found}:
        texts = session.ask(list[str], "_trimmed_texts", entity.fed_columns, list(entity.contract.column), "bronze")
        rows = session.rows(f"""
            with lines as (
                select
                    raw_row_id, _batch_id, content,
                    row_number() over (partition by _batch_id, content order by _line, raw_row_id) as nth,
                    count(*) over (partition by _batch_id, content) as copies
                from (
                    select raw_row_id, _batch_id, _line, {session.sql("_digest", ["_raw_text", *texts])} as content
                    from {entity.table("bronze")} as bronze
                    where _batch_id in ({session.literals([old, last[old]])})
                ) as digested
            )
            select was.raw_row_id as old_id, now.raw_row_id as new_id
            from lines as was
            inner join lines as now on {session.sql("_null_safe_equal", ["content", "nth", "copies"], "was", "now")}
            where was._batch_id = {session.literal(old)} and now._batch_id <> was._batch_id
                and was.raw_row_id in ({session.literals(found)})
        """)
        found |= {row["old_id"]: row["new_id"] for row in rows}
    return found


def as_they_came(entity: EntityState, ids: Sequence[str]) -> dict[str, Json]:
    """By id, each built delivery's `source_file` and `line`, and its `values` as text before any repair."""
    if not (ids and entity.has("bronze")):
        return {}
    session, fed = entity.session, entity.fed_columns
    texts = ", ".join(session.sql("_raw_value", column) for column in fed)
    sql = f"select raw_row_id, _source_file, _line, {texts} from {entity.table('bronze')} as bronze"
    return {
        name: {"source_file": file, "line": line, "values": dict(zip((one.name for one in fed), values, strict=True))}
        for name, file, line, *values in session.stream(f"{sql} where raw_row_id in ({session.literals(ids)})")
    }
