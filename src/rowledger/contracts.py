"""Finding a project's contracts. The macros check them and give them their defaults."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rowledger.errors import UserError, nearest
from rowledger.project import Project
from rowledger.yaml_files import read_yaml

NAME = re.compile(r"[a-z][a-z0-9_]*")


@dataclass(frozen=True)
class Contract:
    entity: str
    path: Path
    description: str
    keys: dict[str, Any]
    """What stands under `config.meta.rowledger`, as written."""

    def section(self, key: str) -> dict[str, Any]:
        """Return the mapping under `key`, or an empty one."""
        found = self.keys.get(key)
        return found if isinstance(found, dict) else {}

    @property
    def columns(self) -> dict[str, dict[str, Any]]:
        """Each column's options, with the short form `name: type` written out."""
        return {
            str(name): options if isinstance(options, dict) else {"type": options}
            for name, options in self.section("columns").items()
        }


def find_contracts(project: Project) -> dict[str, Contract]:
    """Return every contract of the project by entity."""
    contracts: dict[str, Contract] = {}
    for folder in project.folders("model"):
        for path in sorted([*folder.rglob("*.yml"), *folder.rglob("*.yaml")]):
            for contract in _contracts_in(path):
                if contract.entity in contracts:
                    raise UserError(
                        f"{path} and {contracts[contract.entity].path} both hold a contract for "
                        f"stg_{contract.entity}. Remove or rename one."
                    )
                contracts[contract.entity] = contract
    return dict(sorted(contracts.items()))


def find_contract(project: Project, entity: str) -> Contract:
    contracts = find_contracts(project)
    if entity not in contracts:
        raise UserError(
            f"There is no contract for '{entity}'. {nearest(entity, contracts)} "
            f"To draft one: rowledger new {entity} FILE"
        )
    return contracts[entity]


def _contracts_in(path: Path) -> list[Contract]:
    if b"rowledger:" not in path.read_bytes():
        return []
    content = read_yaml(path)
    models = content.get("models") if isinstance(content, dict) else None
    contracts = []
    for model in models if isinstance(models, list) else []:
        keys = _nested(model, "config", "meta", "rowledger")
        if keys is None:
            if any(_nested(model, *place, "rowledger") for place in ([], ["meta"], ["config"])):
                raise UserError(f"{path}, line {model.lc.line + 1}: a contract stands under config: meta: rowledger:.")
            continue
        name = str(model.get("name"))
        if not name.startswith("stg_") or not NAME.fullmatch(name.removeprefix("stg_")):
            raise UserError(
                f"{path}, line {model.lc.line + 1}: a contract's model is named stg_<entity>, "
                f"in lower case letters, digits and '_'. Rename '{name}'."
            )
        if not isinstance(keys, dict):
            raise UserError(f"{path}, line {model.lc.line + 1}: 'rowledger' must hold keys, at least 'columns'.")
        contracts.append(Contract(name.removeprefix("stg_"), path, str(model.get("description") or ""), keys))
    return contracts


def _nested(content: Any, *keys: str) -> Any:
    for key in keys:
        content = content.get(key) if isinstance(content, dict) else None
    return content
