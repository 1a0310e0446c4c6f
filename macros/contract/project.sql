{% macro version() %}{% do return('0.1.0') %}{% endmacro %}


{#
    One named section of what this dbt invocation has worked out so far. `graph` is the only object that the nodes of
    an invocation share, so it is kept there. Nothing in it outlives the invocation.
#}
{% macro _memory(section) %}
    {% do return(graph.setdefault('rowledger', {}).setdefault(invocation_id, {}).setdefault(section, {})) %}
{% endmacro %}


{# The project's models, seeds and snapshots by name, and the nodes of each entity. #}
{% macro _index() %}
    {% set index = rowledger._memory('index') %}
    {% if not index %}
        {% set nodes, entities = {}, {} %}
        {% for node in graph.nodes.values() if node.resource_type in ('model', 'seed', 'snapshot') %}
            {% if node.name not in nodes or node.package_name == project_name %}
                {% do nodes.update({node.name: node}) %}
            {% endif %}
            {% if 'rowledger_entity' in node.config.meta %}
                {% do entities.setdefault(node.config.meta.rowledger_entity, []).append(node) %}
            {% endif %}
        {% endfor %}
        {% do index.update({'nodes': nodes, 'entities': entities}) %}
    {% endif %}
    {% do return(index) %}
{% endmacro %}


{% macro _entities() %}
    {% do return(rowledger._index().entities | list | sort) %}
{% endmacro %}


{#
    A node's relation, whole. `ref()` would give no rows under --empty and some under --sample, and another
    environment's under --defer; the stubs call it only to shape the graph.
#}
{% macro _relation(node) %}
    {% set found = rowledger._index().nodes.get(node) if node is string else node %}
    {% if not found %}
        {% do exceptions.raise_compiler_error('There is no model ' ~ node ~ '. Run: rowledger sync') %}
    {% endif %}
    {% set known = rowledger._memory('relations') %}
    {% if found.unique_id not in known %}
        {% do known.update({found.unique_id: api.Relation.create(
            database=found.database, schema=found.schema, identifier=found.get('identifier') or found.alias, type='table'
        )}) %}
    {% endif %}
    {% do return(known[found.unique_id]) %}
{% endmacro %}


{# Splits the text `ref('x')` or `source('a', 'b')` into its function and its arguments. #}
{% macro _read_pointer(place, text) %}
    {% set name = '\\s*[\'"]([^\'"]+)[\'"]\\s*' %}
    {% set found = modules.re.fullmatch('\\s*(ref|source)\\(' ~ name ~ '(?:,' ~ name ~ ')?\\)\\s*', text | string) %}
    {% if not found or (found[1] == 'source' and not found[3]) %}
        {% do rowledger._refuse(place, "write ref('model') or source('name', 'table'), with no braces.") %}
    {% endif %}
    {% do return({'kind': found[1], 'names': [found[2], found[3]] | select | list}) %}
{% endmacro %}


{% macro _pointed_node(place, text) %}
    {% set pointer = rowledger._read_pointer(place, text) %}
    {% if pointer.kind == 'ref' %}
        {% set nodes = rowledger._index().nodes %}
        {% do return(nodes[rowledger._expect_one_of(place, pointer.names[-1], nodes, 'model')]) %}
    {% endif %}
    {% set sources = {} %}
    {% for node in graph.sources.values() %}
        {% do sources.update({node.source_name ~ '.' ~ node.name: node}) %}
    {% endfor %}
    {% do return(sources[rowledger._expect_one_of(place, pointer.names | join('.'), sources, 'source')]) %}
{% endmacro %}
