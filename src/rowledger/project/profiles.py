"""The target that dbt would use, found without parsing the project or signing in."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rowledger.errors import UserError, nearest
from rowledger.project import PROJECT_FILE, Project, ask_dbt


@dataclass(frozen=True)
class Target:
    name: str
    path: Path
    settings: dict[str, Any]

    def get(self, key: str) -> str:
        """Return a setting with its Jinja filled in, or nothing."""
        return _rendered(self.settings.get(key), self.path)

    @property
    def places(self) -> list[str]:
        """Where it builds, and then any other place whose batches it takes. `_target_places` gives the same."""
        schema = (self.get("schema") or "main").lower()
        if self.get("type") == "databricks":
            in_session = _rendered(
                _mapping(self.settings.get("session_properties")).get("databricks.catalog"), self.path
            )
            catalog = self.get("catalog") or self.get("database") or in_session or "hive_metastore"
            return [f"{catalog.strip().lower()}.{schema}"]
        path = re.sub(r"(?<![^/])(?:[.]/)+", "", (self.get("path") or ":memory:").replace("\\", "/").partition("?")[0])
        return [path] if schema == "main" else [f"{path}:{schema}", path]


def mark_of(place: str) -> str:
    """What batches and decisions name a target by, so that two names for one place are one target."""
    return hashlib.md5(place.encode(), usedforsecurity=False).hexdigest()[:8]


def find_target(project: Project, name: str | None, folder: str | None = None) -> Target | None:
    """Return the named target or the profile's default. With no name, a project needs no profile."""
    name = name or ask_dbt().option("target")
    path, profiles = ask_dbt().profiles(project.root, folder)
    profile_name = ask_dbt().option("profile") or _rendered(project.settings.get("profile"), Path(PROJECT_FILE))
    if not (profile := _mapping(_mapping(profiles).get(profile_name))):
        if name:
            raise UserError(f"The target '{name}' needs the profile '{profile_name}'. Add it to {path}.")
        return None
    outputs = _mapping(profile.get("outputs"))
    name = name or _rendered(profile.get("target"), path) or "default"
    if name not in outputs:
        raise UserError(
            f"{path}: the profile '{profile_name}' has no target '{name}'. {nearest(name, map(str, outputs))}"
        )
    return Target(name, path, _mapping(outputs[name]))


def _mapping(content: Any) -> dict[str, Any]:
    return content if isinstance(content, dict) else {}


def _rendered(setting: Any, path: Path) -> str:
    return "" if setting is None else str(ask_dbt().rendered(setting, path))
