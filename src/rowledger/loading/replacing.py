"""Landing one batch in the place of another.

The withdrawal and the decisions that are carried over are recorded in one write, and then the batch lands. A load
that is killed in between leaves the batch missing, and a build that refuses decisions on it. In no order of events
do both batches count, or the new one without its decisions.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from rowledger.contracts.contract import Contract
from rowledger.decisions import seed, standing
from rowledger.decisions.requests import as_request, unanswered
from rowledger.decisions.seed import Decision, Row
from rowledger.errors import UserError
from rowledger.loading.arrival_order import lost_order
from rowledger.loading.batch_lines import BatchLines
from rowledger.loading.carrying import Work, carried, sort_out
from rowledger.loading.landing import Landing, Origin
from rowledger.project import Project
from rowledger.readers.expected import Expected
from rowledger.readers.reading import excerpt
from rowledger.terminal import counted, say, warn

_MOST_HEIRS = 5


class Replacement:
    def __init__(self, project: Project, contract: Contract, landing: Landing, name: str) -> None:
        self._project, self._contract, self._landing = project, contract, landing
        self.old = landing.batch_named(name, standing.withdrawals(self._own(seed.read(project))))
        self._works: list[Work] = []
        self._waits: str | None = None
        for request in unanswered(standing.all_of(seed.read(project), contract.entity)):
            if any(
                self.old in (row["batch_id"], standing.batch_of(row["raw_row_id"]))
                for row in request.decisions
                if row["decision"] != "saw"
            ):
                raise UserError(
                    f"--replaces: a decision on batch {self.old} waits for approval. First have it approved, or take "
                    f"it back: rowledger approve {contract.entity} --reject"
                )

    def repeated(self, file: Origin, latest: str | None) -> str | None:
        """Return the batch on account of which `file` is skipped. `latest` is its name's, if that has its bytes."""
        rows, batches = self._own(seed.read(self._project)), self._landing.batches()
        withdrawn = standing.withdrawals(rows)
        successor = standing.successor(withdrawn.get(self.old))
        if successor in batches and (landed := self._landing.described(batches[successor])) and landed.origin == file:
            return successor
        to_do = self.old not in withdrawn or (successor is not None and successor not in batches)
        return None if to_do and latest in withdrawn else latest

    def record(self, written: Path, batch_id: str, *, by: str | None, note: str) -> None:
        """Withdraw the old batch, and carry its decisions over to the one that is about to land."""
        batches = self._landing.batches()
        with seed.editing(self._project) as draft:
            rows = self._own(draft.rows)
            self._expect_not_replaced(standing.withdrawals(rows), batches)
            tried = {standing.successor(row) for row in rows if row["batch_id"] == self.old}
            self._remove_decisions(draft, {one for one in tried if one and one not in batches})
            rows = self._own(draft.rows)
            self._works = self._sort_out(rows, self.old, batches, written)
            self._works += self._come_back(rows, batches, written)
            details = {standing.REPLACED_BY: batch_id}
            withdrawal = Decision(self._contract.entity, "withdraw", batch_id=self.old, details=details)
            approval = self._contract.keys.approval
            limited = approval and approval.above.keys() - self._contract.keys.matches.keys()
            if not limited:
                draft.add([withdrawal], by=by, note=note)
            # One by one, since two decisions on a delivery must not share an instant.
            for decision in carried(self._works):
                draft.add([decision], by=decision.decided_by, note="")
            if approval and limited:
                # The new batch is withdrawn meanwhile, so that the two never count together.
                draft.add([replace(withdrawal, batch_id=batch_id, details=None)], by=by, note="It waits for approval")
                swap = [withdrawal, Decision(withdrawal.entity, "undo", batch_id=batch_id)]
                said = [f"Batch {batch_id} takes the place of batch {self.old}."]
                swap, self._waits = as_request(swap, by, approval.approvers, "it replaces a whole file", said)
                draft.add(swap, by=by, note=note)

    def put(self, written: Path, file_name: str) -> None:
        """Land the new batch. If it surely has not landed, leave no decision on it, which would stop a build."""
        try:
            self._landing.put(written, file_name)
        except (UserError, OSError, KeyboardInterrupt):
            with suppress(UserError, OSError):
                if file_name not in self._landing.file_names():
                    with seed.editing(self._project) as draft:
                        self._remove_decisions(draft, {file_name.partition(".")[0]})
            raise

    def tell(self) -> None:
        waits = f". {self._waits} Next: rowledger approve {self._contract.entity} --by NAME"
        say(f"  replaces: batch {self.old}{waits if self._waits else ', which is withdrawn from the next build on'}")
        kept = [work for work in self._works if not work.obstacle]
        if kept:
            say(f"  carried over: the decisions on {counted(len(kept), 'unchanged line')}")
        for work in kept:
            say(f"    {work.raw_row_id} is now {work.heirs[0]}: {_told(work)}")
        entity = self._contract.entity
        rows = self._own(seed.read(self._project))
        was_seen = any(row["decision"] == "saw" and row["batch_id"] == self.old for row in rows)
        if was_seen and standing.has_closed_days(rows):
            warn(
                f"a close has seen batch {self.old}. If it has lines of a closed day, the new file's will be held "
                "as period_closed, and the verdict will be HOLD. To take them, first reopen those days: "
                f"rowledger reopen {entity} FROM TO"
            )
        for work in kept:
            if work.decision in ("waive", "withdraw") and "key_conflict" in work.rows[-1]["reason"].split():
                warn(
                    f"{work.heirs[0]} stays out even if the line that it conflicted with is gone. "
                    f"To let it count: rowledger undo {entity} {work.heirs[0]}"
                )
        if left := [work for work in self._works if work.obstacle]:
            warn(
                f"the decisions on {counted(len(left), 'line')} are not carried over. A valid line "
                f"counts as the new file gives it. Run dbt build and rowledger quarantine {entity}, and where one "
                "still applies, make it again with rowledger repair, waive, accept or withdraw:"
                + "".join(f"\n  {work.raw_row_id}: {_told(work)}: {work.obstacle}{_see(work)}." for work in left)
            )

    def warn_of_another_order(self, batch_id: str, source_file: str) -> None:
        if self._contract.keys.sequence_by == "arrival":
            withdrawn = standing.withdrawals(self._own(seed.read(self._project)))
            arrivals = {
                one: landed.arrived_at
                for one, file_name in self._landing.batches().items()
                if (landed := self._landing.described(file_name)) and landed.arrived_at
            }
            if words := lost_order(self.old, batch_id, arrivals, withdrawn):
                warn(f"{source_file} {words}")

    def _own(self, rows: list[Row]) -> list[Row]:
        return standing.of_entity(rows, self._contract.entity)

    def _expect_not_replaced(self, withdrawn: dict[str, Row], batches: dict[str, str]) -> None:
        last, passed = self.old, {self.old}
        while (successor := standing.successor(withdrawn.get(last))) in batches and successor not in passed:
            passed.add(last := successor)
        if last != self.old and last not in withdrawn:
            raise UserError(
                f"--replaces: batch {self.old} is replaced already, and batch {last} would count beside this file. "
                f"Use --replaces {last}."
            )

    def _remove_decisions(self, draft: seed.Draft, never_landed: set[str]) -> None:
        entity = self._contract.entity
        waited = {
            row["decided_at"] for row in draft.rows if row["batch_id"] in never_landed and row["decision"] != "saw"
        }
        draft.remove(
            lambda row: (
                row["entity"] == entity
                and (standing.batch_of(row["raw_row_id"]) in never_landed or row["decided_at"] in waited)
            )
        )

    def _sort_out(self, rows: list[Row], batch_id: str, batches: dict[str, str], written: Path) -> list[Work]:
        decided = standing.on_deliveries(row for row in rows if standing.batch_of(row["raw_row_id"]) == batch_id)
        if not decided:
            return []
        expected = Expected.of(self._contract)
        with self._landing.open(batches[batch_id]) as old, written.open("rb") as new:
            try:
                return sort_out(self._contract, rows, batch_id, BatchLines(old, expected), BatchLines(new, expected))
            except (pa.ArrowException, OSError):
                return [Work(row_id, made, obstacle="its landed file is damaged") for row_id, made in decided.items()]

    def _come_back(self, rows: list[Row], batches: dict[str, str], written: Path) -> list[Work]:
        """Return the decisions that an earlier replacement left behind, on lines that the new batch has again."""
        earlier = {standing.successor(row): batch_id for batch_id, row in standing.withdrawals(rows).items()}
        told = {heir for work in self._works for heir in work.heirs}
        found, batch_id = [], self.old
        while (batch_id := earlier.pop(batch_id, "")) in batches:
            works = [work for work in self._sort_out(rows, batch_id, batches, written) if set(work.heirs) - told]
            found += [replace(work, obstacle=f"it did not stand in batch {self.old}") for work in works]
            told.update(heir for work in works for heir in work.heirs)
        return found


def _told(work: Work) -> str:
    values = ", ".join(f"{column}={excerpt(text)!r}" for column, text in work.repairs.items())
    what = [f"repair {values}" if values else None, None if values and work.decision == "repair" else work.decision]
    people = dict.fromkeys(row["decided_by"] for row in work.rows)
    return f"{' and '.join(filter(None, what))} by {', '.join(people)} ({excerpt(work.rows[-1]['note'])})"


def _see(work: Work) -> str:
    more = ", ..." if len(work.heirs) > _MOST_HEIRS else ""
    return f". See {', '.join(work.heirs[:_MOST_HEIRS])}{more}" if work.heirs else ""
