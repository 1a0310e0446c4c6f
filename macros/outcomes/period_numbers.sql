{#
    SQL for the number of a day's period. Periods that follow each other have numbers that do. A day that a fiscal calendar
    lacks counts in the next period, and has none after the last.
#}
{% macro _period_number(contract, day) %}
    {% if not contract.calendar %}{% do return('cast(12 * year(' ~ day ~ ') + month(' ~ day ~ ') - 1 as int)') %}{% endif %}
    {% do return(rowledger._number_among(rowledger._calendar_periods(contract), day, 0)) %}
{% endmacro %}


{% macro _number_among(periods, day, first) %}
    {% if not periods %}{% do return('cast(null as int)') %}{% endif %}
    {% set half = (periods | length - 1) // 2 %}
    {% set earlier = rowledger._number_among(periods[:half + 1], day, first) if half else first %}
    {% do return(
        'case when ' ~ day ~ " <= date '" ~ periods[half].last_day ~ "' then " ~ earlier
        ~ ' else ' ~ rowledger._number_among(periods[half + 1:], day, first + half + 1) ~ ' end'
    ) %}
{% endmacro %}


{# The same from a period's name. #}
{% macro _number_of_period(contract, name) %}
    {% if not contract.calendar %}
        {% do return('(12 * try_cast(substr(' ~ name ~ ', 1, 4) as int) + try_cast(substr(' ~ name ~ ', 6, 2) as int) - 1)') %}
    {% endif %}
    {% set names = rowledger._map(rowledger.literal, rowledger._calendar_periods(contract) | map(attribute='period') | list) %}
    {% do return('case ' ~ name ~ ' ' ~ rowledger._each('when {0} then {n} - 1', names) | join(' ') ~ ' end' if names else 'cast(null as int)') %}
{% endmacro %}


{% macro _name_of_period(contract, number) %}
    {% if not contract.calendar %}{% do return('substr(cast(' ~ rowledger._month_start(number) ~ ' as string), 1, 7)') %}{% endif %}
    {% set names = rowledger._map(rowledger.literal, rowledger._calendar_periods(contract) | map(attribute='period') | list) %}
    {% do return('case ' ~ number ~ ' + 1 ' ~ rowledger._each('when {n} then {0}', names) | join(' ') ~ ' end' if names else 'cast(null as string)') %}
{% endmacro %}


{% macro _month_start(number) %}
    {% do return('make_date(cast(floor(' ~ number ~ ' / 12) as int), cast(' ~ number ~ ' % 12 + 1 as int), 1)') %}
{% endmacro %}


{# The CTE `periods`: each `_number`, `_period` and `_last_day`, from the least `_number` of `source` to its greatest, or on to `last_day`. #}
{% macro _periods_step(contract, source, last_day=none) %}
{% set last = 'greatest(max(_number), ' ~ rowledger._period_number(contract, "date '" ~ last_day ~ "'") ~ ')' if last_day else 'max(_number)' %}
{% set ends = rowledger._calendar_periods(contract) | map(attribute='last_day') | list if contract.calendar else [] %}
periods as {{ rowledger._dialect('materialized') }}(
    select
        _number,
        {{ rowledger._name_of_period(contract, '_number') }} as _period,
        {{ 'case _number + 1 ' ~ rowledger._each("when {n} then date '{0}'", ends) | join(' ') ~ ' end' if ends else 'last_day(' ~ rowledger._month_start('_number') ~ ')' }} as _last_day
    from (
        select cast(_first + _step as int) as _number
        from (
            select _first, {{ rowledger._dialect('unnest', rowledger._dialect('zero_to', '_last - _first')) }} as _step
            from (select min(_number) as _first, {{ last }} as _last from {{ source }}) as ends
        ) as steps
    ) as numbers
),
{% endmacro %}
