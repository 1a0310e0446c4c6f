"""The user's dbt project: its name, folders and variables."""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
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


def env_var(name: str, default: str | None = None) -> str | None:
    """As dbt sees it, and so from `.env` too."""
    value: str | None = ask_dbt().environment.get(name, default)
    return value


def ask_dbt() -> ModuleType:
    """dbt's own readers of its settings. They are slow to import, and `sync` and `init` seldom need them."""
    from rowledger.dbt_internals import settings

    return settings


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
        with suppress(OSError):
            project.link_package(replace_copy=False)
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
        return self.root / (
            ask_dbt().option("target_path") or self._rendered(self.settings.get("target-path", "target"))
        )

    def _rendered(self, setting: object) -> str:
        if "{" not in str(setting):
            return str(setting)
        from jinja2 import TemplateError
        from jinja2.sandbox import SandboxedEnvironment

        try:
            template = SandboxedEnvironment().from_string(str(setting))
            return template.render(env_var=env_var, target={"profile_name": self.settings.get("profile")})
        except TemplateError as error:
            raise UserError(
                f"{PROJECT_FILE}: cannot work out the path {setting}: {error}. Write it plainly."
            ) from error

    @property
    def installed_package(self) -> Path:
        """Where dbt looks for the rowledger package."""
        return self.root / str(self.settings.get("packages-install-path") or "dbt_packages") / "rowledger"

    def link_package(self, *, replace_copy: bool) -> None:
        """Install the project's own copy of the package, as `dbt deps` would, unless the link is there and right."""
        own, installed = self.root / PACKAGE_FOLDER, self.installed_package
        is_copy = installed.is_dir() and not installed.is_symlink()
        if installed.resolve() == own.resolve() or (is_copy and not replace_copy) or not self._lists_own_package():
            return
        shutil.rmtree(installed) if is_copy else installed.unlink(missing_ok=True)
        installed.parent.mkdir(parents=True, exist_ok=True)
        try:
            installed.symlink_to(os.path.relpath(own, installed.parent), target_is_directory=True)
        except OSError:
            shutil.copytree(own, installed)

    def _lists_own_package(self) -> bool:
        lists = (self.root / name for name in ("packages.yml", "dependencies.yml"))
        is_listed = any(path.is_file() and PACKAGE_FOLDER.encode() in path.read_bytes() for path in lists)
        return is_listed and (self.root / PACKAGE_FOLDER).is_dir()

    def var(self, name: str) -> Any:
        """Return a variable of vars.yml or dbt_project.yml, or None."""
        variables = ask_dbt().variables_of_file(self.root) or self.settings.get("vars") or {}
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
            *map(env_var, ("ROWLEDGER_LANDING", "DBT_ROWLEDGER_LANDING")),
        )
        for setting in (str(candidate) for candidate in candidates if candidate):
            if re.search(r"\{[{%]", setting):
                raise UserError(
                    "The variable rowledger_landing must be a plain path. "
                    "To vary it by machine, remove it and set the environment variable ROWLEDGER_LANDING."
                )
            if setting.startswith("/Volumes/") == volume:
                return setting.rstrip("/")
        return None
