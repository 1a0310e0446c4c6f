{#
    What some nodes are made from, through any chain of models: the `entities` whose Silver they read, and as `tables`
    the user's models and seeds, and every table after a Silver, these nodes among them. Each is listed by its unique id,
    with the entities whose rows it stores.

    This is read in the build, since `rowledger sync` cannot see what the user's models read. For the same reason it
    cannot put a reader after all of its source's tables, and so a finding's `stage` says how early it can be asked.
#}
{% macro _lineage(nodes) %}
    {% set known, every = rowledger._invocation_cache('lineage'), rowledger._nodes() %}
    {% set ids = nodes | map(attribute='unique_id') | select('in', every) | list %}
    {% set key = ids | join(' ') %}
    {% if key not in known %}
        {% set parents, readers, silvers, tables = rowledger._parents().copy(), {}, {}, {} %}
        {% for entity in rowledger._entities() %}
            {% do silvers.update({entity: rowledger._node('silver_' ~ entity).unique_id}) %}
            {% do parents.update({silvers[entity]: []}) %}
        {% endfor %}
        {% set above, entities = rowledger._reached(ids, parents), [] %}
        {% for id in above %}
            {% for parent in parents[id] %}
                {% do readers.setdefault(parent, []).append(id) %}
            {% endfor %}
            {% do tables.update({id: []}) if rowledger._is_users_table(every[id]) %}
        {% endfor %}
        {% for entity, silver in silvers.items() if silver in above %}
            {% do entities.append(entity) %}
            {% for id in rowledger._reached([silver], readers)[1:] if every[id].config.materialized not in ('view', 'ephemeral') %}
                {% do tables.setdefault(id, []).append(entity) %}
            {% endfor %}
        {% endfor %}
        {% do known.update({key: {'entities': entities, 'tables': tables} }) %}
    {% endif %}
    {% do return(known[key]) %}
{% endmacro %}


{# Whether a node is a table or view that rowledger did not generate. #}
{% macro _is_users_table(node) %}
    {% set is_generated = node.config.meta.rowledger_entity or node.name.startswith('rowledger_') %}
    {% do return(node.resource_type in ('model', 'seed', 'snapshot') and not is_generated and node.config.materialized != 'ephemeral') %}
{% endmacro %}


{# The ids of each node's parents, less the sources. #}
{% macro _parents() %}
    {% set cache, every = rowledger._invocation_cache('graph'), rowledger._nodes() %}
    {% if 'parents' not in cache %}
        {% set parents = {} %}
        {% for id, node in every.items() %}
            {% do parents.update({id: (node.depends_on.nodes or []) | select('in', every) | list}) %}
        {% endfor %}
        {% do cache.update({'parents': parents}) %}
    {% endif %}
    {% do return(cache.parents) %}
{% endmacro %}


{# These items, and then all that can be reached from them by `links`, which gives the items next to each. #}
{% macro _reached(items, links) %}
    {% set found = items | unique(case_sensitive=true) | list %}
    {% set met = dict.fromkeys(found) %}
    {% for place in range(rowledger._nodes() | length + 1) %}
        {% if place == found | length %}{% do return(found) %}{% endif %}
        {% for item in links.get(found[place], []) %}
            {% do found.append(item) if item not in met %}
            {% do met.update({item: none}) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# The lineage of the user's models that a contract reads: its `from`, its calendar, and the `from` of what it refers to. #}
{% macro _sources(entity) %}
    {% set contract = rowledger.contract(entity) %}
    {% set of_parents = rowledger._map(rowledger.contract, contract.bronze_parents) | map(attribute='source') | list %}
    {% do return(rowledger._lineage(([contract.source, contract.calendar] + of_parents) | select | map(attribute='node'))) %}
{% endmacro %}


{# The lineage of the parents of a node. #}
{% macro _lineage_above(node) %}
    {% do return(rowledger._lineage(rowledger._map(rowledger._nodes().get, rowledger._parents()[node.unique_id]))) %}
{% endmacro %}


{# Every entity whose Silver this one or its balances are made from, by its contract or through the user's models. #}
{% macro _ancestors(entity) %}
    {% set found = [entity] %}
    {% for place in range(rowledger._nodes() | length + 1) %}
        {% if place == found | length %}{% do return(found[1:]) %}{% endif %}
        {% set contract = rowledger.contract(found[place]) %}
        {% set parents = contract.silver_parents + contract.stating + rowledger._sources(contract.entity).entities %}
        {% do found.extend(parents | unique | reject('in', found) | list) %}
    {% endfor %}
{% endmacro %}
