{# balance_<name>: each account in each period, as it is known now. The arguments show the contract's terms to a reviewer. #}
{% macro balance(entity, name, amounts, stated_in, by=[], order_by=[], tolerance=0) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['rowledger_stated_' ~ name])) %}{% endif %}
    {% do return(rowledger._planned_balance(entity, name, 'balance_', rowledger._balance_sql)) %}
{% endmacro %}


{% macro _balance_sql(balance) %}
{% set number, named = rowledger._period_number(balance.contract, 'business_day'), rowledger._account(balance, '{1} as {0}') %}
with
-- What each record and each stated balance does to its account. What an account starts with has no period yet.
flows as (
    select
        {{ named }}{{ number }} as _number, cast(0 as {{ balance.type }}) as _start,
        greatest(_change, 0) as _increase, -least(_change, 0) as _decrease, cast(0 as {{ balance.type }}) as _difference
    from (
        select *, coalesce({{ rowledger._balance_amount(balance, 'change') }}, 0) as _change from {{ rowledger._relation('silver_' ~ balance.entity) }}
    ) as records
    {% for columns in [number ~ ', 0, 0, 0, difference', 'null, _start, 0, 0, 0'] %}
    union all
    select {{ named }}{{ columns }} from {{ rowledger._relation('rowledger_stated_' ~ balance.name) }} where {{ number }} is not null
    {% endfor %}
),
{{ rowledger._rolling_steps(balance) }}
select {{ rowledger._line_columns(balance) }}
from rolled
{% endmacro %}


{#
    After `flows`, ends in `rolled`: each account from its first period to the last of any, or to `last_day`. A `_start` with
    no period is of its account's first.
#}
{% macro _rolling_steps(balance, last_day=none) %}
{% set account, type, amounts = rowledger._account(balance), balance.type, ['_start', '_increase', '_decrease', '_difference'] %}
{% set so_far = 'over (' ~ rowledger._by_account(balance) ~ ' order by _number rows unbounded preceding)' %}
{% set too_many = balance.contract.file ~ ': balances.' ~ balance.name ~ ': it would have over 50 million lines, one for each account and period. '
    ~ 'Take a column out of `by` or, if the day is a slip, repair the record of ' %}
summed as {{ rowledger._dialect('materialized') }}(
    select {{ account }}_number, {{ rowledger._each('cast(sum({0}) as {1}) as {0}', amounts, type) | join(', ') }}
    from flows
    group by {{ account }}_number
),
{{ rowledger._periods_step(balance.contract, 'summed', last_day) }}
-- Each account's first period and the last of all. A day such as 9999-12-31 would give each a line for every month until then.
accounts as (
    select
        *,
        case
            when sum(_last - _first + 1) over () <= 50000000 then _last - _first
            else {{ rowledger._dialect('raise', rowledger.literal(too_many) ~ ' || _last_period') }}
        end as _further
    from (
        select {{ account }}min(_number) as _first, sum(case when _number is null then _start end) as _start
        from summed
        {{ 'group by ' ~ balance.account | join(', ') if balance.account }}
    ) as firsts
    cross join (select max(_number) as _last, max_by(_period, _number) as _last_period from periods) as last_period
    where _first is not null
),
-- Each account's periods, those with no record too.
spine as (
    select {{ account }}_first + _step as _number, case when _step = 0 then _start end as _first_start
    from (select *, {{ rowledger._dialect('unnest', rowledger._dialect('zero_to', '_further')) }} as _step from accounts) as steps
),
filled as (
    select
        {{ rowledger._account(balance, 'spine.{0}') }}spine._number, _period, cast(coalesce(_first_start, _start, 0) as {{ type }}) as _start,
        {{ rowledger._each('coalesce({0}, 0) as {0}', amounts[1:]) | join(', ') }}
    from spine
    inner join periods on spine._number = periods._number
    left join summed on {{ rowledger._null_safe_equal(balance.account + ['_number'], 'spine', 'summed') }}
),
rolled as (
    select *, cast(_closing - _increase + _decrease - _difference as {{ type }}) as _opening
    from (select *, cast(sum(_start + _increase - _decrease + _difference) {{ so_far }} as {{ type }}) as _closing from filled) as closed
)
{% endmacro %}


{% macro _line_columns(balance) %}
    {% do return(
        rowledger._account(balance, '{0} as {1}') ~ '_period as business_period, '
        ~ rowledger._each('cast(_{0} as {1}) as {0}', rowledger._balance_figures(), balance.type) | join(', ')
    ) %}
{% endmacro %}
