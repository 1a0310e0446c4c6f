{#
    What some nodes are made from, through any chain of models: the `entities` whose Silver they read, and the `tables`
    on the way, these nodes among them. Each table is listed by its unique id, with the entities behind it.
#}
{% macro _lineage(nodes) %}
    {% set known, ids = rowledger._invocation_cache('lineage'), nodes | map(attribute='unique_id') | select('in', graph.nodes) | list %}
    {% set key = ids | join(' ') %}
    {% if key not in known %}
        {% set readers, silvers, tables = dict.fromkeys(ids, []), {}, {} %}
        {# Both loops also visit the items that they append. #}
        {% for id in ids %}
            {% set node = graph.nodes[id] %}
            {% if node.name == 'silver_' ~ node.config.meta.get('rowledger_entity') %}
                {% do silvers.update({node.config.meta.rowledger_entity: id}) %}
            {% else %}
                {% for parent in node.get('depends_on', {}).get('nodes', []) if parent in graph.nodes %}
                    {% do ids.append(parent) if parent not in readers %}
                    {% do readers.update({parent: readers.get(parent, []) + [id]}) %}
                {% endfor %}
            {% endif %}
        {% endfor %}
        {% for entity, silver in silvers | dictsort %}
            {% set after = [silver] %}
            {% for id in after %}
                {% do after.extend(readers[id] | reject('in', after) | list) %}
                {% do tables.setdefault(id, []).append(entity) if id != silver and graph.nodes[id].config.materialized not in ('view', 'ephemeral') %}
            {% endfor %}
        {% endfor %}
        {% do known.update({key: {'entities': silvers | sort, 'tables': tables} }) %}
    {% endif %}
    {% do return(known[key]) %}
{% endmacro %}


{# The lineage of the user's models that a contract reads: its `from`, its calendar, and the `from` of what it refers to. #}
{% macro _sources(entity) %}
    {% set contract = rowledger.contract(entity) %}
    {% set of_parents = rowledger._map(rowledger.contract, contract.bronze_parents) | map(attribute='source') | list %}
    {% do return(rowledger._lineage(([contract.source, contract.calendar] + of_parents) | select | map(attribute='node'))) %}
{% endmacro %}


{# The lineage of the parents of a node. #}
{% macro _lineage_above(node) %}
    {% do return(rowledger._lineage(rowledger._map(graph.nodes.get, node.depends_on.nodes) | select)) %}
{% endmacro %}


{# Every entity whose Silver this one is made from, by its contract or through the user's models. #}
{% macro _ancestors(entity) %}
    {% set found = [entity] %}
    {% for member in found %}
        {% do found.extend((rowledger.contract(member).silver_parents + rowledger._sources(member).entities) | unique | reject('in', found) | list) %}
    {% endfor %}
    {% do return(found[1:]) %}
{% endmacro %}
