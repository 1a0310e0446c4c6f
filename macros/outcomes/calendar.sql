{#
    After `sealed_days`, ends in `periods`: the values that the calendar columns of a report's grain can take, each with its
    `_first_day` and `_last_day`, whether all its days are `_closed` and, if all are sealed, the `_seal` that came last.
    A column such as the month is worked out for every day, with or without a delivery, from four years before the first closed
    day to four years after the last. So October is closed only with all its days, and a weekday never.
    Where each line is of one day, those of the CTE `lines` are enough.
#}
{% macro _calendar_steps(contract, report, lines) %}
{% set calendar, dated_by = report.calendar, adapter.quote(contract.business_day) %}
{% set run = rowledger._calendar_run(contract, report) %}
{% if rowledger._is_daily(contract, report) %}
{% set run = dict(run, contract=dict(run.contract, lookups={}, derived=[])) %}
-- Each line is of one day.
typed as (
    select distinct {{ rowledger._names(calendar.columns) | join(', ') }} from {{ lines }}
),
{{ rowledger._dated_step(run) if 'business_day' not in calendar.columns }}
{% else %}
{% set days = rowledger._closed_days(contract.entity) | list %}
{% set first = [rowledger._day_number(days[0]) - 1470, 3] | max %}
{% set length = [rowledger._day_number(days[-1]) + 1470, rowledger._day_number('9999-12-29')] | min - first %}
{{ rowledger._parent_steps(run.contract) }}
{% if calendar.timed %}
-- The first and the last instant of each quarter of an hour.
typed as (
    {% set start = (first - rowledger._day_number('1970-01-01')) * 86400000000 %}
    select {{ rowledger._dialect('instant_of_micros', start ~ ' + (n - n % 2) * 450000000 + n % 2 * 899999999') }} as {{ dated_by }}
    from range({{ length * 192 }}) as numbers (n)
),
{{ rowledger._dated_step(run) }}
{% else %}
-- The days of the calendar.
typed as (
    {% set day = "date '" ~ rowledger._day_text(first) ~ "' + cast(n as int)" %}
    select {{ day }} as business_day{{ ', ' ~ day ~ ' as ' ~ dated_by if contract.business_day != 'business_day' }}
    from range({{ length }}) as numbers (n)
),
{% endif %}
{{ rowledger._related_step(run) }}
{{ rowledger._derived_steps(run) }}
{% endif %}
-- A line is closed if every day that could feed it is.
periods as (
    select
        {{ rowledger._lines(rowledger._names(calendar.columns, 'days')) }},
        min(days.business_day) as _first_day,
        max(days.business_day) as _last_day,
        bool_and(sealed_days._day is not null) as _closed,
        case when bool_and(coalesce(_close, '') <> '') then max_by(_close, _sealed_at || _day) end as _seal
    from {{ run.last }} as days
    left join sealed_days on days.business_day = cast(sealed_days._day as date)
    group by {{ rowledger._names(calendar.columns, 'days') | join(', ') }}
),
{% endmacro %}


{% macro _is_daily(contract, report) %}
    {% do return(contract.business_day in report.calendar.columns or 'business_day' in report.calendar.columns) %}
{% endmacro %}


{# A routing run with only the lookups and derived columns that the calendar columns need. #}
{% macro _calendar_run(contract, report) %}
    {% set lookups = dict(contract.lookups.items() | selectattr(0, 'in', report.calendar.lookups) | list) %}
    {% set derived = contract.derived | selectattr('name', 'in', report.calendar.derived) | list %}
    {% do return({'contract': dict(contract, references=[], lookups=lookups, derived=derived), 'decided': {}, 'last': 'typed'}) %}
{% endmacro %}


{# The CTE `booking_days`: the calendar columns of a report at the start of each day that an adjustment is `_booked_on`. #}
{% macro _booking_days_step(contract, report, types) %}
{% set run, starts, texts = rowledger._calendar_run(contract, report), [], [] %}
{% for day in rowledger._books(contract.entity).adjustments | map(attribute='booked_on') | unique %}
    {% set date, dated_by = 'date ' ~ rowledger.literal(day), contract.column.get(contract.business_day, {}) %}
    {% set clock = rowledger._dialect('clock', rowledger.literal(day ~ 'T' ~ (contract.day_starts_at or '00:00') ~ ':00')) %}
    {% set start = rowledger._instant_at(clock, contract.time_zone) if dated_by.get('type') == 'timestamp' else date %}
    {% do starts.append('select ' ~ date ~ ' as business_day' ~ (', ' ~ start ~ ' as ' ~ adapter.quote(contract.business_day) if contract.business_day != 'business_day' else '')) %}
{% endfor %}
{% for name in report.calendar.columns %}
    {% do texts.append(rowledger._canonical_text(adapter.quote(name), types[name]) ~ ' as text_' ~ loop.index) %}
{% endfor %}
{% set steps = rowledger._parent_steps(run.contract) ~ 'typed as (\n    ' ~ starts | join('\n    union all ') ~ '\n),\n'
    ~ rowledger._related_step(run) ~ rowledger._derived_steps(run) %}
-- The line's period on each day that an adjustment is booked on.
booking_days as (
    {% for row in rowledger._rows_after(steps, 'select cast(business_day as string) as day, ' ~ texts | join(', ') ~ ' from ' ~ run.last ~ ' order by 1') %}
    {{ 'union all' if not loop.first }}
    select
        {% for name in report.calendar.columns %}
        cast({{ rowledger.literal(row['text_' ~ loop.index]) }} as {{ types[name] }}) as {{ adapter.quote(name) }},
        {% endfor %}
        date '{{ row.day }}' as _booked_on
    {% endfor %}
),
{% endmacro %}
