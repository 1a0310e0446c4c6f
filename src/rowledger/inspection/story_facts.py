"""What the warehouse says of some deliveries."""

from dataclasses import dataclass, field

from rowledger.decisions.advice import Advice
from rowledger.decisions.assumed import has_decisions
from rowledger.decisions.queue import read_queue
from rowledger.decisions.search import BEST_OUTCOME_FIRST, deliveries_with, malformed_mentions
from rowledger.inspection.changes import removing_extracts, rows_in_force
from rowledger.matching.story import read_matched
from rowledger.warehouse import Warehouse
from rowledger.wording import Json

_ROUTING = ["raw_row_id", "_batch_id", "_source_file", "_line", "_arrived_at", "_outcome", "_reason"]


@dataclass
class StoryFacts:
    time_zone: str
    key: list[str]
    ignored: list[str] = field(default_factory=list)
    """The columns in which a replay may differ."""
    deliveries: list[Json] = field(default_factory=list)
    matches: int = 0
    """How many deliveries were found, whatever the limit."""
    mentions: list[Json] = field(default_factory=list)
    related: list[Json] = field(default_factory=list)
    followers: list[Json] = field(default_factory=list)
    attempts: list[Json] = field(default_factory=list)
    decided: list[Json] = field(default_factory=list)
    lines: dict[str, Json] = field(default_factory=dict)
    """For each report, its `grain` and the lines of `gold` and `published` that the deliveries feed."""
    unknown_parents: list[Json] = field(default_factory=list)
    ended_by: dict[str, Json] = field(default_factory=dict)
    """For each delivery that was removed, the extract that lacked it."""
    looked_up: list[Json] = field(default_factory=list)
    advice: dict[str, Advice] = field(default_factory=dict)
    matched: dict[str, list[Json]] = field(default_factory=dict)


def read_story_facts(warehouse: Warehouse, entity: str, asked: Json, *, routed: bool) -> StoryFacts:
    """`asked` holds a `raw_row_id` or `values`. Only tables `routed` by the present contract have all its columns."""
    contract = warehouse.contract(entity)
    ignored = [name for name in contract["column"] if name not in contract["content"]]
    facts = StoryFacts(contract["time_zone"], contract["key"], ignored)
    if values := asked.get("values"):
        found = deliveries_with(warehouse, contract, values, typed=routed)
        facts.mentions = malformed_mentions(warehouse, entity, values.values(), "and")
    else:
        found = [{"raw_row_id": asked["raw_row_id"], "matches": 1}]
    facts.deliveries = _deliveries(warehouse, contract, [row["raw_row_id"] for row in found])
    if not facts.deliveries:
        return facts
    ids = warehouse.literals(row["raw_row_id"] for row in facts.deliveries)
    related = [row["_related_raw_row_id"] for row in facts.deliveries if row["_related_raw_row_id"]]
    facts.matches = found[0]["matches"]
    facts.related = _deliveries(warehouse, contract, related)
    facts.followers = _followers(warehouse, entity, ids)
    if warehouse.exists(f"ledger_{entity}"):
        ledger = warehouse.relation(f"ledger_{entity}")
        facts.attempts = warehouse.rows(f"select * from {ledger} where raw_row_id in ({ids}) order by _attempt")
    if has_decisions(warehouse):
        batches = warehouse.literals(row["_batch_id"] for row in facts.deliveries)
        facts.decided = _decisions(warehouse, entity, ids, batches)
    if routed:
        facts.lines = {name: _lines(warehouse, entity, report, ids) for name, report in contract["reports"].items()}
        facts.unknown_parents = _unknown_parents(warehouse, contract, facts.deliveries)
        facts.ended_by = removing_extracts(warehouse, contract, ids)
        facts.looked_up = rows_in_force(warehouse, contract, ids)
        if held := [row["raw_row_id"] for row in facts.deliveries if row.get("_status")]:
            facts.advice = {
                row.raw_row_id: row.advice for row in read_queue(None, warehouse, entity, ids=held).deliveries
            }
        facts.matched = read_matched(warehouse, entity, ids)
    return facts


def _deliveries(warehouse: Warehouse, contract: Json, ids: list[str]) -> list[Json]:
    """Each with its outcome, and each column as it came (`came_<name>`) and typed (`typed_<name>`)."""
    if not ids:
        return []
    staging, bronze, quarantine = (f"{layer}_{contract['entity']}" for layer in ("stg", "bronze", "quarantine"))
    fed, quote = warehouse.call("_fed_columns", contract), warehouse.quote
    listed = {
        *warehouse.call("_bronze_columns"),
        "_line_kind",
        *(header for column in fed for header in column["headers"]),
    }
    stored = warehouse.columns(staging)
    named = {
        "_failed": warehouse.call("_joined", "staged._dq_failed_rules"),
        "_warned": warehouse.call("_joined", "staged._dq_warnings"),
        **{f"came_{column['name']}": warehouse.call("_as_it_came", column) for column in fed},
        **{f"typed_{name}": f"staged.{quote(name)}" for name in contract["value_columns"] if name in stored},
        **{f"unlisted_{name}": f"bronze.{quote(name)}" for name in warehouse.columns(bronze) if name not in listed},
    }
    selected = [warehouse.names([*_ROUTING, "_related_raw_row_id"], "staged"), "bronze._raw_text"]
    selected += [f"{sql} as {quote(name)}" for name, sql in named.items()]

    def rows_of(model: str) -> str:
        return f"(select * from {warehouse.relation(model)} where raw_row_id in ({warehouse.literals(ids)}))"

    joins = f"left join {rows_of(bronze)} as bronze on staged.raw_row_id = bronze.raw_row_id"
    if warehouse.exists(quarantine):
        selected.append("came._owner, came._due_at, came._keep_until, came._status")
        joins += f"\nleft join {rows_of(quarantine)} as came on staged.raw_row_id = came.raw_row_id"
    return warehouse.rows(f"""
        select {", ".join(selected)}
        from {rows_of(staging)} as staged
        {joins}
        order by {", ".join(warehouse.call("_arrival_keys", contract["entity"], "staged"))}
    """)


def _followers(warehouse: Warehouse, entity: str, ids: str) -> list[Json]:
    """The first deliveries that repeat these, or conflict with them."""
    return warehouse.rows(f"""
        select * from (
            select
                raw_row_id, _related_raw_row_id, _reason,
                count(*) over (partition by _related_raw_row_id) as _all,
                row_number() over (
                    partition by _related_raw_row_id order by {warehouse.call("_arrival_order", entity)}
                ) as _turn
            from {warehouse.relation(f"stg_{entity}")}
            where _related_raw_row_id in ({ids})
        ) as followers
        where _turn <= 10
        order by _turn
    """)


def _decisions(warehouse: Warehouse, entity: str, ids: str, batches: str) -> list[Json]:
    return warehouse.rows(f"""
        with {warehouse.call("_decisions_step", entity)}
        found as (
            select * from decisions
            where raw_row_id in ({ids})
                or (raw_row_id is null and batch_id in ({batches}) and decision in ('withdraw', 'accept', 'undo'))
        )
        select * from found order by instant
    """)


def _lines(warehouse: Warehouse, entity: str, report: Json, ids: str) -> Json:
    def fed(model: str) -> list[Json]:
        stored = warehouse.columns(model)
        if not stored or any(name not in stored for name in report["grain"]):
            return []
        return warehouse.rows(f"""
            select staged.raw_row_id as _fed_by, summed.*
            from {warehouse.relation(f"stg_{entity}")} as staged
            inner join {warehouse.relation(model)} as summed
                on {warehouse.call("_alike", report["grain"], "staged", "summed")}
            where staged._outcome = 'accepted' and staged.raw_row_id in ({ids})
        """)

    return {"grain": report["grain"]} | {layer: fed(f"{layer}_{report['name']}") for layer in ("gold", "published")}


def _unknown_parents(warehouse: Warehouse, contract: Json, deliveries: list[Json]) -> list[Json]:
    """For each reference that a delivery fails: the parent's deliveries with that value, and its malformed lines."""
    found = []
    for reference in contract["references"]:
        column = reference["column"]
        failing = [row for row in deliveries if f"unknown_{column}" in (row["_failed"] or "").split()]
        if not failing or reference["parent_column"] not in warehouse.columns(f"stg_{reference['to']}"):
            continue
        by_value: dict[object, Json] = {}
        for row in failing:
            if (value := row[f"typed_{column}"]) not in by_value:
                texts = dict.fromkeys([str(value), (row[f"came_{column}"] or "").strip()])
                by_value[value] = {
                    "deliveries": _parents_of(warehouse, contract["entity"], reference, row["raw_row_id"]),
                    "mentions": malformed_mentions(warehouse, reference["to"], texts, "or"),
                }
            found.append(by_value[value] | {"raw_row_id": row["raw_row_id"], "reference": reference, "value": value})
    return found


def _parents_of(warehouse: Warehouse, entity: str, reference: Json, raw_row_id: str) -> list[Json]:
    names = ["raw_row_id", "_source_file", "_line", "_outcome", "_reason", "_decided_by", "_decided_note"]
    return warehouse.rows(f"""
        select {warehouse.names(names, "parent")}
        from {warehouse.relation("stg_" + reference["to"])} as parent
        inner join {warehouse.relation(f"stg_{entity}")} as child
            on parent.{warehouse.quote(reference["parent_column"])} = child.{warehouse.quote(reference["column"])}
        where child.raw_row_id = {warehouse.literal(raw_row_id)}
        order by case parent._outcome {BEST_OUTCOME_FIRST}, parent._arrived_at desc, parent.raw_row_id
        limit 5
    """)
