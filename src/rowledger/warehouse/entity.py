"""How one entity stands in the target."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

import pytz

from rowledger import Json
from rowledger.errors import UserError
from rowledger.warehouse.contract import Column, CompiledContract, ControlTotals
from rowledger.warehouse.session import Session


@dataclass(frozen=True)
class Run:
    """A row of rowledger_runs."""

    run_id: str
    verdict: str
    held_by: str | None
    deliveries: int
    accepted: int
    quarantined: int
    excluded: int
    contract_hash: str
    finished_at: str
    cutoff: str | None


@dataclass(frozen=True)
class EntityState:
    """Each answer is by the decisions that are built or, inside a `WhatIf`, by those that it assumes."""

    session: Session
    name: str

    @cached_property
    def contract(self) -> CompiledContract:
        return self.session.ask(CompiledContract, "contract", self.name)

    @property
    def today(self) -> date:
        return datetime.now(pytz.timezone(self.contract.time_zone)).date()

    def other(self, name: str) -> "EntityState":
        return EntityState(self.session, name)

    @property
    def ancestors(self) -> list["EntityState"]:
        """Every entity whose Silver this one is made from, by its contract or through the user's models."""
        return list(map(self.other, self.session.ask(list[str], "_ancestors", self.name)))

    @property
    def upstream(self) -> list["EntityState"]:
        """Its ancestors, and the entities whose Bronze it references."""
        return list(dict.fromkeys([*self.ancestors, *map(self.other, self.contract.bronze_parents)]))

    def table(self, layer: str) -> str:
        """A layer is bronze, stg, silver, quarantine or ledger."""
        return self.session.table(f"{layer}_{self.name}")

    def has(self, layer: str) -> bool:
        return self.session.exists(f"{layer}_{self.name}")

    def expect_built(self, layer: str = "bronze") -> None:
        if not self.has(layer):
            raise UserError(f"{self.name} has not been built on this target. Run: dbt build")

    @property
    def has_models(self) -> bool:
        return self.name in self.session.entities()

    @property
    def is_routed(self) -> bool:
        """Whether stg_<entity> was made by the present contract, and so has all its columns."""
        return bool(self.session.call("_is_routed", self.name))

    @property
    def silver_is_current(self) -> bool:
        """Whether it is routed, and Silver has all that stg_<entity> has."""
        return bool(self.session.call("_silver_is_current", self.name))

    @property
    def tables_behind(self) -> list[str]:
        return self.session.ask(list[str], "_tables_behind", self.name)

    @property
    def waiting_batches(self) -> list[str]:
        """The ids of those that have landed, and that Bronze does not hold."""
        return self.session.ask(list[str], "_batches_waiting", self.name)

    @property
    def waiting_rows(self) -> int:
        """How many rows of the contract's `from` Bronze has not copied."""
        return self.session.ask(int, "_rows_waiting", self.contract)

    @property
    def closed_days(self) -> dict[str, str]:
        """When each was closed."""
        closes = self.session.ask(dict[str, Json], "_closed_days", self.name)
        return {day: close["closed_at"] for day, close in closes.items()}

    def periods_of(self, days: Collection[str]) -> dict[str, str]:
        """The name of each day's period. A day that a fiscal calendar lacks has its own."""
        if not self.contract.calendar:
            return {day: day[:7] for day in days}
        periods = self.session.ask(list[Json], "_calendar_periods", self.contract)
        return {
            day: next((one["period"] for one in periods if one["first_day"] <= day <= one["last_day"]), day)
            for day in days
        }

    @property
    def fed_columns(self) -> list[Column]:
        return self.session.ask(list[Column], "_fed_columns", self.contract)

    @property
    def control_totals(self) -> list[ControlTotals]:
        return self.session.ask(list[ControlTotals], "_all_control_terms", self.contract)

    @property
    def last_run(self) -> Run | None:
        if not self.session.exists("rowledger_runs"):
            return None
        sql = f"""
            select
                run_id, verdict, held_by, deliveries, accepted, quarantined, excluded, contract_hash, finished_at,
                case when cutoff <> started_at then cutoff end as cutoff
            from {self.session.table("rowledger_runs")}
            where entity = '{self.name}' order by finished_at desc limit 1
        """
        return next(iter(self.session.fetch(Run, sql)), None)

    def is_published(self, name: str) -> bool:
        """Whether readers see one of its reports or matches as that was last built."""
        return bool(self.session.call("_is_published", self.name, name))

    def is_open_sql(self) -> str:
        """SQL over stg_<entity> that is true of a line in open quarantine."""
        return self.session.sql("_has_status", self.contract, "open")

    def local_day_sql(self, column: str) -> str:
        """SQL for the calendar day of a column of instants, in the contract's time zone."""
        return self.session.sql("_business_day", {"name": column, "type": "timestamp"}, self.contract.time_zone, None)
