{# history_<entity>: each version of each key, with the time in which it stood. It stands after Silver, so that a HOLD reaches its readers. #}
{% macro history(entity) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['stg_' ~ entity, 'silver_' ~ entity], materialized='view')) %}{% endif %}
    {% do return(rowledger._tidy(rowledger._versions(rowledger.contract(entity), rowledger._in_view(rowledger._relation('stg_' ~ entity))))) %}
{% endmacro %}
