"""Why an entity's last verdict may no longer hold."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rowledger.decisions import seed
from rowledger.decisions.assumed import Key, built_decisions, key_of
from rowledger.findings import Finding
from rowledger.project import Project
from rowledger.terminal import counted
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, listed


@dataclass(frozen=True)
class Freshness:
    """An entity's last recorded build, and all that has happened since."""

    run: Json | None
    time_zone: str
    behind: list[str]
    routed: bool
    """Whether stg_<entity> was made by the present contract."""
    contract_changed: bool
    written_since: bool
    """Whether a build has written its tables since, and reached no verdict."""
    landed: list[str]
    uncopied: int
    decisions: list[Key]
    """Those in the warehouse."""
    parents: list[str]


def read_freshness(warehouse: Warehouse, entity: str) -> Freshness:
    contract, run = warehouse.contract(entity), _last_run(warehouse, entity)
    stored = warehouse.call("_state", warehouse.relation(f"stg_{entity}")) if run else {}
    parents = dict.fromkeys([*warehouse.ancestors(entity), *contract["bronze_parents"]])
    behind = warehouse.call("_tables_behind", entity) if run else []
    # A hold on its inputs has dbt skip Gold, and building again is no cure.
    skipped = [f"gold_{report}" for report in contract["reports"]] if run and run["verdict"] == "HOLD" else []
    return Freshness(
        run=run,
        time_zone=contract["time_zone"],
        behind=[name for name in behind if name not in skipped],
        routed=bool(run and stored.get("signature") == warehouse.call("_signature", contract)),
        contract_changed=bool(
            run and (run["contract_hash"] != contract["hash"] or warehouse.call("_edited_keys", entity))
        ),
        written_since=bool(run and _written_since(warehouse, entity, run["finished_at"])),
        landed=warehouse.call("_batches_waiting", entity),
        uncopied=warehouse.call("_rows_waiting", contract) if run else 0,
        decisions=built_decisions(warehouse, entity),
        parents=[parent for parent in parents if parent != entity],
    )


def _last_run(warehouse: Warehouse, entity: str) -> Json | None:
    if not warehouse.exists("rowledger_runs"):
        return None
    runs = warehouse.rows(f"""
        select
            run_id, verdict, deliveries, accepted, quarantined, excluded, contract_hash, finished_at,
            case when cutoff <> started_at then cutoff end as cutoff
        from {warehouse.relation("rowledger_runs")}
        where entity = {warehouse.literal(entity)}
        order by finished_at desc
        limit 1
    """)
    return runs[0] if runs else None


def _written_since(warehouse: Warehouse, entity: str, finished_at: str) -> bool:
    if not warehouse.exists("rowledger_progress"):
        return False
    nodes = warehouse.call("_nodes_by_entity")[entity]
    names = (node["name"] for node in nodes if not node["name"].startswith("published_"))
    tables = warehouse.literals(warehouse.call("_subject", warehouse.relation(name)) for name in names)
    steps = warehouse.rows(f"""
        select step from {warehouse.relation("rowledger_progress")}
        where subject in ({tables}) and written_at > {warehouse.call("_instant", warehouse.literal(finished_at))}
        limit 1
    """)
    return bool(steps)


def recorded_decisions(project: Project) -> list[dict[str, str]] | None:
    """Return the seed's rows, or None if the project keeps its decisions in the warehouse."""
    return None if project.var("rowledger_decisions") else seed.read(project)


def staleness(entity: str, found: Freshness | None, decisions: Sequence[Mapping[str, str]] | None) -> list[Finding]:
    """List what a build has yet to take in. `found` is None if the entity has no models."""
    if found is None:
        return [Finding.saying("not_synced")]
    causes = []
    if not found.run:
        causes.append(Finding.saying("never_built"))
    if landed := found.landed:
        batches = counted(len(landed), "batch is", "batches are")
        causes.append(Finding.saying("batches_landed", f"{batches} landed but not built: {listed(landed, 3)}."))
    if found.uncopied:
        rows = counted(found.uncopied, "row of its source is", "rows of its source are")
        causes.append(Finding.saying("source_ahead", f"{rows} not built."))
    if decisions is not None and (waiting := decisions_waiting(entity, decisions, found.decisions)):
        causes.append(Finding.saying("decisions_recorded", waiting))
    if found.contract_changed:
        causes.append(Finding.saying("contract_changed"))
    elif found.behind:
        causes.append(
            Finding.saying("tables_behind", f"Behind the contract, Bronze or the decisions: {listed(found.behind)}.")
        )
    elif found.written_since:
        causes.append(Finding.saying("no_verdict"))
    return causes


def as_cause(stale: Finding) -> Json:
    """As `stale` of the status has it, with the bare command."""
    return {"kind": stale.name, "message": stale.message, "cure": stale.cure.removeprefix("Run: ")}


def decisions_waiting(entity: str, decisions: Sequence[Mapping[str, str]], built: list[Key]) -> str | None:
    own = [row for row in decisions if row["entity"].strip() == entity]
    if Counter(map(key_of, own)) == Counter(built):
        return None
    added = own[len(built) :]
    if added and Counter(map(key_of, own[: len(built)])) == Counter(built):
        # A close is many rows, and one decision.
        closes = {row["decided_at"] for row in added if row["decision"] in ("close", "reopen", "request")}
        count = len(closes) + sum(row["decided_at"] not in closes for row in added)
        return f"{counted(count, 'decision is', 'decisions are')} recorded but not built."
    return "The decisions were edited, and the edit is not built."
