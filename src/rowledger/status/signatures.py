"""Who closed, restated and reopened which days, who approved that, and what a restatement changed."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import groupby

from rowledger import Json
from rowledger.decisions import standing
from rowledger.decisions.seed import Row, details_of
from rowledger.output.wording import instant
from rowledger.warehouse.approvals import Request, in_effect, requests


def signatures(rows: Sequence[Row], days: Iterable[str] | None = None) -> list[Json]:
    """The closes and reopenings of `days`, or of all, in order. A second close with other figures is "restated"."""
    asked, wanted, found = requests(rows), None if days is None else set(days), []
    last: dict[str, Json] = {}
    signed = (row for row in in_effect(rows) if row["decision"] in ("close", "reopen"))
    for _, together in groupby(
        (row for row in signed if wanted is None or row["business_day"] in wanted), lambda row: row["decided_at"]
    ):
        own, changes = list(together), []
        for row in (row for row in own if row["decision"] == "close"):
            day, now = row["business_day"], _figures(row)
            changes += [
                {"business_day": day, "figure": name, "before": before, "after": now.get(name)}
                for name, before in last.get(day, {}).items()
                if before != now.get(name)
            ]
            last[day] = now
        first = own[0]
        restates = changes or details_of(first).get("signed_as") == "restatement"
        acknowledged = [
            {key: one.get(key) for key in ("name", "entity", "message")}
            for one in details_of(first).get("acknowledged", [])
        ]
        found.append(
            {
                "kind": "reopened" if first["decision"] == "reopen" else "restated" if restates else "closed",
                "days": day_runs(sorted(row["business_day"] for row in own)),
                "decided_by": first["decided_by"],
                "decided_at": time_of(first),
                "note": first["note"],
                **approval_of(first, asked),
                "changes": changes,
            }
            | ({"acknowledged": acknowledged} if acknowledged else {})
        )
    return found


def time_of(row: Row) -> str | None:
    return instant(standing.decided_at(row).isoformat())


def approval_of(row: Row, asked: Mapping[str, Request]) -> Json:
    answer = asked[row["decided_at"]].answer if row["decided_at"] in asked else None
    return {"approved_by": answer and answer["decided_by"], "approved_at": answer and time_of(answer)}


def as_acknowledged(finding: Json) -> str:
    return f"Acknowledged {finding['name']} of {finding['entity']}: {finding['message']}"


def _figures(close: Row) -> Json:
    details = details_of(close)
    reports = details.get("reports", {}).items()
    totals = {f"{report}.{name}": total for report, its in reports for name, total in its.get("totals", {}).items()}
    return {"records": str(details.get("records")), **totals}


def day_runs(days: Iterable[str]) -> str:
    """Days in order, with each run of them written by its ends."""
    runs = groupby(enumerate(days), key=lambda pair: date.fromisoformat(pair[1]).toordinal() - pair[0])
    grouped = ([day for _, day in run] for _, run in runs)
    return ", ".join(run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in grouped)
