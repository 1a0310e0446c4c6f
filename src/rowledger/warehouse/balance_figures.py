"""What `status`, `explain` and the dashboard show of a balance, as it was last built."""

from collections.abc import Collection
from dataclasses import dataclass, field

from rowledger import Json
from rowledger.contracts.balance_keys import FIGURES
from rowledger.warehouse.balances import BalanceState, Break, balances_of, balances_stated_by
from rowledger.warehouse.contract import Balance
from rowledger.warehouse.enclosure import coverage
from rowledger.warehouse.entity import EntityState

_MOST_ACCOUNTS, _MOST_BREAKS, _MOST_CHARTS, _MOST_DAYS = 50, 200, 4, 800


@dataclass(frozen=True)
class BalanceFacts:
    spec: Balance
    is_built: bool = False
    is_published: bool = False
    periods: list[Json] = field(default_factory=list)
    """The sums over all accounts, in order."""
    accounts: list[Json] = field(default_factory=list)
    """The first lines of the last period."""
    coverage: Json = field(default_factory=dict)
    settled: list[Json] = field(default_factory=list)
    """How many breaks there are, and what they come to, by how they are `settled` and by whom."""
    breaks: list[Break] = field(default_factory=list)
    """The first of the open ones, and then of the others."""


@dataclass(frozen=True)
class BalancePlace:
    """What one delivery is to a balance."""

    balance: str
    raw_row_id: str
    account: Json
    change: str | None
    line: Json | None
    """Its account's line of its period."""
    breaks: list[Break]


def read_balance_facts(balance: BalanceState) -> BalanceFacts:
    entity, session = balance.entity, balance.entity.session
    if not balance.is_readable:
        return BalanceFacts(balance.spec)
    lines = session.temporary(f"rowledger_lines_{balance.name}", balance.published_sql())
    periods = session.rows(f"""
        select
            business_period, count(*) as accounts, {", ".join(f"sum({name}) as {name}" for name in FIGURES)},
            max(_period_status) as period_status
        from {lines} group by business_period
        order by {session.sql("_number_of_period", entity.contract, "business_period")}
    """)
    accounts = session.rows(f"""
        select {session.names([*balance.spec.by, "business_period", *FIGURES])} from {lines}
        where business_period = {session.literal(periods[-1]["business_period"] if periods else "")}
        order by {session.names(balance.spec.by) or 1} limit {_MOST_ACCOUNTS}
    """)
    settled = session.rows(f"""
        with {balance.sql("_break_steps")}
        select _settled as settled, _decided_by as decided_by, count(*) as breaks, sum(difference) as difference
        from breaks group by _settled, _decided_by order by 1 nulls first, 2
    """)
    breaks = balance.breaks(settled=False, limit=_MOST_BREAKS) if settled else []
    if any(row["settled"] for row in settled):
        breaks += [one for one in balance.breaks(limit=_MOST_BREAKS) if one.settled]
    published = entity.is_published(balance.name)
    return BalanceFacts(balance.spec, True, published, periods, accounts, coverage(balance), settled, breaks)


def read_series(balance: BalanceState) -> list[Json]:
    """Each day's closing `balance` and its `breaks`, of the accounts with the greatest breaks or the most records."""
    if not balance.is_readable:
        return []
    session, terms = balance.entity.session, balance.terms
    named, account = balance.sql("_account", "{1} as {0}"), balance.sql("_account")
    stated, same = session.table(f"rowledger_stated_{balance.name}"), terms["account"]
    beyond = f"case when abs(difference) > cast({session.literal(balance.spec.tolerance)} as decimal(23, 8)) then"
    rows = session.rows(f"""
        with parts as (
            select
                {named}business_day, {balance.sql("_balance_amount", "change")} as _change, null as _start,
                null as _break
            from {balance.entity.table("silver")}
            union all
            select {named}business_day, difference, _start, {beyond} difference end from {stated}
        ),
        chosen as (
            select
                {account}coalesce(max(_start), 0) as _first,
                row_number() over (order by sum(abs(_break)) desc nulls last, count(*) desc, {account}min(business_day))
                    as _place
            from parts {f"group by {', '.join(same)}" if same else ""}
        ),
        days as (
            select
                {balance.sql("_account", "chosen.{0}")}_place, _first, business_day,
                coalesce(sum(_change), 0) as _change, count(_break) as breaks, sum(_break) as difference
            from parts inner join chosen on {session.sql("_null_safe_equal", same, "parts", "chosen")}
            where _place <= {_MOST_CHARTS}
            group by {balance.sql("_account", "chosen.{0}")}_place, _first, business_day
        )
        select * from (
            select
                {account}_place, business_day, breaks, difference,
                _first + sum(_change) over (partition by _place order by business_day) as balance,
                row_number() over (partition by _place order by business_day desc) as _back
            from days
        ) as series
        where _back <= {_MOST_DAYS} order by _place, business_day
    """)
    found: dict[int, Json] = {}
    for row in rows:
        found.setdefault(row["_place"], {"account": [row[name] for name in same], "days": []})["days"].append(row)
    return list(found.values())


def read_balance_places(entity: EntityState, ids: Collection[str]) -> list[BalancePlace]:
    """An accepted record has the breaks that it states. A quarantined line has those that it may have caused."""
    found, session = [], entity.session
    for balance in (one for one in (*balances_of(entity), *balances_stated_by(entity)) if one.is_readable):
        is_own, by, contract = balance.entity == entity, balance.spec.by, balance.entity.contract
        change = f"try_{balance.sql('_balance_amount', 'change')}" if is_own else "null"
        rows = session.rows(f"""
            select
                raw_row_id, _outcome, _change, {session.names(["business_period", *FIGURES], "line")}
                {"".join(f", staged.{session.quote(name)} as _by_{place}" for place, name in enumerate(by))}
            from (
                select
                    {session.names(["raw_row_id", "_outcome", *by])}, {change} as _change,
                    {session.sql("_period_number", contract, "business_day")} as _number
                from {entity.table("stg")} where raw_row_id in ({session.literals(ids)}) and _outcome <> 'excluded'
            ) as staged
            left join {session.table(f"balance_{balance.name}")} as line
                on {session.sql("_null_safe_equal", by, "staged", "line")}
                and _number = {session.sql("_number_of_period", contract, "line.business_period")}
        """)
        stated = balance.breaks_at(ids) if balance.stating == entity else []
        for row in rows:
            row_id, is_held = row["raw_row_id"], is_own and row["_outcome"] == "quarantined"
            breaks = balance.breaks_after(row_id) if is_held else [one for one in stated if one.raw_row_id == row_id]
            line = {name: row[name] for name in ("business_period", *FIGURES)} if row["business_period"] else None
            account = {name: row[f"_by_{place}"] for place, name in enumerate(by)}
            found.append(BalancePlace(balance.name, row_id, account, row["_change"], line, breaks))
    return found
