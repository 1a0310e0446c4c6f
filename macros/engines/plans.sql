{# What follows `name as` to say that a CTE is worked out once and kept, or each time that it is read. Spark chooses for itself. #}
{% macro _kept(once=true) %}
    {% do return(adapter.dispatch('kept', 'rowledger')(once)) %}
{% endmacro %}

{% macro default__kept(once) %}{% do return('materialized ' if once else 'not materialized ') %}{% endmacro %}

{% macro databricks__kept(once) %}{% do return('') %}{% endmacro %}
