"""Sealing a close that an earlier release made, while its figures still hold."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from rowledger.closing.closable import causes_against_sealing
from rowledger.closing.matches import noted_earlier
from rowledger.closing.sealing import ToSeal, seal_days
from rowledger.closing.storing import Sealed, stamp
from rowledger.contracts.contract import find_contract
from rowledger.decisions import standing
from rowledger.decisions.seed import Decision, details_of
from rowledger.errors import refuse
from rowledger.project import Project
from rowledger.status.signatures import runs_of
from rowledger.status.spans import periods_of
from rowledger.warehouse import Warehouse
from rowledger.warehouse.approvals import in_effect
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.evidence import decisions_on
from rowledger.warehouse.matches import matches_of
from rowledger.warehouse.periods import Span
from rowledger.warehouse.seals import read_books

NOTE = "The seal of a close by an earlier release"


def unsealed_spans(entity: EntityState, days: Collection[str]) -> list[Span]:
    """Within each period, the runs of days that an earlier release closed, and that have one of `days`."""
    unsealed = [day for day, booked in read_books(entity).days.items() if not booked.close]
    spans = (part for run in runs_of(unsealed) for part in periods_of(entity, Span.of(run)))
    return [span for span in spans if not {*days}.isdisjoint(span.days)]


def seal_earlier(
    project: Project, warehouse: Warehouse, entity: EntityState, spans: Sequence[Span], folder: Path
) -> Iterator[Sealed]:
    """From the tables as they are built. A change that is only recorded is not in them yet."""
    for span in spans:
        with warehouse.what_if(None) as built:
            refuse(
                causes_against_sealing(entity, span),
                f"{entity.name} {span} was closed with no seal, and cannot be given one:",
            )
            made = in_effect(decisions_on(entity, entity.name))
            closes = {
                row["business_day"]: row
                for row in made
                if row["decision"] == "close" and row["business_day"] in span.days
            }
            last = max(map(standing.decided_at, closes.values()))
            seen = {batch for row in made if standing.decided_at(row) <= last for batch in standing.batches_seen(row)}
            figures = {
                day: {key: details_of(closes[day])[key] for key in ("records", "fingerprint", "columns", "reports")}
                for day in span.days
            }
            matches = [one for match in matches_of(entity) if (one := noted_earlier(entity, match, closes))]
            wanted = ToSeal(
                entity, span, find_contract(project, entity.name).path, figures, matches, seen, {"kind": "earlier"}
            )
            written, _ = seal_days(folder, wanted, built)
        details = stamp(entity) | {"through": str(span.last), "seal": written.id}
        yield Sealed(entity, written, Decision(entity.name, "seal", business_day=span.first, details=details))
