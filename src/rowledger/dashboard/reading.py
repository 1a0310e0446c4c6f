"""All that the page shows of an entity beyond its status."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rowledger import Json
from rowledger.contracts.contract import find_contracts
from rowledger.contracts.spec import ContractSpec
from rowledger.dashboard.decided import Decided, read_decided
from rowledger.dashboard.names import Names, rule_titles
from rowledger.dashboard.reports import ShownReport
from rowledger.decisions import seed
from rowledger.project import Project
from rowledger.quarantine.queue import advised_lines
from rowledger.warehouse import Warehouse
from rowledger.warehouse.balance_figures import read_series
from rowledger.warehouse.balances import balances_of
from rowledger.warehouse.dashboard import read_lists
from rowledger.warehouse.dashboard_reports import read_published
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.matches import Matched, OpenItems

_REPORT_ROWS = 100
"""For each row of another list. They are packed, and so take less room."""


@dataclass(frozen=True)
class Details:
    lists: Json = field(default_factory=dict)
    reports: list[ShownReport] = field(default_factory=list)
    names: Names = field(default_factory=Names)
    decided: Decided = field(default_factory=Decided)
    open_items: dict[str, OpenItems] = field(default_factory=dict)
    """Of the matches in its contract."""


def read_details(project: Project, warehouse: Warehouse, status: Json, rows: int) -> dict[str, Details]:
    """`rows` is the length of a list."""
    contracts, recorded, found = find_contracts(project), seed.recorded(project), {}
    with_items = {one["name"] for one in status["matches"] if one.get("open", {}).get("items")}
    for its in (one for one in status["entities"] if one["verdict"]):
        entity, spec = warehouse.entity(its["entity"]), contracts[its["entity"]].spec
        published = (read_published(entity, one, rows * _REPORT_ROWS) for one in entity.contract.reports.values())
        reports = list(map(ShownReport, published))
        subjects = [*(f"match:{name}" for name in spec.matches), *(f"balance:{name}" for name in spec.balances)]
        matches = (warehouse.match(name) for name in spec.matches if name in with_items)
        found[entity.name] = Details(
            _with_advice(entity, rows),
            reports,
            names_of(spec, reports),
            read_decided(entity, its, subjects, recorded, rows),
            {
                one.name: Matched(one, is_made=True).open_items(status=None, waived=False, limit=rows)
                for one in matches
                if one.is_current
            },
        )
    return found


def names_of(spec: ContractSpec, reports: Sequence[ShownReport]) -> Names:
    titles, places, units, shown = {}, {}, {}, {one.report.name: one for one in reports}
    for report, its in reversed(spec.reports.items()):
        for name, measure in its.measures.items():
            for key in (name, f"{report}.{name}"):
                titles[key] = (measure.description or "").strip().rstrip(".")
                if one := shown.get(report):
                    places[key] = one.places.get(name)
                    units[key] = [] if measure.sql.lower().startswith("count") else one.units
    return Names(rule_titles(spec), titles, places, units)


def _with_advice(entity: EntityState, rows: int) -> Json:
    """An entity's lists. Its queue gets the values that were judged, with their repairs, and what is wrong."""
    found = read_lists(entity, rows) | {"series": {one.name: read_series(one) for one in balances_of(entity)}}
    queue = found.get("queue", []) if entity.is_routed else []
    lines = advised_lines(entity, [row["raw_row_id"] for row in queue])
    for row in (row for row in queue if row["raw_row_id"] in lines):
        line = lines[row["raw_row_id"]]
        came = {name: row.get(name) for name, value in line.values.items() if (value and value[:401]) != row.get(name)}
        row.update(line.values, _raw_text=line.raw_text, _advice=line.advice, _came=came)
    return found
