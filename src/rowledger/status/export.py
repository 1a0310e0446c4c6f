"""Published figures as a workbook or CSV, with what a reader must know of them."""

from collections import Counter
from pathlib import Path

from rowledger.contracts.contract import find_contracts
from rowledger.decisions import seed
from rowledger.errors import UserError, nearest
from rowledger.findings import open_ones
from rowledger.output import sheets
from rowledger.output.terminal import say, warn
from rowledger.output.wording import counted, instant, local
from rowledger.project import Project
from rowledger.status.spans import find_span
from rowledger.status.staleness import staleness
from rowledger.warehouse import Warehouse, open_warehouse
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.findings import read_findings, unpublished
from rowledger.warehouse.freshness import read_freshness
from rowledger.warehouse.published import Lines, adjusted_records, has_been_published, published_lines


def export_report(
    project: Project, name: str, path: Path, period: str | None, delimiter: str, target: str | None
) -> None:
    sheets.expect_sheet_file(path)
    contracts = find_contracts(project).values()
    owners = {
        report: one.entity for one in contracts for report in [*one.spec.reports, *one.spec.matches, *one.spec.balances]
    }
    if name not in owners:
        raise UserError(f"No contract has a report '{name}'. {nearest(name, owners)}")
    with open_warehouse(project, target) as warehouse:
        if not has_been_published(entity := warehouse.entity(owners[name]), name):
            raise UserError(f"{name} has never been published on this target. Run: dbt build")
        span = find_span(entity, [period]) if period else None
        lines, adjusted = published_lines(entity, name, span), adjusted_records(entity, span)
        fresh = read_freshness(entity)
        warnings = [f"{one.message} {one.cure}" for one in staleness(fresh, seed.recorded(project))]
        if fresh.run and fresh.run.verdict == "HOLD":
            warnings.insert(0, f"The verdict of {entity.name} is HOLD. These are the last figures that passed.")
        warnings = warnings or _findings(warehouse, entity, name)
    built = local(instant(fresh.run.finished_at) or "", fresh.time_zone) if fresh.run else ""
    notes = _adjustment_notes(adjusted)
    about = [
        ["Of", entity.name],
        ["Period", period or "all"],
        ["Last build", built],
        *(["Adjustments", one] for one in notes),
        *(["Mind", one] for one in warnings),
    ]
    figures = sheets.Sheet(name, list(lines.types), lines.cells())
    further = [sheets.Sheet("Adjustments", list(adjusted.types), adjusted.cells())] * bool(notes)
    sheets.save(path, figures, sheets.Sheet("About", ["Report", name], about), *further, delimiter=delimiter)
    say(f"Wrote {counted(len(lines.texts), 'line')} of {name} to {path}.")
    for note in notes:
        say(note)
    for warning in warnings:
        warn(warning)


def _adjustment_notes(adjusted: Lines) -> list[str]:
    rows = (dict(zip(adjusted.types, line, strict=True)) for line in adjusted.texts)
    return [
        f"{counted(count, 'record')} of {period} changed after its close. That is booked on {day}."
        for (period, day), count in Counter((row["_adjusts"], row["_booked_on"]) for row in rows).items()
    ]


def _findings(warehouse: Warehouse, entity: EntityState, name: str) -> list[str]:
    """The warnings for an export. feed_overdue is left out: a late feed casts no doubt on these figures."""
    if name in (*entity.contract.reports, *entity.contract.balances):
        causes, findings = [*filter(None, [unpublished(entity, name)])], read_findings(entity, ["review"])
    elif (match := warehouse.match(name)).is_current and entity.is_published(name):
        causes, findings = [], match.findings(levels=["review"])
    else:
        return [f"The last build did not publish {name}. Run: dbt build"]
    found = (one for one in open_ones(findings) if one.level == "review" and one.name != "feed_overdue")
    return causes + [f"{one.name}: {line}" for one in found for line in one.message.splitlines()]
