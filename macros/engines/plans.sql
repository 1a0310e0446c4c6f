{# What follows `name as` to say that a CTE is worked out once and kept, or each time that it is read. #}
{% macro _kept(once=true) %}
    {% do return(adapter.dispatch('kept', 'rowledger')(once)) %}
{% endmacro %}

{% macro default__kept(once) %}{% do return('materialized ' if once else 'not materialized ') %}{% endmacro %}

{% macro databricks__kept(once) %}{% do return('/* kept */ ' if once else '') %}{% endmacro %}


{# Whether a CTE can be read again at no cost. Spark plans and runs it once for each reader, and that multiplies along a chain. #}
{% macro _rereads_freely() %}
    {% do return(adapter.dispatch('rereads_freely', 'rowledger')()) %}
{% endmacro %}

{% macro default__rereads_freely() %}{% do return(true) %}{% endmacro %}

{% macro databricks__rereads_freely() %}{% do return(false) %}{% endmacro %}
