{# bronze_<entity>_valid: the deliveries that pass every structural rule. #}
{% macro valid_half(entity) %}
    {% do return(rowledger._half(entity, '_dq_valid')) %}
{% endmacro %}


{# bronze_<entity>_quarantine: the deliveries that do not. #}
{% macro quarantine_half(entity) %}
    {% do return(rowledger._half(entity, 'not _dq_valid')) %}
{% endmacro %}


{% macro _half(entity, condition) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['stg_' ~ entity], materialized='view')) %}{% endif %}
    {% do return('select * from ' ~ rowledger._in_view(rowledger._relation('stg_' ~ entity)) ~ '\nwhere ' ~ condition) %}
{% endmacro %}
