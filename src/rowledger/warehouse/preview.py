"""A whole build on temporary relations that stand in for its tables. Ask it inside a `WhatIf`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from graphlib import TopologicalSorter

from rowledger import Json
from rowledger.findings import Finding, open_ones
from rowledger.warehouse import Warehouse, diff
from rowledger.warehouse.balances import BalanceState, balances_of
from rowledger.warehouse.diff import Stored, Table
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.findings import read_findings
from rowledger.warehouse.matches import MatchState
from rowledger.warehouse.periods import DayChange, closed_day_changes
from rowledger.warehouse.seals import Adjustment, read_books


@dataclass(frozen=True)
class EntityPreview:
    """docs/reference/json.md explains the fields."""

    entity: str
    stored_deliveries: int
    held_by: list[str]
    findings: list[Finding]
    closed_days: list[str]
    closed_day_changes: list[DayChange]
    moves: list[diff.Move]
    reports: list[diff.ReportChanges]
    adjustments: list[Adjustment]
    matches: list[diff.MatchChanges]
    not_previewed: list[str]
    left_out: list[str]

    @property
    def changes_anything(self) -> bool:
        moves = self.moves or any(match.moves for match in self.matches)
        lines = any(report.lines_changed for report in self.reports)
        return bool(moves or lines or self.closed_days or self.not_previewed)


def preview_build(
    warehouse: Warehouse, wanted: Sequence[str], matches: dict[str, tuple[str, str]]
) -> list[EntityPreview]:
    """What a build would change in each `wanted` entity. `matches` has their matches, each with its two sides."""
    build = _Build(warehouse, [*wanted, *(side for sides in matches.values() for side in sides)])
    found = build.entities()
    for name, sides in matches.items():
        shown_with = found[next(side for side in sides if side in wanted)]
        build.add_match(MatchState(warehouse.session, sides[0], name), shown_with)
    return [found[name] for name in wanted]


@contextmanager
def next_build(
    warehouse: Warehouse, wanted: Sequence[str], matches: dict[str, tuple[str, str]]
) -> Iterator[list[EntityPreview]]:
    """Inside `with`, these entities and matches are read as the next build would make them."""
    try:
        yield preview_build(warehouse, wanted, matches)
    finally:
        warehouse.session.call("_forget_stand_ins")


@contextmanager
def next_routing(warehouse: Warehouse, wanted: Sequence[str]) -> Iterator[None]:
    """The same as far as Silver, with nothing compared or checked."""
    try:
        _Build(warehouse, list(wanted)).route()
        yield
    finally:
        warehouse.session.call("_forget_stand_ins")


class _Build:
    def __init__(self, warehouse: Warehouse, wanted: list[str]) -> None:
        self._warehouse, self._session = warehouse, warehouse.session
        self._lineage: dict[str, Json] = {}
        parents: dict[str, list[str]] = {}
        while wanted:
            entity = warehouse.entity(wanted.pop())
            self._lineage[entity.name] = self._session.ask(Json, "_sources", entity.name)
            read = [*entity.contract.silver_parents, *entity.contract.stating]
            parents[entity.name] = [*read, *self._lineage[entity.name]["entities"]]
            wanted += [parent for parent in parents[entity.name] if parent not in parents]
        self._routed = list(map(warehouse.entity, TopologicalSorter(parents).static_order()))
        self._stale = {name for name, its in self._lineage.items() if self._session.call("_stale_tables", its)}
        """The entities whose `from` was built before a Silver that it reads last changed."""
        self._changed: set[str] = set()
        """The models that a build would write."""
        self._stored_staging: dict[str, object] = {}

    def entities(self) -> dict[str, EntityPreview]:
        stored = {entity: Stored.find(entity) for entity in self._routed}
        self._take_batches()
        return {entity.name: self._entity(entity, tables) for entity, tables in stored.items()}

    def route(self) -> None:
        self._take_batches()
        for entity in filter(self._is_reached, self._routed):
            self._route(entity)

    def _take_batches(self) -> None:
        session, synced = self._session, self._session.entities()
        read = dict.fromkeys(name for one in self._routed for name in (one.name, *one.contract.bronze_parents))
        # A contract that was never synced has no models, so its Bronze is an empty stand-in.
        for name in (name for name in read if not session.is_built(f"bronze_{name}")):
            self._stand_in_empty(f"bronze_{name}", session.ask(dict[str, str], "_bronze_columns"))
        for table in [] if synced else session.ask(list[str], "_record_tables"):
            self._stand_in_empty(table, session.ask(dict[str, str], "_record_columns", table))
        for entity in self._routed:
            can_be_current = session.is_built(f"stg_{entity.name}") and {*entity.contract.silver_parents} <= {*synced}
            if not (
                can_be_current and entity.silver_is_current and session.call("_staging_is_current", entity.contract)
            ):
                self._changed.add(f"stg_{entity.name}")
        self._changed |= {f"bronze_{name}" for name in read if session.call("_assume_intake", name)}

    def _is_reached(self, entity: EntityState) -> bool:
        reads = [f"stg_{parent}" for parent in (entity.name, *entity.contract.silver_parents)]
        reads += [f"bronze_{parent}" for parent in (entity.name, *entity.contract.bronze_parents)]
        return not self._changed.isdisjoint(reads)

    def add_match(self, match: MatchState, preview: EntityPreview) -> None:
        """How its records would move, and how its published lines would change."""
        session, name = self._session, match.name
        stored, published = Table.find(session, f"match_{name}"), Table.find(session, f"published_{name}")
        self._stand_in(f"match_{name}", session.sql("_matching_to_read", match.terms))
        lines = self._lines(name, session.sql("_match_summary", match.terms))
        if (changed := match.changed_pairs()) and changed.failing_rows:
            preview.findings.append(changed)
            preview.held_by.append(changed.name)
        preview.matches.append(moves := diff.match_moves(session, name, stored))
        grain = ["business_day", "_side", "_status"]
        preview.reports.append(diff.line_changes(session, name, grain, published, lines, [moves.gap]))

    def _entity(self, entity: EntityState, stored: Stored) -> EntityPreview:
        session, contract, name = self._session, entity.contract, entity.name
        real_staging = session.relation(f"stg_{name}") if stored.staging else None
        if is_routed_again := self._is_reached(entity):
            self._route(entity)
        for report in contract.reports.values():
            self._stand_in(f"gold_{report.name}", session.sql("_report_sql", report, entity.table("silver")))
        for balance in balances_of(entity):
            self._stand_in(f"rowledger_stated_{balance.name}", self._query(balance, "_stated_sql"))
            self._stand_in(f"balance_{balance.name}", self._query(balance, "_balance_sql"))
        self._stored_staging[name] = real_staging or session.relation(f"stg_{name}")
        findings = open_ones(read_findings(entity, ["hold", "review"], preview=self._stored_staging))
        held_by = [one.name for one in findings if one.level == "hold"]
        closed = closed_day_changes(entity, self._stored_staging[name]) if "closed_days_unchanged" in held_by else []
        # While a change to closed lines holds it, they are shown as a restatement would publish them.
        as_signed = not any(hold.startswith(("closed_days_unchanged", "published_balance")) for hold in held_by)
        reports = [
            diff.report_changes(
                entity, report, stored, self._lines(one, session.sql("_report_lines", contract, report, as_signed))
            )
            for one, report in contract.reports.items()
        ]
        reports += [
            diff.balance_changes(one, stored.published[one.name], self._lines(one.name, one.sql("_balance_lines")))
            for one in balances_of(entity)
        ]
        nodes = [read["node"] for read in (contract.source, contract.calendar) if read]
        return EntityPreview(
            entity=name,
            stored_deliveries=stored.deliveries,
            held_by=held_by,
            findings=findings,
            closed_days=sorted({change.business_day for change in closed}),
            closed_day_changes=closed,
            moves=diff.outcome_moves(entity, stored) if is_routed_again else [],
            reports=reports,
            adjustments=self._new_adjustments(entity),
            matches=[],
            not_previewed=self._not_previewed(entity),
            left_out=[file for node in nodes for file in session.ask(list[str], "_unloaded_seeds", node)],
        )

    def _query(self, balance: BalanceState, macro: str) -> str:
        return self._session.sql("_as_subquery", balance.sql(macro), f"preview{macro}_{balance.name}")

    def _not_previewed(self, entity: EntityState) -> list[str]:
        """The entities whose changes reach this one through the user's models, which a preview does not run."""
        found = []
        for member in (entity, *entity.ancestors):
            sources = self._lineage[member.name]["entities"]
            found += [source for source in sources if member.name in self._stale or f"stg_{source}" in self._changed]
        return list(dict.fromkeys(found))

    def _route(self, entity: EntityState) -> None:
        session, contract, name = self._session, entity.contract, entity.name
        if any(session.ask(dict[str, str], "_decision_summary", name).values()):
            session.call("_refuse_bad_decisions", contract)
        staging = self._stand_in(f"stg_{name}", session.sql("_routing_to_read", contract, None, f"preview_{name}"))
        silver = f"select {session.names(contract.silver_columns)} from {staging} where _outcome = 'accepted'"
        self._stand_in(f"silver_{name}", silver, materialized=False)
        self._changed.add(f"stg_{name}")

    def _new_adjustments(self, entity: EntityState) -> list[Adjustment]:
        if not (adjustments := read_books(entity).adjustments):
            return []
        with self._warehouse.what_if(None):
            built = {one.seal for one in read_books(entity).adjustments}
        return [one for one in adjustments if one.seal not in built]

    def _lines(self, name: str, sql: str) -> Table:
        """What would be published."""
        query = self._session.sql("_as_subquery", sql, f"preview_lines_{name}")
        self._stand_in(f"lines_{name}", query)
        return Table.of(self._session, f"lines_{name}")

    def _stand_in_empty(self, model: str, columns: dict[str, str]) -> None:
        nulls = ", ".join(f"cast(null as {kind}) as {self._session.quote(name)}" for name, kind in columns.items())
        self._stand_in(model, f"select {nulls} where false", materialized=False)

    def _stand_in(self, model: str, sql: str, *, materialized: bool = True) -> str:
        self._session.temporary(f"rowledger_preview_{model}", sql, materialized=materialized)
        return self._session.sql("_stand_in", model, f"rowledger_preview_{model}")
