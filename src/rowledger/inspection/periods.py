"""Business days as runs of open and of closed ones."""

from itertools import groupby

from rowledger.wording import Json


def periods(days: list[Json], undated: int) -> Json:
    """Join neighbouring days with one status. `days` is the macro `_periods`."""
    found: Json = {"open": [], "closed": []}
    for status, group in groupby(days, key=lambda day: day["status"]):
        run = list(group)
        found[status].append(
            {"from": run[0]["day"], "to": run[-1]["day"], "days": len(run)}
            | {count: sum(day[count] for day in run) for count in ("accepted", "open_quarantine")}
        )
    return found | {"undated_open_quarantine": undated}


def span(period: Json) -> str:
    return str(period["from"]) if period["from"] == period["to"] else f"{period['from']} to {period['to']}"
