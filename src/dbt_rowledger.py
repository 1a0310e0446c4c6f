"""The dbt plugin that keeps the generated models in step with the contracts, so that `dbt build` alone follows an edit.

dbt imports every top-level module named dbt_* in every project, so this one loads no more than it must.
"""

from pathlib import Path

from dbt.flags import get_flags
from dbt.plugins.manager import dbtPlugin

_NOT_PARSING = ("deps", "clean", "debug", "init")


class Rowledger(dbtPlugin):
    def initialize(self) -> None:
        flags = get_flags()  # type: ignore[no-untyped-call]
        root = Path(str(getattr(flags, "PROJECT_DIR", None) or "."))
        if flags.WHICH not in _NOT_PARSING and (self.project_name == "rowledger" or _has_the_package(root)):
            from rowledger.generating.plugin import prepare

            prepare(root, flags)


def _has_the_package(root: Path) -> bool:
    settings = root / "dbt_project.yml"
    moved = settings.is_file() and b"packages-install-path" in settings.read_bytes()
    return moved or any((root / folder / "rowledger").exists() for folder in ("dbt_packages", "packages"))


plugins = [Rowledger]
