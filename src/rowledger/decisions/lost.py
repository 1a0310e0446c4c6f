"""`rowledger restore` and `forget`: what to do about decisions that a target has built and the file no longer has."""

from collections import Counter
from collections.abc import Sequence

from rowledger.decisions import seed
from rowledger.decisions.asking import Desk, cut
from rowledger.decisions.assumed import assume_all
from rowledger.project import Project
from rowledger.terminal import counted, say
from rowledger.warehouse import Warehouse
from rowledger.wording import Json

_MOST_LINES = 20


def lost_rows(warehouse: Warehouse, entities: Sequence[str]) -> list[Json]:
    """By the decisions that are assumed. Each has the `run_id` of the build that took it."""
    return [row for entity in entities for row in warehouse.call("_lost_decisions", warehouse.contract(entity))]


def restore_decisions(project: Project, warehouse: Warehouse, entities: Sequence[str], *, dry_run: bool) -> None:
    """The rows go back as they were, with their own signer and time."""
    with seed.editing(project) as draft:
        assume_all(warehouse, draft.rows)
        lost = {row["entity"] + row["decision_id"]: row for row in lost_rows(warehouse, entities)}
        rows = [{name: row[name] or "" for name in seed.COLUMNS} for row in lost.values()]
        draft.rows += [] if dry_run else rows
    if not rows:
        say("The decisions file has all that this target has built.")
        return
    done = "A dry run: nothing is written. These would go back" if dry_run else "Put back"
    say("\n".join([f"{done} into {seed.seed_path(project)}:", *_told(rows), *["Next: dbt build"] * (not dry_run)]))


def forget_lost(desk: Desk) -> None:
    """It names the build that took each decision, so one that comes back and goes again is missed again."""
    desk.expect_note()
    warehouse, entity = desk.warehouse, desk.entity
    warehouse.expect_built(f"bronze_{entity}", entity)
    assume_all(warehouse, seed.read(desk.project))
    rows, batches = lost_rows(warehouse, [entity]), warehouse.call("_lost_batches", entity)
    let_go = [
        {"of": time, "run_id": run} for time, run in dict.fromkeys((row["decided_at"], row["run_id"]) for row in rows)
    ]
    let_go += [{"loss": batch["loss"]} for batch in batches[:1]]
    said = [*_told(rows), *cut([f"  {batch['message']}" for batch in batches], _MOST_LINES)]
    desk.record(
        [seed.Decision(entity, "forget", details=details) for details in let_go],
        ["These are let go, and have no effect unless they come back:", *said]
        if said
        else [f"{entity} has lost nothing."],
    )


def _told(rows: Sequence[Json]) -> list[str]:
    """A line for each command."""
    sizes, lines = Counter(row["decided_at"] for row in rows), []
    for time, row in sorted({row["decided_at"]: row for row in reversed(rows)}.items()):
        what = filter(
            None, (row["decision"], row["entity"], row["raw_row_id"] or row["business_day"] or row["batch_id"])
        )
        lines.append(
            f"  {' '.join(what)} ({counted(sizes[time], 'row')}) by {row['decided_by']} at {time}: {row['note']}"
        )
    return cut(lines, _MOST_LINES)
