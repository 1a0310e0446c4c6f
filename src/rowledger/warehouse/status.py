"""What the warehouse says of how each entity stands."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime

from rowledger import Json
from rowledger.decisions.seed import Row, details_of
from rowledger.errors import UserError
from rowledger.findings import Finding
from rowledger.warehouse import Warehouse
from rowledger.warehouse.balance_figures import BalanceFacts, read_balance_facts
from rowledger.warehouse.balances import balances_of
from rowledger.warehouse.bridge import Bridge, Bridges
from rowledger.warehouse.contract import ControlTotals
from rowledger.warehouse.decisions import built_rows
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.findings import read_findings, recorded_findings
from rowledger.warehouse.freshness import Freshness, read_freshness
from rowledger.warehouse.held_back import HeldMeasures, read_held_measures
from rowledger.warehouse.match_figures import MatchFacts, read_match_facts
from rowledger.warehouse.matches import match_entities
from rowledger.warehouse.seals import Adjustment, find_seals, read_books


@dataclass(frozen=True)
class Day:
    day: str
    status: str
    accepted: int
    open_quarantine: int


@dataclass
class StatusFacts:
    freshness: Freshness
    has_control_totals: bool
    expect_every: str | None
    """The periods among which gaps are looked for. A feed with no business day has none, and can only be late."""
    findings: dict[str, Finding] = field(default_factory=dict)
    """The last build's findings, replaced by fresh results where there are any."""
    control_totals: list[ControlTotals] = field(default_factory=list)
    deadlines: list[Json] = field(default_factory=list)
    past_keeping: list[Json] = field(default_factory=list)
    held_back: HeldMeasures | None = None
    """None if the tables are not built by the present contract."""
    days: list[Day] | None = None
    undated: int = 0
    """The open deliveries that have no business day."""
    files_with_totals: int = 0
    matches: list[MatchFacts] = field(default_factory=list)
    balances: list[BalanceFacts] = field(default_factory=list)
    bridges: list[Bridge] = field(default_factory=list)
    closes: list[Row] = field(default_factory=list)
    """The closes and reopenings, with the requests for them."""
    heads: dict[str, Json] = field(default_factory=dict)
    """Of their seals."""
    adjustments: list[Adjustment] = field(default_factory=list)


def read_facts(warehouse: Warehouse, names: Collection[str]) -> tuple[dict[str, StatusFacts], str | None]:
    """Return the facts of those entities that have models, and the error for which the measures are left out, if any.

    A measure is written for accepted records and may fail on quarantined ones, which must not hide the verdict.
    """
    warehouse.session.list_tables()
    facts = {name: _read(warehouse.entity(name)) for name in warehouse.entities() if name in names}
    for name, entities in match_entities(warehouse.session).items():
        if sides := [facts[side] for side in entities if side in facts]:
            match = read_match_facts(warehouse.match(name))
            for side in sides:
                side.matches.append(match)
    measurable = [warehouse.entity(name) for name, its in facts.items() if its.held_back]
    try:
        with warehouse.session.surviving_failure():
            measures = {entity.name: read_held_measures(entity) for entity in measurable}
        for entity in (entity for entity in measurable if entity.contract.business_day):
            facts[entity.name].bridges = Bridges(entity).read()
    except UserError as error:
        return facts, str(error).splitlines()[0]
    for name, held in measures.items():
        facts[name].held_back = held
    return facts, None


def _read(entity: EntityState) -> StatusFacts:
    session, contract, fresh = entity.session, entity.contract, read_freshness(entity)
    every = contract.close.expect_every if contract.business_day else None
    facts = StatusFacts(fresh, bool(session.call("_has_control_totals", contract)), every)
    if not fresh.run:
        return facts
    findings = recorded_findings(entity, fresh.run.run_id)
    facts.balances = list(map(read_balance_facts, balances_of(entity)))
    if fresh.run.verdict == "PASS" and not fresh.behind:
        # The gate's questions are asked again, so that a change by hand does not hide behind the last PASS.
        lagging = any(parent.tables_behind for parent in entity.ancestors)
        findings += read_findings(entity, ["hold"], quick=True, skip=["up_to_date", *["parents_pass"] * lagging])
    if entity.has("quarantine"):
        facts.deadlines, facts.past_keeping = _deadlines(entity), _past_keeping(entity)
        batches = session.ask(list[Json], "_standing_batches", entity.name)
        facts.files_with_totals = sum(_adds_up(batch["notes"]) for batch in batches)
        # Tables that an earlier contract made may lack the columns that the rest reads.
        if fresh.routed and f"quarantine_{entity.name}" not in fresh.behind:
            facts.held_back, facts.control_totals = HeldMeasures(), entity.control_totals
            if contract.business_day:
                facts.days, facts.undated = session.ask(list[Day], "_business_days", entity.name), _undated(entity)
                signing = "decision in ('close', 'reopen', 'request', 'approve', 'reject')"
                facts.closes = built_rows(session, entity.name, signing)
                ids = {
                    seal for row in facts.closes if row["decision"] == "close" and (seal := details_of(row).get("seal"))
                }
                facts.heads = {name: seal.head for name, seal in find_seals(entity, ids).items()}
                facts.adjustments = read_books(entity).adjustments
            # Totals may have landed since the last build, and a feed that has stopped is not built again.
            findings = [one for one in findings if one.entry.level != "review" or one.entry.about == "build"]
            findings += read_findings(entity, ["review"])
    facts.findings = {one.name: one for one in findings}
    return facts


def _adds_up(notes: Json) -> bool:
    """Whether a file has a total, and its lines met it as they came."""
    return bool(notes.get("totals")) and all(one["name"] != "file_totals" for one in notes.get("findings", []))


def _deadlines(entity: EntityState) -> list[Json]:
    """Open quarantine by owner, reason and day of the deadline. All that is overdue is one line."""
    return entity.session.rows(f"""
        with timed as (
            select
                _owner, _reason, _due_at, {entity.local_day_sql("_due_at")} as due_on,
                _due_at < {entity.session.sql("_instant_literal", datetime.now(UTC).isoformat())} as overdue
            from {entity.table("quarantine")}
            where _status = 'open'
        )
        select _owner as owner, _reason as reason, count(*) as deliveries, min(_due_at) as due_at, overdue
        from timed
        group by _owner, _reason, overdue, case when not overdue then due_on end
        order by 1, 4, 2
    """)


def _past_keeping(entity: EntityState) -> list[Json]:
    return entity.session.rows(f"""
        select
            _batch_id as batch_id, min(_source_file) as source_file, min(_keep_until) as keep_until,
            count(*) as deliveries, sum(count(*)) over () as all_deliveries, count(*) over () as all_batches
        from {entity.table("quarantine")}
        where _keep_until < date '{entity.today}'
        group by _batch_id
        order by 3, 1
        limit 100
    """)


def _undated(entity: EntityState) -> int:
    sql = f"select count(*) as lines from {entity.table('stg')} where business_day is null and {entity.is_open_sql()}"
    return int(entity.session.rows(sql)[0]["lines"])
