{#
    The seal that closes the last open day of a period has that period's lines, in the part balances/<name>.
    Gives the periods that are still closed by such a seal, as {period, first_day, last_day, seal, by}.

    A period that is only partly closed has no signed line yet, so a record that is adjusted out of its closed days
    stays in its balance. An account that is signed before it has any stated balance keeps its start, and its first
    count can then be a break. An adjustment stores its amounts, since one record can move the differences of later
    periods.
#}
{% macro _signed_periods(balance) %}
    {% set known = rowledger._books(balance.entity).setdefault('signed_periods', {}) %}
    {% if balance.name in known %}{% do return(known[balance.name]) %}{% endif %}
    {% set days, ids, found = rowledger._books(balance.entity).days, rowledger._standing_seals(balance.entity, 'close'), [] %}
    {% for id in ids %}
        {% set terms = rowledger._seals(balance.entity, ids)[id].head.get('balances', {}).get(balance.name, {}) %}
        {% for period, (first, last) in terms.get('periods', {}).items() %}
            {% set closes = rowledger._map(days.get, days | select('ge', first) | select('le', last) | list) %}
            {% set is_closed = closes | length > rowledger._day_number(last) - rowledger._day_number(first) %}
            {% if is_closed and (closes | sort(attribute='closed_at'))[-1].close == id %}
                {% do found.append({'period': period, 'first_day': first, 'last_day': last, 'seal': id, 'by': terms.by}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do known.update({balance.name: found | sort(attribute='first_day')}) %}
    {% do return(known[balance.name]) %}
{% endmacro %}


{# The seals with signed lines, and those of the adjustments that move it, grouped as `_seals_with` does. Both are by its present accounts. #}
{% macro _signed_groups(balance) %}
    {% set ids = rowledger._signed_periods(balance) | map(attribute='seal') | unique | list %}
    {% do return(rowledger._by_these_accounts(balance, rowledger._seals_with(balance.entity, ids, 'balances/' ~ balance.name, empty=true))) %}
{% endmacro %}


{% macro _booked_groups(balance) %}
    {% do return(rowledger._by_these_accounts(balance, rowledger._adjustments_with(balance.entity, 'balance_moves/' ~ balance.name))) %}
{% endmacro %}


{% macro _by_these_accounts(balance, groups) %}
    {% set found = [] %}
    {% for group in groups if group.table.grain | sort == balance.by | sort %}
        {% do found.append(group) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# The start of a select list: the account and the `figures` of a seal's row. #}
{% macro _sealed_account(balance, table, figures) %}
    {% set types, values = rowledger._columns_of(rowledger._relation('silver_' ~ balance.entity)), [] %}
    {% for name in balance.by %}
        {% do values.append(rowledger._sealed_value(table, name, types.get(name, 'string')) ~ ' as _by_' ~ loop.index) %}
    {% endfor %}
    {% for name in figures %}
        {% do values.append(rowledger._sealed_value(table, name, balance.type) ~ ' as _' ~ name.lstrip('_')) %}
    {% endfor %}
    {% do return(values | join(',\n        ')) %}
{% endmacro %}


{# The CTEs `signed_periods` and `signed_lines`. Each has the period's `_number`. #}
{% macro _signed_line_steps(balance) %}
{% set groups = rowledger._signed_groups(balance) %}
{% set ids = groups | map(attribute='ids') | sum(start=[]) %}
signed_periods as (
    select *, {{ rowledger._period_number(balance.contract, '_signed_through') }} as _number
    from (
        values
        {% for one in rowledger._signed_periods(balance) | selectattr('seal', 'in', ids) %}
        ('{{ one.seal }}', {{ rowledger.literal(one.period) }}, date '{{ one.last_day }}'){{ ',' if not loop.last }}
        {% endfor %}
    ) as listed (_signed_by, _signed_period, _signed_through)
),
-- The lines as their closes signed them.
signed_lines as (
    {% for group in groups %}
    {{ 'union all' if not loop.first }}
    select
        {{ rowledger._sealed_account(balance, group.table, rowledger._balance_figures() + ['_start']) }},
        _number,
        _signed_through
    from {{ rowledger._seal_rows(balance.entity, group.ids, ['balances/' ~ balance.name]) }} as sealed
    inner join signed_periods on _seal = _signed_by and {{ rowledger._sealed_value(group.table, 'business_period') }} = _signed_period
    {% endfor %}
),
{% endmacro %}


{# Ends in `signed_starts`: what each account was known to start with when it was first signed. #}
{% macro _signed_start_steps(balance) %}
{{ rowledger._signed_line_steps(balance) }}
signed_starts as (
    select {{ rowledger._account(balance) }}min_by(_start, _number) as _signed_start, min(_signed_through) as _signed_through, min(_number) as _signed_number
    from signed_lines
    {{ 'group by ' ~ balance.account | join(', ') if balance.account }}
),
{% endmacro %}


{#
    Ends in `booked_lines`: the lines of balance_<name>, less what adjustments have taken out of closed periods and plus what
    they have booked in others. They go on to the last period that is closed or booked in.
#}
{% macro _booked_line_steps(balance) %}
{% set account, contract, signed, books = rowledger._account(balance), balance.contract, rowledger._signed_groups(balance), rowledger._books(balance.entity) %}
{% set in_order = 'over (' ~ rowledger._by_account(balance) ~ ' order by _number)' %}
{{ rowledger._signed_line_steps(balance) if signed }}
own_lines as (
    select
        {{ rowledger._account(balance, '{1} as {0}') }}{{ rowledger._number_of_period(contract, 'business_period') }} as _number,
        {{ rowledger._each('{0} as _{0}', rowledger._balance_figures()) | join(', ') }}
    from {{ rowledger._relation('balance_' ~ balance.name) }}
),
flows as (
    select {{ account }}_number, case when row_number() {{ in_order }} = 1 then _opening else 0 end as _start, _increase, _decrease, _difference
    from own_lines
    {% if signed %}
    union all
    select {{ account }}_number, 0, 0, 0, 0 from signed_lines
    {% endif %}
    {% for group in rowledger._booked_groups(balance) %}
    {% for day, amounts in {'cast(_day as date)': '-_start, -_increase, -_decrease, -_difference', '_booked_on': '0, _increase, _decrease, _difference + _start'}.items() %}
    union all
    select {{ account }}{{ rowledger._period_number(contract, day) }}, {{ amounts }}
    from (
        select
        {{ rowledger._sealed_account(balance, group.table, ['_start', 'increase', 'decrease', 'difference']) }}, _day, _booked_on
        from {{ rowledger._booked_rows(balance.entity, group.ids, 'balance_moves/' ~ balance.name) }}
    ) as moves
    {% endfor %}
    {% endfor %}
),
{{ rowledger._rolling_steps(balance, books.days | list | last) | trim }},
-- A signed period gets no line for an account that only an adjustment has brought.
shown as (
    {% if signed %}
    select rolled.*, signed_periods._number is not null as _is_signed
    from rolled
    left join signed_periods on rolled._number = signed_periods._number
    left join signed_lines on {{ rowledger._null_safe_equal(balance.account + ['_number'], 'rolled', 'signed_lines') }}
    where
        signed_periods._number is null or signed_lines._number is not null
        or {{ rowledger._each('rolled._{0} <> 0', rowledger._balance_figures()) | join(' or ') }}
    {% else %}
    select *, false as _is_signed from rolled
    {% endif %}
),
-- A signed opening is also the closing before it, so an earlier period that is still open takes what lies between as a difference.
booked_lines as (
    select {{ account }}_number, _period, _is_signed, _opening, _increase, _decrease, _difference + _next - _closing as _difference, _next as _closing
    from (select *, coalesce(lead(_opening) {{ in_order }}, _closing) as _next from shown) as chained
)
{% endmacro %}


{# A query for the lines of published_<name>. The gate has held those of signed periods against their seals. #}
{% macro _balance_lines(balance, run_id=none) %}
{% set run = "'" ~ run_id ~ "' as _run_id, " if run_id else '' %}
{% if rowledger._books(balance.entity).days %}
with
{{ rowledger._booked_line_steps(balance) }}
select {{ rowledger._line_columns(balance) }}, {{ run }}case when _is_signed then 'closed' else 'open' end as _period_status
from booked_lines
{% else %}
select *, {{ run }}'open' as _period_status from {{ rowledger._relation('balance_' ~ balance.name) }}
{% endif %}
{% endmacro %}


{#
    A query for the signed lines that would now be published otherwise, each with by how much in its `increase`, `decrease`
    and `difference`. `_start` is the change of its opening that no earlier signed line explains. An adjustment books these.
#}
{% macro _changed_balances(balance) %}
    {% if not rowledger._signed_groups(balance) %}{% do return(none) %}{% endif %}
    {% set account, figures = rowledger._account(balance), rowledger._each('_{0}', rowledger._balance_figures()) %}
    {% set sql %}
with
{{ rowledger._booked_line_steps(balance) | trim }},
changes as (
    select {{ account }}_number, {{ rowledger._each('cast(sum({0}) as {1}) as {0}', figures, balance.type) | join(', ') }}
    from (
        select {{ account }}_number, {{ figures | join(', ') }} from booked_lines where _is_signed
        union all
        select {{ account }}_number, {{ rowledger._each('-{0}', figures) | join(', ') }} from signed_lines
    ) as both_sides
    group by {{ account }}_number
)
select
    {{ rowledger._account(balance, '{0} as {1}') }}_signed_period as business_period, _signed_through as _last_day,
    cast(_opening - coalesce(lag(_closing) over ({{ rowledger._by_account(balance) }} order by _number), 0) as {{ balance.type }}) as _start,
    {{ rowledger._each('_{0} as {0}', rowledger._balance_figures()) | join(', ') }}
from changes
inner join signed_periods using (_number)
    {% endset %}
    {% set differs = rowledger._each('{0} <> 0', ['_start'] + rowledger._balance_figures()) | join(' or ') %}
    {% do return('select * from (\n' ~ rowledger._as_subquery(sql, 'balance_' ~ balance.name ~ '_changed') ~ ') as compared where ' ~ differs) %}
{% endmacro %}
