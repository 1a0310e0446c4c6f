"""Answers of the warehouse, made up so that what is drawn from them can be tested with no dbt."""

import io
from collections import defaultdict
from dataclasses import fields
from datetime import date, timedelta
from operator import itemgetter
from pathlib import Path

from rich.console import Console

from rowledger.contracts.contract import Contract, read_spec
from rowledger.dashboard.page import render
from rowledger.dashboard.reading import Details
from rowledger.dashboard.reports import ShownReport
from rowledger.findings import Finding, entry
from rowledger.output.screen import Screen
from rowledger.seals.lines import total
from rowledger.status.answers import status_of
from rowledger.values.units import units_among
from rowledger.warehouse.contract import ControlTotals
from rowledger.warehouse.dashboard_reports import PERIOD, ROWS, STATUS, Published
from rowledger.warehouse.entity import Run
from rowledger.warehouse.freshness import Freshness
from rowledger.warehouse.held_back import HeldMeasure, HeldMeasures
from rowledger.warehouse.sql_type import DATE, TEXT, SqlType
from rowledger.warehouse.status import StatusFacts

DECIMAL = SqlType("decimal", "decimal")
KG_BY_DAY = {"mistake": None, "grain": ["day"], "measures": [{"name": "kg", "written": "sum(kg)", "sql": "sum(kg)"}]}
BUILT = "2025-10-29T07:00:00+00:00"


def contract(entity="loads"):
    return Contract(
        entity, Path(f"{entity}.yml"), "", read_spec({"columns": {"id": "integer", "site": "text", "kg": "integer"}})
    )


def measure(**given):
    found = {"report": "daily", "measure": "kg", "sums": True, "counts_rows": False, "without_amount": 0}
    return HeldMeasure(**found | {"held": 100, "accepted": 300, "both": 400} | given)


def check(name, failing=0, message="It is amiss."):
    return Finding(name, entry(name).level, failing, [{"message": message}] * failing, message, "Mend it.")


def found(*, verdict="PASS", quarantined=2, text="P1", **given):
    """The fields of one entity's StatusFacts and Freshness. `text` stands wherever a user's own text can."""
    counts = {
        "deliveries": 10 + quarantined,
        "accepted": 8,
        "quarantined": quarantined,
        "excluded": 2,
    }
    line = {"owner": text, "reason": "missing_kg", "deliveries": quarantined, "due_at": BUILT, "overdue": True}
    return {
        "run": Run("r1", verdict, None, **counts, contract_hash="c", finished_at=BUILT, cutoff=None),
        "time_zone": "UTC",
        **dict.fromkeys(["behind", "landed", "parents", "past_keeping", "days"], ()),
        **dict.fromkeys(["contract_changed", "written_since", "has_control_totals", "uncopied", "undated"], 0),
        "files_with_totals": 0,
        "control_totals": [ControlTotals.model_validate(KG_BY_DAY)],
        **{name: [] for name in ("matches", "balances", "bridges", "closes", "adjustments")},
        "heads": {},
        "routed": True,
        "decisions": {},
        "expect_every": None,
        "checks": [check("row_count_balance")],
        "deadlines": [line] if quarantined else [],
        "held_back": HeldMeasures(quarantined, [measure()]),
    } | given


def published(rows, *, most=100_000, name="daily", description=None, inexact=()):
    """A report as the warehouse gives it. `rows` have its grain, with a `day`, and then `kg` and perhaps `mean`."""
    measures = [name for name in ("kg", "mean") if name in rows[0]]
    grain = [name for name in rows[0] if name not in measures]
    units = units_among(grain, rows)
    rows = [row | {PERIOD: row["day"][:7], STATUS: "open"} for row in sorted(rows, key=itemgetter("day"), reverse=True)]

    def table(rows):
        return {name: [row[name] for row in rows] for name in rows[0]}

    def summed(*by):
        keys, groups = list(dict.fromkeys([PERIOD, STATUS, *units, *by])), defaultdict(list)
        for row in rows:
            groups[tuple(map(row.get, keys))].append(row["kg"])
        sums = ([*key, total(own), str(len(own))] for key, own in groups.items())
        return table([dict(zip([*keys, "kg", ROWS], one, strict=True)) for one in sums])

    days = [{"_day": row["day"], "_closed": 0, "_lines": 1, "kg": row["kg"], "_all": len(rows)} for row in rows[:400]]
    return Published(
        *(name, description, None, dict.fromkeys(grain, TEXT) | {"day": DATE} | dict.fromkeys(measures, DECIMAL)),
        *(grain, ["kg"], list(inexact), "Period", len(rows), 0, "r1", table(rows[:most]), summed()),
        [one for one in map(summed, grain) if len(one[ROWS]) <= most],
        {"measure": "kg", "by": "day", "unit": "day", "series": days},
        units,
    )


def with_lists(entity, *, rows=2, columns=2, text="P1", amount="1250.50", batches=2, report=None):
    """The same entity with the dashboard's lists. Every other queued line is the lab's, and not yet due."""
    quarantined = entity["run"].quarantined
    names = [f"column_{n}" for n in range(columns)]
    days = [str(date(2025, 10, 28) - timedelta(n)) for n in range(min(rows, 400))]
    counts = {"deliveries": 6, "quarantined": 1, "waived": 0, "replaced": 0}
    queued = {"_reason": "missing_kg", "_failed": "missing_kg", "_batch_id": "b1", "_source_file": text}
    queued |= {"_raw_text": None} | dict.fromkeys(names, text)
    turns = [{"_owner": text, "_due_at": BUILT}, {"_owner": "lab", "_due_at": "2999-01-01T00:00:00+00:00"}]
    lines = [{"site": text, "day": day, "kg": amount} for day in days]
    batch = {"batch_id": "b1", "source_file": text, "arrived_at": BUILT, "_all": batches} | counts
    lists = {
        "runs": [vars(entity["run"]) | {"batch_count": 1, "_all": 1}],
        "key": [],
        "columns": names,
        "dated": True,
        "unit": "day",
        "waived": [],
        "reasons": [counts | {"outcome": "quarantined", "reason": "missing_kg", "deliveries": quarantined}],
        "rules": [],
        "batches": [batch] * min(batches, 100),
        "days": [{"_day": day, "_all": rows} | counts for day in days],
        "queue": [queued | turns[n % 2] | {"raw_row_id": f"b1-{n + 2}", "_line": n + 2} for n in range(rows)],
    }
    return entity | {"details": Details(lists, [ShownReport(report or published(lines, description=text))])}


def facts(entity):
    freshness = Freshness(**{field.name: entity[field.name] for field in fields(Freshness)})
    entity = entity | {"findings": {one.name: one for one in entity["checks"]}}
    return StatusFacts(freshness, **{field.name: entity[field.name] for field in fields(StatusFacts)[1:]})


def status(entities, decisions=()):
    contracts = {name: contract(name) for name in entities}
    return status_of(contracts, {name: facts(entity) for name, entity in entities.items()}, decisions)


def page(entities):
    return render("plant", status(entities), {name: one.get("details", Details()) for name, one in entities.items()})


def printed(show, answer):
    """What the terminal gets, with each run of blanks as one."""
    output = io.StringIO()
    show(Screen(Console(file=output, width=250, color_system=None)), answer)
    return "\n".join(" ".join(filter(None, line.split(" "))) for line in output.getvalue().split("\n"))
