{#
    Takes a timestamp from ISO text to an instant. Text with no offset is local time in `zone`. A time that occurs twice
    when the clocks go back is the earlier one. One that is skipped when they go forward is NULL, and so is any for which
    one of `refusals` holds.
#}
{% macro _add_instant_steps(steps, column, zone, refusals) %}
    {% set iso, clock, instant = rowledger._working_columns('iso clock instant', column) %}
    {% set type = rowledger.instant_type() %}
    {% set has_offset = iso ~ " like '%Z' or " ~ iso ~ " like '%:%+%' or " ~ iso ~ " like '%:%-%'" %}
    {% set clocked -%}
        case
            when {{ has_offset }} then null
            else {{ rowledger._dialect('clock', iso) }}
        end
    {%- endset %}
    {#- Text with no offset and no clock is no real date, and the cast refuses it too. #}
    {% set zoned -%}
        case
            when {{ clock }} is null then try_cast({{ iso }} as {{ type }})
            else {{ rowledger._instant_at(clock, zone, earlier=true) }}
        end
    {%- endset %}
    {% set typed -%}
        case
            {%- for refusal in refusals %}
            when {{ refusal }} then null
            {%- endfor %}
            when {{ instant }} not between {{ type }} '0001-01-01T00:00:00Z'
                and {{ type }} '9999-12-31T23:59:59.99999{{ 8 if column.rounding else 9 }}Z' then null
            {%- if zone == 'UTC' %}
            else {{ instant }}
            {%- else %}
            {%- set other = rowledger._instant_at(clock, zone) %}
            when {{ clock }} is null then {{ instant }}
            when {{ rowledger._clock_at(instant, zone) }} = {{ clock }} then {{ instant }}
            when {{ rowledger._clock_at(other, zone) }} = {{ clock }} then {{ other }}
            {%- endif %}
        end
    {%- endset %}
    {% do steps.clocked.update({clock: clocked}) %}
    {% do steps.zoned.update({instant: zoned}) %}

    {% if column.rounding %}
        {% set cut = rowledger._working_column('cut', column) %}
        {% set up = '[0-9]{6}[5-9][0-9]*' if column.rounding == 'half_up' else '[0-9]{5}(?:[13579]5|[0-9][6-9]|[0-9]50*[1-9])[0-9]*' %}
        {% do steps.unrounded.update({cut: typed}) %}
        {% set typed -%}
        case
            when {{ rowledger._matches('split_part(' ~ rowledger._working_column('parts', column) ~ ", '|', 7)", up) }} then {{ cut }} + interval 1 microsecond
            else {{ cut }}
        end
        {%- endset %}
    {% endif %}
    {% do steps.typed.update({adapter.quote(column.name): typed}) %}
{% endmacro %}


{# A timestamp of the contract's own, in ISO text, as an instant. #}
{% macro _instant_in_zone(text, zone) %}
    {% if modules.re.search('Z|[+-]..:..$', text) %}{% do return(rowledger.instant_type() ~ " '" ~ text ~ "'") %}{% endif %}
    {% set clock = rowledger._dialect('clock', "'" ~ text ~ "'") %}
    {% set earlier = rowledger._instant_at(clock, zone, earlier=true) %}
    {% do return('case when ' ~ rowledger._clock_at(earlier, zone) ~ ' = ' ~ clock
        ~ '\n            then ' ~ earlier ~ '\n            else ' ~ rowledger._instant_at(clock, zone) ~ '\n        end') %}
{% endmacro %}


{# The business day of a typed column. A date is its own business day; `day_starts_at` is 'HH:MM' on the zone's clock. #}
{% macro _business_day(column, time_zone, day_starts_at) %}
    {% set name = adapter.quote(column.name) %}
    {% if column.type == 'date' %}{% do return(name) %}{% endif %}
    {% set hours, minutes = (day_starts_at or '00:00').split(':') | map('int') %}
    {% do return(rowledger._date_of(rowledger._clock_at(name, time_zone or 'UTC'), 60 * hours + minutes)) %}
{% endmacro %}
