"""The columns of a report's grain across which no amount is added up."""

from rowledger.values.units import units_among
from rowledger.warehouse.contract import Report
from rowledger.warehouse.session import Session

_SAMPLE = 1000


def read_units(session: Session, report: Report, grain: list[str], table: str) -> list[str]:
    """`table` has the columns `grain`."""
    rows = session.rows(f"select {session.names(grain)} from {table} limit {_SAMPLE}") if grain else []
    known = {*report.separate_totals, *units_among(grain, rows)}
    return [name for name in grain if name in known]
