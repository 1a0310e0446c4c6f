"""Bringing the generated files in line with the contracts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from rowledger.contracts import find_contracts
from rowledger.decisions import seed
from rowledger.errors import UserError
from rowledger.files import write_whole
from rowledger.project import Project
from rowledger.stubs import models, properties
from rowledger.stubs.graph import read_graph

MARK = "Written by rowledger sync"
FOLDER = "generated"


@dataclass(frozen=True)
class Changes:
    written: list[Path]
    removed: list[Path]


def sync(project: Project, *, check: bool = False) -> Changes:
    """Write what differs and remove what no contract needs any more; with `check`, only say what that is."""
    wanted = _wanted_files(project)
    present = _resource_files(project)
    ours = {path for path in present if MARK.encode() in path.read_bytes()}
    _refuse_foreign_files(wanted, set(present) - ours)
    if not seed.seed_path(project).exists():
        wanted[seed.seed_path(project)] = seed.HEADER + "\n"
    changes = Changes(
        written=[
            path for path, text in wanted.items() if path not in ours or path.read_text("utf-8", "replace") != text
        ],
        removed=sorted(path for path in ours - set(wanted) if FOLDER in path.parts[-3:-1]),
    )
    if not check:
        if any(path.name.startswith("stg_") and path not in ours for path in changes.written):
            # dbt's saved parse would not give a new model the contract that it had already read.
            (project.target_folder / "partial_parse.msgpack").unlink(missing_ok=True)
        for path in changes.written:
            write_whole(path, wanted[path])
        for path in changes.removed:
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
    return changes


def _wanted_files(project: Project) -> dict[Path, str]:
    entities = read_graph(find_contracts(project))
    files = {seed.seed_path(project).with_suffix(".yml"): _yaml(properties.decisions_properties(project))}
    claimed: dict[str, Path] = {}
    for entity in entities.values():
        folder = entity.contract.path.parent / FOLDER / entity.name
        for name, call in models.entity_models(entity, entities).items():
            if name in claimed:
                raise UserError(
                    f"{claimed[name]} and {entity.contract.path} both give a model {name}. "
                    "Rename one of the reports or entities."
                )
            claimed[name] = entity.contract.path
            files[folder / f"{name}.sql"] = _sql(call)
        files[folder / "properties.yml"] = _yaml(properties.entity_properties(entity, entities))
        for report in entity.reports:
            path = project.folders("snapshot")[0] / FOLDER / f"snapshot_{report}.sql"
            files[path] = _sql(models.snapshot(entity, report))
    if entities:
        folder = project.folders("model")[0] / FOLDER
        files |= {folder / f"{name}.sql": _sql(call) for name, call in models.shared_models(entities).items()}
        files[folder / "properties.yml"] = _yaml(properties.shared_properties())
    return files


def _resource_files(project: Project) -> list[Path]:
    folders = [folder for kind in ("model", "snapshot", "seed") for folder in project.folders(kind)]
    return [
        path for folder in folders for path in folder.rglob("*") if path.suffix in (".sql", ".yml") and path.is_file()
    ]


def _refuse_foreign_files(wanted: dict[Path, str], foreign: set[Path]) -> None:
    model_names = {path.name for path in wanted if path.suffix == ".sql"}
    for path in sorted(foreign):
        if path in wanted or path.name in model_names:
            raise UserError(
                f"{path} was not written by rowledger, and a contract needs that name. Nothing was changed. "
                "Rename or remove the file, or rename the entity or report."
            )


def _sql(call: str) -> str:
    return f"{call} {{#- {MARK}: edit the contract, not this file. #}}\n"


def _yaml(content: dict[str, Any]) -> str:
    """PyYAML writes it, since dbt reads it with PyYAML: a column named `no` must come out quoted."""
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, default_flow_style=None, width=4096)
    return f"# {MARK}: edit the contracts, not this file.\n{text}"
