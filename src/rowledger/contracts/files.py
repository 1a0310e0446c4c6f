"""Finding the contracts in a project's YAML files, and the line of each key."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from rowledger.contracts.mistakes import Keypath, Mistake
from rowledger.contracts.placeholders import as_template
from rowledger.errors import UserError
from rowledger.project import Project
from rowledger.project.yaml_files import read_as_dbt

NAME = re.compile(r"[a-z][a-z0-9_]*")
_LAYERS = rb"bronze|silver|quarantine|excluded|ledger|history|match|gold|published|snapshot|rowledger"
_GENERATED_NAME = rb"name['\"]? *: *['\"]?(%b)_" % _LAYERS


@dataclass(frozen=True)
class WrittenContract:
    """A contract as parsed from its YAML file, not yet validated."""

    entity: str
    path: Path
    description: str
    spec: dict[str, Any]
    """What stands under `config.meta.rowledger`."""
    node: yaml.Node

    @property
    def odd_spellings(self) -> dict[str, Any]:
        """The value of each unquoted text, such as `yes` or `010`, that is not written as JSON would write it."""
        keys = reduce(lambda node, key: _child(node, key)[1], ("config", "meta", "rowledger"), self.node)
        values = {node.value: yaml.safe_load(node.value) for node in _scalars(keys) if not node.tag.endswith(":str")}
        values = {text: value.isoformat() if isinstance(value, date) else value for text, value in values.items()}
        return {text: value for text, value in values.items() if text not in (value, json.dumps(value), "")}

    @contextmanager
    def locating_mistakes(self) -> Iterator[None]:
        """Turn a mistake in the block into a message that names the file, the line and the key."""
        try:
            yield
        except Mistake as mistake:
            keys = ".".join(str(key) for key in mistake.path if not isinstance(key, int)) or "rowledger"
            line = _line(self.node, ("config", "meta", "rowledger", *mistake.path, mistake.key))
            raise UserError(as_template(f"{self.path}, line {line}: {keys}: {mistake.problem}")) from mistake


def find_written(project: Project) -> dict[str, WrittenContract]:
    """Return every contract of the project by entity."""
    found: dict[str, WrittenContract] = {}
    for folder in project.folders("model"):
        for path in sorted([*folder.rglob("*.yml"), *folder.rglob("*.yaml")]):
            for written in _written_in(path):
                if written.entity in found:
                    raise UserError(
                        f"{path} and {found[written.entity].path} both hold a contract for "
                        f"stg_{written.entity}. Remove or rename one."
                    )
                found[written.entity] = written
    return dict(sorted(found.items()))


def described_by_hand(project: Project, generated_mark: str) -> set[str]:
    """Return the models and snapshots that the user's own property files describe."""
    found = set()
    for folder in (*project.folders("model"), *project.folders("snapshot")):
        for path in (path for path in folder.rglob("*.y*ml") if path.is_file()):
            text = path.read_bytes()
            if generated_mark.encode() not in text and re.search(_GENERATED_NAME, text):
                content = read_as_dbt(path)[0]
                listed = (_nested(content, kind) for kind in ("models", "snapshots"))
                found |= {str(_nested(one, "name")) for some in listed if isinstance(some, list) for one in some}
    return found


def _written_in(path: Path) -> Iterator[WrittenContract]:
    if not path.is_file() or not re.search(rb"rowledger['\"]? *:", path.read_bytes()):
        return
    content, root = read_as_dbt(path)
    models = _nested(content, "models")
    for place, model in enumerate(models if isinstance(models, list) else []):
        node = _child(_child(root, "models")[1], place)[1]
        where, keys = f"{path}, line {node.start_mark.line + 1}", _nested(model, "config", "meta", "rowledger")
        if keys is None:
            if any(_nested(model, *above, "rowledger") for above in ([], ["meta"], ["config"])):
                raise UserError(f"{where}: a contract stands under config: meta: rowledger:.")
            continue
        name = str(model.get("name"))
        if not name.startswith("stg_") or not NAME.fullmatch(name.removeprefix("stg_")):
            raise UserError(
                f"{where}: a contract's model is named stg_<entity>, in lower case letters, digits and '_'. "
                f"Rename '{name}'."
            )
        if not isinstance(keys, dict):
            raise UserError(f"{where}: 'rowledger' must hold keys, at least 'columns'.")
        yield WrittenContract(name.removeprefix("stg_"), path, str(model.get("description") or ""), keys, node)


def _scalars(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    else:
        for item in node.value:
            yield from _scalars(item[1] if isinstance(node, yaml.MappingNode) else item)


def _nested(content: Any, *keys: str) -> Any:
    for key in keys:
        content = content.get(key) if isinstance(content, dict) else None
    return content


def _child(node: yaml.Node, key: Any) -> tuple[yaml.Node, yaml.Node]:
    """The nodes of a key and of its value; the parent itself for both if it has no such key."""
    if isinstance(node, yaml.MappingNode):
        return next((pair for pair in reversed(node.value) if pair[0].value == str(key)), (node, node))
    if isinstance(node, yaml.SequenceNode):
        return next(((item, item) for place, item in enumerate(node.value) if key in (place, item.value)), (node, node))
    return node, node


def _line(node: yaml.Node, path: Keypath) -> int:
    """The line of the last key in `path` that the file has."""
    line = node.start_mark.line
    for key in path:
        name, value = _child(node, key)
        if value is not node:
            line, node = name.start_mark.line, value
    return int(line) + 1
