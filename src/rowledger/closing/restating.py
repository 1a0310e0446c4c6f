"""How a close differs from the last one of the same days."""

from collections.abc import Iterator, Mapping, Sequence

from rowledger import Json
from rowledger.closing import changes
from rowledger.closing.changes import Change
from rowledger.closing.matches import SealedMatch, moved_records, signed_items
from rowledger.seals.format import Row, Seal
from rowledger.seals.lines import Layout, Piece, signed_lines
from rowledger.seals.records import signed_records, versions
from rowledger.status.signatures import day_totals, details_in
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.evidence import Values
from rowledger.warehouse.periods import Span
from rowledger.warehouse.seals import find_seals, read_books, seal_faults

COLUMNS = ["business_day", "line", "figure", "before", "after", "decided_by", "decided_at", "approved_by", "note", "of"]
SIGNER = COLUMNS[5:9]


class Restatement:
    """`signed` has the rows of `as_signed` for these days. A day whose seal is lost has nothing to be held against."""

    def __init__(self, entity: EntityState, span: Span, signed: Sequence[Json]) -> None:
        self._entity, self._span = entity, span
        self._closes = {row["business_day"]: row for row in signed if row["decision"] == "close"}
        closed = read_books(entity).days
        self.follows: dict[str, str] = {
            day: seal
            for day, row in self._closes.items()
            if (seal := closed[day].close if day in closed else details_in(row).get("seal"))
        }
        """The seal that each day had last."""
        ids = list(
            dict.fromkeys(
                self.follows[day] for day in sorted(self.follows, key=lambda day: self._closes[day]["decided_at"])
            )
        )
        seals = find_seals(entity, {*ids} - seal_faults(entity, ids).keys())
        self._pieces: list[Piece] = [
            (seals[name], [day for day, its in self.follows.items() if its == name]) for name in ids if name in seals
        ]

    @property
    def seals(self) -> list[Seal]:
        """Those that it follows, in the order of their signing."""
        return [seal for seal, _ in self._pieces]

    def earlier_rows(self) -> Iterator[Json]:
        """What earlier restatements of these days have changed, each with its signer."""
        seen = set()
        for seal, days in self._pieces:
            signer = {name: self._closes[days[0]][name] for name in SIGNER}
            for row in seal.rows("restatements", self._span.days):
                signed = {name: row[name] for name in COLUMNS} | ({} if row["decided_at"] else signer)
                if (identity := tuple(signed.values())) not in seen:
                    seen.add(identity)
                    yield signed

    def of_unsealed_days(self, figures: Mapping[str, Json]) -> Iterator[str]:
        """Of a close with no seal, only each day's totals are known."""
        sealed = {day for _, days in self._pieces for day in days}
        for day in sorted(self._closes.keys() - sealed):
            then, now = day_totals(details_in(self._closes[day])), day_totals(figures[day])
            if found := [
                Change("day", day, "", name, then[name], now.get(name)) for name in then if then[name] != now.get(name)
            ]:
                yield f"{day}: {'; '.join(map(str, found))}"

    def changes(
        self,
        figures: Mapping[str, Json],
        reports: Mapping[str, Json],
        lines: Mapping[str, list[Row]],
        day_lines: Mapping[str, list[Row]],
        matches: Sequence[SealedMatch],
    ) -> list[Change]:
        """`day_lines` has each report's lines for each day, and what is booked on it."""
        found = [change for seal, days in self._pieces for change in self._of_records(seal, days, figures, matches)]
        days, totals = {day for _, own in self._pieces for day in own}, list[Change]()
        for name, terms in reports.items():
            grains = [{*seal.head["reports"].get(name, {}).get("grain", [None])} for seal, _ in self._pieces]
            if grains and all(grain == {*terms["grain"]} for grain in grains):
                layout = Layout.of(terms)
                before = signed_lines(self._pieces, name, layout)
                is_all = len(days) == len(self._span.days)
                after = (
                    lines[name] if is_all else layout.added_up(row for row in day_lines[name] if row["_day"] in days)
                )
                found += changes.line_changes(name, layout, before, after)
                totals += changes.totals(name, layout, str(self._span), before, after)
        return [*found, *totals] if found else []

    def _of_records(
        self, seal: Seal, days: Sequence[str], figures: Mapping[str, Json], matches: Sequence[SealedMatch]
    ) -> Iterator[Change]:
        then, key, values = seal.head["days"], self._entity.contract.key, Values(self._entity)
        chosen = [day for day in days if matches or then[day]["fingerprint"] != figures[day]["fingerprint"]]
        signed = {day: [name for name in values.names if name in then[day]["columns"]] for day in chosen}
        before = [row for row in signed_records(seal, chosen) if row["business_day"]]
        records = versions(before, values.records(chosen), key, signed, values.numbers)
        yield from changes.record_changes(records, key)
        for one in (one for one in matches if one.match.name in seal.head["matches"]):
            moved = moved_records(one, signed_items(seal, one.match.name, chosen), records, key)
            yield from changes.match_changes(one.match.name, moved)
