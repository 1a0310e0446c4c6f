"""Finding a match, and working it out as the recorded decisions would have it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowledger.contracts.contract import find_contracts
from rowledger.decisions import seed
from rowledger.decisions.assumed import assume_recorded
from rowledger.errors import UserError, nearest
from rowledger.project import Project
from rowledger.warehouse import Warehouse
from rowledger.wording import Json

STATUSES = ("agreed", "within_tolerance", "differs", "ambiguous", "counterpart_held", "unmatched")
OPEN = STATUSES[2:]
ITEM = "coalesce('pair ' || _match_id, _side || ' ' || raw_row_id)"
"""SQL for what tells items apart. An item is a pair, or a record that has none."""
SIGNED = "case when _side = 'own' then _amount else -_amount end"
"""SQL for what a record adds to the gap."""


def sides_of(project: Project, name: str) -> tuple[str, str]:
    """The entity whose contract has the match, and the other."""
    contracts = find_contracts(project).values()
    found = {match: (one.entity, keys.other) for one in contracts for match, keys in one.keys.matches.items()}
    if name not in found:
        raise UserError(f"No contract has a match '{name}'. {nearest(name, found)}")
    return found[name]


def matches_of(warehouse: Warehouse, entity: str) -> list[Json]:
    """The terms of each match that has the entity on either side."""
    found = warehouse.call("_nodes_by_match").values()
    return [terms(warehouse, one["name"]) for one in found if entity in (one["entity"], one["other"])]


def terms(warehouse: Warehouse, name: str) -> Json:
    if not (about := warehouse.call("_nodes_by_match").get(name)):
        raise UserError(f"The match {name} has no models yet. Run: dbt build")
    match: Json = warehouse.call("_match_terms", about["entity"], name)
    return match


def side_of(match: Json, entity: str) -> str:
    return "own" if match["entity"]["own"] == entity else "theirs"


@dataclass(frozen=True)
class Record:
    side: str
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


class Matched:
    """A match, worked out from the built Silvers into a temporary relation."""

    def __init__(self, warehouse: Warehouse, match: Json, recorded: Sequence[seed.Row] | None) -> None:
        self.warehouse, self.match = warehouse, match
        for subject in [*match["entity"].values(), match["subject"]] if recorded is not None else []:
            assume_recorded(warehouse, subject, recorded or [])
        warehouse.call("_expect_matchable", match)
        self.relation = f"rowledger_matched_{match['name']}"
        self.work_out()

    def work_out(self) -> None:
        sql = self.warehouse.call("_matching_to_read", self.match)
        self.warehouse.call("_make_temporary", self.relation, f"select *, {ITEM} as _item from ({sql}) as m", True)

    def items(self, condition: str) -> dict[str, list[Record]]:
        """The whole items that have a record which meets the condition, by day."""
        rows = self.warehouse.rows(f"""
            select
                _side, raw_row_id, cast(business_day as string) as business_day, cast(_amount as string) as _amount,
                _status, _pass, _match_id, cast(_difference as string) as _difference, _decision, _settled, _item
            from {self.relation}
            where _item in (select _item from {self.relation} where {condition})
            order by business_day nulls last, _side, raw_row_id
        """)
        found: dict[str, list[Record]] = {}
        for record in (Record(*row.values()) for row in rows):
            found.setdefault(record.item, []).append(record)
        return found

    def called(self, record: Record) -> str:
        return f"{self.match['entity'][record.side]} {record.raw_row_id}"
