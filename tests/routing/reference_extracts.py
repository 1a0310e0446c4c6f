"""The reference for full extracts. It reads the lists one after another, as a person would."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from routing.reference import Routing, grouped


@dataclass(frozen=True)
class Extract:
    batch: str
    arrived_at: object


@dataclass
class Spell:
    """The time in which a key is in the lists."""

    sightings: list = field(default_factory=list)
    """(extract, its rows of this key)"""
    ended_by: Extract | None = None


class ExtractRouting(Routing):
    """`extracts` are all the batches in order, the empty and the withdrawn ones too."""

    def __init__(self, contract, deliveries, decisions, parents, extracts):
        self.extracts = extracts
        last = {made.batch_id: made.decision for made in flat(decisions) if made.batch_id and made.decision != "saw"}
        self.withdrawn = {batch for batch, decision in last.items() if decision == "withdraw"}
        super().__init__(contract, deliveries, decisions, parents)

    def _apply(self, deliveries, decisions):
        """A decision holds for the lines with the same text in every list."""
        copies, repeats = Counter(), defaultdict(list)
        content = [name for name in self.contract.columns if name not in self.contract.ignore_for_replay]
        for one in sorted(deliveries, key=lambda one: one.line):
            text = one.unreadable or tuple(one.texts[name].strip() for name in content)
            copies[one.batch, text] += 1
            repeats[text, copies[one.batch, text]].append(one)
        alike = {one.id: group for group in repeats.values() for one in group}
        last = {made.raw_row_id: made.decision for made in flat(decisions)}

        def shared(together):
            own = {made.raw_row_id: made for made in together if made.raw_row_id}
            for made in sorted(own.values(), key=lambda made: made.raw_row_id):
                for other in alike.get(made.raw_row_id, []) if made.decision != "withdraw" else []:
                    if other.batch not in self.withdrawn and last.get(other.id) != "withdraw":
                        own.setdefault(other.id, replace(made, raw_row_id=other.id))
            return [*own.values(), *(made for made in together if not made.raw_row_id)]

        return super()._apply(deliveries, list(map(shared, decisions)))

    def _follow_decided_repeats(self):
        """They have its decision instead."""

    def _decide(self):
        self._versions = []
        for spell in self._spells():
            self._follow(spell)

    def _key(self, row):
        return tuple(row.values[name] for name in self.contract.key)

    def _scope(self, row):
        return tuple(row.values[name] for name in self.contract.within)

    def _spells(self):
        by_batch, going, spells, waiting = grouped(self.rows, lambda row: row.delivery.batch), {}, [], []
        for extract in self.extracts:
            rows = by_batch.get(extract.batch, [])
            counted = [row for row in rows if row.outcome != "excluded"]
            keyless = [row for row in counted if None in self._key(row) + self._scope(row)]
            present = grouped([row for row in counted if row not in keyless], self._key)
            speaks = extract.batch not in self.withdrawn
            removes = speaks and all(row.ruling.decision == "waive" for row in keyless)
            scopes = {self._scope(row) for row in rows if row.reason != "withdrawn"} | {()} if removes else set()
            for row in waiting:
                if None in self._key(row) + self._scope(row):
                    row.replaced |= speaks and not self.contract.within
                else:
                    row.replaced |= self._key(row) in present or self._scope(row) in scopes
            waiting = [row for row in waiting if not row.replaced] + counted
            for key, spell in list(going.items()):
                if key not in present and self._scope(spell.sightings[-1][1][0]) in scopes:
                    going.pop(key).ended_by = extract
            for key, its in present.items():
                if key not in going:
                    spells.append(going.setdefault(key, Spell()))
                going[key].sightings.append((extract, sorted(its, key=self._turn)))
        return spells

    def _wins_conflicts(self, row):
        return row.forced and ("key_conflict" in row.ruling.reasons or not row.ruling.reasons)

    def _turn(self, row):
        return not row.contends, -row.ruling.at if self._wins_conflicts(row) else 1, row.delivery.line

    def _follow(self, spell):
        held = self._held([row for _, rows in reversed(spell.sightings) for row in rows if row.contends])
        standing = None
        for extract, rows in spell.sightings:
            leader = next((row for row in rows if row.contends and row not in held), None)
            if leader and (not standing or leader.content != standing.content):
                if standing:
                    self._end(standing, extract, "superseded", leader)
                standing = leader
            for row in (row for row in rows if row.contends and row is not standing):
                if standing and row.content == standing.content:
                    row.end("excluded", "exact_replay", standing)
                elif row in held:
                    row.end("quarantined", "period_closed")
                elif self._wins_conflicts(leader):
                    row.end("excluded", "superseded", standing)
                else:
                    row.end("quarantined", "key_conflict", standing)
        if standing and spell.ended_by:
            self._end(standing, spell.ended_by, "removed")
        elif standing:
            self._end(standing, None, "deleted" if standing.deletes else None)

    def _end(self, version, extract, reason, successor=None):
        version.end("excluded" if reason else "accepted", reason, successor)
        if not version.deletes:
            self._versions.append((version, version.delivery.ranked_at, extract and extract.arrived_at))


def flat(decisions):
    return [made for together in decisions for made in together]
