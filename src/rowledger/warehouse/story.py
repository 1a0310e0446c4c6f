"""What the warehouse says of some deliveries, for `explain`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rowledger import Json
from rowledger.warehouse.balance_figures import BalancePlace, read_balance_places
from rowledger.warehouse.contract import Reference, Report
from rowledger.warehouse.decisions import has_decisions
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.match_story import MatchPlace, read_places
from rowledger.warehouse.seals import read_books
from rowledger.warehouse.search import BEST_OUTCOME_FIRST, Mention, deliveries_with, malformed_mentions

_ROUTING = ["raw_row_id", "_batch_id", "_source_file", "_line", "_arrived_at", "_outcome", "_reason"]


@dataclass(frozen=True)
class UnknownParent:
    """A reference that a delivery fails, with the parent's deliveries and malformed lines that have its value."""

    raw_row_id: str
    reference: Reference
    value: object
    deliveries: list[Json]
    mentions: list[Mention]


@dataclass
class StoryFacts:
    time_zone: str
    key: list[str]
    ignored: list[str] = field(default_factory=list)
    """The columns in which a replay may differ."""
    deliveries: list[Json] = field(default_factory=list)
    matches: int = 0
    """How many deliveries were found, whatever the limit."""
    mentions: list[Mention] = field(default_factory=list)
    related: list[Json] = field(default_factory=list)
    followers: list[Json] = field(default_factory=list)
    attempts: list[Json] = field(default_factory=list)
    decided: list[Json] = field(default_factory=list)
    lines: dict[str, Json] = field(default_factory=dict)
    """For each report, its `grain` and the lines of `gold` and `published` that the deliveries feed."""
    unknown_parents: list[UnknownParent] = field(default_factory=list)
    ended_by: dict[str, Json] = field(default_factory=dict)
    """For each delivery that was removed, the extract that lacked it."""
    looked_up: list[Json] = field(default_factory=list)
    matched: list[MatchPlace] = field(default_factory=list)
    balances: list[BalancePlace] = field(default_factory=list)
    adjusted: list[Json] = field(default_factory=list)
    """The rows of adjustments_<entity> for these deliveries and for the other versions of their keys."""
    is_published: dict[str, bool] = field(default_factory=dict)


def read_story_facts(entity: EntityState, asked: str | Mapping[str, str]) -> StoryFacts:
    """The facts of the delivery with this id, or of those with these values."""
    session, contract = entity.session, entity.contract
    ignored = [name for name in contract.column if name not in contract.content]
    facts = StoryFacts(contract.time_zone, contract.key, ignored)
    hits = [] if isinstance(asked, str) else deliveries_with(entity, asked)
    facts.mentions = [] if isinstance(asked, str) else malformed_mentions(entity, asked.values(), "and")
    facts.deliveries = _deliveries(entity, [asked] if isinstance(asked, str) else [hit.raw_row_id for hit in hits])
    if not facts.deliveries:
        return facts
    ids = session.literals(row["raw_row_id"] for row in facts.deliveries)
    facts.matches, facts.followers = hits[0].matches if hits else 1, _followers(entity, ids)
    facts.related = _deliveries(entity, [*filter(None, (row["_related_raw_row_id"] for row in facts.deliveries))])
    if entity.has("ledger"):
        attempts = f"select * from {entity.table('ledger')} where raw_row_id in ({ids}) order by _attempt"
        facts.attempts = session.rows(attempts)
    if has_decisions(session):
        facts.decided = _decisions(entity, ids, session.literals(row["_batch_id"] for row in facts.deliveries))
    if entity.is_routed:
        facts.lines = {name: _lines(entity, report, ids) for name, report in contract.reports.items()}
        facts.unknown_parents = _unknown_parents(entity, facts.deliveries)
        facts.ended_by = _removing_extracts(entity, ids) if contract.full_extract else {}
        facts.looked_up, facts.matched = _rows_in_force(entity, ids), read_places(entity, ids)
        facts.balances = read_balance_places(entity, [row["raw_row_id"] for row in facts.deliveries])
        facts.adjusted, facts.is_published = (
            _adjusted(entity, ids),
            {name: entity.is_published(name) for name in facts.lines},
        )
    return facts


def _deliveries(entity: EntityState, ids: list[str]) -> list[Json]:
    """Each with its outcome, and each column as it came (`came_<name>`) and typed (`typed_<name>`)."""
    if not ids:
        return []
    session, fed, quote = entity.session, entity.fed_columns, entity.session.quote
    listed = {*session.ask(Json, "_bronze_columns"), "_line_kind", *(name for one in fed for name in one.headers)}
    stored, headers = (session.columns(f"{layer}_{entity.name}") for layer in ("stg", "bronze"))
    named = {
        "_failed": session.sql("_dialect", "join_words", "staged._dq_failed_rules"),
        "_warned": session.sql("_dialect", "join_words", "staged._dq_warnings"),
        **{f"came_{column.name}": session.sql("_raw_value", column) for column in fed},
        **{f"typed_{name}": f"staged.{quote(name)}" for name in entity.contract.value_columns if name in stored},
        **{f"unlisted_{name}": f"bronze.{quote(name)}" for name in headers if name not in listed},
    }
    selected = [session.names([*_ROUTING, "_related_raw_row_id"], "staged"), "bronze._raw_text"]
    selected += [f"{sql} as {quote(name)}" for name, sql in named.items()]

    def rows_of(layer: str) -> str:
        return f"(select * from {entity.table(layer)} where raw_row_id in ({session.literals(ids)}))"

    joins = f"left join {rows_of('bronze')} as bronze on staged.raw_row_id = bronze.raw_row_id"
    if entity.has("quarantine"):
        selected.append("came._owner, came._due_at, came._keep_until, came._status")
        joins += f"\nleft join {rows_of('quarantine')} as came on staged.raw_row_id = came.raw_row_id"
    return session.rows(f"""
        select {", ".join(selected)}
        from {rows_of("stg")} as staged
        {joins}
        order by {", ".join(session.ask(list[str], "_arrival_keys", entity.name, "staged"))}
    """)


def _followers(entity: EntityState, ids: str) -> list[Json]:
    """The first deliveries that repeat these, or conflict with them."""
    return entity.session.rows(f"""
        select * from (
            select
                raw_row_id, _related_raw_row_id, _reason,
                count(*) over (partition by _related_raw_row_id) as _all,
                row_number() over (
                    partition by _related_raw_row_id order by {entity.session.sql("_arrival_order", entity.name)}
                ) as _turn
            from {entity.table("stg")}
            where _related_raw_row_id in ({ids})
        ) as followers
        where _turn <= 10
        order by _turn
    """)


def _decisions(entity: EntityState, ids: str, batches: str) -> list[Json]:
    on_batches = f"raw_row_id is null and batch_id in ({batches}) and decision in ('withdraw', 'accept', 'undo')"
    chosen = f"raw_row_id in ({ids}) or ({on_batches})"
    return entity.session.query_decisions(entity.name, f"select * from decisions where {chosen} order by instant")


def _lines(entity: EntityState, report: Report, ids: str) -> Json:
    def fed(model: str) -> list[Json]:
        stored = entity.session.columns(model)
        if not stored or any(name not in stored for name in report.grain):
            return []
        return entity.session.rows(f"""
            select staged.raw_row_id as _fed_by, summed.*
            from {entity.table("stg")} as staged
            inner join {entity.session.table(model)} as summed
                on {entity.session.sql("_null_safe_equal", report.grain, "staged", "summed")}
            where staged._outcome = 'accepted' and staged.raw_row_id in ({ids})
        """)

    return {"grain": report.grain} | {layer: fed(f"{layer}_{report.name}") for layer in ("gold", "published")}


def _adjusted(entity: EntityState, ids: str) -> list[Json]:
    session, model, key = entity.session, f"adjustments_{entity.name}", entity.contract.key
    if not (
        read_books(entity).adjustments and session.is_built(model) and {*key, "_adjusts"} <= {*session.columns(model)}
    ):
        return []
    same = session.sql("_null_safe_equal", key or ["raw_row_id"], "staged", "booked")
    return session.rows(f"""
        select staged.raw_row_id as _asked_by, booked.*
        from {entity.table("stg")} as staged
        inner join {session.table(model)} as booked on {same}
        where staged.raw_row_id in ({ids})
        order by booked._booked_on, booked._adjusts, booked._seal
    """)


def _unknown_parents(entity: EntityState, deliveries: list[Json]) -> list[UnknownParent]:
    found = []
    for reference in entity.contract.references:
        column, parent = reference.column, entity.other(reference.to)
        failing = [row for row in deliveries if f"unknown_{column}" in (row["_failed"] or "").split()]
        by_value: dict[object, tuple[list[Json], list[Mention]]] = {}
        for row in failing if reference.parent_column in entity.session.columns(f"stg_{parent.name}") else []:
            if (value := row[f"typed_{column}"]) not in by_value:
                texts = dict.fromkeys([str(value), (row[f"came_{column}"] or "").strip()])
                mentions = malformed_mentions(parent, texts, "or")
                by_value[value] = _parents_of(entity, reference, row["raw_row_id"]), mentions
            found.append(UnknownParent(row["raw_row_id"], reference, value, *by_value[value]))
    return found


def _parents_of(entity: EntityState, reference: Reference, raw_row_id: str) -> list[Json]:
    session = entity.session
    names = ["raw_row_id", "_source_file", "_line", "_outcome", "_reason", "_decided_by", "_decided_note"]
    return session.rows(f"""
        select {session.names(names, "parent")}
        from {entity.other(reference.to).table("stg")} as parent
        inner join {entity.table("stg")} as child
            on parent.{session.quote(reference.parent_column)} = child.{session.quote(reference.column)}
        where child.raw_row_id = {session.literal(raw_row_id)}
        order by case parent._outcome {BEST_OUTCOME_FIRST}, parent._arrived_at desc, parent.raw_row_id
        limit 5
    """)


def _removing_extracts(entity: EntityState, ids: str) -> dict[str, Json]:
    extracts = {one["batch_id"]: one for one in entity.session.ask(list[Json], "_extracts", entity.contract)}
    sql = f"select raw_row_id, _ended_by from {entity.table('stg')} where raw_row_id in ({ids}) and _reason = 'removed'"
    rows = entity.session.rows(sql)
    return {row["raw_row_id"]: extracts[row["_ended_by"]] for row in rows if row["_ended_by"] in extracts}


def _rows_in_force(entity: EntityState, ids: str) -> list[Json]:
    """For each delivery and each lookup with `as_of`: how many rows are in force and, if one is, that row."""
    session, found = entity.session, []
    for name, lookup in entity.contract.lookups.items():
        if not lookup.as_of or not (parent := entity.other(lookup.to)).has("stg"):
            continue
        alone = entity.contract.raw | {"references": [], "lookups": {name: lookup.raw}}
        spans = session.quote(f"lookup_{name}")
        start = (parent.contract.sequence or "_arrived_at") if lookup.reads_history else lookup.as_of["from"]["name"]
        shown = dict.fromkeys([*lookup.by.values(), start, *lookup.reads])
        values = "".join(f", parent.{session.quote(one)} as {session.quote(f'value_{one}')}" for one in shown)
        rows = session.rows(f"""
            with {session.sql("_parent_steps", alone)}
            asked as (select * from {entity.table("stg")} where raw_row_id in ({ids}))
            select
                asked.raw_row_id as _asked_by, asked.{session.quote(lookup.as_of["at"]["name"])} as _at,
                coalesce({spans}._matches, 0) as _matches, parent.raw_row_id, parent._source_file, parent._line{values}
            from asked
            {session.sql("_join_parents", alone, "asked")}
            left join {parent.table("stg")} as parent on {spans}._found_id = parent.raw_row_id
        """)
        found += [row | {"lookup": name, "parent": lookup.to} for row in rows]
    return found
