{#
    In Jinja an instant is text in UTC, such as 2025-10-28T06:00:00.000000Z, and a day is text such as 2025-10-28.
    Both compare as they sort. dbt-core and dbt 2 agree on little of `modules.datetime`, so no other file uses it.
#}
{% macro _now() %}
    {% do return(rowledger._utc(modules.datetime.datetime.now(modules.pytz.utc))) %}
{% endmacro %}


{# Any ISO time as such an instant, or one that is some microseconds `later`. With no offset it is taken as UTC. #}
{% macro _utc(written, later=0) %}
    {% set micros = rowledger._micros(written) + later %}
    {% set seconds = micros // 1000000 % 86400 %}
    {% set clock = 'T%02d:%02d:%02d.%06dZ' | format(seconds // 3600, seconds // 60 % 60, seconds % 60, micros % 1000000) %}
    {% do return(rowledger._day_text(micros // 86400000000) ~ clock) %}
{% endmacro %}


{# An ISO time as a count of microseconds, or none if it is no such time. #}
{% macro _micros(written) %}
    {% set day = '(\\d{4}-(?:0[1-9]|1[0-2])-[0-3]\\d)' %}
    {% set time = '[T ]([01]\\d|2[0-3]):([0-5]\\d)(?::([0-5]\\d)(?:[.](\\d+))?)?(?:Z|([+-])(\\d\\d)(?::?(\\d\\d))?)?' %}
    {% set found = rowledger._groups(day ~ '(?:' ~ time ~ ')?', written | string) %}
    {% if not found %}{% do return(none) %}{% endif %}
    {% set offset = (found[7] | int * 60 + found[8] | int) * (-1 if found[6] == '-' else 1) %}
    {% set minutes = (rowledger._day_number(found[1]) * 24 + found[2] | int) * 60 + found[3] | int - offset %}
    {% do return((minutes * 60 + found[4] | int) * 1000000 + (found[5] ~ '000000')[:6] | int) %}
{% endmacro %}


{# Day 1 is Monday, 1 January of the year 1. #}
{% macro _day_number(day) %}
    {% do return((modules.datetime.date.fromisoformat(day) - modules.datetime.date(1, 1, 1)).days + 1) %}
{% endmacro %}


{% macro _day_text(number) %}
    {% do return((modules.datetime.date(1, 1, 1) + modules.datetime.timedelta(days=number - 1)).isoformat()) %}
{% endmacro %}


{% macro _day_in_zone(instant, zone) %}
    {% set moment = modules.datetime.datetime.fromisoformat(instant[:19] ~ '+00:00') %}
    {% do return(moment.astimezone(modules.pytz.timezone(zone)).date().isoformat()) %}
{% endmacro %}
