"""The copy of the dbt package that a project carries, so that it builds with no network."""

import shutil
from pathlib import Path

from rowledger.errors import UserError
from rowledger.project import PACKAGE_FOLDER, PROJECT_FILE, Project, package_folder
from rowledger.project.yaml_files import read_yaml

PARTS = ("macros", "tests/generic", "contract.schema.json")


def copy_package(project: Project) -> None:
    """Put this version of the package at packages/rowledger, in place of any other."""
    folder = project.root / PACKAGE_FOLDER
    if folder.exists() and any(folder.iterdir()) and not (folder / "macros" / "contract").is_dir():
        raise UserError(f"{folder} is not a copy of rowledger. Move it away, and run this again.")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for part in PARTS:
        copy = shutil.copytree if (package_folder() / part).is_dir() else shutil.copyfile
        copy(package_folder() / part, folder / part)
    (folder / "src" / "rowledger").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "lock_message.py", folder / "src" / "rowledger")
    without_examples = (package_folder() / PROJECT_FILE).read_text(encoding="utf-8").split("\n# The examples")[0]
    (folder / PROJECT_FILE).write_text(without_examples, encoding="utf-8")


def listed_elsewhere(project: Project, packages: list[object]) -> bool:
    """Whether the project already installs rowledger from a git URL or a path of its own."""
    for package in (entry for entry in packages if isinstance(entry, dict)):
        if "rowledger" in str(package.get("git", "")):
            return True
        folder = project.root / str(package.get("local", PACKAGE_FOLDER))
        is_other_project = folder != project.root / PACKAGE_FOLDER and (folder / PROJECT_FILE).is_file()
        if is_other_project and read_yaml(folder / PROJECT_FILE).get("name") == "rowledger":
            return True
    return False
