"""The one way to the warehouse. Only this package calls macros and writes SQL for a command.

It goes through dbt, so every target and profile works as it does in a build. Whatever a build also needs is a macro,
which is called and never written again. Start from `open_warehouse`, take an `EntityState`, and pass that to the
functions of the other modules.

`session`, `contract`, `entity`, `sql_type`, `findings` and `what_if` are the core. Each other module holds the queries
of one subject, such as `queue`, `bridge` or `matches`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from rowledger.decisions.seed import Row
from rowledger.errors import UserError
from rowledger.project import Project
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.matches import MatchState, match_entities
from rowledger.warehouse.session import Session
from rowledger.warehouse.what_if import WhatIf


class Warehouse:
    def __init__(self, session: Session) -> None:
        self.session = session

    def entities(self) -> list[str]:
        """The entities that have models."""
        return self.session.entities()

    def entity(self, name: str) -> EntityState:
        return EntityState(self.session, name)

    def match(self, name: str) -> MatchState:
        if not (sides := match_entities(self.session).get(name)):
            raise UserError(f"The match {name} has no models yet. Run: dbt build")
        return MatchState(self.session, sides[0], name)

    def what_if(
        self, recorded: Sequence[Row] | None, subjects: Iterable[str] | None = None, contracts: Sequence[str] = ()
    ) -> WhatIf:
        """What if the `recorded` decisions were built: all, or those on some entities and matches? None adds none."""
        return WhatIf.of(self.session, recorded, subjects, contracts)


@contextmanager
def open_warehouse(project: Project, target: str | None, *, syncing: bool = False) -> Iterator[Warehouse]:
    """This starts dbt, so a command does it once. Only with `syncing` are the generated files first written."""
    with closing(Session(project.root, target, syncing=syncing)) as session:
        yield Warehouse(session)
