"""All that a pack holds of one close: the closed days, and the decisions and signatures that bear on them."""

from collections.abc import Sequence

from rowledger import Json
from rowledger.closing.closable import causes_against_packing
from rowledger.deciding.match_rows import OF_A_CLOSE
from rowledger.decisions import seed, standing
from rowledger.decisions.seed import details_of
from rowledger.errors import refuse
from rowledger.status import bridge
from rowledger.status.signatures import approval_of, signatures, time_of
from rowledger.warehouse.approvals import in_effect, requests
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.evidence import ClosedDays, decisions_on
from rowledger.warehouse.matches import matches_of
from rowledger.warehouse.periods import Span


class Evidence:
    def __init__(self, entity: EntityState, span: Span, recorded: Sequence[seed.Row] | None) -> None:
        refuse(causes_against_packing(entity, recorded, span), f"{entity.name} {span} cannot be packed:")
        self.entity, self.span, self._days = entity, span, set(span.days)
        self._rows = decisions_on(entity, entity.name)
        self._made = in_effect(self._rows)
        closes = [row for row in self._made if row["decision"] == "close"]
        self._closes = {row["business_day"]: row for row in closes if row["business_day"] in self._days}
        last = max(map(standing.decided_at, self._closes.values()))
        seen = {row["batch_id"] for row in self._made if row["decision"] == "saw" and standing.decided_at(row) <= last}
        self.days = ClosedDays(entity, span, seen)
        self.signatures, self.batches = signatures(self._rows, self._days), self.days.batches()
        self.bridge, self.decisions = bridge.as_json(self.days.bridges.read()[0]), self._decisions()

    @property
    def completeness(self) -> str:
        bases = {details_of(row).get("complete_by") for row in self._closes.values()}
        compared = "; ".join(sorted({details_of(row).get("compared", "") for row in self._closes.values()} - {""}))
        totals = f"control totals in {compared}" if compared else "control totals"
        return totals if bases == {"control_totals"} else "the signer's declaration"

    def _decisions(self) -> list[Json]:
        """The decisions in effect on its days, its batches and its deliveries."""
        ids = self.days.ids_among({row["raw_row_id"] for row in self._made})
        asked, batches, found = requests(self._rows), {batch["batch_id"] for batch in self.batches}, []
        for row in (row for row in self._made if row["decision"] != "saw"):
            is_of_these_days = row["batch_id"] in batches or row["business_day"] in self._days
            if row["raw_row_id"] in ids if row["raw_row_id"] else is_of_these_days:
                kept = {name: row[name] or None for name in seed.COLUMNS if name not in ("entity", "format")}
                found.append(kept | {"decided_at": time_of(row)} | approval_of(row, asked))
        return found

    def matches(self) -> dict[str, tuple[str, list[Json]]]:
        """For each match that every day was closed with: this entity's side, and the records as the close saw them."""
        found, settled = {}, {"carry": {"settled": "carried forward"}, "note": {"settled": "waived"}}
        for match in matches_of(self.entity):
            items: dict[tuple[str, int], dict[tuple[str, str], Json]] = {}
            days = set()
            for row in decisions_on(self.entity, match.terms.subject):
                close = self._closes.get(row["business_day"], {}) if row["reason"] == self.entity.name else {}
                if row["decision"] in OF_A_CLOSE and row["decided_at"] == close.get("decided_at"):
                    days.add(row["business_day"])
                    for record in details_of(row)["records"]:
                        item = items.setdefault((row["decided_at"], record["item"]), {})
                        known = item.setdefault((record["side"], record["id"]), {})
                        known.update(record | settled.get(row["decision"], {}))
            if all(day in days or not details_of(close).get("records") for day, close in self._closes.items()):
                found[match.name] = (match.side_of(self.entity.name), _records(match.terms.entity, [*items.values()]))
        return found


def _records(entities: dict[str, str], items: list[dict[tuple[str, str], Json]]) -> list[Json]:
    """Where days were closed one by one, a record may be noted twice, and the later close counts."""
    taken: set[tuple[str, str]] = set()
    kept = []
    for item in reversed(items):
        kept += [item] * taken.isdisjoint(item)
        taken.update(item)
    return [
        {"item": number, "side": side, "entity": entities[side], "raw_row_id": name, "business_day": one.get("day")}
        | {key: one.get(key) for key in ("amount", "status", "pass", "settled")}
        for number, item in enumerate(reversed(kept), 1)
        for (side, name), one in item.items()
    ]
