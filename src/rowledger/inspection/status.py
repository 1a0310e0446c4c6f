"""How each entity stands: what `rowledger status --json` prints, and what both its tables and the dashboard show."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from rowledger.contracts import Contract, find_contract, find_contracts
from rowledger.errors import UserError
from rowledger.inspection import completeness
from rowledger.inspection.freshness import cause, recorded_decisions, staleness
from rowledger.inspection.held_back import held_back, not_known
from rowledger.inspection.periods import periods
from rowledger.inspection.wording import Json, counted, instant, listed
from rowledger.project import Project
from rowledger.warehouse import ask

OUTCOMES = ("accepted", "quarantined", "excluded")
# These hold an entity whose own counts and sums may well agree.
_NOT_ABOUT_BALANCE = ("hold_above", "decisions_apply", "parents_pass", "closed_days_unchanged")


def read_status(project: Project, entity: str | None = None, *, target: str | None = None) -> Json:
    contracts = {entity: find_contract(project, entity)} if entity else find_contracts(project)
    found, failure = ask_with_measures(project, "status", target, entities=list(contracts)) if contracts else ({}, None)
    return status_of(contracts, found, recorded_decisions(project), failure)


def ask_with_measures(project: Project, question: str, target: str | None, **arguments: Any) -> tuple[Json, str | None]:
    """Ask, and return the answer and why it lacks the measures, if it does.

    A measure is written for accepted records and may fail on quarantined ones, which must not hide the verdict.
    """
    try:
        return ask(project, question, target=target, **arguments), None
    except UserError as error:
        if "open in another program" in str(error):
            raise
        return ask(project, question, target=target, measures=False, **arguments), str(error).splitlines()[0]


def status_of(
    contracts: Mapping[str, Contract],
    found: Json,
    decisions: Sequence[Mapping[str, str]] | None,
    failure: str | None = None,
) -> Json:
    stale = {entity: staleness(entity, its, decisions) for entity, its in found.items()}
    entities = []
    for entity, contract in contracts.items():
        causes = list(stale[entity]) if entity in found else staleness(entity, None, decisions)
        if not causes and (waiting := [parent for parent in found[entity]["parents"] if stale.get(parent)]):
            causes.append(cause("parents_stale", f"It reads {listed(waiting)}, where a build is due."))
        entities.append(_entity(contract, found.get(entity, {}), causes, failure))
    verdicts = {entity["verdict"] for entity in entities}
    return {
        "verdict": "HOLD" if "HOLD" in verdicts else "PASS" if verdicts == {"PASS"} else None,
        "current": all(entity["current"] for entity in entities),
        "as_of": instant(datetime.now(UTC).isoformat(timespec="seconds")),
        "entities": entities,
    }


def _entity(contract: Contract, found: Json, stale: list[Json], failure: str | None) -> Json:
    entity: Json = {"entity": contract.entity, "description": contract.description, "verdict": None}
    entity |= {"current": not stale, "stale": stale, "time_zone": found.get("time_zone", "UTC")}
    if not (run := found.get("run")):
        return entity
    checks = _checks(found)
    failed = [check for check in checks if check["failing_rows"]]
    errors = [check for check in failed if check["severity"] == "error"]
    deadlines = [row | {"due_at": instant(row["due_at"])} for row in found.get("deadlines", [])]
    return entity | {
        "verdict": "HOLD" if errors else run["verdict"],
        "run_id": run["run_id"],
        "built_at": instant(run["finished_at"]),
        "cutoff": instant(run["cutoff"]),
        "balance": _balance(run, errors, changed=bool(found["fails_now"])),
        "complete": completeness.completeness(
            checks, control_totals=found["control_totals"], expect_every=found["close"]["expect_every"]
        ),
        "held_back": _held_back(found, sum(row["deliveries"] for row in deadlines), failure),
        "open_quarantine": deadlines,
        "past_keep_until": _past_keeping(found.get("past_keeping", [])),
        "periods": None if found.get("days") is None else periods(found["days"], found["undated"]),
        "warnings": [check for check in failed if check not in errors and check["name"] not in completeness.CHECKS],
        "checks": [{key: check[key] for key in ("name", "severity", "failing_rows")} for check in checks],
    }


def _checks(found: Json) -> list[Json]:
    """The last build's checks, and in their place those that fail on the tables as they stand."""
    checks = {
        row["check_name"]: (row["severity"], row["failing_rows"], row["cure"], json.loads(row["first_rows"] or "[]"))
        for row in found["checks"]
    }
    checks |= {row["name"]: ("error", row["failing"], row["cure"], row["sample"]) for row in found["fails_now"]}
    keys = ("name", "severity", "failing_rows", "cure", "first_rows")
    return [dict(zip(keys, (name, *check), strict=True)) for name, check in checks.items()]


def _balance(run: Json, errors: list[Json], *, changed: bool) -> Json:
    counts = {name: run[name] for name in ("deliveries", *OUTCOMES)}
    adds_up = counts["deliveries"] == sum(counts[outcome] for outcome in OUTCOMES)
    names = [check["name"] for check in errors]
    parts = " + ".join(f"{counts[outcome]:,} {outcome}" for outcome in OUTCOMES)
    summary = f"{counted(counts['deliveries'], 'delivery')} {'=' if adds_up else '≠'} {parts}"
    if "built_whole" in names:
        answer, headline = "unknown", "Not known"
        summary += ". The last build did not finish"
    elif not adds_up or set(names) - set(_NOT_ABOUT_BALANCE):
        answer, headline = "no", "No"
    else:
        answer, headline = "yes", "Yes"
    if changed:
        summary += " at the last build, but the tables have been changed since"
    return {"answer": answer, "headline": headline, "summary": f"{summary}.", **counts, "failed_checks": errors}


def _held_back(found: Json, open_count: int, failure: str | None) -> Json:
    if "held_back" not in found:
        return not_known(open_count, "The tables are not built by the present contract.")
    if failure and open_count:
        return not_known(open_count, f"A measure of this or another entity fails on quarantined values: {failure}")
    return held_back(found["held_back"] or {"counted": 0, "measures": []}, open_count)


def _past_keeping(rows: list[Json]) -> Json:
    return {
        "deliveries": int(rows[0]["all_deliveries"]) if rows else 0,
        "batch_count": rows[0]["all_batches"] if rows else 0,
        "batches": [{key: row[key] for key in ("batch_id", "source_file", "keep_until", "deliveries")} for row in rows],
    }
