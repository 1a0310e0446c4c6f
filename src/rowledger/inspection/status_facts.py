"""What the warehouse says of how each entity stands."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pytz

from rowledger.contracts.contract import Contract
from rowledger.errors import UserError
from rowledger.findings import Finding, catalogue
from rowledger.inspection.agreement import read_match
from rowledger.inspection.bridge import Bridges
from rowledger.inspection.completeness import compared
from rowledger.inspection.findings import read_findings
from rowledger.inspection.freshness import Freshness, read_freshness
from rowledger.inspection.held_measures import HeldMeasures, read_held_measures
from rowledger.inspection.signatures import read_signatures
from rowledger.warehouse import Warehouse
from rowledger.wording import Json


@dataclass
class StatusFacts:
    freshness: Freshness
    control_totals: bool
    expect_every: str | None
    findings: dict[str, Finding] = field(default_factory=dict)
    """Those that the last build recorded, and in their place those that can be worked out now."""
    compared: str = ""
    """What the control totals are compared by."""
    deadlines: list[Json] = field(default_factory=list)
    past_keeping: list[Json] = field(default_factory=list)
    held_back: HeldMeasures | None = None
    """None if the tables are not built by the present contract."""
    days: list[Json] | None = None
    undated: int = 0
    """The open deliveries that have no business day."""
    files_with_totals: int = 0
    matches: list[Json] = field(default_factory=list)
    bridges: list[Json] = field(default_factory=list)
    signatures: list[Json] = field(default_factory=list)


def read_facts(
    warehouse: Warehouse, contracts: Mapping[str, Contract], decisions: Sequence[Mapping[str, str]] | None
) -> tuple[dict[str, StatusFacts], str | None]:
    """Return the facts of those entities that have models, and why the measures are left out, if they are.

    A measure is written for accepted records and may fail on quarantined ones, which must not hide the verdict.
    """
    facts = {entity: _read(warehouse, entity) for entity in warehouse.entities() if entity in contracts}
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


def _read(warehouse: Warehouse, entity: str) -> StatusFacts:
    contract, fresh = warehouse.contract(entity), read_freshness(warehouse, entity)
    facts = StatusFacts(fresh, warehouse.call("_has_control_totals", contract), contract["close"]["expect_every"])
    if not fresh.run:
        return facts
    findings = _recorded(warehouse, entity, fresh.run["run_id"])
    if fresh.run["verdict"] == "PASS" and not fresh.behind:
        findings += _holds_now(warehouse, contract)
    if warehouse.exists(f"quarantine_{entity}"):
        facts.deadlines, facts.past_keeping = _deadlines(warehouse, contract), _past_keeping(warehouse, contract)
        notes = [batch["notes"] for batch in warehouse.call("_standing_batches", entity)]
        facts.files_with_totals = sum(map(_adds_up, notes))
        # Tables that an earlier contract made may lack the columns that these read.
        if fresh.routed and f"quarantine_{entity}" not in fresh.behind:
            facts.held_back = HeldMeasures()
            if contract["business_day"]:
                facts.days, facts.undated = warehouse.call("_periods", entity), _undated(warehouse, entity)
                facts.signatures = read_signatures(warehouse, entity)
            # Totals may have landed since the last build, and a feed that has stopped is not built again.
            findings = [one for one in findings if one.entry.level != "review" or one.entry.about == "build"]
            findings += read_findings(warehouse, entity, ["review"])
            facts.compared = compared(warehouse.call("_all_control_terms", contract))
    facts.findings = {one.name: one for one in findings}
    return facts


def _adds_up(notes: Json) -> bool:
    """Whether a file has a total, and its lines met it as they came."""
    return bool(notes.get("totals")) and all(one["name"] != "file_totals" for one in notes.get("findings", []))


def _recorded(warehouse: Warehouse, entity: str, run_id: str) -> list[Finding]:
    """A row that release 0.2 wrote has no level and no message. A match's findings are read with the match."""
    rows = warehouse.rows(f"""
        select * from {warehouse.relation("rowledger_checks")}
        where entity = {warehouse.literal(entity)} and run_id = {warehouse.literal(run_id)}
        order by check_name
    """)
    return [
        Finding(
            row["check_name"],
            row.get("level") or ("hold" if row["severity"] == "error" else "note"),
            row["failing_rows"],
            json.loads(row["first_rows"] or "[]"),
            row.get("message") or known.means * bool(row["failing_rows"]),
            row["cure"] or "",
        )
        for row in rows
        if (known := catalogue().get(row["check_name"].partition(":")[0])) and known.about != "match"
    ]


def _holds_now(warehouse: Warehouse, contract: Json) -> list[Finding]:
    """The gate's questions of the tables as they stand, so that a change does not hide behind the last PASS."""
    lagging = any(warehouse.call("_tables_behind", parent) for parent in warehouse.ancestors(contract["entity"]))
    return read_findings(warehouse, contract["entity"], ["hold"], quick=True, skip=["parents_pass"] * lagging)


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
