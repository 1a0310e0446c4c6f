"""A project's contracts, each checked by itself. That is all that loading files and the other commands need."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rowledger.contracts.files import WrittenContract, find_written
from rowledger.contracts.mistakes import Mistake
from rowledger.contracts.spec import ContractSpec
from rowledger.contracts.variables import Variables
from rowledger.errors import UserError, nearest
from rowledger.project import Project


@dataclass(frozen=True)
class Contract:
    entity: str
    path: Path
    description: str
    spec: ContractSpec


def find_contracts(project: Project) -> dict[str, Contract]:
    """Return every contract of the project by entity, with its variables filled in."""
    return {entity: _filled(project, written) for entity, written in find_written(project).items()}


def find_contract(project: Project, entity: str) -> Contract:
    found = find_written(project)
    if entity not in found:
        raise UserError(
            f"There is no contract for '{entity}'. {nearest(entity, found)} To draft one: rowledger new {entity} FILE"
        )
    return _filled(project, found[entity])


def _filled(project: Project, written: WrittenContract) -> Contract:
    with written.locating_mistakes():
        spec = read_spec(Variables(project).filled(written.spec))
    return Contract(written.entity, written.path, written.description, spec)


def read_spec(spec: Any) -> ContractSpec:
    """Check a contract's keys, and give them their defaults."""
    try:
        return ContractSpec.model_validate(spec)
    except ValidationError as error:
        first = error.errors()[0]
        cause, path = first.get("ctx", {}).get("error"), [key for key in first["loc"] if key != "[key]"]
        if isinstance(cause, Mistake):
            raise Mistake(cause.problem, *path, *cause.path, key=cause.key) from error
        raise Mistake(f"{first['msg']}.", *path) from error


def match_sides(project: Project, name: str) -> tuple[str, str]:
    """The entity whose contract has the match, and the other."""
    contracts = find_contracts(project).values()
    found = {match: (one.entity, spec.other) for one in contracts for match, spec in one.spec.matches.items()}
    if name not in found:
        raise UserError(f"No contract has a match '{name}'. {nearest(name, found)}")
    return found[name]


def balance_owner(project: Project, name: str) -> str:
    """The entity whose contract has the balance."""
    found = {balance: one.entity for one in find_contracts(project).values() for balance in one.spec.balances}
    if name not in found:
        raise UserError(f"No contract has a balance '{name}'. {nearest(name, found)}")
    return found[name]
