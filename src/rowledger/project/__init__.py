"""The user's dbt project: its name, folders and variables."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rowledger import __version__
from rowledger.errors import UserError
from rowledger.project.yaml_files import read_yaml

PROJECT_FILE = "dbt_project.yml"
PACKAGE_FOLDER = "packages/rowledger"


def package_folder() -> Path:
    """The dbt package in the wheel or, in an editable install, the checkout itself."""
    here = Path(__file__).resolve().parents[1]
    return here / "dbt_package" if (here / "dbt_package").is_dir() else here.parents[1]


def dbt_setting(name: str) -> str | None:
    """Return one of dbt's environment variables. It has two spellings, and the newer wins."""
    return os.environ.get(f"DBT_ENGINE_{name}") or os.environ.get(f"DBT_{name}")


@dataclass(frozen=True)
class Project:
    root: Path
    settings: dict[str, Any]

    @classmethod
    def open(cls, root: Path = Path(), *, compare_versions: bool = True) -> "Project":
        """Open the project whose root is `root`, by default the current folder."""
        if not (root / PROJECT_FILE).is_file():
            above = next((folder for folder in root.resolve().parents if (folder / PROJECT_FILE).is_file()), None)
            cure = f"Run this in {above}." if above else "Go to your project's root, or make one: rowledger init DIR"
            raise UserError(f"There is no {PROJECT_FILE} in {root.resolve()}. {cure}")
        settings = read_yaml(root / PROJECT_FILE)
        if not isinstance(settings, dict) or "name" not in settings:
            raise UserError(f"{root / PROJECT_FILE} has no 'name'. Add one, as dbt asks.")
        project = cls(root, settings)
        if compare_versions and (version := project.package_version) not in (None, __version__):
            raise UserError(
                f"The project's dbt package is {version} and this command is {__version__}. Run: rowledger init . "
                "If packages.yml installs it from git, first name this version there and run: dbt deps"
            )
        return project

    @property
    def package_version(self) -> str | None:
        """The version of rowledger's macros in this project, or None if it has none."""
        package = (self.root if self.name == "rowledger" else self.installed_package) / PROJECT_FILE
        found = re.search(r"(?m)^version: *(\S+)", package.read_text(encoding="utf-8")) if package.is_file() else None
        return found[1] if found else None

    @property
    def name(self) -> str:
        return str(self.settings["name"])

    def folders(self, kind: str) -> list[Path]:
        """Return the folders of one kind of dbt resource: model, seed, snapshot or macro."""
        return [self.root / self._rendered(folder) for folder in self.settings.get(f"{kind}-paths") or [f"{kind}s"]]

    @property
    def target_folder(self) -> Path:
        """Where dbt keeps what it compiles."""
        return self.root / (dbt_setting("TARGET_PATH") or self._rendered(self.settings.get("target-path", "target")))

    def _rendered(self, setting: object) -> str:
        if "{" not in str(setting):
            return str(setting)
        from jinja2 import TemplateError
        from jinja2.sandbox import SandboxedEnvironment

        try:
            template = SandboxedEnvironment().from_string(str(setting))
            return template.render(env_var=os.environ.get, target={"profile_name": self.settings.get("profile")})
        except TemplateError as error:
            raise UserError(
                f"{PROJECT_FILE}: cannot work out the path {setting}: {error}. Write it plainly."
            ) from error

    @property
    def installed_package(self) -> Path:
        """Where dbt looks for the rowledger package."""
        return self.root / str(self.settings.get("packages-install-path") or "dbt_packages") / "rowledger"

    def var(self, name: str) -> Any:
        """Return a variable of dbt_project.yml, or None."""
        variables = self.settings.get("vars") or {}
        return (variables.get(self.name) or {}).get(name, variables.get(name))

    @property
    def landing(self) -> Path:
        """The folder of landed batches on DuckDB. macros/engines/landing.sql finds the same one."""
        return self.root / (self._landing_setting(volume=False) or "landing")

    @property
    def volume(self) -> str | None:
        """The Unity Catalog folder of landed batches on Databricks, if one is set."""
        return self._landing_setting(volume=True)

    def _landing_setting(self, *, volume: bool) -> str | None:
        candidates = (
            self.var("rowledger_landing"),
            *map(os.environ.get, ("ROWLEDGER_LANDING", "DBT_ROWLEDGER_LANDING")),
        )
        for setting in (str(candidate) for candidate in candidates if candidate):
            if re.search(r"\{[{%]", setting):
                raise UserError(
                    f"{PROJECT_FILE}: rowledger_landing must be a plain path. "
                    "To vary it by machine, remove it and set the environment variable ROWLEDGER_LANDING."
                )
            if setting.startswith("/Volumes/") == volume:
                return setting.rstrip("/")
        return None
