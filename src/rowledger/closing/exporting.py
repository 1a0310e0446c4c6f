"""Published figures as a workbook or CSV."""

from collections.abc import Sequence
from pathlib import Path

from rowledger import sheets
from rowledger.contracts.contract import find_contracts
from rowledger.errors import UserError, nearest
from rowledger.findings import Finding, open_ones
from rowledger.inspection.findings import read_findings, read_match_findings
from rowledger.inspection.freshness import read_freshness, recorded_decisions, staleness
from rowledger.inspection.published import unpublished
from rowledger.inspection.spans import find_span
from rowledger.matching.matched import terms
from rowledger.project import Project
from rowledger.terminal import counted, say, warn
from rowledger.warehouse import Warehouse, open_warehouse
from rowledger.wording import Json, instant, local


def export_report(
    project: Project, name: str, path: Path, period: str | None, delimiter: str, target: str | None
) -> None:
    sheets.expect_sheet_file(path)
    contracts = find_contracts(project).values()
    owners = {report: one.entity for one in contracts for report in [*one.keys.reports, *one.keys.matches]}
    if name not in owners:
        raise UserError(f"No contract has a report '{name}'. {nearest(name, owners)}")
    with open_warehouse(project, target) as warehouse:
        model, contract = f"published_{name}", warehouse.contract(owners[name])
        if not (warehouse.call("_find_node", model) and warehouse.exists(model)):
            raise UserError(f"{name} has never been published on this target. Run: dbt build")
        types = {column: kind for column, kind in warehouse.columns(model).items() if column != "_run_id"}
        grain = contract["reports"][name]["grain"] if name in contract["reports"] else list(types)[:3]
        order = ", ".join(f"{warehouse.quote(column)} nulls last" for column in grain if column in types) or "1"
        texts = ", ".join(
            warehouse.call("_canonical_text", warehouse.quote(column), kind) for column, kind in types.items()
        )
        chosen = _lines_of(warehouse, contract, period, types) if period else "true"
        sql = f"select {texts} from {warehouse.relation(model)} where {chosen} order by {order}"
        rows = [list(map(sheets.typed, row, types.values())) for row in warehouse.stream(sql)]
        cautions, built = _standing(project, warehouse, contract, name)
    about = [
        ["Of", contract["entity"]],
        ["Period", period or "all"],
        ["Last build", built],
        *(["Mind", one] for one in cautions),
    ]
    sheets.save(
        path, sheets.Sheet(name, list(types), rows), sheets.Sheet("About", ["Report", name], about), delimiter=delimiter
    )
    say(f"Wrote {counted(len(rows), 'line')} of {name} to {path}.")
    for caution in cautions:
        warn(caution)


def _lines_of(warehouse: Warehouse, contract: Json, period: str, types: dict[str, str]) -> str:
    span = find_span(warehouse, contract, [period])
    for day in (name for name in ("business_day", contract["business_day"]) if types.get(name) == "date"):
        return span.holds(warehouse.quote(day))
    if "business_period" in types and span.period:
        return f"business_period = {warehouse.literal(span.period)}"
    raise UserError("This report's lines are neither by day nor by period. Leave out --period.")


def _standing(project: Project, warehouse: Warehouse, contract: Json, name: str) -> tuple[Sequence[str], str]:
    """What a reader must know of the figures, and when they were last built."""
    entity, fresh = contract["entity"], read_freshness(warehouse, contract["entity"])
    cautions = [f"{one.message} {one.cure}" for one in staleness(entity, fresh, recorded_decisions(project))]
    if fresh.run and fresh.run["verdict"] == "HOLD":
        cautions.insert(0, f"The verdict of {entity} is HOLD. These are the last figures that passed.")
    elif not cautions and name in contract["reports"]:
        cautions += filter(None, [unpublished(warehouse, entity, name)])
        cautions += _to_review(read_findings(warehouse, entity, ["review"]))
    elif not cautions:
        cautions += _of_match(warehouse, name)
    return cautions, local(instant(fresh.run["finished_at"]) or "", contract["time_zone"]) if fresh.run else ""


def _of_match(warehouse: Warehouse, name: str) -> list[str]:
    match = terms(warehouse, name)
    published_from = warehouse.call("_state", warehouse.relation(f"published_{name}")).get("of")
    if published_from != warehouse.call("_match_inputs", match):
        return [f"The last build did not publish {name}. Run: dbt build"]
    return _to_review(read_match_findings(warehouse, match, levels=["review"]))


def _to_review(findings: Sequence[Finding]) -> list[str]:
    """A feed that is late says nothing against the figures that are there."""
    found = (one for one in open_ones(findings) if one.level == "review" and one.name != "feed_overdue")
    return [f"{one.name}: {line}" for one in found for line in one.message.splitlines()]
