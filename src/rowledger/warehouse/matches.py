"""A match: its terms and findings as it was built, and its items as they would be with the present decisions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from typing import cast

from rowledger import Json
from rowledger.findings import Finding
from rowledger.warehouse.contract import MatchTerms
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span
from rowledger.warehouse.session import Session

STATUSES = ("agreed", "within_tolerance", "differs", "ambiguous", "counterpart_held", "unmatched")
OPEN = STATUSES[2:]
ITEM = "coalesce('pair ' || _match_id, _side || ' ' || raw_row_id)"
"""SQL for what tells items apart. An item is a pair, or a record that has none."""
SIGNED = "case when _side = 'own' then _amount else -_amount end"
"""SQL for what a record adds to the gap."""


@dataclass(frozen=True)
class MatchState:
    session: Session
    owner: str
    """The entity whose contract has it."""
    name: str

    @cached_property
    def terms(self) -> MatchTerms:
        return self.session.ask(MatchTerms, "_match_terms", self.owner, self.name)

    @property
    def sides(self) -> dict[str, EntityState]:
        return {side: EntityState(self.session, entity) for side, entity in self.terms.entity.items()}

    @property
    def subjects(self) -> list[str]:
        """All whose decisions bear on it."""
        return [*self.terms.entity.values(), self.terms.subject]

    def side_of(self, entity: str) -> str:
        return "own" if entity == self.owner else "theirs"

    @property
    def is_built(self) -> bool:
        return self.session.exists(f"match_{self.name}")

    @property
    def is_current(self) -> bool:
        """Whether match_<name> was made from the present Silvers and the built decisions."""
        return bool(all(self.terms.types.values()) and self.session.call("_match_is_current", self.terms))

    def changed_pairs(self) -> Finding | None:
        """The hold on its signed pairs, which can also be asked of a stand-in."""
        found = self.session.call("_finding", self.owner, f"closed_pairs_unchanged:{self.name}")
        return Finding.of(cast(Json, found)) if found else None

    def findings(self, **scope: Sequence[str]) -> list[Finding]:
        """The scope may have `levels` and `days`."""
        return list(map(Finding.of, self.session.ask(list[Json], "_match_findings", self.terms, scope)))


def match_entities(session: Session) -> dict[str, tuple[str, str]]:
    """For each match that has models, the entity whose contract has it and the other."""
    matches = session.ask(dict[str, Json], "_nodes_by_match")
    return {name: (about["entity"], about["other"]) for name, about in matches.items()}


def matches_of(entity: EntityState) -> list[MatchState]:
    """The matches that have the entity on either side."""
    found = match_entities(entity.session).items()
    return [MatchState(entity.session, sides[0], name) for name, sides in found if entity.name in sides]


def changed_pair_days(match: MatchState) -> dict[str, list[str]]:
    """By entity, the closed days whose signed pairs the match no longer has as they were."""
    found: dict[str, list[str]] = {}
    if sql := match.session.call("_changed_pairs", match.terms):
        for entity, day in match.session.stream(f"select distinct entity, day from ({sql}) as changed order by 1, 2"):
            found.setdefault(entity, []).append(day)
    return found


@dataclass(frozen=True)
class Record:
    side: str
    entity: str
    raw_row_id: str
    business_day: str | None
    amount: str | None
    status: str
    passed: str | None
    match_id: str | None
    difference: str | None
    decision: str | None
    settled: str | None
    item: str

    def __str__(self) -> str:
        return f"{self.entity} {self.raw_row_id}"


Items = list[list[Record]]


@dataclass(frozen=True)
class OpenItems:
    match: str
    count: int
    """How many items were chosen, whatever the limit."""
    columns: list[tuple[str, str]]
    """(entity, column) for those that help to find a record: its key, and what the passes compare."""
    records: list[Json]


class Matched:
    """A match, worked out from the built Silvers into a temporary relation. Make it inside a `WhatIf`."""

    def __init__(self, match: MatchState, *, is_made: bool = False) -> None:
        """With `is_made`, it is read from what stands in for its table in `next_build`."""
        self.match, self._session = match, match.session
        if is_made:
            matched = self._session.table(f"match_{match.name}")
        else:
            self._session.call("_expect_matchable", match.terms)
            matched = f"({self._session.sql('_matching_to_read', match.terms)})"
        sql = f"select *, {ITEM} as _item from {matched} as matched"
        self.table = self._session.temporary(f"rowledger_matched_{match.name}", sql)

    def items_with_ids(self, ids: Sequence[str]) -> Items:
        return self._items(f"raw_row_id in ({self._session.literals(ids)})")

    def items_with(self, records: Sequence[Record]) -> Items:
        names = self._session.literals(f"{record.side} {record.raw_row_id}" for record in records)
        return self._items(f"_side || ' ' || raw_row_id in ({names})")

    def items_of(self, span: Span) -> Items:
        return self._items(span.holds_sql())

    def items_on(self, days: Sequence[str]) -> Items:
        return self._items(f"cast(business_day as string) in ({self._session.literals(days)})")

    def _items(self, condition: str) -> Items:
        """The whole items that have a record which meets the condition, by day."""
        sql = f"""
            select
                _side as side, {self._entity_sql()} as entity, raw_row_id, cast(business_day as string) as business_day,
                cast(_amount as string) as amount, _status as status, _pass as passed, _match_id as match_id,
                cast(_difference as string) as difference, _decision as decision, _settled as settled, _item as item
            from {self.table}
            where _item in (select _item from {self.table} where {condition})
            order by business_day nulls last, _side, raw_row_id
        """
        found: dict[str, list[Record]] = {}
        for record in starmap(Record, self._session.stream(sql)):
            found.setdefault(record.item, []).append(record)
        return list(found.values())

    def _entity_sql(self) -> str:
        return "case when _side = 'own' then '{own}' else '{theirs}' end".format(**self.match.terms.entity)

    def has_lapsed_decisions(self) -> bool:
        return bool(self._session.call("_lapsed_decisions", self.match.terms, self.table))

    def open_items(self, *, status: str | None, waived: bool, limit: int | None) -> OpenItems:
        """The oldest first."""
        session, terms = self._session, self.match.terms
        chosen = f"_status in ({session.literals([status] if status else OPEN)})"
        chosen += "" if waived else " and _settled is distinct from 'waived'"
        shown = {
            side: session.typed({name: terms.types[side][name] for name in self._shown(side)}) for side in terms.entity
        }
        columns = [(side, name) for side, names in shown.items() for name in names]
        values = [
            f"{side}_records.{session.quote(name)} as {session.quote(f'{side}.{name}')}" for side, name in columns
        ]
        joins = [
            f"left join {entity.table('silver')} as {side}_records "
            f"on matched._side = '{side}' and matched.raw_row_id = {side}_records.raw_row_id"
            for side, entity in self.match.sides.items()
        ]
        rows = session.rows(f"""
            with chosen as (
                select
                    _item, count(*) over () as _all,
                    row_number() over (order by min(business_day) nulls last, _item) as _number
                from {self.table} where {chosen} group by _item
            )
            select
                _all, _number as item, _status as status, _side as side, {self._entity_sql()} as entity,
                matched.raw_row_id, cast(matched.business_day as string) as business_day,
                _amount as amount, _difference as difference, _pass as pass, _settled as settled, {", ".join(values)}
            from {self.table} as matched
            inner join chosen on matched._item = chosen._item
            {" ".join(joins)}
            {f"where _number <= {limit}" if limit else ""}
            order by _number, _side, matched.raw_row_id
        """)
        records = [
            {name: value for name, value in row.items() if name != "_all" and "." not in name}
            | {"values": {name: kind.plain(row[f"{row['side']}.{name}"]) for name, kind in shown[row["side"]].items()}}
            for row in rows
        ]
        named = [(terms.entity[side], name) for side, name in columns]
        return OpenItems(self.match.name, rows[0]["_all"] if rows else 0, named, records)

    def _shown(self, side: str) -> list[str]:
        names = list(self.match.sides[side].contract.key)
        for one in self.match.terms.passes:
            names += [*(one.by if side == "own" else one.by.values()), *([one.window[side]] if one.window else [])]
        return names
