"""Reading a dbt target from the profile, without starting dbt."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rowledger.errors import UserError, nearest
from rowledger.project import PROJECT_FILE, Project, dbt_setting
from rowledger.project.yaml_files import read_yaml


@dataclass(frozen=True)
class Target:
    name: str
    path: Path
    settings: dict[str, Any]

    def get(self, key: str) -> str:
        """Return a setting with its env_var() calls filled in, or nothing."""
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
    name = name or dbt_setting("TARGET")
    chosen = folder or dbt_setting("PROFILES_DIR")
    folders = [Path(chosen).expanduser()] if chosen else [project.root, Path.home() / ".dbt"]
    path = next((path for folder in folders if (path := folder / "profiles.yml").is_file()), None)
    profile_name = dbt_setting("PROFILE") or _rendered(project.settings.get("profile"), Path(PROJECT_FILE))
    profile = _mapping(_mapping(read_yaml(path) if path else None).get(profile_name))
    if not path or not profile:
        if name:
            looked = ", ".join(str(folder / "profiles.yml") for folder in folders)
            raise UserError(f"The target '{name}' needs the profile '{profile_name}'. Add it to one of: {looked}.")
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
    text = "" if setting is None else str(setting)
    if "{{" not in text and "{%" not in text:
        return text
    from jinja2 import StrictUndefined, TemplateError
    from jinja2.sandbox import SandboxedEnvironment

    def env_var(name: str, default: str | None = None) -> str:
        if (value := os.environ.get(name, default)) is None:
            raise UserError(f"{path} needs the environment variable {name}. Set it.")
        return value

    jinja = SandboxedEnvironment(undefined=StrictUndefined)
    jinja.filters |= dict.fromkeys(("as_text", "as_native", "as_number", "as_bool"), lambda value: value)
    try:
        return jinja.from_string(text).render(env_var=env_var)
    except TemplateError as error:
        raise UserError(f"{path}: a setting cannot be filled in ({error}). Loading knows only env_var().") from error
