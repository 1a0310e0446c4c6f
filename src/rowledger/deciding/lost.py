"""`rowledger restore` and `forget`: what to do about decisions that a target has built and the file no longer has."""

from collections import Counter
from collections.abc import Sequence

from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed
from rowledger.output.terminal import say
from rowledger.output.wording import counted, cut
from rowledger.project import Project
from rowledger.warehouse import Warehouse
from rowledger.warehouse.decisions import lost_batches, lost_decisions

_MOST_LINES = 20


def restore_decisions(project: Project, warehouse: Warehouse, entities: Sequence[str], *, dry_run: bool) -> None:
    """The rows go back as they were, with their own signer and time."""
    with seed.editing(project) as draft:
        with warehouse.what_if(draft.rows):
            lost = [row for entity in entities for row in lost_decisions(warehouse.entity(entity))]
        rows = [{name: row[name] for name in seed.COLUMNS} for row in lost]
        draft.rows += [] if dry_run else rows
    if not rows:
        say("The decisions file has all that this target has built.")
        return
    done = "A dry run: nothing is written. These would go back" if dry_run else "Put back"
    say("\n".join([f"{done} into {seed.seed_path(project)}:", *_describe(rows), *["Next: dbt build"] * (not dry_run)]))


def forget_lost(session: DecisionSession) -> None:
    """It names the build that took each decision, so one that comes back and goes again is missed again."""
    session.expect_note()
    entity = session.entity
    session.state.expect_built()
    with session.warehouse.what_if(seed.read(session.project)):
        rows, batches = lost_decisions(session.state), lost_batches(session.state)
    let_go = [
        {"of": time, "run_id": run} for time, run in dict.fromkeys((row["decided_at"], row["run_id"]) for row in rows)
    ]
    let_go += [{"loss": batch.loss} for batch in batches[:1]]
    said = [*_describe(rows), *cut([f"  {batch.message}" for batch in batches], _MOST_LINES)]
    session.record(
        [seed.Decision(entity, "forget", details=details) for details in let_go],
        ["These are let go, and have no effect unless they come back:", *said]
        if said
        else [f"{entity} has lost nothing."],
    )


def _describe(rows: Sequence[seed.Row]) -> list[str]:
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
