"""The story of one delivery or key: what `rowledger explain --json` prints."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict

from rowledger import Json
from rowledger.contracts.contract import Contract, find_contract
from rowledger.decisions import seed
from rowledger.errors import UserError, nearest
from rowledger.explain.matches import as_json
from rowledger.output.wording import instant, pairs, place
from rowledger.project import Project
from rowledger.quarantine.queue import advised_lines
from rowledger.status.staleness import as_cause, staleness
from rowledger.warehouse import open_warehouse
from rowledger.warehouse.freshness import read_freshness
from rowledger.warehouse.story import StoryFacts, UnknownParent, read_story_facts

_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?[+-]\d\d:\d\d(:\d\d)?")


def read_story(project: Project, entity: str, words: Sequence[str], *, target: str | None = None) -> Json:
    contract = find_contract(project, entity)
    asked = question(contract, words)
    with open_warehouse(project, target) as warehouse:
        if not (state := warehouse.entity(entity)).has_models:
            raise UserError(f"The contract of {entity} has no models yet. Run: rowledger sync, then dbt build")
        if not (state.has("stg") and state.has("bronze")):
            raise UserError(f"{entity} is not built yet. Run: dbt build")
        stale, found = staleness(read_freshness(state), seed.recorded(project)), read_story_facts(state, asked)
        held = [row["raw_row_id"] for row in found.deliveries if row.get("_status")] if state.is_routed else []
        wrong = {row_id: line.advice.wrong for row_id, line in advised_lines(state, held).items()}
    return story_of(contract, asked, found, list(map(as_cause, stale)), wrong)


def question(contract: Contract, words: Sequence[str]) -> str | dict[str, str]:
    """Read the arguments: one raw_row_id, which may itself hold a '=', or column=value for each of some columns."""
    values: dict[str, str] = {}
    for word in words:
        name, sign, value = word.partition("=")
        name = name.strip().lower()
        if len(words) == 1 and not (sign and name in contract.spec.columns):
            return value if sign and name == "raw_row_id" else word
        if not sign:
            raise UserError(f"'{word}' is no column=value. Give one raw_row_id, or a column=value for each column.")
        if name not in contract.spec.columns:
            raise UserError(f"{contract.entity} has no column '{name}'. {nearest(name, contract.spec.columns)}")
        if name in values:
            raise UserError(f"{name} is given twice. Give it once.")
        values[name] = value.strip()
    return values


def story_of(
    contract: Contract, asked: str | dict[str, str], found: StoryFacts, stale: list[Json], wrong: dict[str, str]
) -> Json:
    if not found.deliveries and not found.mentions:
        raise UserError(" ".join([_not_found(contract, asked, found.key), *_maybe_unbuilt(stale)]))
    return {
        "entity": contract.entity,
        "time_zone": found.time_zone,
        "current": not stale,
        "stale": stale,
        "matches": found.matches,
        "deliveries": [
            _story(contract, row, found) | {"what_is_wrong": wrong.get(row["raw_row_id"])} for row in found.deliveries
        ],
        "malformed_lines": list(map(asdict, found.mentions)),
    }


def _not_found(contract: Contract, asked: str | dict[str, str], key: list[str]) -> str:
    if isinstance(asked, dict):
        return f"No delivery of {contract.entity} has {pairs(asked)}."
    name, sign, _ = asked.partition("=")
    if sign:
        meant = nearest(name, contract.spec.columns)
        return f"{contract.entity} has no column '{name}', and no delivery '{asked}'. {meant}"
    terms = shlex.quote(f"{key[0]}={asked}") if len(key) == 1 else " ".join(f"{name}=…" for name in key or ["column"])
    return (
        f"{contract.entity} has no delivery '{asked}'. To search by value: rowledger explain {contract.entity} {terms}"
    )


def _maybe_unbuilt(stale: list[Json]) -> list[str]:
    return [*(f"\n{cause['message']}" for cause in stale), f"Run: {stale[0]['cure']}"] if stale else []


def _story(contract: Contract, row: Json, found: StoryFacts) -> Json:
    own = row["raw_row_id"]
    delivery = _delivery(contract, row)
    related = next((other for other in found.related if other["raw_row_id"] == row["_related_raw_row_id"]), None)
    if related:
        related = _delivery(contract, related)
        related["differs"] = _differences(delivery, related)
        related["ignored_for_replay"] = [name for name in related["differs"] if name in found.ignored]
    followers = [other for other in found.followers if other["_related_raw_row_id"] == own]
    return delivery | {
        "attempts": [_attempt(attempt) for attempt in found.attempts if attempt["raw_row_id"] == own],
        "decisions": [
            _decision(decision)
            for decision in found.decided
            if decision["raw_row_id"] == own
            or (not decision["raw_row_id"] and decision["batch_id"] == row["_batch_id"])
        ],
        "feeds": [
            line
            for report, lines in found.lines.items()
            for line in _lines(report, lines, own, found.is_published[report])
        ],
        "adjustments": [_adjustment(one) for one in found.adjusted if one["_asked_by"] == own],
        "related": related,
        "follower_count": followers[0]["_all"] if followers else 0,
        "followers": [{"raw_row_id": other["raw_row_id"], "reason": other["_reason"]} for other in followers],
        "unknown_parents": [_parent(parent) for parent in found.unknown_parents if parent.raw_row_id == own],
        "removed_by": _extract(found.ended_by[own]) if own in found.ended_by else None,
        "lookups": [_in_force(taken) for taken in found.looked_up if taken["_asked_by"] == own],
        "matched": [as_json(one) for one in found.matched if one.record["raw_row_id"] == own],
        "balances": [asdict(one) for one in found.balances if one.raw_row_id == own],
    }


def _adjustment(row: Json) -> Json:
    names = (name.removesuffix("_before") for name in row if name.endswith("_before"))
    values = {name: {when: _in_utc(row.get(f"{name}_{when}")) for when in ("before", "after")} for name in names}
    return {key: row[f"_{key}"] for key in ("change", "adjusts", "booked_on", "decided_by")} | {
        "note": row["_decided_note"],
        "values": {name: both for name, both in values.items() if both["before"] != both["after"]},
    }


def _extract(extract: Json) -> Json:
    return {key: extract[key] for key in ("batch_id", "source_file")} | {"arrived_at": instant(extract["arrived_at"])}


def _in_force(row: Json) -> Json:
    values = {name: _in_utc(value) for name, value in _prefixed(row, "value_").items()}
    return {
        "lookup": row["lookup"],
        "parent": row["parent"],
        "at": _in_utc(row["_at"]),
        "in_force": row["_matches"],
        "took": _origin(row) | {"values": values} if row["raw_row_id"] else None,
    }


def _delivery(contract: Contract, row: Json) -> Json:
    typed = _prefixed(row, "typed_")
    for name in typed:
        if name not in contract.spec.columns or contract.spec.columns[name].type.kind.reader != "text":
            typed[name] = _in_utc(typed[name])
    quarantine = None
    if row.get("_status"):
        quarantine = {"status": row["_status"], "owner": row["_owner"], "due_at": instant(row["_due_at"])}
        quarantine["keep_until"] = row["_keep_until"]
    return {
        **_origin(row),
        "batch_id": row["_batch_id"],
        "arrived_at": instant(row["_arrived_at"]),
        "outcome": row["_outcome"],
        "reason": row["_reason"],
        "failed_rules": (row["_failed"] or "").split(),
        "warnings": (row["_warned"] or "").split(),
        "quarantine": quarantine,
        "raw_text": row["_raw_text"],
        "as_it_came": _prefixed(row, "came_"),
        "typed": typed,
        "unlisted": {name: value for name, value in _prefixed(row, "unlisted_").items() if value},
    }


def _in_utc(value: object) -> object:
    """An instant comes in the connection's zone. Give it in UTC."""
    return instant(value) if isinstance(value, str) and _INSTANT.fullmatch(value) else value


def _origin(row: Json) -> Json:
    return {"raw_row_id": row["raw_row_id"], "source_file": row["_source_file"], "line": row["_line"]}


def _prefixed(row: Json, prefix: str) -> Json:
    return {name.removeprefix(prefix): value for name, value in row.items() if name.startswith(prefix)}


def _differences(one: Json, other: Json) -> list[str]:
    """The listed columns whose typed values differ, or whose texts do where neither fits its type."""

    def content(delivery: Json, name: str) -> tuple[object, str]:
        typed = delivery["typed"].get(name)
        return typed, (delivery["as_it_came"][name] or "").strip() if typed is None else ""

    return [name for name in one["as_it_came"] if content(one, name) != content(other, name)]


def _attempt(row: Json) -> Json:
    return {
        **{key: row[f"_{key}"] for key in ("attempt", "outcome", "reason", "related_raw_row_id", "run_id", "decision")},
        **{key: instant(row[f"_{key}"]) for key in ("recorded_at", "decided_at")},
        "decided_by": row["_decided_by"],
        "note": row["_decided_note"],
    }


def _decision(row: Json) -> Json:
    return {
        "decision": row["decision"],
        "whole_batch": not row["raw_row_id"],
        "values": seed.details_of({"details": row["details"] or ""}) or None,
        "decided_by": row["decided_by"],
        "decided_at": instant(row["instant"]),
        "note": row["note"],
    }


def _lines(report: str, lines: Json, own: str, is_current: bool) -> list[Json]:
    published = next((line for line in lines["published"] if line["_fed_by"] == own), None)

    def measures(line: Json) -> Json:
        return {name: line[name] for name in line if not name.startswith("_") and name not in lines["grain"]}

    return [
        {
            "report": report,
            "grain": {name: _in_utc(line[name]) for name in lines["grain"]},
            "measures": measures(line),
            "published": published and measures(published),
            "is_current": is_current,
            "period_status": published and published["_period_status"],
        }
        for line in lines["gold"]
        if line["_fed_by"] == own
    ]


def _parent(found: UnknownParent) -> Json:
    reference = found.reference
    deliveries = [
        _origin(row)
        | {key: row[f"_{key}"] for key in ("outcome", "reason", "decided_by")}
        | {"note": row["_decided_note"]}
        for row in found.deliveries
    ]
    mentions = list(map(asdict, found.mentions))
    why, summary = _why_out(deliveries[0] if deliveries else None, mentions)
    return {
        "column": reference.column,
        "value": found.value,
        "parent": reference.to,
        "parent_column": reference.parent_column,
        "why": why,
        "summary": summary,
        "deliveries": deliveries,
        "malformed_lines": mentions,
    }


def _why_out(nearest_in: Json | None, mentions: list[Json]) -> tuple[str, str]:
    if nearest_in is None:
        if mentions:
            return "malformed", f"It may be the malformed line that mentions it: {place(mentions[0])}."
        return "never_arrived", "It never arrived."
    where = f"{nearest_in['raw_row_id']} ({place(nearest_in)})"
    if nearest_in["outcome"] == "accepted":
        return "accepted", f"It is accepted now, as {where}. Run: dbt build"
    if nearest_in["reason"] == "withdrawn":
        return "withdrawn", f"{where} was withdrawn by {nearest_in['decided_by']}: {nearest_in['note']}"
    return nearest_in["outcome"], f"{where} is {nearest_in['outcome']} as {nearest_in['reason']}."
