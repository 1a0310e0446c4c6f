"""What a seal holds of a match: the pairs and open items of its days. macros/matching/sealed.sql reads them."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rowledger import Json
from rowledger.decisions.seed import details_of
from rowledger.matching.render import describe_item
from rowledger.output.wording import counted, cut
from rowledger.seals.format import Row, Seal, Table
from rowledger.seals.lines import comparable
from rowledger.seals.records import Versions
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.evidence import decisions_on
from rowledger.warehouse.matches import OPEN, Items, MatchState, Record
from rowledger.warehouse.periods import Span

COLUMNS = [
    "is_kept",
    "item",
    "side",
    "raw_row_id",
    "business_day",
    "amount",
    "status",
    "pass",
    "difference",
    "match_id",
    "settled",
]
"""A build counts on this order, and on an item's name having 16 characters."""
_JUDGED_EARLIER = "_judged_earlier"
_SETTLED = {"waived": "waived", "carried": "carried forward"}


@dataclass(frozen=True)
class SealedMatch:
    match: MatchState
    side: str
    items: Items
    is_earlier: bool = False
    """Whether an earlier release noted the items. Their amounts and statuses may then be by other terms."""

    @property
    def terms(self) -> Json:
        terms, its = self.match.terms, {"side": self.side, "entity": self.match.terms.entity}
        tolerance = {name: str(terms.tolerance.get(name) or 0) for name in ("amount", "share")}
        return its if self.is_earlier else its | {"amount": terms.amount, "tolerance": tolerance}

    def tables(self, days: Collection[str], *, carrying: bool) -> Iterator[tuple[str, Table]]:
        """An item stands under each of these days that it is of, so it outlasts the reopening of another."""
        first: list[tuple[str, list[object]]] = []
        further: list[tuple[str, list[object]]] = []
        for item in self.items:
            own = {one.business_day or "" for one in item if one.side == self.side} & {*days}
            of_any = {one.business_day or "" for one in item} & {*days} if is_open(item) else own
            for number, day in enumerate([*sorted(own), *sorted(of_any - own)]):
                rows = _rows(item, is_kept=day in own and bool(item[0].match_id), carrying=carrying)
                (further if number else first).extend((day, row) for row in rows)
        for part, rows_by_day in (("matches", first), ("further", further)):
            yield f"{part}/{self.match.name}", Table([*COLUMNS, _JUDGED_EARLIER], rows_by_day, [_JUDGED_EARLIER])

    def of(self, span: Span) -> "SealedMatch":
        days = {*span.days}
        items = [item for item in self.items if any(one.business_day in days for one in item)]
        return SealedMatch(self.match, self.side, items, self.is_earlier)

    def counterparts_outside(self, span: Span) -> list[str]:
        days = {*span.days}
        others = (one for item in self.items for one in item if one.side != self.side)
        return [one.raw_row_id for one in others if one.business_day not in days]

    def causes(self) -> list[str]:
        """Against a close that carries nothing forward."""
        if not (blocking := [item for item in self.items if is_open(item, "waived", "carried")]):
            return []
        lines, name = "".join(f"\n    {line}" for line in cut(list(map(describe_item, blocking)), 10)), self.match.name
        return [
            f"The match {name} has {counted(len(blocking), 'open item')}. Pair or waive them, or add "
            f"--carry-forward to list them as reconciling items. To see all: rowledger match {name}{lines}"
        ]

    def said(self, days: Collection[str]) -> list[str]:
        pairs = [item for item in self.items if item[0].match_id]
        kept = sum(any(one.side == self.side and one.business_day in days for one in item) for item in pairs)
        carried = [item for item in self.items if is_open(item, "waived")]
        still_open = f", and {counted(len(carried), 'open item is', 'open items are')} carried forward" * bool(carried)
        return [
            f"{self.match.name}: {counted(kept, 'pair is', 'pairs are')} kept{still_open}.",
            *(f"  {line}" for line in cut(list(map(describe_item, carried)), 20)),
        ]


def is_open(item: Sequence[Record], *settled: str) -> bool:
    return any(record.status in OPEN and record.settled not in settled for record in item)


def _rows(item: Sequence[Record], *, is_kept: bool, carrying: bool) -> list[list[object]]:
    facts = " ".join(f"{one.side} {one.raw_row_id} {one.amount} {one.status}" for one in item)
    name = "i" + hashlib.md5(facts.encode(), usedforsecurity=False).hexdigest()[:15]
    carries = carrying and is_open(item, "waived")
    return [
        [
            *(str(is_kept).lower(), name, one.side, one.raw_row_id, one.business_day, one.amount, one.status),
            *(one.passed, one.difference, one.match_id, _SETTLED.get("carried" if carries else one.settled or "")),
            "true" if one.decision == "keep" else None,
        ]
        for one in item
    ]


def signed_items(seal: Seal, name: str, days: Collection[str] | None = None) -> list[list[Row]]:
    found: dict[str | None, dict[tuple[str | None, str | None], Row]] = {}
    for part in ("matches", "further"):
        for row in seal.rows(f"{part}/{name}", days):
            found.setdefault(row["item"], {}).setdefault((row["side"], row["raw_row_id"]), row)
    return [list(records.values()) for records in found.values()]


def each_record_once(items: Sequence[list[Row]], side: str) -> list[list[Row]]:
    """Where days were closed one by one, a record may be in two items.

    The later one counts. The earlier stays too if it has a record of `side` that no later item has on the same day.
    """
    taken: set[tuple[str | None, str | None, str | None]] = set()
    kept = []
    for item in reversed(items):
        records = {(row["side"], row["raw_row_id"], row.get("business_day")) for row in item}
        kept += [item] * (taken.isdisjoint(records) or any(record[0] == side for record in records - taken))
        taken.update(records)
    return kept[::-1]


@dataclass(frozen=True)
class Moved:
    """A record whose place in the published match has changed."""

    day: str
    record: str
    before: Row = field(default_factory=dict)
    after: Record | None = None


def moved_records(
    sealed: SealedMatch, signed: Sequence[list[Row]], records: Sequence[Versions], key: Sequence[str]
) -> Iterator[Moved]:
    """An open item that has found its pair since is none: that is what it was carried forward for."""
    then = {row["raw_row_id"]: row for item in signed for row in item if row["side"] == sealed.side}
    now = {one.raw_row_id: one for item in sealed.items for one in item if one.side == sealed.side}
    for one in records:
        before = then.get(one.before["raw_row_id"]) if one.before else None
        after = now.get(one.after["raw_row_id"] or "") if one.after else None
        if before and after and before["business_day"] == after.business_day:
            status_moved = before["match_id"] and before["status"] != after.status
            if status_moved or comparable(before["amount"]) != comparable(after.amount):
                yield Moved(after.business_day or "", one.name(key), before, after)
            continue
        yield from [Moved(before["business_day"] or "", one.name(key), before)] if before else []
        yield from [Moved(after.business_day or "", one.name(key), {}, after)] if after else []


def noted_earlier(entity: EntityState, match: MatchState, closes: Mapping[str, Json]) -> SealedMatch | None:
    """The items that an earlier release wrote into the decisions file with these `closes`, if it did for every day."""
    items: dict[tuple[str, int], dict[tuple[str, str], Row]] = {}
    days, settled = set(), {"carry": {"settled": "carried"}, "note": {"settled": "waived"}, "keep": {}}
    for row in decisions_on(entity, match.terms.subject):
        close = closes.get(row["business_day"], {}) if row["reason"] == entity.name else {}
        if row["decision"] in settled and row["decided_at"] == close.get("decided_at"):
            days.add(row["business_day"])
            for record in details_of(row)["records"]:
                item = items.setdefault((row["decided_at"], record["item"]), {})
                noted = record | settled[row["decision"]] | {"raw_row_id": record["id"]}
                item.setdefault((record["side"], record["id"]), {}).update(noted)
    if not all(day in days or not details_of(close).get("records") for day, close in closes.items()):
        return None
    listed = each_record_once([list(records.values()) for records in items.values()], match.side_of(entity.name))
    return SealedMatch(
        match, match.side_of(entity.name), [_as_records(match, item) for item in listed], is_earlier=True
    )


def _as_records(match: MatchState, item: Sequence[Json]) -> list[Record]:
    own = min((one["id"] for one in item if one["side"] == "own"), default=None) if len(item) > 1 else None
    return [
        Record(
            side=one["side"],
            entity=match.terms.entity[one["side"]],
            raw_row_id=one["id"],
            business_day=one.get("day"),
            amount=one.get("amount"),
            status=one["status"],
            passed=one.get("pass"),
            match_id=own,
            difference=one.get("difference"),
            decision="keep",
            settled=one.get("settled"),
            item="",
        )
        for one in item
    ]
