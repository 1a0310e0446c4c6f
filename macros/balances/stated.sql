{#
    rowledger_stated_<name>: each account's first and last stated balance, and each that differs from what the changes give.
    This is the one step that puts all records in order.
#}
{% macro stated_balances(entity, name, reads=[]) %}
    {% if not execute %}{% do return(rowledger._declare(entity, [])) %}{% endif %}
    {% do return(rowledger._planned_balance(entity, name, 'rowledger_stated_', rowledger._stated_sql)) %}
{% endmacro %}


{# `query` gives the SQL of a table that is made whole whenever its `_balance_state` changes. #}
{% macro _planned_balance(entity, name, prefix, query) %}
    {% do rowledger._work_in_utc() %}
    {% set balance, writing = rowledger._balance_terms(entity, name), rowledger._writing() %}
    {% if writing and not (balance.is_built and (prefix == 'rowledger_stated_' or rowledger._balance_is_current(balance, ['rowledger_stated_']))) %}
        {% do exceptions.raise_compiler_error('The balance ' ~ name ~ ' reads tables that are not up to date. Run: dbt build') %}
    {% endif %}
    {% set is_due = writing and (flags.FULL_REFRESH or not rowledger._balance_is_current(balance, [prefix])) %}
    {# A reader of Silver may have asked for the entity's holds before the entity that states its balances was built. #}
    {% for finding in rowledger._each('{0}:{1}', ['roll_forward', 'closed_balances_unchanged'], name) + ['parents_pass', 'measures_worked_out'] if is_due %}
        {% do rowledger._check_cache(entity).findings.pop(finding, none) %}
    {% endfor %}
    {% do return(rowledger._planned(
        query(balance), write='replace' if is_due else 'none', rereads=true, after=rowledger._balance_state(balance) if is_due else none,
    )) %}
{% endmacro %}


{#
    A stated balance less the changes up to it is what the account would have had to start with: its `_offset`. While nothing
    is missing, all of an account's offsets are the same.
#}
{% macro _stated_sql(balance) %}
{% set account, type, kinds = rowledger._account(balance), balance.type, ['opening', 'closing'] | select('in', balance.amounts) | list %}
{% set is_own, signed = balance.stated_in == balance.entity, rowledger._signed_groups(balance) %}
{% set in_order = rowledger._by_account(balance) ~ ' order by ' ~ rowledger._point_order(balance) | join(', ') %}
with
{{ rowledger._point_steps(balance) }}
{{ rowledger._signed_start_steps(balance) if signed }}
-- Each with the sum of its account's changes so far.
running as (
    select
        {{ account }}business_day, raw_row_id, _change, _opening, _closing,
        cast(sum(_change) over ({{ in_order }} rows unbounded preceding) as {{ type }}) as _after,
        row_number() over in_order as _number,
        lag(business_day) over in_order as _day_before,
        lead(business_day) over in_order as _day_after
    from points
    {{ 'where false' if not kinds }}
    window in_order as ({{ in_order }})
),
-- One row for each stated balance.
stated_points as (
    select
        *,
        cast(_stated - _total as {{ type }}) as _offset,
        {{ "(_kind = 'opening' or _change = 0)" if is_own else "_kind = 'opening'" }} and _day_before is distinct from business_day as _opens_day,
        _kind = 'closing' and _day_after is distinct from business_day as _ends_day
    from (
        select
            *,
            case when _kind = 'opening' then _opening else _closing end as _stated,
            cast(case when _kind = 'opening' then _after - _change else _after end as {{ type }}) as _total
        from running
        cross join (values ('{{ (kinds or ['opening']) | join("'), ('") }}')) as kinds (_kind)
    ) as both_kinds
    where _stated is not null
),
-- Each beside the one before it.
compared as (
    select
        *,
        lag(_offset) over in_order as _last_offset,
        lag(business_day) over in_order as _since,
        lag(_ends_day and _change = 0) over in_order as _since_its_end,
        lead(_number) over in_order is null as _is_last
    from stated_points
    window in_order as ({{ rowledger._by_account(balance) }} order by 2 * _number + case when _kind = 'closing' then 1 else 0 end)
),
-- The first starts its account, unless an earlier period was signed with another start.
kept as (
    select compared.*, coalesce(_last_offset, {{ '_signed_start, ' if signed }}_offset) as _due_offset
    from compared
    {% if signed %}
    left join signed_starts on {{ rowledger._null_safe_equal(balance.account, 'compared', 'signed_starts') }} and business_day > _signed_through
    {% endif %}
    where _last_offset is distinct from _offset or _is_last
)
select
    {{ rowledger._account(balance, '{0} as {1}') }}business_day,
    raw_row_id,
    cast(_due_offset + _total as {{ type }}) as expected,
    _stated as stated,
    cast(_offset - _due_offset as {{ type }}) as difference,
    _kind,
    _since,
    case when _since is null then _due_offset end as _start,
    _is_last,
    _total,
    _opens_day,
    _ends_day,
    case when _since_its_end then _since + 1 else _since end as _first_day
from kept
{% endmacro %}
