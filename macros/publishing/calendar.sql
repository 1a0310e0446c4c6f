{#
    Ends in `periods`: the values that the calendar columns of a report's grain can take, and whether all the days that give
    each are `_closed`. A column such as the month is worked out for every day, with or without a delivery, from four years
    before the first closed day to four years after the last. So October is closed only with all its days, and a weekday never.
#}
{% macro _calendar_steps(contract, report) %}
{% set calendar, dated_by = report.calendar, adapter.quote(contract.business_day) %}
{% set names = rowledger._names(calendar.columns) | join(', ') %}
{% set run = {'contract': dict(contract, references=[], lookups={}, derived=[]), 'decided': {}, 'last': 'typed'} %}
{{ rowledger._decisions_step(contract.entity) }}
{{ rowledger._period_steps() }}
{% if contract.business_day in calendar.columns or 'business_day' in calendar.columns %}
-- Each line is of one day.
typed as (
    select distinct {{ names }} from {{ rowledger._relation('gold_' ~ report.name) }}
),
{{ rowledger._dated_step(run) if 'business_day' not in calendar.columns }}
{% else %}
{% set days = rowledger._closed_days(contract.entity) | list %}
{% set first = [rowledger._day_number(days[0]) - 1470, 3] | max %}
{% set length = [rowledger._day_number(days[-1]) + 1470, rowledger._day_number('9999-12-29')] | min - first %}
{% for name in calendar.lookups %}
    {% do run.contract.lookups.update({name: contract.lookups[name]}) %}
{% endfor %}
{% do run.contract.derived.extend(contract.derived | selectattr('name', 'in', calendar.derived)) %}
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
        bool_and(closed_days.closed_at is not null) as _closed
    from {{ run.last }} as days
    left join closed_days on days.business_day = closed_days.business_day
    group by {{ rowledger._names(calendar.columns, 'days') | join(', ') }}
)
{% endmacro %}
