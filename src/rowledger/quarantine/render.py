"""The queue on a terminal."""

from datetime import UTC, datetime

from rowledger.output.screen import BAD, QUIET, Cell, Screen, text
from rowledger.output.wording import clipped, counted, local, place
from rowledger.quarantine.queue import WAITING, Queue, Queued


def show_queue(queue: Queue, screen: Screen, *, waived: bool) -> None:
    where = "quarantine" if waived else "open quarantine"
    screen.line(text(f"{queue.entity}: {counted(queue.count, 'line')} in {where}", "bold"))
    if not queue.deliveries:
        return
    screen.line()
    screen.table(
        ["raw_row_id", "reason", "owner", "due", "where", "what is wrong", "values"],
        (
            [
                row.raw_row_id,
                ", ".join(row.failed_rules) or row.reason or "",
                row.owner or "",
                _due(row, queue.time_zone),
                place(vars(row)),
                row.advice.wrong,
                clipped(row.raw_text or "  ".join(f"{name}={value or ''}" for name, value in row.values.items()), 200),
            ]
            for row in queue.deliveries
        ),
    )
    screen.line()
    if queue.count > len(queue.deliveries):
        screen.line(f"These are the {len(queue.deliveries):,} that are due first. For more: --limit N", indent=2)
    screen.line(
        text(f"To edit them in a spreadsheet: rowledger quarantine {queue.entity} -o queue.xlsx", QUIET), indent=2
    )


def _due(row: Queued, time_zone: str) -> Cell:
    if row.not_built:
        return text(row.not_built if WAITING in row.not_built else f"{row.not_built} recorded, not built", QUIET)
    if row.status == "waived" or row.due_at is None:
        return text(row.status or "", QUIET)
    overdue = datetime.fromisoformat(row.due_at) < datetime.now(UTC)
    return text(local(row.due_at, time_zone) + (" overdue" if overdue else ""), BAD if overdue else "")
