"""Who closed, restated and reopened which days, who approved that, and what a restatement changed."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import groupby

from rowledger import Json
from rowledger.decisions import seed, standing
from rowledger.decisions.seed import Row, details_of
from rowledger.output.wording import instant
from rowledger.warehouse.approvals import Request, in_effect, requests

_OF_THE_ROW_ALONE = ("through", "signs", "fingerprint")


def as_signed(rows: Sequence[Row], heads: Mapping[str, Json]) -> list[Json]:
    """The decisions in effect, each with its approval. A close is a row for each day, with its figures from `heads`."""
    asked, found = requests(rows), []
    for row in (row for row in in_effect(rows) if row["decision"] not in ("saw", "seal")):
        kept = {name: row[name] or None for name in seed.COLUMNS if name not in ("entity", "format")}
        kept |= {"decided_at": time_of(row)} | approval_of(row, asked)
        if row["decision"] == "close" and "seal" in (details := details_of(row)):
            shared = {key: value for key, value in details.items() if key not in _OF_THE_ROW_ALONE}
            figures = heads.get(details["seal"], {}).get("days", {})
            found += [
                kept | {"business_day": day, "details": json.dumps(figures.get(day, {}) | shared, ensure_ascii=False)}
                for day in standing.days_of(row)
            ]
        else:
            found.append(kept)
    return found


def signatures(signed: Sequence[Json]) -> list[Json]:
    """The closes and reopenings among rows of `as_signed`. A second close with other figures is "restated"."""
    found, last = [], dict[str, Json]()
    for _, together in groupby(
        (row for row in signed if row["decision"] in ("close", "reopen")), lambda row: row["decided_at"]
    ):
        own, changes = list(together), []
        for row in (row for row in own if row["decision"] == "close"):
            day, now = row["business_day"], day_totals(details_in(row))
            changes += [
                {"business_day": day, "figure": name, "before": before, "after": now.get(name)}
                for name, before in last.get(day, {}).items()
                if now and before != now.get(name)
            ]
            last[day] = now
        first, details = own[0], details_in(own[0])
        restates = changes or details.get("signed_as") == "restatement"
        acknowledged = _acknowledged(own)
        found.append(
            {
                "kind": "reopened" if first["decision"] == "reopen" else "restated" if restates else "closed",
                "days": day_runs(sorted(row["business_day"] for row in own)),
                **{key: first[key] for key in ("decided_by", "decided_at", "note", "approved_by", "approved_at")},
                "changes": changes,
            }
            | ({"acknowledged": acknowledged} if acknowledged else {})
        )
    return found


def _acknowledged(closes: Sequence[Json]) -> list[Json]:
    """Each finding once, of all the periods that one command closed."""
    found = (
        tuple((key, one[key]) for key in ("name", "entity", "message", "reason") if key in one)
        for row in closes
        for one in details_in(row).get("acknowledged", [])
    )
    return list(map(dict, dict.fromkeys(found)))


def details_in(signed: Json) -> Json:
    return details_of({"details": signed["details"] or ""})


def time_of(row: Row) -> str | None:
    return instant(standing.decided_at(row).isoformat())


def approval_of(row: Row, asked: Mapping[str, Request]) -> Json:
    answer = asked[row["decided_at"]].answer if row["decided_at"] in asked else None
    return {"approved_by": answer and answer["decided_by"], "approved_at": answer and time_of(answer)}


def as_acknowledged(finding: Json) -> str:
    why = f" The reason: {finding['reason']}" if finding.get("reason") else ""
    return f"Acknowledged {finding['name']} of {finding['entity']}: {finding['message']}{why}"


def day_totals(details: Json) -> Json:
    """Of a day's figures. Empty for a close whose seal is gone."""
    reports = details.get("reports", {}).items()
    totals = {f"{report}.{name}": total for report, its in reports for name, total in its.get("totals", {}).items()}
    return {"records": str(details["records"]), **totals} if "records" in details else {}


def day_runs(days: Iterable[str]) -> str:
    """Days in order, with each run of them written by its ends."""
    return ", ".join(run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs_of(days))


def runs_of(days: Iterable[str]) -> list[list[str]]:
    runs = groupby(enumerate(days), key=lambda pair: date.fromisoformat(pair[1]).toordinal() - pair[0])
    return [[day for _, day in run] for _, run in runs]
