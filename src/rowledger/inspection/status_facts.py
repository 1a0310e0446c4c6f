"""What the warehouse says of how each entity stands."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pytz

from rowledger.contracts.contract import Contract
from rowledger.errors import UserError
from rowledger.inspection.agreement import read_match
from rowledger.inspection.bridge import Bridges
from rowledger.inspection.doubts import read_doubts
from rowledger.inspection.freshness import Freshness, read_freshness
from rowledger.inspection.held_measures import HeldMeasures, read_held_measures
from rowledger.inspection.published import changed_by_hand
from rowledger.inspection.signatures import read_signatures
from rowledger.warehouse import Warehouse
from rowledger.wording import Json


@dataclass
class StatusFacts:
    freshness: Freshness
    control_totals: bool
    expect_every: str | None
    checks: list[Json] = field(default_factory=list)
    """As the last build recorded them."""
    fails_now: list[Json] = field(default_factory=list)
    deadlines: list[Json] = field(default_factory=list)
    past_keeping: list[Json] = field(default_factory=list)
    held_back: HeldMeasures | None = None
    """None if the tables are not built by the present contract."""
    days: list[Json] | None = None
    undated: int = 0
    """The open deliveries that have no business day."""
    files_with_totals: int = 0
    doubts: dict[str, list[str]] = field(default_factory=dict)
    matches: list[Json] = field(default_factory=list)
    bridges: list[Json] = field(default_factory=list)
    signatures: list[Json] = field(default_factory=list)


def read_facts(
    warehouse: Warehouse, contracts: Mapping[str, Contract], decisions: Sequence[Mapping[str, str]] | None
) -> tuple[dict[str, StatusFacts], str | None]:
    """Return the facts of those entities that have models, and why the measures are left out, if they are.

    A measure is written for accepted records and may fail on quarantined ones, which must not hide the verdict.
    """
    facts = {entity: _read(warehouse, contracts[entity]) for entity in warehouse.entities() if entity in contracts}
    for name, about in warehouse.call("_nodes_by_match").items():
        if sides := [facts[side] for side in (about["entity"], about["other"]) if side in facts]:
            match = read_match(warehouse, name, decisions)
            for side in sides:
                side.matches.append(match)
    measurable = [entity for entity, its in facts.items() if its.held_back]
    try:
        measures = {entity: read_held_measures(warehouse, warehouse.contract(entity)) for entity in measurable}
        for entity in (entity for entity in measurable if facts[entity].days is not None):
            facts[entity].bridges = Bridges(warehouse, warehouse.contract(entity)).read()
    except UserError as error:
        warehouse.connect()
        return facts, str(error).splitlines()[0]
    for entity, held in measures.items():
        facts[entity].held_back = held
    return facts, None


def local_day(warehouse: Warehouse, instant: str, contract: Json) -> str:
    """SQL for the calendar day of a column of instants, in the contract's time zone."""
    return str(warehouse.call("_business_day", {"name": instant, "type": "timestamp"}, contract["time_zone"], None))


def _read(warehouse: Warehouse, written: Contract) -> StatusFacts:
    entity = written.entity
    contract, fresh = warehouse.contract(entity), read_freshness(warehouse, entity)
    facts = StatusFacts(fresh, warehouse.call("_has_control_totals", contract), contract["close"]["expect_every"])
    if not fresh.run:
        return facts
    facts.checks = warehouse.rows(f"""
        select check_name, severity, failing_rows, first_rows, cure from {warehouse.relation("rowledger_checks")}
        where entity = {warehouse.literal(entity)} and run_id = {warehouse.literal(fresh.run["run_id"])}
            and split_part(check_name, ':', 1) not in ('match_balance', 'match_decisions')
        order by check_name
    """)
    if fresh.run["verdict"] == "PASS" and not fresh.behind:
        facts.fails_now = _failures_now(warehouse, contract)
    if not warehouse.exists(f"quarantine_{entity}"):
        return facts
    facts.deadlines, facts.past_keeping = _deadlines(warehouse, contract), _past_keeping(warehouse, contract)
    batches = warehouse.call("_standing_batches", entity)
    facts.files_with_totals = sum(bool(batch["notes"].get("totals")) for batch in batches)
    facts.doubts = read_doubts(warehouse, written, batches)
    if fresh.run["verdict"] == "PASS" and not (fresh.behind or facts.fails_now):
        changed = [told for report in contract["reports"] if (told := changed_by_hand(warehouse, entity, report))]
        facts.doubts |= {"published_changed": changed} if changed else {}
    # Tables that an earlier contract made may lack the columns that these read.
    if fresh.routed and f"quarantine_{entity}" not in fresh.behind:
        facts.held_back = HeldMeasures()
        if contract["business_day"]:
            facts.days, facts.undated = warehouse.call("_periods", entity), _undated(warehouse, entity)
            facts.signatures = read_signatures(warehouse, entity)
        if warehouse.call("_landed_files", f"{entity}.totals"):
            # Totals may have landed since the last build.
            found = warehouse.call("_control_result", contract)
            facts.checks.append(_warning(warehouse, entity, "source_balance", found["sample"], found["failing"]))
        if facts.expect_every:
            # A feed that has stopped is not built again, so the last build cannot know.
            overdue = warehouse.call("_overdue", contract)
            facts.checks.append(_warning(warehouse, entity, "feed_overdue", overdue, len(overdue)))
    return facts


def _warning(warehouse: Warehouse, entity: str, name: str, rows: list[Json], count: int) -> Json:
    found = {"check_name": name, "severity": "warn", "failing_rows": count, "first_rows": json.dumps(rows)}
    return found | {"cure": warehouse.call("_checks", entity)[name]["cure"]}


def _failures_now(warehouse: Warehouse, contract: Json) -> list[Json]:
    """The gate's checks on the tables as they stand, so that a change by hand does not hide behind the last PASS."""
    ancestors = contract["silver_ancestors"]
    lagging = [parent for parent in ancestors if warehouse.call("_tables_behind", parent)]
    for entity in (entity for entity in [*ancestors, contract["entity"]] if entity not in lagging):
        # As in a build, fingerprints that agree spare a check its exact query.
        results = warehouse.call("_results", entity)["checks"]
        for check in warehouse.call("_checks", entity):
            if check not in results and warehouse.call("_fingerprints_agree", entity, check):
                results[check] = {"failing": 0, "sample": []}
    return list(warehouse.call("_failures", contract["entity"], skip=["parents_pass"] if lagging else []))


def _deadlines(warehouse: Warehouse, contract: Json) -> list[Json]:
    """Open quarantine by owner, reason and day of the deadline. All that is overdue is one line."""
    return warehouse.rows(f"""
        with timed as (
            select
                _owner, _reason, _due_at,
                _due_at < {warehouse.call("_instant_literal", datetime.now(UTC))} as overdue,
                {local_day(warehouse, "_due_at", contract)} as due_on
            from {warehouse.relation("quarantine_" + contract["entity"])}
            where _status = 'open'
        )
        select _owner as owner, _reason as reason, count(*) as deliveries, min(_due_at) as due_at, overdue
        from timed
        group by _owner, _reason, overdue, case when not overdue then due_on end
        order by 1, 4, 2
    """)


def _past_keeping(warehouse: Warehouse, contract: Json) -> list[Json]:
    return warehouse.rows(f"""
        select
            _batch_id as batch_id, min(_source_file) as source_file, min(_keep_until) as keep_until,
            count(*) as deliveries, sum(count(*)) over () as all_deliveries, count(*) over () as all_batches
        from {warehouse.relation("quarantine_" + contract["entity"])}
        where _keep_until < date '{datetime.now(pytz.timezone(contract["time_zone"])).date()}'
        group by _batch_id
        order by 3, 1
        limit 100
    """)


def _undated(warehouse: Warehouse, entity: str) -> int:
    (row,) = warehouse.rows(f"""
        select count(*) as row_count from {warehouse.relation(f"stg_{entity}")}
        where business_day is null and {warehouse.call("_has_status", warehouse.contract(entity), "open")}
    """)
    return int(row["row_count"])
