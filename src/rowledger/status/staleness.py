"""Why an entity's last verdict may no longer hold."""

from collections import Counter
from collections.abc import Sequence

from rowledger import Json
from rowledger.decisions.seed import Row
from rowledger.decisions.standing import OF_SEALS, Key, key_of
from rowledger.findings import Finding
from rowledger.output.wording import counted, listed
from rowledger.warehouse.freshness import Freshness


def staleness(found: Freshness | None, decisions: Sequence[Row] | None) -> list[Finding]:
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
    for subject, built in found.decisions.items():
        if decisions is not None and (waiting := decisions_waiting(subject, decisions, built)):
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
    """An entry of `stale` in the status. Its cure is the command alone, with no "Run: "."""
    return {"kind": stale.name, "message": stale.message, "cure": stale.cure.removeprefix("Run: ")}


def decisions_waiting(entity: str, decisions: Sequence[Row], built: list[Key]) -> str | None:
    own = [row for row in decisions if row["entity"].strip() == entity]
    if Counter(map(key_of, own)) == Counter(built):
        return None
    added = own[len(built) :]
    if added and Counter(map(key_of, own[: len(built)])) == Counter(built):
        # A close is many rows, and one decision.
        closes = {row["decided_at"] for row in added if row["decision"] in (*OF_SEALS, "reopen", "request")}
        count = len(closes) + sum(row["decided_at"] not in closes for row in added)
        return f"{counted(count, 'decision is', 'decisions are')} recorded but not built."
    return "The decisions were edited, and the edit is not built."
