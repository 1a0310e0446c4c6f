"""The columns of a report's grain across which no amount is added up."""

from rowledger.values.units import units_among
from rowledger.warehouse.contract import Report
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.session import Session

_SAMPLE = 1000


def read_units(session: Session, report: Report, grain: list[str], table: str) -> list[str]:
    """Those columns of `grain` that the report names, or that look like units in a sample of `table`."""
    rows = session.rows(f"select {session.names(grain)} from {table} limit {_SAMPLE}") if grain else []
    known = {*report.separate_totals, *units_among(grain, rows)}
    return [name for name in grain if name in known]


def mixed_units(entity: EntityState, report: Report) -> list[str]:
    """The report's units that have several values among the accepted and the quarantined lines."""
    session, lines = entity.session, f"{entity.table('stg')} where _outcome <> 'excluded'"
    if not (units := read_units(session, report, report.grain, lines)):
        return []
    counts = ", ".join(f"count(distinct {session.quote(name)}) as {session.quote(name)}" for name in units)
    return [name for name, count in session.rows(f"select {counts} from {lines}")[0].items() if count > 1]
