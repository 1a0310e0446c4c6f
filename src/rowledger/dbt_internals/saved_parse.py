"""Removing dbt's saved parse where dbt would wrongly trust it."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from rowledger.project import Project

SAVED_PARSE = "partial_parse.msgpack"


def forget_a_parse_from_elsewhere(project: Project, folder: Path) -> None:
    """It holds the full path of each seed, so a copy of a project would load the original's."""
    here, stamp = os.fsencode(project.root.resolve()), folder / "rowledger_project_folder"
    with suppress(OSError):
        if not stamp.exists() or stamp.read_bytes() != here:
            (folder / SAVED_PARSE).unlink(missing_ok=True)
            folder.mkdir(parents=True, exist_ok=True)
            stamp.write_bytes(here)


def forget_a_parse_of_other_contents(project: Project, folder: Path) -> None:
    """dbt goes by a YAML file's time, and so misses one that was put back from a copy with its old time."""
    saved, stamp = folder / SAVED_PARSE, folder / "rowledger_yaml_digests"
    with suppress(OSError):
        files = [path for models in project.folders("model") for path in models.rglob("*.y*ml") if path.is_file()]
        digests = {_digest(project, path): path for path in files}
        changed = digests.keys() - (stamp.read_bytes().split() if stamp.exists() else [])
        if saved.exists() and any(digests[one].stat().st_mtime <= saved.stat().st_mtime for one in changed):
            saved.unlink()
        stamp.write_bytes(b"\n".join(digests))


def _digest(project: Project, path: Path) -> bytes:
    return hashlib.sha256(os.fsencode(os.path.relpath(path, project.root)) + path.read_bytes()).hexdigest().encode()
