"""What dbt makes of its environment, `.env`, `vars.yml` and the profiles, short of parsing the project.

Importing this takes over a second, and has dbt add `.env` to the environment.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import Any

import click
from dbt.cli.main import cli
from dbt.cli.resolvers import default_profiles_dir
from dbt.config import project
from dbt.config.profile import read_profile
from dbt.config.renderer import ProfileRenderer
from dbt_common.context import set_invocation_context
from dbt_common.exceptions import DbtBaseException

from rowledger.errors import UserError

environment: Mapping[str, str] = os.environ


def option(name: str) -> str | None:
    """The value that the environment gives an option of dbt's, such as `target`."""
    found = next(one for one in cli.commands["parse"].params if one.name == name)
    return found.resolve_envvar_value(click.Context(cli))


def variables_of_file(root: Path) -> dict[str, Any]:
    """Those of vars.yml, which dbt-core 1.11 does not read."""
    with _as_user_error(root / "vars.yml"):
        return getattr(project, "vars_data_from_root", lambda _: None)(str(root)) or {}


def profiles(root: Path, folder: str | None) -> tuple[Path, dict[str, Any]]:
    """The file that dbt takes its profiles from, and those profiles. There are none if it is missing."""
    with chdir(root):
        path = Path(folder or option("profiles_dir") or default_profiles_dir(), "profiles.yml").expanduser().absolute()
    with _as_user_error(path):
        return path, read_profile(str(path.parent))


def rendered(setting: Any, path: Path) -> Any:
    """A value of the profiles at `path`, with its Jinja filled in."""

    def render() -> Any:
        set_invocation_context(os.environ)
        return ProfileRenderer({}).render_value(setting)

    with _as_user_error(path):
        return copy_context().run(render)


@contextmanager
def _as_user_error(path: Path) -> Iterator[None]:
    try:
        yield
    except (DbtBaseException, UnicodeDecodeError) as error:
        raise UserError(f"{path}: {str(getattr(error, 'msg', error)).strip()}") from error
