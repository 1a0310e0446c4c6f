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
    is_skipped: bool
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
    stopped = []
    for one in (one for one in results if one.status in ("error", "fail", "skipped")):
        kind = str(one.node.resource_type)
        is_generated = not generated.isdisjoint(one.node.depends_on_nodes if kind == "test" else [one.node.unique_id])
        stopped.append(Stopped(one.node.name, kind, one.status == "skipped", one.message or "", is_generated))
    return stopped
