"""What the dbt plugin does before dbt parses a project that has rowledger's package."""

import inspect
import os
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

from dbt.parser import read_files
from dbt_common.events.base_types import EventLevel
from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note

from rowledger import __version__
from rowledger.contracts.files import find_written
from rowledger.contracts.mistakes import Mistake
from rowledger.contracts.variables import DOC, Variables
from rowledger.decisions.seed import expect_whole, seed_path
from rowledger.errors import UserError
from rowledger.generating.last_sync import LastSync
from rowledger.generating.quicker_start import start_quicker
from rowledger.generating.saved_parse import forget_a_parse_from_elsewhere, forget_a_parse_of_other_contents
from rowledger.project import Project
from rowledger.terminal import printable


def prepare(root: Path, flags: Any) -> None:
    if not (project := _project_with_contracts(root)):
        return
    start_quicker()
    variables = Variables(project, flags)
    _describe_staging_columns(variables)
    target_path = getattr(flags, "TARGET_PATH", None)
    target_folder = project.root / target_path if target_path else project.target_folder
    forget_a_parse_from_elsewhere(project, target_folder)
    try:
        if not os.environ.get("ROWLEDGER_NO_SYNC"):
            if not project.var("rowledger_decisions"):
                expect_whole(seed_path(project))
            _sync(project, variables, target_folder)
    except (UserError, OSError) as error:
        raise UserError(printable(error)) from None
    forget_a_parse_of_other_contents(project, target_folder)


def _project_with_contracts(root: Path) -> Project | None:
    """A project that only uses the generic tests is left alone, and so is one that only dbt can read."""
    with suppress(UserError, OSError):
        project = Project.open(Path(os.path.relpath(root)), compare_versions=False)
        if project.package_version and (seed_path(project).with_suffix(".yml").exists() or find_written(project)):
            return project
    return None


def _sync(project: Project, variables: Variables, target_folder: Path) -> None:
    if project.package_version != __version__:
        _say(f"the dbt package is {project.package_version} and the command is {__version__}. Run: rowledger init .")
        return
    if (last := LastSync(project, target_folder)).still_holds():
        return
    from rowledger.generating.sync import sync

    if (changes := sync(project, variables=variables)).written or changes.removed:
        counts = f"wrote {len(changes.written)} and removed {len(changes.removed)}"
        _say(f"synced the generated files: {counts}. Commit them.")
        if changes.left_behind:
            _say(changes.left_behind)
    elif not variables.were_read:
        last.record()


def _describe_staging_columns(variables: Variables) -> None:
    """Have dbt read each contract as if it listed the columns of stg_<entity>.

    dbt allows a model one property file, and that is the contract, which is the user's to write. Its plugins have no
    hook for this, so its reader of those files is wrapped. If a later dbt has no such reader, only these docs are lost.
    """
    if not (read := getattr(read_files, "yaml_from_file", None)):
        return
    read = inspect.unwrap(read)

    @wraps(read)
    def described(*arguments: Any, **named: Any) -> Any:
        from rowledger.contracts.contract import read_keys
        from rowledger.generating.properties import staging_columns

        content = read(*arguments, **named)
        models = content.get("models") if isinstance(content, dict) else None
        for model in models if isinstance(models, list) else []:
            # Not a contract, or one with a mistake, which sync reports.
            with suppress(Mistake, LookupError, TypeError, AttributeError):
                keys = read_keys(variables.with_holes(model["config"]["meta"]["rowledger"]))
                model["config"]["meta"]["rowledger"] = _with_docs_unread(model["config"]["meta"]["rowledger"])
                own = {column["name"]: column for column in model.get("columns") or []}
                model["columns"] = [column | own.pop(column["name"], {}) for column in staging_columns(keys)]
                model["columns"] += own.values()
        return content

    read_files.yaml_from_file = described  # type: ignore[attr-defined]


def _with_docs_unread(value: Any) -> Any:
    """dbt renders all of `meta`, and knows no doc() there."""
    if isinstance(value, dict):
        return {key: _with_docs_unread(item) for key, item in value.items()}
    is_bare = isinstance(value, str) and DOC.search(value) and "endraw" not in value
    return f"{{% raw %}}{value.removesuffix(chr(10))}{{% endraw %}}" if is_bare else value


def _say(words: str) -> None:
    fire_event(Note(msg=f"rowledger: {words}"), level=EventLevel.INFO)
