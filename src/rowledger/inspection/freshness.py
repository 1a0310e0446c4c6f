"""Why an entity's last verdict may no longer hold."""

import hashlib
from collections.abc import Mapping, Sequence

from rowledger.decisions import seed
from rowledger.inspection.wording import Json, counted, listed
from rowledger.project import Project

BUILD = "dbt build"
_CHECKSUMMED = ("decision", "raw_row_id", "batch_id", "business_day", "reason", "details", "decided_at")


def recorded_decisions(project: Project) -> list[dict[str, str]] | None:
    """Return the seed's rows, or None if the project keeps its decisions in the warehouse."""
    return None if project.var("rowledger_decisions") else seed.read(project)


def staleness(entity: str, found: Json | None, decisions: Sequence[Mapping[str, str]] | None) -> list[Json]:
    """List what a build has yet to take in. `found` is the macro `_freshness`, or None if there are no stubs."""
    if found is None:
        return [cause("not_synced", "Its contract has no models yet.", f"rowledger sync && {BUILD}")]
    causes = []
    if not found["run"]:
        causes.append(cause("never_built", "No build has reached a verdict yet."))
    if landed := found["landed"]:
        batches = counted(len(landed), "batch is", "batches are")
        causes.append(cause("batches_landed", f"{batches} landed but not built: {listed(landed, 3)}."))
    if found["uncopied"]:
        rows = counted(found["uncopied"], "row of its source is", "rows of its source are")
        causes.append(cause("source_ahead", f"{rows} not built."))
    if decisions is not None and (waiting := _decisions_waiting(entity, decisions, found["decisions"])):
        causes.append(cause("decisions_recorded", waiting))
    if found["contract_changed"]:
        causes.append(cause("contract_changed", "The contract has changed, and the tables are behind it."))
    elif found["behind"]:
        causes.append(
            cause("tables_behind", f"Behind the contract, Bronze or the decisions: {listed(found['behind'])}.")
        )
    elif found["written_since"]:
        causes.append(cause("no_verdict", "A later build changed its tables and reached no verdict."))
    return causes


def cause(kind: str, message: str, cure: str = BUILD) -> Json:
    return {"kind": kind, "message": message, "cure": cure}


def _decisions_waiting(entity: str, decisions: Sequence[Mapping[str, str]], seeded: Json) -> str | None:
    own = [row for row in decisions if row["entity"].strip() == entity]
    if sum(map(_checksum, own)) == int(seeded["checksum"]):
        return None
    added = own[seeded["row_count"] :]
    if added and sum(map(_checksum, own[: seeded["row_count"]])) == int(seeded["checksum"]):
        # A close is many rows, and one decision.
        closes = {row["decided_at"] for row in added if row["decision"] in ("close", "reopen", "saw")}
        count = len(closes) + sum(row["decided_at"] not in closes for row in added)
        return f"{counted(count, 'decision is', 'decisions are')} recorded but not built."
    return "The decisions were edited, and the edit is not built."


def _checksum(row: Mapping[str, str]) -> int:
    """One row's share of the checksum of the macro `_seeded_decisions`."""
    texts = (row[name].strip() for name in _CHECKSUMMED)
    joined = "".join("-" if text.lower() in ("", "null") else f"{len(text)}:{text}" for text in texts)
    return int(hashlib.md5(joined.encode(), usedforsecurity=False).hexdigest()[:8], 16)
