{# Every use of dbt's undocumented Jinja context is here. tests/core/test_dbt_internals.py has a test for each macro. #}


{# A mapping that lasts as long as the present model, test, hook or command. No other node sees it. #}
{% macro _node_cache(section) %}
    {% do return(context.setdefault('_rowledger', {}).setdefault(section, {})) %}
{% endmacro %}


{# A mapping that all nodes of this invocation share. `graph` is the only object that they have in common. #}
{% macro _invocation_cache(section) %}
    {% do return(graph.setdefault('rowledger', {}).setdefault(invocation_id, {}).setdefault(section, {})) %}
{% endmacro %}


{# A node's relation in the state that --defer names, or none. `graph` lacks it, and `ref()` gives it only for a parent. #}
{% macro _deferred_relation(node) %}
    {% set other = builtins.ref.manifest.nodes[node.unique_id].defer_relation %}
    {% do return(none) if not other %}
    {% do return(api.Relation.create(database=other.database, schema=other.schema, identifier=other.alias, type='table')) %}
{% endmacro %}


{# The SQL that reads a source's files, if dbt-duckdb gives it an external_location. #}
{% macro _external_location(source_node) %}
    {% do return(builtins.source(source_node.source_name, source_node.name).external) %}
{% endmacro %}


{# Renders Jinja in the present node, where `ref` may be another macro for that time. #}
{% macro _render(jinja, with_ref=none) %}
    {% set own_ref = context.get('ref') %}
    {% do context.update({'ref': with_ref or own_ref}) %}
    {% set text = render(jinja) %}
    {% do context.update({'ref': own_ref}) %}
    {% do return(text) %}
{% endmacro %}


{# dbt parses a unit test with a `graph`, and runs it with an empty one. The test's node carries it from one to the other. #}
{% macro _carry_graph_into_unit_test() %}
    {% set meta = builtins.ref.model.config.meta %}
    {% do graph.update(meta.pop('rowledger_graph', {})) if execute else meta.update({'rowledger_graph': graph}) %}
{% endmacro %}


{#
    Turns off dbt-duckdb's quick load for the present seed. `fast: false` in YAML would give a warning on Databricks.
    The slow load calls three macros for the ? of each cell, half a minute for 20,000 rows, so it gets the adapter's own.
#}
{% macro _load_seed_row_by_row() %}
    {% do config.model.config.extra.update({'fast': false}) %}
    {% do context.update({'get_binding_char': adapter.get_binding_char}) %}
{% endmacro %}
