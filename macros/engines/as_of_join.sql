{#
    Joins each row of `source`, which is called `table`, to the span that holds its `point`, among those with its `keys`.
    The `spans` go from `_start` to before `_end`, each from the end of the last, so there is no tie to break.
#}
{% macro _join_span(spans, keys, point, source, table) %}
    {% set same = rowledger._each('{0} = {1}._by_{n}', keys, spans) %}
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
