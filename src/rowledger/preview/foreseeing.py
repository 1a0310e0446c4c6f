"""Routing the working tree's deliveries beside the stored ones, in relations that end with the connection."""

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

from rowledger.contracts.contract import find_contract
from rowledger.contracts.entities import Entity, compile_entities
from rowledger.contracts.files import find_written
from rowledger.contracts.holes import jinja
from rowledger.contracts.variables import Variables
from rowledger.decisions.assumed import assume_all
from rowledger.findings import open_ones
from rowledger.generating.compiled import compiled_contract
from rowledger.inspection.findings import read_findings
from rowledger.inspection.freshness import recorded_decisions
from rowledger.preview.comparing import Stored, built, line_changes, moves, report_changes
from rowledger.preview.matches import match_moves
from rowledger.project import Project
from rowledger.warehouse import Warehouse, open_warehouse
from rowledger.wording import Json


def read_preview(project: Project, wanted: Sequence[str], *, target: str | None = None) -> Json:
    for name in wanted:
        find_contract(project, name)
    entities = compile_entities(find_written(project), Variables(project, target=target))
    if not entities:
        return {"entities": []}
    with open_warehouse(project, target) as warehouse:
        for entity in entities.values():
            warehouse.call("_take_unsynced", jinja(compiled_contract(entity, entities, project.root)))
        if (decisions := recorded_decisions(project)) is not None:
            assume_all(warehouse, decisions)
        found = _Preview(warehouse, entities, wanted or list(entities)).entities()
    return {"entities": [found[name] for name in entities if name in (wanted or entities)]}


class _Preview:
    def __init__(self, warehouse: Warehouse, entities: Mapping[str, Entity], wanted: Sequence[str]) -> None:
        self._warehouse = warehouse
        parents: dict[str, list[str]] = {}
        declared = (match for entity in entities.values() for match in entity.matches.values())
        self._matches = [match for match in declared if set(match["entity"].values()) & set(wanted)]
        self._wanted = wanted
        waiting = [*wanted, *(side for match in self._matches for side in match["entity"].values())]
        while waiting:
            name = waiting.pop()
            parents[name] = [*entities[name].silver_parents, *warehouse.call("_sources", name)["entities"]]
            waiting += [parent for parent in parents[name] if parent not in parents]
        self._routed = list(TopologicalSorter(parents).static_order())
        referred = (parent for name in self._routed for parent in entities[name].bronze_parents)
        self._taken_in = list(dict.fromkeys([*self._routed, *referred]))
        self._changed: set[str] = set()
        """The models that a build would write."""
        self._stored_staging: dict[str, Any] = {}
        self._sources = {name: warehouse.call("_sources", name) for name in self._routed}
        self._stale = {name for name, lineage in self._sources.items() if warehouse.call("_stale_tables", lineage)}
        """The entities whose `from` was built before a Silver that it reads last changed."""

    def entities(self) -> dict[str, Json]:
        stored = {name: Stored.find(self._warehouse, name) for name in self._routed}
        self._stand_in_for_the_unbuilt()
        self._changed = {f"stg_{name}" for name in self._routed if not self._is_current(name, stored[name])}
        for name in self._taken_in:
            self._take_in(name)
        found: dict[str, Json] = {}
        for name in self._routed:
            found[name] = self._entity(name, stored[name]) | {"matches": []}
        for match in self._matches:
            self._match(match, found[next(side for side in match["entity"].values() if side in self._wanted)])
        return found

    def _match(self, compiled: Json, entity: Json) -> None:
        """Add a match to what is told of one of its sides, and its summary to that one's reports."""
        warehouse, name = self._warehouse, compiled["name"]
        stored, published = built(warehouse, f"match_{name}"), built(warehouse, f"published_{name}")
        match = warehouse.call("_match_terms", compiled["entity"]["own"], name)
        fresh = self._stand_in(f"match_{name}", warehouse.call("_matching_to_read", match), kept=True)
        self._stand_in(f"gold_{name}", warehouse.call("_match_summary", fresh), kept=True)
        moved = match_moves(warehouse, name, stored)
        entity["matches"].append(moved)
        lines = line_changes(warehouse, name, ["business_day", "_side", "_status"], published)
        entity["reports"].append(lines | {"measures": [moved["gap"]]})

    def _stand_in_for_the_unbuilt(self) -> None:
        """A contract that was never synced has no models, so its Bronze is an empty stand-in."""
        warehouse = self._warehouse
        for name in self._taken_in:
            if name not in warehouse.entities() or not warehouse.exists(f"bronze_{name}"):
                self._stand_in_empty(f"bronze_{name}", warehouse.call("_bronze_columns"))
        for table in [] if warehouse.entities() else warehouse.call("_record_tables"):
            self._stand_in_empty(table, warehouse.call("_record_columns", table))

    def _stand_in_empty(self, model: str, columns: Mapping[str, str]) -> None:
        nulls = ", ".join(f"cast(null as {kind}) as {self._warehouse.quote(name)}" for name, kind in columns.items())
        self._stand_in(model, f"select {nulls} where false", prefix="empty")

    def _is_current(self, name: str, stored: Stored) -> bool:
        warehouse, contract = self._warehouse, self._warehouse.contract(name)
        if not stored.staging or any(parent not in warehouse.entities() for parent in contract["silver_parents"]):
            return False
        state = warehouse.call("_state", stored.staging)
        silver = warehouse.call("_state", warehouse.relation(f"silver_{name}"))
        follows = silver == warehouse.call("_following_state", name, None)
        return bool(follows and state | warehouse.call("_wanted_state", contract) == state)

    def _take_in(self, name: str) -> None:
        warehouse = self._warehouse
        contract, taken = warehouse.contract(name), warehouse.call("_empty_batches", name)
        intake = warehouse.call("_next_intake", contract, True, warehouse.call("_speaking_extracts", contract))
        columns = [*warehouse.call("_bronze_columns"), *intake["headers"]]
        held = list(warehouse.columns(f"bronze_{name}"))
        if intake["offered"]["files"] or intake["offered"]["new"] or set(columns) - set(held):
            kept = ", ".join(warehouse.call("_or_null", columns, held))
            bronze, new = warehouse.relation(f"bronze_{name}"), self._temporary(f"new_{name}", intake["sql"], kept=True)
            self._stand_in(
                f"bronze_{name}", f"select {kept} from {bronze} union all select {warehouse.names(columns)} from {new}"
            )
            warehouse.call("_noted", "decided").pop(name, None)
            self._changed.add(f"bronze_{name}")
        warehouse.call("_facts", warehouse.relation(f"bronze_{name}"))["empty"] = intake["offered"]["empty"]
        if intake["offered"]["empty"] != taken:
            self._changed.add(f"bronze_{name}")

    def _entity(self, name: str, stored: Stored) -> Json:
        warehouse, contract = self._warehouse, self._warehouse.contract(name)
        reads = [f"stg_{parent}" for parent in (name, *contract["silver_parents"])]
        reads += [f"bronze_{parent}" for parent in (name, *contract["bronze_parents"])]
        if routed := bool(self._changed.intersection(reads)):
            self._route(contract)
        reports = []
        for report in contract["reports"].values():
            summed = warehouse.call(
                "_summed",
                warehouse.relation(f"silver_{name}"),
                warehouse.call("_names", report["grain"]),
                report["measures"],
            )
            self._stand_in(f"gold_{report['name']}", summed, kept=True)
            reports.append(report_changes(warehouse, contract, report, stored))
        self._stored_staging[name] = stored.staging or warehouse.relation(f"stg_{name}")
        findings = open_ones(read_findings(warehouse, name, ["hold", "review"], preview=self._stored_staging))
        held_by = [one.name for one in findings if one.level == "hold"]
        changed = "closed_days_unchanged" in held_by
        closed = (
            warehouse.call("_closed_day_changes", contract, self._stored_staging[name])["changes"] if changed else []
        )
        return {
            "entity": name,
            "stored_deliveries": stored.deliveries(warehouse),
            "held_by": held_by,
            "findings": [one.as_json() for one in findings],
            "closed_days": sorted({change["business_day"] for change in closed}),
            "closed_day_changes": closed,
            "moves": moves(warehouse, name, stored) if routed else [],
            "reports": reports,
            "not_previewed": self._not_previewed(name),
            "left_out": [
                file
                for key in ("source", "calendar")
                for file in (warehouse.call("_unloaded_seeds", contract[key]["node"]) if contract[key] else [])
            ],
        }

    def _not_previewed(self, name: str) -> list[str]:
        """The entities whose changes reach this one through the user's models, which a preview does not run."""
        found = []
        for member in (name, *self._warehouse.ancestors(name)):
            sources = self._sources[member]["entities"]
            found += [source for source in sources if member in self._stale or f"stg_{source}" in self._changed]
        return list(dict.fromkeys(found))

    def _route(self, contract: Json) -> None:
        warehouse, name = self._warehouse, contract["entity"]
        if any(warehouse.call("_decided", name).values()):
            warehouse.call("_refuse_bad_decisions", contract)
        routing = warehouse.call("_routing_to_read", contract, None, f"preview_{name}")
        staging, silver = self._stand_in(f"stg_{name}", routing, kept=True), warehouse.names(contract["silver_columns"])
        self._stand_in(f"silver_{name}", f"select {silver} from {staging} where _outcome = 'accepted'")
        self._changed.add(f"stg_{name}")

    def _temporary(self, name: str, sql: str, *, kept: bool) -> str:
        self._warehouse.call("_make_temporary", f"rowledger_preview_{name}", sql, kept)
        return self._warehouse.quote(f"rowledger_preview_{name}")

    def _stand_in(self, model: str, sql: str, *, kept: bool = False, prefix: str = "next") -> Any:
        self._temporary(f"{prefix}_{model}", sql, kept=kept)
        return self._warehouse.call("_stand_in", model, f"rowledger_preview_{prefix}_{model}")
