"""Choosing where batches land, from the dbt target."""

from rowledger.errors import UserError
from rowledger.loading.landing import Folder, Landing, OwningTarget
from rowledger.project import PROJECT_FILE, Project
from rowledger.project.profiles import find_target, mark_of


def has_landing(project: Project, target_name: str | None) -> bool:
    target = find_target(project, target_name)
    return bool(not target or target.get("type") != "databricks" or project.volume)


def open_landing(project: Project, entity: str, target_name: str | None) -> Landing:
    target = find_target(project, target_name)
    named = project.var("rowledger_landing_of") or []
    takes = [named] if isinstance(named, str) else named
    owner = OwningTarget(target.name, mark_of(target.places[0]), [*target.places[1:], *takes]) if target else None
    if not target or target.get("type") != "databricks":
        return Folder(project.landing / entity, owner)
    if not project.volume:
        raise UserError(
            f"The target '{target.name}' is Databricks, where batches land in a Unity Catalog volume. Set the variable "
            f"rowledger_landing in {PROJECT_FILE}, or DBT_ROWLEDGER_LANDING, to /Volumes/<catalog>/<schema>/<volume>."
        )
    try:
        from rowledger.loading.volume import Volume
    except ImportError as error:
        raise UserError("Loading to Databricks needs its SDK: pip install dbt-databricks") from error
    return Volume(project.landing / entity, f"{project.volume}/{entity}", target, owner)
