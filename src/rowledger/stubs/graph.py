"""What each entity reads, which is all of a contract that dbt must know while it parses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from rowledger.contracts import NAME, Contract
from rowledger.errors import UserError, nearest

_POINTER = re.compile(r"""\s*(ref|source)\(\s*['"]([\w.-]+)['"]\s*(?:,\s*['"]([\w.-]+)['"]\s*)?\)\s*""")


@dataclass(frozen=True)
class Entity:
    contract: Contract
    source: str | None
    control_totals: str | None
    bronze_parents: list[str]
    silver_parents: list[str]
    reports: dict[str, dict[str, Any]]

    @property
    def name(self) -> str:
        return self.contract.entity

    @property
    def results(self) -> list[str]:
        """The models that a verdict is about."""
        layers = ("bronze", "stg", "silver", "quarantine", "excluded", "ledger")
        return [*(f"{layer}_{self.name}" for layer in layers), *(f"gold_{report}" for report in self.reports)]


def read_graph(contracts: Mapping[str, Contract]) -> dict[str, Entity]:
    entities = {name: _read_entity(contract, contracts) for name, contract in contracts.items()}
    try:
        TopologicalSorter({name: entity.silver_parents for name, entity in entities.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise UserError(
            f"{contracts[cycle[0]].path}: these read each other's Silver in a cycle: {' -> '.join(cycle)}. "
            "Drop `accepted: true` or a lookup from one of them."
        ) from error
    return entities


def silver_ancestors(entity: Entity, entities: Mapping[str, Entity]) -> list[Entity]:
    found = {parent: entities[parent] for parent in entity.silver_parents}
    for parent in list(found.values()):
        found |= {ancestor.name: ancestor for ancestor in silver_ancestors(parent, entities)}
    return [found[name] for name in sorted(found)]


def _read_entity(contract: Contract, contracts: Mapping[str, Contract]) -> Entity:
    def parent(key: str, name: str) -> str:
        if name not in contracts:
            raise UserError(f"{contract.path}: {key}: unknown entity '{name}'. {nearest(name, contracts)}")
        return name

    bronze_parents: set[str] = set()
    silver_parents: set[str] = set()
    for column, options in contract.columns.items():
        written = options.get("references")
        reference = written if isinstance(written, dict) else {"to": written}
        if reference.get("to"):
            parents = silver_parents if reference.get("accepted") else bronze_parents
            parents.add(parent(f"columns.{column}.references", str(reference["to"]).split(".")[0]))
    for name, lookup in contract.section("lookups").items():
        if isinstance(lookup, dict) and lookup.get("to"):
            silver_parents.add(parent(f"lookups.{name}", str(lookup["to"])))

    reports = {}
    for name, report in contract.section("reports").items():
        if not NAME.fullmatch(str(name)):
            raise UserError(f"{contract.path}: reports: name '{name}' in lower case letters, digits and '_'.")
        reports[str(name)] = report if isinstance(report, dict) else {}
    return Entity(
        contract,
        _pointer(contract, "from"),
        _pointer(contract, "control_totals"),
        sorted(bronze_parents),
        sorted(silver_parents),
        reports,
    )


def _pointer(contract: Contract, key: str) -> str | None:
    written = contract.keys.get(key)
    if written is None:
        return None
    found = _POINTER.fullmatch(str(written.get("relation") if isinstance(written, dict) else written))
    if not found or (found[1] == "source" and not found[3]):
        raise UserError(
            f"{contract.path}: {key}: write ref('model') or source('name', 'table') with no braces, "
            "alone or under `relation`. Inside {…} it needs double quotes around it."
        )
    names = ", ".join(f"'{name}'" for name in found.groups()[1:] if name)
    return f"{found[1]}({names})"
