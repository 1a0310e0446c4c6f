"""Business days as runs of open and of closed ones."""

from itertools import groupby

from rowledger import Json
from rowledger.warehouse.status import Day


def periods(days: list[Day], undated: int) -> Json:
    """Join neighbouring days with one status."""
    found: Json = {"open": [], "closed": []}
    for status, group in groupby(days, key=lambda day: day.status):
        run = list(group)
        found[status].append(
            {"from": run[0].day, "to": run[-1].day, "days": len(run)}
            | {count: sum(getattr(day, count) for day in run) for count in ("accepted", "open_quarantine")}
        )
    return found | {"undated_open_quarantine": undated}


def span(period: Json) -> str:
    return str(period["from"]) if period["from"] == period["to"] else f"{period['from']} to {period['to']}"
