"""What the dbt plugin does before dbt parses a project that has rowledger's package."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rowledger import __version__
from rowledger.contracts.files import find_written
from rowledger.contracts.mistakes import Mistake
from rowledger.contracts.variables import DOC, Variables
from rowledger.dbt_internals.compiled_macros import keep_compiled_macros
from rowledger.dbt_internals.connection import NO_SYNC, SYNCED
from rowledger.dbt_internals.parsing import edit_property_files, log
from rowledger.dbt_internals.saved_parse import forget_a_parse_from_elsewhere, forget_a_parse_of_other_contents
from rowledger.decisions.seed import expect_whole, seed_path
from rowledger.errors import UserError
from rowledger.generating.last_sync import LastSync
from rowledger.output.terminal import printable
from rowledger.project import Project


def prepare(root: Path, flags: Any) -> None:
    if not (project := _project_with_contracts(root)):
        return
    keep_compiled_macros()
    variables = Variables(project, flags)
    edit_property_files(partial(_describe_staging_columns, variables))
    target_path = getattr(flags, "TARGET_PATH", None)
    target_folder = project.root / target_path if target_path else project.target_folder
    forget_a_parse_from_elsewhere(project, target_folder)
    try:
        if not os.environ.get(NO_SYNC):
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
        versions = f"the dbt package is {project.package_version} and the command is {__version__}"
        log(f"rowledger: {versions}. Run: rowledger init .")
        return
    if (last := LastSync(project, target_folder)).is_current():
        return
    from rowledger.generating.sync import sync

    if (changes := sync(project, variables=variables)).written or changes.removed:
        counts = f"wrote {len(changes.written)} and removed {len(changes.removed)}"
        log(f"{SYNCED} the generated files: {counts}. Commit them.")
        if changes.left_behind:
            log(f"rowledger: {changes.left_behind}")
    elif not variables.were_read:
        last.record()


def _describe_staging_columns(variables: Variables, content: Any) -> None:
    """Add the docs of the columns of stg_<entity> to a YAML file that holds its contract.

    dbt allows a model only one property file. That is the contract, which is the user's to write.
    """
    from rowledger.contracts.contract import read_spec
    from rowledger.generating.properties import staging_columns

    models = content.get("models") if isinstance(content, dict) else None
    for model in models if isinstance(models, list) else []:
        # Not a contract, or one with a mistake, which sync reports.
        with suppress(Mistake, LookupError, TypeError, AttributeError):
            spec = read_spec(variables.with_placeholders(model["config"]["meta"]["rowledger"]))
            model["config"]["meta"]["rowledger"] = _escape_doc_calls(model["config"]["meta"]["rowledger"])
            own = {column["name"]: column for column in model.get("columns") or []}
            model["columns"] = [column | own.pop(column["name"], {}) for column in staging_columns(spec)]
            model["columns"] += own.values()


def _escape_doc_calls(value: Any) -> Any:
    """Wrap each text that has a doc() in {% raw %}, since dbt renders `meta` and has no doc() there."""
    if isinstance(value, dict):
        return {key: _escape_doc_calls(item) for key, item in value.items()}
    is_bare = isinstance(value, str) and DOC.search(value) and "endraw" not in value
    return f"{{% raw %}}{value.removesuffix(chr(10))}{{% endraw %}}" if is_bare else value
