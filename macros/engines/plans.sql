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


{# Whether the engine can turn any error in an expression into NULL. Spark can do that only for arithmetic and casts. #}
{% macro _catches_errors() %}
    {% do return(adapter.dispatch('catches_errors', 'rowledger')()) %}
{% endmacro %}

{% macro default__catches_errors() %}{% do return(true) %}{% endmacro %}

{% macro databricks__catches_errors() %}{% do return(false) %}{% endmacro %}


{#
    Joins each row of `source`, which is called `table`, to the span that holds its `point`, among those with its `keys`.
    The `spans` go from `_start` to before `_end`, each from the end of the last, so there is no tie to break.
#}
{% macro _join_span(spans, keys, point, source, table) %}
    {% set same = [] %}
    {% for key in keys %}
        {% do same.append(key ~ ' = ' ~ spans ~ '._by_' ~ loop.index) %}
    {% endfor %}
    {% do return(adapter.dispatch('join_span', 'rowledger')(spans, keys, same, point, source, table)) %}
{% endmacro %}

{# ASOF JOIN sorts all that it is given, so it gets only the distinct points. #}
{% macro default__join_span(spans, keys, same, point, source, table) -%}
    left join (
        select {{ table }}._point, {{ spans }}.*
        from (select distinct {{ (keys + [point]) | join(', ') }} as _point from {{ source }}{{ ' as ' ~ table if source != table }}) as {{ table }}
        asof join {{ spans }} on {{ (same + [table ~ '._point >= ' ~ spans ~ '._start']) | join(' and ') }}
    ) as {{ spans }} on {{ (same + [point ~ ' = ' ~ spans ~ '._point']) | join(' and ') }}
{%- endmacro %}

{% macro databricks__join_span(spans, keys, same, point, source, table) -%}
    left join {{ spans }} on {{ (same + [point ~ ' >= ' ~ spans ~ '._start']) | join(' and ') }} and coalesce({{ point }} < {{ spans }}._end, true)
{%- endmacro %}
