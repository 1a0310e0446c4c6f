"""Running `dbt build`, and telling a HOLD from a build that broke."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from rowledger.dbt_internals import building
from rowledger.project import Project
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.session import as_user_error, explained


@dataclass(frozen=True)
class Built:
    """The nodes that did not succeed, each with what dbt says of it."""

    is_held: bool
    """Whether a gate has stopped anything."""
    skipped: set[str]
    held_models: dict[str, str]
    """The user's own models that a `gate` or `passed` has stopped."""
    failed_checks: dict[str, str]
    """The tests of entities and matches that did not pass. A HOLD explains them."""
    broken: dict[str, str]


def build(project: Project, target: str | None, on_sync: Callable[[str], None]) -> Built:
    with as_user_error():
        nodes = building.build(project.root, target, on_sync)
    stopped, skipped = [one for one in nodes if not one.is_skipped], {one.name for one in nodes if one.is_skipped}
    held = [one for one in stopped if re.search(r"(?m)(^\s*|[:\]] )HOLD: ", one.message)]
    checks = [one for one in stopped if one not in held and one.kind == "test" and one.is_generated]
    own = [one for one in held if one.kind in ("model", "snapshot") and not one.is_generated]
    broken = [one for one in stopped if one not in held and one not in checks]
    return Built(
        bool(held), skipped, *({one.name: explained(one.message) for one in some} for some in (own, checks, broken))
    )


def read_batch_outcomes(entity: EntityState, batch_ids: list[str]) -> dict[str, dict[str, int]]:
    """How many lines of each batch have each outcome. A batch with no line is left out."""
    rows = entity.session.rows(f"""
        select _batch_id, _outcome, count(*) as lines from {entity.table("stg")}
        where _batch_id in ({entity.session.literals(batch_ids)}) group by _batch_id, _outcome
    """)
    found: dict[str, dict[str, int]] = {}
    for row in rows:
        found.setdefault(row["_batch_id"], {})[row["_outcome"]] = row["lines"]
    return found
