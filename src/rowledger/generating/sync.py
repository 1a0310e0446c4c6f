"""Bringing the generated files in line with the contracts."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from rowledger.contracts.entities import compile_entities
from rowledger.contracts.files import described_by_hand, find_written
from rowledger.contracts.variables import Variables
from rowledger.dbt_internals.saved_parse import SAVED_PARSE
from rowledger.decisions import seed
from rowledger.errors import UserError
from rowledger.generating import models, properties
from rowledger.generating.models import MARK
from rowledger.output.files import write_whole
from rowledger.project import Project

FOLDER = "generated"
_BUILD_NOTHING = ("rowledger_contract_", "rowledger_load_csv_rows")


@dataclass(frozen=True)
class Changes:
    written: list[Path]
    removed: list[Path]

    @property
    def left_behind(self) -> str | None:
        """A message naming the relations whose models were removed. dbt does not drop them, and some hold history."""
        gone = _node_names(self.removed) - _node_names(self.written)
        if not (names := sorted(name for name in gone if not name.startswith(_BUILD_NOTHING))):
            return None
        return (
            f"these are no longer built, and stay in the warehouse until you drop them: {', '.join(names)}. "
            "Bronze, the ledger and snapshots are history that no build brings back. "
            "Landed batches and decisions stay too, under the old name: an entity with a new name starts empty."
        )


def sync(project: Project, *, check: bool = False, variables: Variables | None = None) -> Changes:
    """Write what differs and remove what no contract needs any more; with `check`, only say what that is."""
    present = _resource_files(project)
    ours = {path for path in present if MARK.encode() in path.read_bytes()}
    user_files = set(present) - ours
    wanted = _wanted_files(project, variables or Variables(project), user_files)
    _refuse_name_clashes(project, wanted, user_files)
    if not seed.seed_path(project).exists():
        wanted[seed.seed_path(project)] = seed.HEADER + "\n"
    stored = {path: path.read_text("utf-8", "replace") for path in ours & wanted.keys()}
    changes = Changes(
        written=[path for path, text in wanted.items() if stored.get(path) != text],
        removed=sorted(path for path in ours - set(wanted) if FOLDER in path.parts[-3:-1]),
    )
    if not check:
        if any(path not in ours or _names_in(stored[path]) != _names_in(wanted[path]) for path in changes.written):
            # dbt's saved parse does not follow a model's properties to a new model, or from one file to another.
            (project.target_folder / SAVED_PARSE).unlink(missing_ok=True)
        for path in changes.written:
            write_whole(path, wanted[path])
        for path in changes.removed:
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
    return changes


def _node_names(paths: list[Path]) -> set[str]:
    return {path.name.partition(".")[0] for path in paths if path.suffix == ".sql"}


def _names_in(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.startswith("- name: ")]


def _wanted_files(project: Project, variables: Variables, user_files: set[Path]) -> dict[Path, str]:
    entities = compile_entities(find_written(project), variables)
    macros = {path for path in user_files if _is_macro(project, path)}
    taken = {path.stem for path in user_files - macros if path.suffix == ".sql"}
    taken |= {path.stem for folder in project.folders("seed") for path in folder.rglob("*.csv")}
    for entity in entities.values():
        entity.has_history_view &= f"history_{entity.name}" not in taken
        entity.has_adjustments_table &= f"adjustments_{entity.name}" not in taken
        entity.reconciled = [name for name in entity.reconciled if f"reconciliation_{name}" not in taken]
    files = {seed.seed_path(project).with_suffix(".yml"): _yaml(properties.decisions_properties(project))}
    if not any(re.search(rb"macro\s+load_csv_rows\b", path.read_bytes()) for path in macros):
        files[project.folders("macro")[0] / FOLDER / "rowledger_load_csv_rows.sql"] = models.seed_loader()
    by_hand = described_by_hand(project, MARK)
    claimed: dict[str, Path] = {}
    for entity in entities.values():
        folder = entity.written.path.parent / FOLDER / entity.name
        for name, text in models.entity_models(entity, entities, project.root).items():
            if name in claimed:
                raise UserError(
                    f"{claimed[name]} and {entity.written.path} both give a model {name}. "
                    "Rename one of the reports, matches, balances or entities."
                )
            claimed[name] = entity.written.path
            files[folder / f"{name}.sql"] = text
        files[folder / "properties.yml"] = _yaml(properties.entity_properties(entity, entities, by_hand))
        for report in entity.spec.reports:
            # Not just the snapshot's name: in target/, one dbt version makes a file of it and another a folder.
            path = project.folders("snapshot")[0] / FOLDER / f"snapshot_{report}.history.sql"
            files[path] = models.snapshot(entity, report)
    if entities:
        folder = project.folders("model")[0] / FOLDER
        files |= {folder / f"{name}.sql": text for name, text in models.shared_models(entities).items()}
        files[folder / "properties.yml"] = _yaml(properties.shared_properties(entities, by_hand))
    return files


def _resource_files(project: Project) -> list[Path]:
    folders = [folder for kind in ("model", "snapshot", "seed", "macro") for folder in project.folders(kind)]
    paths = (path for folder in folders for path in folder.rglob("*"))
    return [path for path in paths if path.suffix in (".sql", ".yml") and path.is_file()]


def _is_macro(project: Project, path: Path) -> bool:
    return any(map(path.is_relative_to, project.folders("macro")))


def _refuse_name_clashes(project: Project, wanted: dict[Path, str], user_files: set[Path]) -> None:
    model_names = {path.name for path in wanted if path.suffix == ".sql"}
    for path in sorted(user_files):
        if path in wanted or (path.name in model_names and not _is_macro(project, path)):
            raise UserError(
                f"{path} was not written by rowledger, and a contract needs that name. Nothing was changed. "
                "Rename or remove the file, or rename the entity or report."
            )


def _yaml(content: dict[str, Any]) -> str:
    """PyYAML writes it, since dbt reads it with PyYAML: a column named `no` must come out quoted."""
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, default_flow_style=None, width=4096)
    return f"# {MARK}: edit the contracts, not this file.\n{text}"
