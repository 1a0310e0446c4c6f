"""A balance: its breaks, its lines and its records in order. macros/balances/ works them out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from rowledger import Json
from rowledger.contracts.balance_keys import FIGURES
from rowledger.errors import UserError
from rowledger.seals.format import Row
from rowledger.warehouse.contract import Balance
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span
from rowledger.warehouse.report_lines import text_rows

MOVES = FIGURES[1:4]


@dataclass(frozen=True)
class Break:
    """The macro `_listed_breaks` explains the fields."""

    id: str
    account: dict[str, str | None]
    business_day: str
    since: str | None
    raw_row_id: str
    kind: str
    source_file: str | None
    line: int | None
    expected: str
    stated: str
    difference: str
    held: int
    explained_by: str | None
    settled: str | None
    decided_by: str | None
    note: str | None
    message: str
    all_breaks: int


@dataclass(frozen=True)
class BalanceState:
    entity: EntityState
    name: str

    @property
    def spec(self) -> Balance:
        return self.entity.contract.balances[self.name]

    @property
    def stating(self) -> EntityState:
        return self.entity.other(self.spec.stated_in)

    @property
    def is_readable(self) -> bool:
        """Whether its tables have the records that both Silvers have."""
        return bool(self.entity.session.call("_balance_is_readable", self.spec) and self.terms["is_built"])

    def expect_readable(self) -> None:
        if self.name not in self.entity.contract.balances or not self.is_readable:
            raise UserError(f"The balance {self.name} is not up to date. Run: dbt build")

    @property
    def terms(self) -> Json:
        return self.entity.session.ask(Json, "_balance_terms", self.entity.name, self.name)

    def sql(self, macro: str, *arguments: object) -> str:
        return self.entity.session.sql(macro, self.terms, *arguments)

    def breaks(self, *, settled: bool = True, limit: int | None = None) -> list[Break]:
        return self._breaks("true" if settled else "_settled is null", limit)

    def breaks_at(self, ids: Collection[str]) -> list[Break]:
        """Those that these records state."""
        return self._breaks(f"raw_row_id in ({self.entity.session.literals(['', *ids])})")

    def breaks_of(self, span: Span) -> list[Break]:
        """Those that a close of these days answers for."""
        return self._breaks(self.sql("_bears_on", span.ends))

    def breaks_after(self, line: str) -> list[Break]:
        """The first that a line of the entity may have a part in: of its account, and since its day."""
        session = self.entity.session
        same = (f"coalesce(_line.{name} = breaks.{name}, _line.{name} is null)" for name in self._by)
        days = "coalesce(_line.business_day between coalesce(_first_day, _line.business_day) and breaks.business_day"
        own = f"select * from {self.entity.table('stg')} where raw_row_id = {session.literal(line)}"
        condition = " and ".join([*same, f"{days}, true)"])
        return self._breaks(f"_break in (select _break from breaks inner join ({own}) as _line on {condition})", 3)

    def _breaks(self, condition: str, limit: int | None = None) -> list[Break]:
        return self.entity.session.ask(list[Break], "_listed_breaks", self.terms, condition, limit)

    @property
    def _by(self) -> list[str]:
        return list(map(self.entity.session.quote, self.spec.by))

    def changed_lines(self) -> list[Row]:
        """By how much each signed line would now be published otherwise."""
        sql = self.entity.session.call("_changed_balances", self.terms)
        return text_rows(self.entity, str(sql)) if sql else []

    def is_booked_later(self, span: Span) -> bool:
        """Whether a period of these days is published with another closing than its records give."""
        found = self.entity.session.call("_finding", self.entity.name, f"booked_later:{self.name}", {"days": span.ends})
        return bool(found and cast(Json, found)["failing_rows"])

    def lines(self, periods: Sequence[Span]) -> list[Row]:
        """As they would be published. Each also has its account's `_start`, and what the period's own records give."""
        session, by = self.entity.session, self.spec.by
        own, number = session.table(f"balance_{self.name}"), self._number_of("business_period")
        account = "".join(f"{name}, " for name in self._by)
        starts = f"select {account}min_by(opening, {number}) as _start from {own}"
        starts += f" group by {', '.join(self._by)}" * bool(by)
        booked = ", ".join(f"shown.{name} - coalesce(own.{name}, 0) as _booked_{name}" for name in MOVES)
        sql = f"""
            select
                {session.names([*by, "business_period", *FIGURES], "shown")}, coalesce(_start, 0) as _start,
                coalesce(own.opening, 0) as _own_opening, {booked}
            from ({self.published_sql()}) as shown
            left join {own} as own on {session.sql("_null_safe_equal", [*by, "business_period"], "shown", "own")}
            left join ({starts}) as starts on {session.sql("_null_safe_equal", by, "shown", "starts")}
            where shown.business_period in ({session.literals(map(str, periods))})
        """
        return text_rows(self.entity, sql)

    def published_sql(self) -> str:
        return self.entity.session.sql("_as_subquery", self.sql("_balance_lines"), f"balance_{self.name}_lines")

    def _number_of(self, period: str) -> str:
        return self.entity.session.sql("_number_of_period", self.entity.contract, period)

    def points(self, period: Span) -> Iterator[Sequence[Any]]:
        """The period's records and stated balances, in order: account, day, id, change, opening and closing."""
        session, terms = self.entity.session, self.terms
        types = session.columns(f"balance_{self.name}")
        named = zip(terms["account"], self.spec.by, strict=True)
        texts = [session.as_text(own, types[name]) for own, name in named]
        texts += ["cast(business_day as string)", "raw_row_id"]
        texts += [session.as_text(name, terms["type"]) for name in ("_change", "_opening", "_closing")]
        order = [*(f"{name} nulls first" for name in terms["account"]), *session.ask(list[str], "_point_order", terms)]
        number = session.sql("_period_number", self.entity.contract, "business_day")
        sql = f"""
with
{self.sql("_point_steps").strip().removesuffix(",")}
select {", ".join(f"{text} as _text_{place}" for place, text in enumerate(texts))}, _slot
from points
where {number} = {self._number_of(session.literal(str(period)))}
order by {", ".join(order)}
        """
        for *row, slot in session.stream(sql):
            yield [*row, self.entity.name if slot == 1 else self.spec.stated_in]

    def account_text(self, row: Json) -> str:
        """Of a row that has the account as the macros' steps name it."""
        return self.sql("_account_text", [row[name] for name in self.terms["account"]])


def balances_of(entity: EntityState) -> list[BalanceState]:
    return [BalanceState(entity, name) for name in entity.contract.balances]


def balances_stated_by(entity: EntityState) -> list[BalanceState]:
    """Those of other entities."""
    others = (entity.other(name) for name in entity.session.entities() if name != entity.name)
    return [one for other in others for one in balances_of(other) if one.spec.stated_in == entity.name]
