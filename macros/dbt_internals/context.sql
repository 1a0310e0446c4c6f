{# Where the macros lean on more than dbt documents, or tell its versions apart. tests/core/test_dbt_internals.py tests each. #}


{# A mapping that all nodes of this invocation share. `graph` is the only object that they have in common. #}
{% macro _invocation_cache(section) %}
    {% do return(graph.setdefault('rowledger ' ~ invocation_id, {}).setdefault(section, {})) %}
{% endmacro %}


{# A mapping of the present model, test, hook or command. No other node sees it. #}
{% macro _node_cache(section) %}
    {% do return(graph.setdefault('rowledger ' ~ invocation_id, {}).setdefault(model.unique_id, {}).setdefault(section, {})) %}
{% endmacro %}


{% macro _is_dbt_1() %}
    {% do return(dbt_version.startswith('1.')) %}
{% endmacro %}


{# A value of a query as text. dbt-core would write a decimal zero as 0E-10. #}
{% macro _value_text(value) %}
    {% do return('{:f}'.format(value) if value is number and 'E' in value | string else value | string) %}
{% endmacro %}


{# dbt-core parses a unit test with a `graph`, and runs it with an empty one. The test's node carries it from one to the other. #}
{% macro _carry_graph_into_unit_test() %}
    {% if not rowledger._is_dbt_1() %}{% do return(none) %}{% endif %}
    {% set meta = builtins.ref.model.config.meta %}
    {% do graph.update(meta.pop('rowledger_graph', {})) if execute else meta.update({'rowledger_graph': graph}) %}
{% endmacro %}
