"""What the commands that record decisions share: their options, and asking the macros for a judgement."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import click

from rowledger.contracts import find_contract
from rowledger.decisions import seed
from rowledger.errors import UserError
from rowledger.project import Project
from rowledger.terminal import say
from rowledger.warehouse import ask

Command = TypeVar("Command", bound=Callable[..., Any])
_MOST_CAUSES = 30

target_option = click.option("--target", "-t", metavar="NAME", help="The dbt target to read.")


def signature_options(command: Command) -> Command:
    """Give a command the options `by`, `note` and `target`."""
    by = click.option("--by", metavar="NAME", help="Who decides. By default, git's user.name.")
    note = click.option("--note", metavar="TEXT", default="", help="Why. Required.")
    return by(note(target_option(command)))


@dataclass(frozen=True)
class Desk:
    """One person deciding on one entity."""

    project: Project
    entity: str
    by: str | None
    note: str
    target: str | None

    @classmethod
    def open(cls, entity: str, by: str | None, note: str, target: str | None) -> "Desk":
        project = Project.open()
        find_contract(project, entity)
        seed.expect_own_seed(project)
        return cls(project, entity, by, note, target)

    def expect_note(self) -> None:
        if not self.note.strip():
            raise UserError("A decision needs its reason why. Add --note.")

    def judge(self, question: str, heading: str = "Refused, and nothing was recorded:", **arguments: Any) -> Any:
        """Ask the macros, and stop with every cause if they refuse."""
        arguments.setdefault("recorded", recorded(self.project).get(self.entity, "[]"))
        answer = ask(self.project, question, target=self.target, entity=self.entity, **arguments)
        refuse(heading, answer["refused"])
        return answer

    def record(self, decisions: Sequence[seed.Decision], lines: Sequence[str]) -> None:
        """Write the decisions, and then say what they are."""
        path = seed.record(self.project, decisions, by=self.by, note=self.note) if decisions else None
        for line in lines:
            say(line)
        build = f"dbt build --target {self.target}" if self.target else "dbt build"
        say(f"Recorded in {path}. It takes effect with: {build}" if path else "Nothing to record.")


def recorded(project: Project) -> dict[str, str]:
    """Return each entity's rows of the seed as JSON, which carries any text through dbt's arguments unharmed."""
    rows: dict[str, list[dict[str, str]]] = {}
    for row in seed.read(project):
        rows.setdefault(row["entity"].strip(), []).append({name: row[name] for name in seed.COLUMNS})
    return {entity: json.dumps(own) for entity, own in rows.items()}


def refuse(heading: str, causes: Sequence[str]) -> None:
    if causes:
        raise UserError("\n".join([heading, *(f"  - {cause}" for cause in cut(causes, _MOST_CAUSES))]))


def cut(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], *([f"and {len(lines) - most:,} more"] if len(lines) > most else [])]
