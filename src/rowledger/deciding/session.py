"""One person deciding on one entity: the warehouse that judges it, and recording it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from rowledger.contracts.contract import find_contract
from rowledger.deciding.limits import needed_approval
from rowledger.deciding.showing import for_the_approver
from rowledger.decisions import seed, standing
from rowledger.errors import UserError, refuse
from rowledger.output.terminal import say
from rowledger.output.wording import cut
from rowledger.project import Project
from rowledger.warehouse import Warehouse, open_warehouse
from rowledger.warehouse.approvals import as_request, in_effect, unanswered
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.what_if import WhatIf


@dataclass(frozen=True)
class Signature:
    by: str | None
    note: str
    target: str | None
    dry_run: bool


@dataclass(frozen=True)
class DecisionSession(Signature):
    project: Project
    entity: str
    _opened: ExitStack

    @classmethod
    @contextmanager
    def open(cls, entity: str, signature: Signature) -> Iterator["DecisionSession"]:
        project = Project.open()
        find_contract(project, entity)
        seed.expect_own_seed(project)
        with ExitStack() as opened:
            yield cls(**vars(signature), project=project, entity=entity, _opened=opened)

    @cached_property
    def warehouse(self) -> Warehouse:
        """Opened when it is first needed, so that a mistake in the arguments is told without waiting for dbt."""
        return self._opened.enter_context(open_warehouse(self.project, self.target, syncing=not self.dry_run))

    @cached_property
    def state(self) -> EntityState:
        return self.warehouse.entity(self.entity)

    @cached_property
    def recorded(self) -> WhatIf:
        """What if the entity's recorded decisions were built? Every command judges by that."""
        return self.warehouse.what_if(seed.read(self.project), [self.entity])

    def expect_note(self) -> None:
        if not self.note.strip() and not self.dry_run:
            raise UserError("A decision needs its reason why. Add --note.")

    def with_warehouse_of(self, other: "DecisionSession") -> "DecisionSession":
        """For a copy of `other`, which must not open a second connection."""
        vars(self)["warehouse"] = other.warehouse
        return self

    def record(
        self,
        decisions: Sequence[seed.Decision],
        lines: Sequence[str],
        *,
        ruled_by: str | None = None,
        first: Callable[[], None] = lambda: None,
    ) -> None:
        """Write the decisions, and then say what they are. `ruled_by` is the entity whose `approval` counts.

        `first` stores what they name. It is called once nothing stands against them.
        """
        entity, waits = ruled_by or self.entity, None
        if decisions:
            state, rows, subject = self.warehouse.entity(entity), seed.read(self.project), decisions[0].entity
            _expect_nothing_waiting(rows, decisions, entity)
            if needed := needed_approval(self.warehouse, state, rows, decisions):
                new = [
                    seed.as_row(one, "-", "-") for one in decisions if one.entity == entity and one.decision != "saw"
                ]
                told = [*lines, *cut(for_the_approver(state, in_effect(standing.all_of(rows, entity)), new), 200)]
                decisions, waits = as_request(decisions, self.by, needed.approvers, needed.why, told)
                lines, entity = ["Once it is approved:", *(f"  {line}" for line in lines), waits], ruled_by or subject
            seed.expect_readable(decisions, by=self.by, note=self.note)
            if not self.dry_run:
                first()
        self.write(decisions, lines, f"rowledger approve {entity} --by NAME" if waits else None)

    def write(self, decisions: Sequence[seed.Decision], lines: Sequence[str], next_step: str | None = None) -> None:
        if self.dry_run:
            seed.expect_readable(decisions, by=self.by, note=self.note)
            say("\n".join(["A dry run: nothing is recorded. This is what it would say.", *lines]))
            return
        path = seed.record(self.project, decisions, by=self.by, note=self.note) if decisions else None
        for line in lines:
            say(line)
        build = f"dbt build --target {self.target}" if self.target else "dbt build"
        then = f"Next: {next_step}" if next_step else f"It takes effect with: {build}"
        say(f"Recorded in {path}. {then}" if path else "Nothing to record.")
        if path and self.target:
            say("All targets share that file, so this counts in any other that has the same batches too.")


def _expect_nothing_waiting(recorded: Sequence[seed.Row], decisions: Sequence[seed.Decision], entity: str) -> None:
    """A second decision on one thing would outrank the first, or not, by when that is approved.

    A line of a landed file waits with its file: a replacement has copied the line's decisions as they were.
    """

    def about(row: seed.Row) -> list[str]:
        if row["decision"] == "saw":
            return []
        return [row["raw_row_id"] or row["business_day"] or row["batch_id"], *standing.days_of(row)]

    subject = decisions[0].entity
    new = {name for one in decisions if one.entity == subject for name in about(seed.as_row(one, "-", "-"))}
    batches = set(map(standing.batch_of, new))

    def is_affected(row: seed.Row) -> bool:
        return not (new if row["decision"] == "accept" else new | batches).isdisjoint(about(row))

    refuse(
        [
            f"{row['decision']} {about(row)[0]} by {row['decided_by']} waits for approval. First have it approved, "
            f"or take it back: rowledger approve {entity} --reject"
            for request in unanswered(standing.all_of(recorded, subject))
            for row in islice(filter(is_affected, request.decisions), 1)
        ]
    )
