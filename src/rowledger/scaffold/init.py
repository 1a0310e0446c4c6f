"""What `rowledger init` adds to a folder. It overwrites nothing but its own copy of the dbt package."""

import os
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from rowledger import __version__
from rowledger.decisions import seed
from rowledger.errors import UserError
from rowledger.generating.sync import sync
from rowledger.output.files import write_whole
from rowledger.project import PACKAGE_FOLDER, PROJECT_FILE, Project
from rowledger.project.yaml_files import read_yaml, yaml_text
from rowledger.scaffold.package import copy_package, listed_elsewhere

IGNORED = (
    *("landing/", "target/", "logs/", "*.duckdb", "*.duckdb.wal", "*.duckdb.tmp/"),
    *(".user.yml", "/report.html", "*.partial"),
)
_UNION_MERGE = f"{seed.NAME}.csv merge=union"
"""Two branches that each add decisions then merge with no conflict."""


def initialise(folder: Path) -> list[str]:
    """Make or complete the project in `folder`, and return a line for each thing done."""
    done = []
    if not (folder / PROJECT_FILE).exists():
        for name in (PROJECT_FILE, "profiles.yml"):
            done += _add_file(folder, name, name)
        write_whole(folder / "models" / ".gitkeep", "")
    project = Project.open(folder, compare_versions=False)
    if project.name == "rowledger":
        raise UserError(
            f"{folder / PROJECT_FILE} is named rowledger, like the package. Give your project its own name."
        )
    done += _add_package(project)
    done += _add_to_git(project)
    done += _add_file(folder, ".github/workflows/rowledger.yml", "workflow.yml")
    if (changes := sync(project)).written:
        done.append(f"Wrote {len(changes.written)} generated files.")
    return done


def _add_file(folder: Path, name: str, template: str) -> list[str]:
    if (folder / name).exists():
        return []
    text = files(__package__).joinpath("templates", template).read_text(encoding="utf-8")
    write_whole(folder / name, text.replace("PROJECT_NAME", _project_name(folder)))
    return [f"Wrote {name}."]


def _project_name(folder: Path) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", folder.resolve().name.lower()).strip("_")
    taken = ("rowledger", "dbt", "yes", "no", "on", "off", "true", "false", "null")
    return name if len(name) > 1 and name[0].isalpha() and name not in taken else f"project_{name}".rstrip("_")


def _add_package(project: Project) -> list[str]:
    dependencies = project.root / "dependencies.yml"
    in_dependencies = dependencies.exists() and "packages" in (read_yaml(dependencies) or {})
    path = dependencies if in_dependencies else project.root / "packages.yml"
    content = (read_yaml(path) if path.exists() else None) or {}
    packages = content["packages"] = content.get("packages") or []
    if listed_elsewhere(project, packages):
        return [f"{path.name} installs rowledger already; dbt deps keeps it up to date."]
    copy_package(project)
    done = [f"Copied the dbt package, version {__version__}, to {PACKAGE_FOLDER}."]
    if not any(isinstance(entry, dict) and Path(str(entry.get("local"))) == Path(PACKAGE_FOLDER) for entry in packages):
        packages.append({"local": PACKAGE_FOLDER})
        comments = path.read_text(encoding="utf-8") if path.exists() and read_yaml(path) is None else ""
        write_whole(path, comments + yaml_text(content))
        is_locked = (project.root / "package-lock.yml").exists()
        done.append(f"Listed it in {path.name}." + " To add it to package-lock.yml, run: dbt deps" * is_locked)
    project.link_package(replace_copy=True)
    return done


def _add_to_git(project: Project) -> Iterator[str]:
    ignored = project.root / ".gitignore"
    is_new = not (ignored.exists() and ignored.read_bytes())
    # `dbt deps` makes that link an absolute one, which no other clone could follow.
    link = "/" + Path(os.path.relpath(project.installed_package, project.root)).as_posix()
    wanted = (*IGNORED, link, *("dbt_packages/", ".env", ".venv/", "__pycache__/") * is_new)
    if _add_lines(ignored, wanted):
        yield "Kept landed batches and the warehouse out of git."
    if _add_lines(project.root / ".gitattributes", [_UNION_MERGE]):
        yield "Had git merge the decisions of two branches."


def _add_lines(path: Path, wanted: Sequence[str]) -> bool:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    if missing := [line for line in wanted if line not in lines]:
        write_whole(path, "".join(f"{line}\n" for line in [*lines, *missing]))
    return bool(missing)
