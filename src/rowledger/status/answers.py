"""How each entity stands: what `rowledger status --json` prints, and what both its tables and the dashboard show."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime

from rowledger import Json
from rowledger.contracts.contract import Contract, find_contract, find_contracts
from rowledger.decisions import seed, standing
from rowledger.findings import Finding, open_ones
from rowledger.output.wording import counted, instant, listed
from rowledger.project import Project
from rowledger.status import bridge
from rowledger.status.agreement import agreement, match_answer
from rowledger.status.balances import balance_answer
from rowledger.status.completeness import completeness
from rowledger.status.held_back import held_back, not_known, with_missing_values
from rowledger.status.periods import periods
from rowledger.status.signatures import as_signed, day_runs, signatures
from rowledger.status.staleness import as_cause, staleness
from rowledger.warehouse import Warehouse, open_warehouse
from rowledger.warehouse.entity import Run
from rowledger.warehouse.status import StatusFacts, read_facts

OUTCOMES = ("accepted", "quarantined", "excluded")


@contextmanager
def open_status(
    project: Project, entity: str | None = None, *, target: str | None = None
) -> Iterator[tuple[Json, Warehouse | None]]:
    """The status, and the warehouse that it was read from. With no contract that is not opened."""
    contracts = {entity: find_contract(project, entity)} if entity else find_contracts(project)
    if not contracts:
        yield status_of({}, {}, seed.recorded(project)), None
        return
    with open_warehouse(project, target) as warehouse:
        found, failure = read_facts(warehouse, contracts)
        yield status_of(contracts, found, seed.recorded(project), failure), warehouse


def status_of(
    contracts: Mapping[str, Contract],
    found: Mapping[str, StatusFacts],
    decisions: Sequence[seed.Row] | None,
    failure: str | None = None,
) -> Json:
    stale = {entity: staleness(its.freshness, decisions) for entity, its in found.items()}
    answers = {one.name: match_answer(one, decisions) for its in found.values() for one in its.matches}
    entities, matches = [], list(answers.values())
    for entity, contract in contracts.items():
        causes = list(stale[entity]) if entity in found else staleness(None, decisions)
        if not causes and (waiting := [parent for parent in found[entity].freshness.parents if stale.get(parent)]):
            causes.append(Finding.saying("parents_stale", f"It reads {listed(waiting)}, where a build is due."))
        entities.append(_entity(contract, found.get(entity), causes, answers, failure))
    verdicts = {entity["verdict"] for entity in entities} | {"HOLD" for match in matches if match["failed_checks"]}
    return {
        "verdict": "HOLD" if "HOLD" in verdicts else "PASS" if verdicts == {"PASS"} else None,
        "current": all(one["current"] for one in (*entities, *matches)),
        "as_of": instant(datetime.now(UTC).isoformat(timespec="seconds")),
        "entities": entities,
        "matches": matches,
    }


def _entity(
    contract: Contract, found: StatusFacts | None, stale: list[Finding], answers: Json, failure: str | None
) -> Json:
    entity: Json = {"entity": contract.entity, "description": contract.description, "verdict": None}
    entity |= {"current": not stale, "stale": list(map(as_cause, stale)), "findings": _as_json(stale)}
    entity |= {"time_zone": found.freshness.time_zone if found else "UTC"}
    if not found or not (run := found.freshness.run):
        return entity
    checks = list(found.findings.values())
    failed = open_ones(checks)
    holds = [one for one in failed if one.level == "hold"]
    balances = list(map(balance_answer, found.balances))
    complete = completeness(found, balances)
    of_matches = [one for match in found.matches for one in match.findings]
    lacking = [row for one in failed if one.name == "reports_have_values" for row in one.first_rows]
    deadlines = [row | {"due_at": instant(row["due_at"])} for row in found.deadlines]
    return entity | {
        "verdict": "HOLD" if holds else run.verdict,
        "findings": _as_json(open_ones([*failed, *of_matches, *stale])),
        "run_id": run.run_id,
        "built_at": instant(run.finished_at),
        "cutoff": instant(run.cutoff),
        "balance": _balance(run, holds),
        "complete": complete,
        "held_back": with_missing_values(
            _held_back(found, sum(row["deliveries"] for row in deadlines), failure), lacking
        ),
        "agree": agreement([answers[match.name] for match in found.matches]),
        "balances": balances,
        "bridges": list(map(bridge.as_json, found.bridges)),
        "signatures": signatures(as_signed(standing.all_of(found.closes, contract.entity), found.heads)),
        "adjustments": [asdict(one) | {"days": day_runs(one.days)} for one in found.adjustments],
        "open_quarantine": deadlines,
        "past_keep_until": _past_keeping(found.past_keeping),
        "periods": None if found.days is None else periods(found.days, found.undated),
        "warnings": [one for one in _as_json(failed) if one["level"] != "hold" and one not in complete["findings"]],
        "checks": [
            {key: one[key] for key in ("name", "level", "severity", "failing_rows")} for one in _as_json(checks)
        ],
    }


def _as_json(findings: Sequence[Finding]) -> list[Json]:
    return [one.as_json() for one in findings]


def _balance(run: Run, holds: list[Finding]) -> Json:
    counts = {name: getattr(run, name) for name in ("deliveries", *OUTCOMES)}
    adds_up = counts["deliveries"] == sum(counts[outcome] for outcome in OUTCOMES)
    unbalanced = any(one.entry.answers == "balance" for one in holds)
    parts = " + ".join(f"{counts[outcome]:,} {outcome}" for outcome in OUTCOMES)
    summary = f"{counted(counts['deliveries'], 'delivery')} {'=' if adds_up else '≠'} {parts}"
    if any(one.entry.about == "build" for one in holds):
        answer, headline = "unknown", "Not known"
        summary += ". The last build did not finish"
    elif not adds_up or unbalanced:
        answer, headline = "no", "No"
    else:
        answer, headline = "yes", "Yes"
    if unbalanced and run.verdict == "PASS":
        summary += " at the last build, but the tables have been changed since"
    return {
        "answer": answer,
        "headline": headline,
        "summary": f"{summary}.",
        **counts,
        "failed_checks": _as_json(holds),
    }


def _held_back(found: StatusFacts, open_count: int, failure: str | None) -> Json:
    if found.held_back is None:
        return not_known(open_count, "The tables are not built by the present contract.")
    if failure and open_count:
        return not_known(open_count, f"A measure of this or another entity fails on quarantined values: {failure}")
    return held_back(found.held_back, open_count)


def _past_keeping(rows: list[Json]) -> Json:
    return {
        "deliveries": int(rows[0]["all_deliveries"]) if rows else 0,
        "batch_count": rows[0]["all_batches"] if rows else 0,
        "batches": [{key: row[key] for key in ("batch_id", "source_file", "keep_until", "deliveries")} for row in rows],
    }
