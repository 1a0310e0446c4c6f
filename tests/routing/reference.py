"""The routing in plain Python: outcomes as a function of Bronze, the decisions and the contract, with no history.

It shares nothing with the macros. It knows text, integer, decimal, date and timestamp, in their plain spellings, and
takes each piece of a contract's SQL as a function of the row, which raises ArithmeticError where SQL has no answer.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from itertools import pairwise
from math import inf

UNFIT = object()


@dataclass(frozen=True)
class Column:
    type: str
    required: bool = False
    max: int | None = None
    values: tuple = ()
    references: tuple | None = None
    """(entity, column, accepted)"""


@dataclass(frozen=True)
class AsOf:
    """Gives the column `reads` of the row in force. With no `start`, it is a version in the parent's history."""

    to: str
    by: str
    at: str
    reads: str
    start: str | None = None
    until: str | None = None
    through: str | None = None
    max_age_days: int | None = None
    required: bool = False

    def is_held(self, parent, own, at):
        """Whether a line of the parent's quarantine would be in force, were it accepted."""
        if own is None or at is None:
            return False
        for row in (row for row in parent.held_lines() if row.values[self.by] == own):
            if self.start:
                accepted = (other.values for other in silver(parent.rows) if other.values[self.by] == own)
                starts = [values[self.start] for values in accepted if values[self.start]]
                if not row.values[self.start] or self._of([row.values], starts, at):
                    return True
            elif (row.delivery.ranked_at if isinstance(at, datetime) else row.delivery.ranked_at.date()) <= at:
                return True
        return False

    def _of(self, rows, starts, at):
        """Those of the rows that are in force. With no end, a row lasts until the next of the `starts`."""
        rows = [row for row in rows if row[self.start] and row[self.start] <= at]
        if end := self.until or self.through:
            rows = [row for row in rows if not row[end] or at < row[end] or (self.through and at == row[end])]
        else:
            rows = [row for row in rows if not any(row[self.start] < start <= at for start in starts)]
        return [row for row in rows if self.max_age_days is None or (at - row[self.start]).days <= self.max_age_days]

    def in_force(self, parent, own, at):
        if own is None or at is None:
            return []
        if not self.start:
            versions = [(row.values, start, end) for row, start, end in parent.history() if row.values[self.by] == own]
            day = (lambda moment: moment) if isinstance(at, datetime) else datetime.date
            return [values for values, start, end in versions if day(start) <= at and not (end and day(end) <= at)]
        rows = [row.values for row in silver(parent.rows) if row.values[self.by] == own]
        return self._of(rows, [row[self.start] for row in rows if row[self.start]], at)


@dataclass(frozen=True)
class Contract:
    columns: dict
    key: tuple = ()
    replays: str = "batch"
    sequence_by: str | None = None
    business_day: str | None = None
    ignore_for_replay: tuple = ()
    delete_when: object = None
    lookups: dict = field(default_factory=dict)
    """name: (entity, own column, its column, a function of the Silver rows that match)"""
    dated_lookups: dict = field(default_factory=dict)
    """name: AsOf"""
    needs: dict = field(default_factory=dict)
    """lookup: a function of the row that says whether an amount is empty if that lookup finds nothing"""
    within: tuple | None = None
    """For a full extract, the columns that say what it speaks for."""
    derived: dict = field(default_factory=dict)
    exclude: dict = field(default_factory=dict)
    rules: dict = field(default_factory=dict)
    business_rules: dict = field(default_factory=dict)
    warnings: dict = field(default_factory=dict)

    @property
    def identifying(self):
        return [*self.key, *([self.sequence_by] if self.sequence_by in self.columns else []), *(self.within or ())]


@dataclass(frozen=True)
class Delivery:
    id: str
    batch: str
    arrived_at: datetime
    line: int
    file_bytes: str
    texts: dict
    unreadable: str | None = None
    """The text of a line that could not be read as a record."""
    stands_for: "Delivery | None" = None
    """In a replacement, a delivery of the first file that it replaces."""

    @property
    def ranked_at(self):
        return (self.stands_for or self).arrived_at

    @property
    def arrival(self):
        return self.ranked_at, (self.stands_for or self).batch, self.batch, self.line, self.id


@dataclass
class Ruling:
    """What stands of the decisions on one delivery."""

    decision: str | None = None
    at: int = -1
    reasons: tuple = ()
    repairs: dict = field(default_factory=dict)
    settles: bool = False
    """Whether it was decided while in quarantine."""


@dataclass(eq=False)
class Row:
    delivery: Delivery
    ruling: Ruling
    values: dict = field(default_factory=dict)
    failed: list = field(default_factory=list)
    warnings: list = field(default_factory=list)
    content: tuple = ()
    deletes: bool = False
    outcome: str | None = None
    reason: str | None = None
    related: str | None = None
    contends: bool = False
    replaced: bool = False
    held_by: list = field(default_factory=list)
    """The lookups whose row is in quarantine."""
    found_nothing: list = field(default_factory=list)
    resent: bool = False

    @property
    def status(self):
        return "replaced" if self.replaced else "waived" if self.ruling.decision == "waive" else "open"

    @property
    def id(self):
        return self.delivery.id

    @property
    def arrival(self):
        return self.delivery.arrival

    @property
    def forced(self):
        return self.ruling.decision == "accept"

    def end(self, outcome, reason=None, related=None):
        self.outcome, self.reason, self.related = outcome, reason, related and related.id


def typed(text, type):
    text = (text or "").strip()
    if not text or type == "text":
        return text or None
    if type == "integer":
        return int(text.split(".")[0]) if re.fullmatch(r"-?\d+(\.0+)?", text) else UNFIT
    if decimal := re.fullmatch(r"decimal\((\d+),(\d+)\)", type):
        digits, places = map(int, decimal.groups())
        return Decimal(text) if re.fullmatch(rf"-?\d{{1,{digits - places}}}(\.\d{{1,{places}}})?", text) else UNFIT
    if type == "timestamp":
        return datetime.fromisoformat(text) if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", text) else UNFIT
    return date.fromisoformat(text) if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else UNFIT


def worked_out(sql, values, otherwise):
    try:
        return sql(values)
    except ArithmeticError:
        return otherwise


def grouped(rows, by):
    groups = defaultdict(list)
    for row in rows:
        groups[by(row)].append(row)
    return groups


def silver(rows):
    return [row for row in rows if row.outcome == "accepted"]


class Routing:
    """One entity, routed. `decisions` is a list of lists, each recorded at one instant; `parents` are Routings."""

    def __init__(self, contract, deliveries, decisions=(), parents=None):
        self.contract = contract
        self.closed, self.seen, self.signs = {}, {}, {}
        self.rows = sorted(self._apply(deliveries, decisions), key=lambda row: row.arrival)
        self._read_parents(parents or {})
        self._find_resent()
        for row in self.rows:
            self._screen(row)
        self._follow_decided_repeats()
        for row in self.rows:
            if row.outcome is None and row.failed:
                row.end("quarantined", row.failed[0])
            row.contends = row.outcome is None
        self._versions = self._held_lines = None
        self._decide()

    def _decide(self):
        for record in self._records([row for row in self.rows if row.contends]):
            self._dedup(self._admit(record))
        if self.contract.sequence_by:
            for record in self._records(self.rows):
                for row in record:
                    row.replaced = self._is_overtaken(row, record)

    # Versions

    def _order(self, row):
        return row.values.get(self.contract.sequence_by, 0), row.arrival

    def _is_overtaken(self, row, record):
        if row.contends or row.status != "open" or row.outcome != "quarantined" or self._order(row)[0] is None:
            return False
        return any(other.contends and self._order(other) > self._order(row) for other in record)

    def history(self):
        """Return (row, start, end) for each version of an entity that goes by arrival."""
        if self._versions is None:
            changes = [row for row in self.rows if row.contends and row.reason in (None, "superseded", "deleted")]
            self._versions = [
                (row, row.delivery.ranked_at, after and after.delivery.ranked_at)
                for record in self._records(changes)
                for row, after in pairwise([*record, None])
                if not row.deletes
            ]
        return self._versions

    # Decisions

    def _apply(self, deliveries, decisions):
        rulings, withdrawn = defaultdict(Ruling), {}
        for at, made in ((at, made) for at, together in enumerate(decisions) for made in together):
            if made.decision == "close":
                last = date.fromisoformat(made.details.get("through", str(made.business_day)))
                for day in map(date.fromordinal, range(made.business_day.toordinal(), last.toordinal() + 1)):
                    self.closed[day], self.signs[day] = at, made.details.get("signs", "").split()
            elif made.decision == "reopen":
                del self.closed[made.business_day]
            elif made.decision == "saw":
                for batch in (made.batch_id, *made.details.get("also", "").split()):
                    self.seen.setdefault(batch, at)
            elif made.decision == "adjust":
                continue
            elif made.raw_row_id is None:
                withdrawn[made.batch_id] = at if made.decision == "withdraw" else -1
            elif made.decision == "undo":
                rulings[made.raw_row_id] = Ruling(at=at)
            else:
                ruling = rulings[made.raw_row_id]
                ruling.decision, ruling.at, ruling.reasons = made.decision, at, tuple((made.reason or "").split())
                ruling.repairs |= made.details or {}
                ruling.settles |= made.decision in ("waive", "accept") or bool(made.reason)
        self.withdrawn_ids = {id for id, ruling in rulings.items() if ruling.decision == "withdraw"}
        for delivery in deliveries:
            ruling = rulings[delivery.id]
            if withdrawn.get(delivery.batch, -1) > ruling.at:
                ruling = Ruling("withdraw", withdrawn[delivery.batch], repairs=ruling.repairs)
            yield Row(delivery, ruling)

    def _find_resent(self):
        """A line with the content of an earlier one that is withdrawn by its id. `replays: line` counts the copies."""

        def forms(row):
            """Its content as it came, and last as it is now."""
            came = row.delivery.unreadable or self._content(row.delivery.texts)
            return [came, self._content(row.delivery.texts | row.ruling.repairs)] if row.ruling.repairs else [came]

        def numbered(contents):
            copies = Counter()
            for content, row in contents:
                copies[row.delivery.batch, content] += not self.contract.key and self.contract.replays == "line"
                yield (content, copies[row.delivery.batch, content]), row

        gone = ((content, row) for row in self.rows if row.id in self.withdrawn_ids for content in set(forms(row)))
        withdrawn = dict(reversed(list(numbered(gone))))
        for content, row in numbered((forms(row)[-1], row) for row in self.rows):
            first = withdrawn.get(content)
            if first and first.arrival < row.arrival and row.ruling.decision not in ("accept", "repair"):
                row.resent = bool(self.contract.key) or first.delivery.batch != row.delivery.batch

    def held_lines(self):
        """The open lines of the quarantine that a lookup would find: those whose key has no accepted version."""

        def key(row):
            return tuple(row.values[name] for name in self.contract.key)

        if self._held_lines is None:
            kept = {key(row) for row in silver(self.rows) if self.contract.key}
            rows = (row for row in self.rows if row.outcome == "quarantined" and row.status == "open")
            self._held_lines = [
                row for row in rows if row.reason != "malformed_row" and not row.deletes and key(row) not in kept
            ]
        return self._held_lines

    # Steps 1 to 3: what one delivery shows by itself

    def _read_parents(self, parents):
        self.known, self.matches, self.parents = {}, {}, parents
        for name, column in self.contract.columns.items():
            if column.references:
                entity, its, accepted = column.references
                rows = silver(parents[entity].rows) if accepted else parents[entity].rows
                self.known[name] = {row.values[its] for row in rows if row.ruling.decision != "withdraw"}
        for name, (entity, _, its, _) in self.contract.lookups.items():
            self.matches[name] = grouped((row.values for row in silver(parents[entity].rows)), lambda v, c=its: v[c])

    def _content(self, texts):
        """Typed values, and the text of those that have no type."""
        return tuple(
            (texts[name].strip(), "unfit") if (value := typed(texts.get(name), column.type)) is UNFIT else value
            for name, column in self.contract.columns.items()
            if name not in self.contract.ignore_for_replay
        )

    def _screen(self, row):
        contract, ruling, values = self.contract, row.ruling, row.values
        texts = row.delivery.texts | ruling.repairs
        read = {name: typed(texts.get(name), column.type) for name, column in contract.columns.items()}
        values |= {name: None if value is UNFIT else value for name, value in read.items()}
        for name, (entity, own, its, summarise) in contract.lookups.items():
            found = [] if values[own] is None else self.matches[name].get(values[own], [])
            held = [other.values[its] for other in self.parents[entity].held_lines() if values[own] is not None]
            values[name] = summarise(found)
            row.held_by += [name] * (values[own] in held)
            row.found_nothing += [name] * (not found)
        for name, lookup in contract.dated_lookups.items():
            at = row.delivery.arrived_at if lookup.at == "_arrived_at" else values[lookup.at]
            read[name] = found = lookup.in_force(self.parents[lookup.to], values[lookup.by], at)
            values[name] = found[0][lookup.reads] if len(found) == 1 else None
            row.held_by += [name] * lookup.is_held(self.parents[lookup.to], values[lookup.by], at)
        for name, derive in contract.derived.items():
            read[name] = worked_out(derive, values, UNFIT)
            values[name] = None if read[name] is UNFIT else read[name]
        row.content = self._content(texts)
        row.deletes = bool(contract.delete_when and contract.delete_when(values))

        if row.delivery.unreadable and not ruling.repairs:
            row.failed, skipped = ["malformed_row"], None
        else:
            self._validate(row, read)
            skipped = next((name for name, meets in contract.exclude.items() if meets(values)), None)
        row.failed += ["withdrawn_before"] * row.resent
        if ruling.decision == "withdraw":
            row.end("excluded", "withdrawn")
        elif ruling.decision == "waive":
            row.end("quarantined", (row.failed or ruling.reasons)[0])
        elif skipped:
            row.end("excluded", skipped)

    def _validate(self, row, read):
        contract = self.contract

        overruled = []

        def standing(names):
            names = list(names)
            overruled.extend(name for name in names if row.forced and name in row.ruling.reasons)
            return [name for name in names if name not in overruled]

        def failing(rules):
            return [name for name, holds in rules.items() if not worked_out(holds, row.values, False)]

        names = [name for name in contract.columns if not row.deletes or name in contract.identifying]
        row.failed = standing(fault for name in names for fault in self._column_faults(name, read[name]))
        if not row.deletes:
            dated, held = contract.dated_lookups, [f"held_{name}" for name in row.held_by]
            if self._closed_at(row) < inf and self._seen_by(row, self._closed_at(row)):
                overruled += held
            else:
                row.failed += standing(held)
            row.failed += standing(f"several_{name}" for name in dated if len(read[name]) > 1)
            needed = [name for name in row.found_nothing if name in contract.needs and contract.needs[name](row.values)]
            row.failed += standing(f"missing_{name}" for name in needed)
            row.failed += standing(f"missing_{name}" for name in dated if dated[name].required and not read[name])
            row.failed += [f"invalid_{name}" for name in contract.derived if read[name] is UNFIT]
            row.failed += standing(failing(contract.rules))
            row.failed = row.failed or standing(failing(contract.business_rules))
            row.warnings = failing(contract.warnings) + overruled

    def _column_faults(self, name, value):
        contract, column = self.contract, self.contract.columns[name]
        if value is UNFIT:
            yield f"invalid_{name}"
        elif value is None:
            if column.required or name in [*contract.identifying, contract.business_day]:
                yield f"missing_{name}"
        else:
            if column.max is not None and value > column.max:
                yield f"out_of_range_{name}"
            if column.values and value not in column.values:
                yield f"unexpected_{name}"
            if column.references and value not in self.known[name]:
                yield f"unknown_{name}"

    def _follow_decided_repeats(self):
        """The undecided repeats of a delivery that was decided in quarantine, as they came, are its exact replays.

        So are the later repeats of any repaired one, or a resend would bring the mistake back. Under `arrival` a valid
        repeat may be a change back, so it counts unless it comes next.
        """

        def as_it_came(row):
            return row.delivery.unreadable or self._content(row.delivery.texts)

        for repeats in self._identical([row for row in self.rows if row.reason != "withdrawn"], as_it_came):
            leaders = [row for row in repeats if row.ruling.decision]
            for row in repeats:
                if leaders and row.outcome is None and row not in leaders:
                    resent = row.arrival > leaders[0].arrival and self.contract.sequence_by != "arrival"
                    if row.failed or resent or any(leader.ruling.settles for leader in leaders):
                        row.end("excluded", "exact_replay", leaders[0])

    def _identical(self, rows, content):
        """Group the deliveries that repeat each other."""
        if self.contract.key:
            return grouped(rows, content).values()
        if self.contract.replays == "batch":
            return grouped(rows, lambda row: (row.delivery.file_bytes, row.delivery.line)).values()
        copies = Counter()

        def nth_copy(row):
            copies[row.delivery.batch, content(row)] += 1
            return content(row), copies[row.delivery.batch, content(row)]

        return grouped(rows, nth_copy).values()

    def _records(self, rows):
        if self.contract.key:
            return grouped(rows, lambda row: tuple(row.values[name] for name in self.contract.key)).values()
        return self._identical(rows, lambda row: row.content)

    # Step 4: closed periods

    def _closed_at(self, row):
        return self.closed.get(row.values.get(self.contract.business_day), inf)

    def _seen_by(self, row, instant):
        return self.seen.get(row.delivery.batch, inf) <= instant

    def _held(self, ranked):
        """The deliveries of a record that are late, or would take a closed day's place."""
        held = {row for row in ranked if not row.forced and not self._seen_by(row, self._closed_at(row))}
        in_time = [row for row in ranked if row not in held]
        for place, row in enumerate(in_time):
            closed_at = self._closed_at(row)
            above = in_time[:place]
            if closed_at < inf and not row.deletes and not any(self._seen_by(other, closed_at) for other in above):
                held |= {other for other in above if not other.forced}
        return {row for row in held if not self._keeps_what_was_signed(row, ranked, held)}

    def _keeps_what_was_signed(self, row, ranked, held):
        """Whether it is a version that has all the signed values of the next one below it that is not held."""
        contract, day = self.contract, row.values.get(self.contract.business_day)
        before = next((other for other in ranked[ranked.index(row) + 1 :] if other not in held), None)
        if not (before and day in self.closed) or row.deletes or before.deletes:
            return False
        signs = [contract.business_day if name == "business_day" else name for name in self.signs[day]]
        has_versions = contract.sequence_by or contract.within is not None
        is_all_signed = {*contract.columns} - {*contract.ignore_for_replay} <= {*signs}
        return bool(has_versions and signs and not is_all_signed) and all(
            row.values[name] == before.values[name] for name in signs
        )

    def _admit(self, record):
        """End the deliveries of a record that are held, and return the others."""
        held = self._held(self._ranked(record))
        admitted = [row for row in record if row not in held]
        for row in held:
            if self.contract.sequence_by == "arrival":
                before = [other for other in admitted if other.arrival < row.arrival]
                repeatable = before[-1:] + ([self._by_arrival(admitted)[0]] if admitted else [])
            else:
                repeatable = self._ranked(admitted)
            twin = next((other for other in repeatable if self._alike(row, other)), None)
            row.end(*(("excluded", "exact_replay", twin) if twin else ("quarantined", "period_closed")))
        return admitted

    # Step 5: dedup

    def _alike(self, row, other):
        return not self.contract.key or row.content == other.content

    def _sequence(self, row):
        return row.values[self.contract.sequence_by] if self.contract.sequence_by else 0

    def _ranked(self, record):
        """A record's deliveries, given in arrival order, by their claim to decide."""
        if self.contract.sequence_by == "arrival":
            return record[::-1]
        return sorted(record, key=lambda row: (-self._sequence(row), -row.ruling.at if row.forced else 1))

    def _dedup(self, record):
        if record:
            decider, endings = (self._by_arrival if self.contract.sequence_by == "arrival" else self._by_rank)(record)
            for row, ending in endings.items():
                row.end(*ending)
            decider.end(*(("excluded", "deleted") if decider.deletes else ("accepted",)))

    def _by_arrival(self, record):
        def is_resent(row, before):
            came = before.ruling.decision and not before.delivery.unreadable and self._content(before.delivery.texts)
            return row.content == before.content or (row.content == came and not (row.ruling.decision or row.deletes))

        repeats = {row: before for before, row in pairwise(record) if is_resent(row, before)}
        decider = [row for row in record if row not in repeats][-1]
        return decider, {
            row: ("excluded", "exact_replay", repeats[row]) if row in repeats else ("excluded", "superseded", decider)
            for row in record
        }

    def _by_rank(self, record):
        ranked = self._ranked(record)
        decider = ranked[0]
        highest = [row for row in record if self._sequence(row) == self._sequence(decider)]
        endings = {}
        for row in record:
            first = next(other for other in (ranked if row in highest else record) if self._alike(row, other))
            if row in highest and self._alike(row, decider):
                endings[row] = ("excluded", "exact_replay", decider)
            elif (row is highest[0] or row.forced) if row in highest else row is first:
                endings[row] = ("excluded", "superseded", decider)
            elif row not in highest or self._alike(row, highest[0]):
                endings[row] = ("excluded", "exact_replay", first)
            else:
                endings[row] = ("quarantined", "key_conflict", decider)
        return decider, endings
