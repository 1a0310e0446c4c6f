"""Which days of each account lie between two stated balances, and so can be known to be complete."""

from rowledger import Json
from rowledger.warehouse.balances import BalanceState
from rowledger.warehouse.periods import Span


def not_enclosed(balance: BalanceState, span: Span) -> str | None:
    """Name an account that has no stated balance at or before the start, or none at or after the end.

    One that starts or ends with a stated 0 needs none beyond that, if some other has both.
    """
    begins = f"coalesce(known_from <= date '{span.first}', false)"
    ends = f"coalesce(known_to >= date '{span.last}', false)"
    rows = balance.entity.session.rows(f"""
        select * from (
            select
                *, {begins} as _begins, bool_or({begins} and {ends}) over () as _any_has_both,
                coalesce(({begins} or starts_empty) and ({ends} or ends_empty), false) as _is_enclosed
            from ({_accounts_sql(balance)}) as accounts where first_day <= date '{span.last}'
        ) as judged
        order by _is_enclosed, {", ".join([*balance.terms["account"], "first_day"])} limit 1
    """)
    if not rows:
        return f"{balance.name} has no account yet"
    if rows[0]["_is_enclosed"] and rows[0]["_any_has_both"]:
        return None
    end = f"end of {span.last} or later" if rows[0]["_begins"] else f"start of {span.first} or earlier"
    return f"{balance.account_text(rows[0])} has no stated balance for the {end}"


def coverage(balance: BalanceState) -> Json:
    """How many `accounts` are `not_enclosed` by stated balances into the last period, and the first as an `example`."""
    session = balance.entity.session
    period = session.sql("_period_number", balance.entity.contract, "last_stated")
    rows = session.rows(f"""
        with judged as (
            select
                *,
                coalesce(starts_stated and ends_stated and (ends_empty or {period} = max({period}) over ()), false)
                    as _is_enclosed
            from ({_accounts_sql(balance)}) as accounts where first_day is not null
        )
        select
            {balance.sql("_account")}count(*) over () as accounts,
            count(case when not _is_enclosed then 1 end) over () as not_enclosed,
            case
                when bool_and(starts_stated) over () then min(case when not ends_empty then last_stated end) over ()
            end as enclosed_through
        from judged order by _is_enclosed, {balance.sql("_account")}first_day limit 1
    """)
    return rows[0] | {"example": balance.account_text(rows[0])} if rows else {}


def _accounts_sql(balance: BalanceState) -> str:
    """A row for each account. Its days `known_from` to `known_to` lie between two stated balances."""
    session, account, named = balance.entity.session, balance.sql("_account"), balance.sql("_account", "{1} as {0}")
    stated, grouped = session.table(f"rowledger_stated_{balance.name}"), account and f"group by {account.rstrip(', ')}"
    changes = f"select {named}business_day, {balance.sql('_balance_amount', 'change')} as _change"
    first, last = "case when _start is not null then", "case when _is_last then"
    return f"""
        select
            {account}least(first_move, first_stated) as first_day,
            known_from, known_to, last_stated,
            coalesce(first_move >= first_stated, first_move is null) as starts_stated,
            first_balance = 0 and coalesce(first_move >= first_stated, true) as starts_empty,
            coalesce(last_move <= last_stated and moved = moved_by_then and points > 1, last_move is null)
                as ends_stated,
            last_balance = 0 and coalesce(last_move <= last_stated and moved = moved_by_then, true) as ends_empty
        from (
            select
                {account}min(_move) as first_move, max(_move) as last_move,
                sum(_change) as moved, count(stated) as points,
                max({first} business_day end) as first_stated, max({first} stated end) as first_balance,
                max({first} business_day + case when _opens_day then 0 else 1 end end) as known_from,
                max({last} business_day end) as last_stated, max({last} stated end) as last_balance,
                max({last} business_day - case when _ends_day then 0 else 1 end end) as known_to,
                max({last} _total end) as moved_by_then
            from (
                select
                    {named}null as _move, null as _change, business_day, stated, _start, _is_last, _opens_day,
                    _ends_day, _total
                from {stated}
                union all
                select {account}business_day, _change, null, null, null, null, null, null, null
                from ({changes} from {balance.entity.table("silver")}) as records where _change <> 0
            ) as parts {grouped}
        ) as ends
    """
