{# A clock is a date and a time of day in no zone. On Spark it is held as the instant at which UTC shows it,
   because casts to and from timestamp_ntz go through the session's zone. #}

{% macro _clock_at(instant, zone) %}
    {% do return(rowledger._dialect('clock_in_utc' if zone == 'UTC' else 'clock_in_zone', instant, zone)) %}
{% endmacro %}


{# An instant at which a zone shows a clock. With `earlier` it is the first of two where the clock is repeated,
   but may be off in the day after a change of offset: check it with _clock_at. #}
{% macro _instant_at(clock, zone, earlier=false) %}
    {% do return(adapter.dispatch('instant_at', 'rowledger')(clock, zone, earlier)) %}
{% endmacro %}

{# DuckDB takes the later of the two, so `earlier` uses the offset of the day before. #}
{% macro default__instant_at(clock, zone, earlier) -%}
    {%- if zone == 'UTC' -%}
        make_timestamptz(epoch_us({{ clock }}))
    {%- elif earlier -%}
        make_timestamptz(epoch_us(timezone('{{ zone }}', {{ clock }} - interval 24 hours)) + 86400000000)
    {%- else -%}
        timezone('{{ zone }}', {{ clock }})
    {%- endif -%}
{%- endmacro %}

{% macro databricks__instant_at(clock, zone, earlier) -%}
    to_utc_timestamp({{ clock }}, '{{ zone }}')
{%- endmacro %}


{# The date that a clock showed some minutes before. #}
{% macro _date_of(clock, minutes_before) %}
    {% do return(adapter.dispatch('date_of', 'rowledger')(clock, minutes_before)) %}
{% endmacro %}

{% macro default__date_of(clock, minutes_before) -%}
    cast({{ clock }}{{ ' - interval ' ~ minutes_before ~ ' minutes' if minutes_before }} as date)
{%- endmacro %}

{% macro databricks__date_of(clock, minutes_before) -%}
    date_from_unix_date(cast(floor((unix_seconds({{ clock }}){{ ' - 60 * ' ~ minutes_before if minutes_before }}) / 86400) as int))
{%- endmacro %}
