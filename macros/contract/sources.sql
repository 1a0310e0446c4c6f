{# A node of the user's as a relation or a subquery, or none if it has not been built. #}
{% macro _readable(node) %}
    {% if node.resource_type == 'source' %}
        {# With an external_location, that is the SQL that reads its files. #}
        {% do return(source(node.source_name, node.name).render()) %}
    {% elif node.config.materialized == 'ephemeral' %}
        {# dbt inlines such a model only into a model's own SQL, and Bronze runs other queries on it too. #}
        {% set sql = render('{' ~ '% set ref = rowledger._any_ref %' ~ '}' ~ node.raw_code) %}
        {% do return(none if rowledger._node_cache('unbuilt') else '(\n' ~ sql ~ '\n)') %}
    {% endif %}
    {% set relation = rowledger._relation(node) %}
    {% do return(relation | string if load_cached_relation(relation) is not none else none) %}
{% endmacro %}


{% macro _any_ref(first, second=none, v=none, version=none) %}
    {% set node = rowledger._referred_node([first, second] | select | list, version if v is none else v) %}
    {% set text = rowledger._readable(node) %}
    {% do rowledger._node_cache('unbuilt').update({node.name: true}) if text is none %}
    {% do return(text if node.config.materialized == 'ephemeral' else rowledger._relation(node)) %}
{% endmacro %}


{# Whether a node can be read now. A source may be a file, which dbt's list of relations does not have. #}
{% macro _is_there(node) %}
    {% set text, relation = rowledger._readable(node), rowledger._relation(node) %}
    {% do return(text is not none and (text != relation | string or load_cached_relation(relation) is not none)) %}
{% endmacro %}
