"""What the next build would make of some deliveries, by the build's own routing."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowledger.warehouse import Warehouse
from rowledger.wording import Json

_ROUTED = [
    "raw_row_id",
    "_batch_id",
    "_outcome",
    "_reason",
    "_dq_failed_rules",
    "_dq_warnings",
    "_decision",
    "_decided_reason",
]


@dataclass(frozen=True)
class Foreseen:
    outcome: str
    reason: str | None
    failed_rules: list[str]
    standing: str | None
    """The decision that stands on it."""
    decided_reasons: list[str]
    """What held it when that was decided."""
    business_day: str | None
    typed: dict[str, str | None]
    """The values of the columns that were asked for."""

    @property
    def is_open(self) -> bool:
        return self.outcome == "quarantined" and self.standing != "waive"


def foresee(warehouse: Warehouse, contract: Json, condition: str, columns: Sequence[str] = ()) -> dict[str, Foreseen]:
    """Return the deliveries that would meet a condition on the columns of stg_<entity>, by raw_row_id."""
    typed = "".join(
        f"{warehouse.call('_canonical_text', warehouse.quote(name), contract['column'][name]['sql_type'])} "
        f"as typed_{place}, "
        for place, name in enumerate(columns)
    )
    rows = warehouse.rows(f"""
        select
            raw_row_id, _outcome, _reason, _decided_reason, {typed}
            {warehouse.call("_joined", "_dq_failed_rules")} as failed,
            nullif(_decision, 'undo') as standing,
            cast({"business_day" if contract["business_day"] else "null"} as string) as business_day
        from ({next_rows(warehouse, contract, condition)}) as latest
        order by raw_row_id
    """)
    return {
        row["raw_row_id"]: Foreseen(
            outcome=row["_outcome"],
            reason=row["_reason"],
            failed_rules=(row["failed"] or "").split(),
            standing=row["standing"],
            decided_reasons=(row["_decided_reason"] or "").split(),
            business_day=row["business_day"],
            typed={name: row[f"typed_{place}"] for place, name in enumerate(columns)},
        )
        for row in rows
    }


def next_rows(warehouse: Warehouse, contract: Json, condition: str) -> str:
    """A query for the rows that would meet a condition: the stored ones, but for those that a build routes again."""
    staging, names = warehouse.relation(f"stg_{contract['entity']}"), _names(warehouse, contract)
    stored = f"select {names} from {staging} where {condition}"
    if not (routed := rerouted(warehouse, contract)):
        return stored
    if not warehouse.call("_routed_by_contract", contract["entity"]):
        return f"{routed} where {condition}"
    return f"""
        select * from (
            select *, row_number() over (partition by raw_row_id order by _age) as _nth
            from (
                select 1 as _age, * from ({stored}) as stored union all select 0 as _age, * from ({routed}) as fresh
            ) as versions
        ) as ranked
        where _nth = 1 and {condition}
    """


def rerouted(warehouse: Warehouse, contract: Json, name: str | None = None) -> str | None:
    """A query for the rows that a build would write, if it would. Any temporary parts are named after `name`."""
    stored = warehouse.call("_state", warehouse.relation(f"stg_{contract['entity']}"))
    wanted, since = warehouse.call("_wanted_state", contract), None
    if stored.get("signature") == wanted["signature"]:
        if not warehouse.call("_changed_inputs", stored, wanted) and wanted["intake"] == stored["intake"]:
            return None
        since = warehouse.call("_since", contract, stored, wanted)
    routing = warehouse.call("_routing_to_read", contract, since, name)
    return f"select {_names(warehouse, contract)} from (\n{routing}\n) as routed"


def _names(warehouse: Warehouse, contract: Json) -> str:
    return warehouse.names([*_ROUTED, *contract["value_columns"], *warehouse.call("_version_columns", contract)])
