{# `sealed_days` and, where a line is of several days, `periods`. #}
{% macro _line_period_steps(contract, report) %}
{{ rowledger._sealed_days_step(contract.entity, '', report) }}
{{ rowledger._calendar_steps(contract, report, none) if report.calendar.columns and not rowledger._is_daily(contract, report) }}
{% endmacro %}


{#
    Ends in `bookings`: each `_amount_<n>` that an adjustment takes `out` of a line, and puts `in` the line of its day, by `_kind`.
    It is what the changed records give, and the `rest` that its seal has: a cent of rounding, or what an edited measure moved.
    Where a line never `_closes`, such as a vendor's total, `out` and `in` are the same line. Only the packs and the bridge use those.
#}
{% macro _booking_steps(contract, report, terms=none) %}
{% set terms = terms or rowledger._line_terms(contract, report) %}
{% set moving, calendar = terms.measures | selectattr('moves') | list, report.calendar.columns %}
{% set move_key = (rowledger._names(report.grain) + ['_seal', '_booked_on', '_adjusts']) | join(', ') %}
{% set amounts, by_period = rowledger._each('_amount_{n}', moving), calendar and not rowledger._is_daily(contract, report) %}
{% set closes = 'coalesce(periods._last_day < periods._first_day + 1470, false)' if by_period else 'true' if calendar else 'false' %}
{{ rowledger._line_period_steps(contract, report) }}
{{ rowledger._adjusted_records_step(contract) }}
{{ rowledger._booking_days_step(contract, report, terms.types) if calendar }}
-- What each adjustment has changed in each line.
moves as (
    select {{ move_key }}, _is_rest, sum(_records) as _records, {{ rowledger._each('sum({0}) as {0}', amounts) | join(', ') }}
    from (
        select
            {{ move_key }}, false as _is_rest, _sign * count(*) as _records,
            {% for measure in moving %}
            {{ '0' if measure.is_live else 'case when _sign > 0 then ' ~ measure.sql ~ ' else -(' ~ measure.sql ~ ') end' }} as _amount_{{ loop.index }}{{ ',' if not loop.last }}
            {% endfor %}
        from adjusted_records
        {{ 'where _day in (select _day from sealed_days)' if not report.is_signed }}
        group by {{ move_key }}, _sign
        {% for group in terms.rest %}
        union all
        select
            {% for name in report.grain %}
            {{ rowledger._sealed_value(group.table, name, terms.types[name]) }},
            {% endfor %}
            _seal, _booked_on, {{ rowledger._sealed_value(group.table, '_adjusts') }}, true, 0,
            {% for measure in moving %}
            {{ rowledger._sealed_value(group.table, measure.name, measure.type) }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ rowledger._booked_rows(contract.entity, group.ids, 'rest/' ~ report.name) }}
        {% endfor %}
    ) as sides
    group by {{ move_key }}, _is_rest
),
-- It is taken out of the record's own line, and put in the line of the day that it is booked on.
bookings as (
    {% for kind in ['out', 'in'] %}
    {{ 'union all' if not loop.first }}
    select
        {% for name in report.grain %}
        {% set column = adapter.quote(name) %}
        {{ 'case when ' ~ closes ~ ' then booking_days.' ~ column ~ ' else moves.' ~ column ~ ' end' if kind == 'in' and name in calendar else 'moves.' ~ column }} as {{ column }},
        {% endfor %}
        '{{ kind }}' as _kind, moves._seal, moves._booked_on, _adjusts, _is_rest, _records, {{ closes }} as _closes,
        {{ rowledger._each('{1}{0} as {0}', amounts, '-' if kind == 'out' else '') | join(', ') }}
    from moves
    {{ 'inner join booking_days on moves._booked_on = booking_days._booked_on' if calendar }}
    {{ 'left join periods on ' ~ rowledger._null_safe_equal(calendar, 'moves', 'periods') if by_period }}
    {{ 'where ' ~ rowledger._each('{0} <> 0', amounts) | join(' or ') if kind == 'in' }}
    {% endfor %}
),
{% endmacro %}
