"""What other entities and later extracts did to some deliveries, for `explain`."""

from collections import defaultdict
from dataclasses import dataclass

from rowledger import Json
from rowledger.output.wording import instant
from rowledger.warehouse.contract import Reference
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.search import BEST_OUTCOME_FIRST, Mention, Origin, malformed_mentions
from rowledger.warehouse.story import Delivery, in_utc, prefixed


@dataclass(frozen=True)
class ParentLine(Origin):
    outcome: str
    reason: str | None
    decided_by: str | None
    note: str | None


@dataclass(frozen=True)
class UnknownParent:
    """A reference that a delivery fails, with the parent's deliveries and malformed lines that have its value."""

    column: str
    value: object
    parent: str
    parent_column: str
    deliveries: list[ParentLine]
    malformed_lines: list[Mention]


@dataclass(frozen=True)
class Extract:
    batch_id: str
    source_file: str | None
    arrived_at: str | None


@dataclass(frozen=True)
class Taken(Origin):
    values: dict[str, object]


@dataclass(frozen=True)
class LookedUp:
    lookup: str
    parent: str
    at: object
    in_force: int
    took: Taken | None
    """The row in force, if there is just one."""


def read_unknown_parents(entity: EntityState, deliveries: list[Delivery]) -> dict[str, list[UnknownParent]]:
    found = defaultdict(list)
    for reference in entity.contract.references if entity.is_routed else []:
        if reference.parent_column not in entity.session.columns(f"stg_{reference.to}"):
            continue
        by_value: dict[object, UnknownParent] = {}
        for one in (one for one in deliveries if f"unknown_{reference.column}" in one.failed_rules):
            if (value := one.typed[reference.column]) not in by_value:
                by_value[value] = _unknown_parent(entity, reference, one)
            found[one.raw_row_id].append(by_value[value])
    return found


def _unknown_parent(entity: EntityState, reference: Reference, child: Delivery) -> UnknownParent:
    session, column, parent = entity.session, reference.column, entity.other(reference.to)
    sql = f"""
        select
            parent.raw_row_id, parent._source_file as source_file, parent._line as line, parent._outcome as outcome,
            parent._reason as reason, parent._decided_by as decided_by, parent._decided_note as note
        from {parent.table("stg")} as parent
        inner join {entity.table("stg")} as child
            on parent.{session.quote(reference.parent_column)} = child.{session.quote(column)}
        where child.raw_row_id = {session.literal(child.raw_row_id)}
        order by case parent._outcome {BEST_OUTCOME_FIRST}, parent._arrived_at desc, parent.raw_row_id
        limit 5
    """
    texts = dict.fromkeys([str(child.typed[column]), (child.as_it_came[column] or "").strip()])
    lines, mentions = session.fetch(ParentLine, sql), malformed_mentions(parent, texts, "or")
    return UnknownParent(column, child.typed[column], parent.name, reference.parent_column, lines, mentions)


def read_removing_extracts(entity: EntityState, ids: list[str]) -> dict[str, Extract]:
    """For each delivery that was removed, the extract that lacked it."""
    if not (entity.contract.full_extract and entity.is_routed):
        return {}
    extracts = {
        one["batch_id"]: Extract(one["batch_id"], one["source_file"], instant(one["arrived_at"]))
        for one in entity.session.ask(list[Json], "_extracts", entity.contract)
    }
    removed = f"raw_row_id in ({entity.session.literals(ids)}) and _reason = 'removed'"
    rows = entity.session.rows(f"select raw_row_id, _ended_by from {entity.table('stg')} where {removed}")
    return {row["raw_row_id"]: extracts[row["_ended_by"]] for row in rows if row["_ended_by"] in extracts}


def read_lookups(entity: EntityState, ids: list[str]) -> dict[str, list[LookedUp]]:
    """What each lookup with `as_of` found."""
    session, found = entity.session, defaultdict(list)
    for name, lookup in entity.contract.lookups.items() if entity.is_routed else []:
        if not lookup.as_of or not (parent := entity.other(lookup.to)).has("stg"):
            continue
        alone = entity.contract.raw | {"references": [], "lookups": {name: lookup.raw}}
        spans = session.quote(f"lookup_{name}")
        start = (parent.contract.sequence or "_arrived_at") if lookup.reads_history else lookup.as_of["from"]["name"]
        shown = dict.fromkeys([*lookup.by.values(), start, *lookup.reads])
        selected = "".join(f", parent.{session.quote(one)} as {session.quote(f'value_{one}')}" for one in shown)
        for row in session.rows(f"""
            with {session.sql("_parent_steps", alone)}
            asked as (select * from {entity.table("stg")} where raw_row_id in ({entity.session.literals(ids)}))
            select
                asked.raw_row_id as _of, asked.{session.quote(lookup.as_of["at"]["name"])} as _at,
                coalesce({spans}._matches, 0) as _matches,
                parent.raw_row_id, parent._source_file, parent._line{selected}
            from asked
            {session.sql("_join_parents", alone, "asked")}
            left join {parent.table("stg")} as parent on {spans}._found_id = parent.raw_row_id
        """):
            values = {column: in_utc(value) for column, value in prefixed(row, "value_").items()}
            took = Taken(row["raw_row_id"], row["_source_file"], row["_line"], values) if row["raw_row_id"] else None
            found[row["_of"]].append(LookedUp(name, lookup.to, in_utc(row["_at"]), row["_matches"], took))
    return found
