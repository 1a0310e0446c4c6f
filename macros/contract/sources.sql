{# What stands after `from` to read a node of the user's, or none if it has not been built. #}
{% macro _readable(node) %}
    {% if node.resource_type == 'source' %}
        {# dbt-duckdb reads a source with an external_location from its files. #}
        {% set pointed = builtins.source(node.source_name, node.name) %}
        {% do return(pointed.external) if pointed.external %}
    {% elif node.config.materialized == 'ephemeral' %}
        {% do return(rowledger._inlined(node)) %}
    {% endif %}
    {% set relation = rowledger._relation(node) %}
    {% do return(relation | string if node.resource_type == 'source' or load_cached_relation(relation) is not none else none) %}
{% endmacro %}


{# An ephemeral model as a subquery. dbt would put it only into a model's own SQL, and Bronze asks other things of it too. #}
{% macro _inlined(node) %}
    {% set own_ref, lacking = context.ref, rowledger._noted('unbuilt') %}
    {% do context.update({'ref': rowledger._any_ref}) %}
    {% set sql = render(node.raw_code) %}
    {% do context.update({'ref': own_ref}) %}
    {% do return(none if lacking else '(\n' ~ sql ~ '\n)') %}
{% endmacro %}


{% macro _any_ref(first, second=none, v=none, version=none) %}
    {% set node = rowledger._referred_node([first, second] | select | list, version if v is none else v) %}
    {% set text = rowledger._readable(node) %}
    {% do rowledger._noted('unbuilt').update({node.name: true}) if text is none %}
    {% do return(text if node.config.materialized == 'ephemeral' else rowledger._relation(node)) %}
{% endmacro %}


{# Whether a node can be read now. A source may be a file, which dbt's list of relations does not have. #}
{% macro _is_there(node) %}
    {% set text, relation = rowledger._readable(node), rowledger._relation(node) %}
    {% do return(text is not none and (text != relation | string or load_cached_relation(relation) is not none)) %}
{% endmacro %}
