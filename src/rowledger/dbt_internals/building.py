"""`dbt build` in this process, and which of its nodes did not succeed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rowledger.dbt_internals.connection import invoke


@dataclass(frozen=True)
class Stopped:
    name: str
    kind: str
    """model, test, seed, snapshot, or operation for a hook."""
    message: str
    is_generated: bool
    """Whether it is a node of an entity or a match, or a test of one."""


def build(root: Path, target: str | None, on_sync: Callable[[str], None]) -> list[Stopped]:
    """It raises whatever dbt does before it reaches a node."""
    results = invoke(["build"], root, target, on_sync).results
    generated = {
        one.node.unique_id
        for one in results
        if {"rowledger_entity", "rowledger_match"} & {*(one.node.config.meta or ())}
    }
    return [
        Stopped(
            one.node.name,
            str(one.node.resource_type),
            one.message or "",
            not generated.isdisjoint(
                one.node.depends_on_nodes if one.node.resource_type == "test" else [one.node.unique_id]
            ),
        )
        for one in results
        if one.status in ("error", "fail")
    ]
