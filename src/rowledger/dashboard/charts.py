"""What each chart shows. templates/charts.js draws it; every figure that it prints is spelt here, exactly."""

from collections.abc import Sequence
from html import escape

from rowledger import Json
from rowledger.dashboard.names import Names, spelt
from rowledger.output.terminal import printable
from rowledger.output.wording import clipped, counted, decimal, instant, local, number, percent
from rowledger.status.answers import OUTCOMES

_MOST_REASONS, _LONGEST_LABEL = 4, 32


def label(*lines: object, length: int = 80) -> str:
    """Plotly reads tags in a label or a tooltip, so users' text is escaped for it too."""
    return "<br>".join(escape(clipped(printable(line), length), quote=False) for line in lines)


def flow(balance: Json, reasons: Sequence[Json], names: Names) -> Json:
    """From what arrived to the three outcomes, and on to their reasons where those agree with the counts."""
    total = balance["deliveries"]
    nodes: list[Json] = [
        {"label": f"Arrived<br><b>{number(total)}</b>", "tone": "bronze", "tip": counted(total, "line")}
    ]

    def add(name: str, count: int, tone: str, source: int) -> int:
        tip = label(name, f"{counted(count, 'line')}, {percent(count / max(total, count))}")
        text = f"{label(name, length=_LONGEST_LABEL)}  <b>{number(count)}</b>"
        nodes.append({"label": text, "tone": tone, "tip": tip, "source": source, "value": count})
        return len(nodes) - 1

    places = {outcome: add(outcome.title(), balance[outcome], outcome, 0) for outcome in OUTCOMES if balance[outcome]}
    if (lost := total - sum(balance[outcome] for outcome in OUTCOMES)) > 0:
        add("In no outcome", lost, "bad", 0)
    for outcome, source in places.items():
        own = [row for row in reasons if row["outcome"] == outcome]
        if sum(row["deliveries"] for row in own) == balance[outcome]:
            named = own if len(own) <= _MOST_REASONS + 1 else own[:_MOST_REASONS]
            for row in named:
                add(names.reason(row["reason"]), row["deliveries"], outcome, source)
            if rest := own[len(named) :]:
                add(f"{len(rest)} other reasons", sum(row["deliveries"] for row in rest), outcome, source)
    return {"kind": "flow", "nodes": nodes}


def by_rule(rows: Sequence[Json], names: Names) -> Json:
    tips = [
        label(names.reason(row["rule"]), row["rule"], f"{row['open']:,} open, {row['waived']:,} waived") for row in rows
    ]
    return _bars("rules", [label(names.reason(row["rule"]), length=_LONGEST_LABEL) for row in rows], tips, rows)


def by_batch(rows: Sequence[Json], time_zone: str) -> Json:
    arrivals = [local(instant(row["arrived_at"]) or "", time_zone) for row in rows]
    tips = [
        label(row["source_file"], f"{row['batch_id']}, {arrival}", _share(row))
        for row, arrival in zip(rows, arrivals, strict=True)
    ]
    labels = [arrival[:10] for arrival in arrivals]
    if len(set(labels)) == 1:
        labels = [label(row["source_file"], length=12 if rows[1:] else 40) for row in rows]
    return _bars("sequence", labels, tips, [_open(row) for row in rows])


def by_day(rows: Sequence[Json]) -> Json:
    tips = [label(row["_day"], _share(row)) for row in rows]
    return _bars("days", [row["_day"] for row in rows], tips, [_open(row) for row in rows])


def measure_by_day(rows: Sequence[Json], measure: str, places: int | None) -> Json:
    """A day is closed when all its lines are. Floats give the bars their heights, and nothing else."""
    statuses = ["closed" if row["_closed"] == row["_lines"] else "open" for row in rows]
    heights = [float(decimal(row[measure]) or 0) for row in rows]
    return {
        "kind": "days",
        "labels": [row["_day"] for row in rows],
        "tips": [
            label(f"{row['_day']}, {at}", spelt(row[measure], places)) for row, at in zip(rows, statuses, strict=True)
        ],
        "series": [
            {
                "name": f"{name} days",
                "tone": name,
                "values": [h if at == name else None for h, at in zip(heights, statuses, strict=True)],
            }
            for name in ("closed", "open")
            if name in statuses
        ],
        "whole": False,
    }


def balance_by_day(days: Sequence[Json]) -> Json:
    """A break is marked at the balance of its day's end."""
    breaks = [row["breaks"] and f"{counted(row['breaks'], 'break')} of {number(row['difference'])}" for row in days]
    return {
        "kind": "balance",
        "labels": [row["business_day"] for row in days],
        "values": [float(row["balance"]) for row in days],
        "tips": [
            label(row["business_day"], number(row["balance"]), *filter(None, [words]))
            for row, words in zip(days, breaks, strict=True)
        ],
        "breaks": [place for place, words in enumerate(breaks) if words],
    }


def _open(row: Json) -> Json:
    return {"open": row["quarantined"] - row["waived"] - row["replaced"], "waived": row["waived"]}


def _share(row: Json) -> str:
    share = percent(row["quarantined"] / row["deliveries"])
    settled = "".join(f", {row[status]:,} {status}" for status in ("waived", "replaced") if row[status])
    return f"{row['quarantined']:,} of {row['deliveries']:,} quarantined ({share}){settled}"


def _bars(kind: str, labels: list[str], tips: list[str], rows: Sequence[Json]) -> Json:
    series = [
        {"name": f"{name} lines", "tone": tone, "values": [row[name] for row in rows]}
        for name, tone in (("open", "quarantined"), ("waived", "excluded"))
        if name == "open" or any(row[name] for row in rows)
    ]
    return {"kind": kind, "labels": labels, "tips": tips, "series": series, "whole": True}
