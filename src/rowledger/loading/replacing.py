"""Landing one batch in the place of another.

The withdrawal and the decisions that are carried over are recorded in one write, and then the batch lands. They have
effect only where that batch counts, so a load that is killed in between changes nothing.
"""

import json
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from rowledger.contracts.contract import Contract
from rowledger.decisions import seed, standing
from rowledger.decisions.seed import Decision, Row
from rowledger.errors import UserError
from rowledger.findings import FileFinding
from rowledger.loading.approvers import approvers_of_a_replacement
from rowledger.loading.batch_file import NOTES_KEY
from rowledger.loading.batch_ids import landed_at
from rowledger.loading.batch_lines import BatchLines
from rowledger.loading.carrying import Carryover, carried_decisions, find_carryovers
from rowledger.loading.landing import Landing, Origin
from rowledger.output.terminal import say, warn
from rowledger.output.wording import counted
from rowledger.project import Project
from rowledger.readers.expected import Expected
from rowledger.readers.reading import excerpt
from rowledger.warehouse.approvals import as_request, in_effect, shared_approvers, unanswered

_MOST_HEIRS = 5


def effective(rows: list[Row], entity: str, landing: Landing) -> list[Row]:
    """An entity's decisions, less the replacements whose batch does not count in this target."""
    here = {None, *landing.own_batches()}
    own = in_effect(standing.all_of(rows, entity))
    return [row for row in own if row["raw_row_id"] or standing.successor(row) in here]


class Replacement:
    def __init__(self, project: Project, contract: Contract, landing: Landing, name: str, target: str | None) -> None:
        self._project, self._contract, self._landing = project, contract, landing
        self.old = landing.batch_named(name, standing.withdrawals(self._recorded()))
        self._carries: list[Carryover] = []
        self._waits: str | None = None
        self._said = ""
        self._approvers = approvers_of_a_replacement(project, contract.entity, target)
        for request in unanswered(standing.all_of(seed.read(project), contract.entity)):
            never_landed = {standing.successor(row) for row in request.decisions} - {None, *landing.own_batches()}
            if not never_landed and any(
                self.old in (row["batch_id"], standing.batch_of(row["raw_row_id"]))
                for row in request.decisions
                if row["decision"] != "saw"
            ):
                raise UserError(
                    f"--replaces: a decision on batch {self.old} waits for approval. First have it approved, or take "
                    f"it back: rowledger approve {contract.entity} --reject"
                )

    def repeated(self, file: Origin, latest: str | None) -> str | None:
        """The batch that already holds `file`, or None. `latest` is the newest batch with its name and bytes."""
        rows, batches = self._recorded(), self._landing.batches()
        withdrawn = standing.withdrawals(rows)
        successor = standing.successor(withdrawn.get(self.old))
        if successor in batches and (landed := self._landing.described(successor)) and landed.origin == file:
            return successor
        return None if self.old not in withdrawn and latest in withdrawn else latest

    @property
    def rank(self) -> dict[str, str]:
        """The notes that give the new batch the old one's place in the order. A damaged one goes by its id."""
        old = self._landing.described(self.old)
        ranked_at = seed.spelt(old.ranked_at if old else landed_at(self.old))
        return {"replaces": self.old, "ranked_at": ranked_at, "place": old.place if old else self.old}

    def findings(self, written: Path) -> list[FileFinding]:
        """A finding for each decision that cannot be carried over to the batch that is about to land."""
        return [_left_behind(carry) for carry in self._carryovers(self._recorded(), written) if carry.obstacle]

    def record(self, written: Path, batch_id: str, *, by: str | None, note: str) -> None:
        """Withdraw the old batch, and carry its decisions over to the one that is about to land."""
        with seed.editing(self._project) as draft:
            rows = effective(draft.rows, self._contract.entity, self._landing)
            self._expect_not_replaced(standing.withdrawals(rows))
            self._carries, self._said = self._carryovers(rows, written), self._in_words(written)
            owner = self._landing.owner
            details = {standing.REPLACED_BY: batch_id} | ({"target": owner.mark} if owner else {})
            withdrawal = Decision(self._contract.entity, "withdraw", batch_id=self.old, details=details)
            if not self._approvers:
                draft.add([withdrawal], by=by, note=note)
            for together in carried_decisions(self._carries):
                draft.add(together, by=together[0].decided_by, note="")
            if self._approvers:
                # The new batch is withdrawn meanwhile, so that the two never count together.
                draft.add([replace(withdrawal, batch_id=batch_id, details=None)], by=by, note="It waits for approval")
                swap = [withdrawal, Decision(withdrawal.entity, "undo", batch_id=batch_id)]
                why = "it replaces a whole file"
                swap, self._waits = as_request(swap, by, shared_approvers(self._approvers, why), why, [self._said])
                draft.add(swap, by=by, note=note)

    def _in_words(self, written: Path) -> str:
        new, old = pq.read_metadata(written), self._landing.described(self.old)
        name = json.loads(new.metadata[NOTES_KEY])["source_file"]
        was = (
            f"{old.origin.source_file} ({counted(old.notes['deliveries'], 'line')}, batch {self.old})"
            if old
            else f"batch {self.old}"
        )
        return f"{name} ({counted(new.num_rows, 'line')}) replaces {was}."

    def print_summary(self) -> None:
        waits = f". {self._waits} Next: rowledger approve {self._contract.entity} --by NAME"
        say(f"  replaces: batch {self.old}{waits if self._waits else ', which is withdrawn from the next build on'}")
        say(f"    {self._said}")
        kept = [carry for carry in self._carries if not carry.obstacle]
        if kept:
            say(f"  carried over: the decisions on {counted(len(kept), 'unchanged line')}")
        for carry in kept:
            say(f"    {carry.raw_row_id} is now {carry.heirs[0]}: {_describe(carry)}")
            if carry.decision in ("waive", "withdraw") and "key_conflict" in carry.rows[-1]["reason"].split():
                undo = f"rowledger undo {self._contract.entity} {carry.heirs[0]}"
                say(f"      It stays out even if the line that it conflicted with is gone. To let it count: {undo}")
        entity = self._contract.entity
        rows = self._recorded()
        was_seen = any(self.old in standing.batches_seen(row) for row in rows)
        if was_seen and standing.has_closed_days(rows):
            warn(
                f"a close has seen batch {self.old}. If it has lines of a closed day, the new file's will be held "
                "as period_closed, and the verdict will be HOLD. To take them, reopen those days, or accept "
                f"those lines and book what differs: rowledger adjust {entity} --into PERIOD"
            )

    def _recorded(self) -> list[Row]:
        return effective(seed.read(self._project), self._contract.entity, self._landing)

    def _expect_not_replaced(self, withdrawn: dict[str, Row]) -> None:
        last, passed, batches = self.old, {self.old}, self._landing.batches()
        while (successor := standing.successor(withdrawn.get(last))) in batches and successor not in passed:
            passed.add(last := successor)
        if last != self.old and last not in withdrawn:
            raise UserError(
                f"--replaces: batch {self.old} is replaced already, and batch {last} would count beside this file. "
                f"Use --replaces {last}."
            )

    def _carryovers_of(self, rows: list[Row], batch_id: str, written: Path) -> list[Carryover]:
        decided = standing.on_deliveries(row for row in rows if standing.batch_of(row["raw_row_id"]) == batch_id)
        if not decided:
            return []
        expected = Expected.of(self._contract)
        with self._landing.open(self._landing.batches()[batch_id]) as old, written.open("rb") as new:
            try:
                return find_carryovers(
                    self._contract, rows, batch_id, BatchLines(old, expected), BatchLines(new, expected)
                )
            except (pa.ArrowException, OSError):
                return [
                    Carryover(row_id, made, obstacle="its landed file is damaged") for row_id, made in decided.items()
                ]

    def _carryovers(self, rows: list[Row], written: Path) -> list[Carryover]:
        """The old batch's decisions, and those that an earlier replacement left on lines that the new one has."""
        earlier = {standing.successor(row): batch_id for batch_id, row in standing.withdrawals(rows).items()}
        found, batch_id = self._carryovers_of(rows, self.old, written), self.old
        while (batch_id := earlier.pop(batch_id, "")) in self._landing.batches():
            reported = {heir for carry in found for heir in carry.heirs}
            carries = [carry for carry in self._carryovers_of(rows, batch_id, written) if set(carry.heirs) - reported]
            found += [replace(carry, obstacle=f"it did not stand in batch {self.old}") for carry in carries]
        return found


def _describe(carry: Carryover) -> str:
    values = ", ".join(f"{column}={excerpt(text)!r}" for column, text in carry.repairs.items())
    what = [f"repair {values}" if values else None, None if values and carry.decision == "repair" else carry.decision]
    people = dict.fromkeys(row["decided_by"] for row in carry.rows)
    return f"{' and '.join(filter(None, what))} by {', '.join(people)} ({excerpt(carry.rows[-1]['note'])})"


def _left_behind(carry: Carryover) -> FileFinding:
    """A lost repair has a finding of its own, since the new line may still need it."""
    more = ", ..." if len(carry.heirs) > _MOST_HEIRS else ""
    see = f" See {', '.join(carry.heirs[:_MOST_HEIRS])}{more}." if carry.heirs else ""
    message = f"{carry.raw_row_id}: {_describe(carry)} is not carried over: {carry.obstacle}.{see}"
    if not (carry.repairs and carry.heirs and carry.decision in ("repair", "accept")):
        return FileFinding("decisions_not_carried", message, {"heirs": carry.heirs[:_MOST_HEIRS]})
    now = ", ".join(f"{column}={excerpt(text)!r}" for column, text in carry.heir_values.items())
    facts = {"repaired": carry.raw_row_id, "columns": list(carry.repairs), "heirs": carry.heirs[:_MOST_HEIRS]}
    return FileFinding(
        "dropped_repair", f"{message} It has {now}." if now else message, facts | {"raw_row_id": carry.heirs[0]}
    )
