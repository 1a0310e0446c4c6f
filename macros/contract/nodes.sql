{% macro version() %}{% do return('0.4.0') %}{% endmacro %}


{# `graph.nodes`, read once: dbt-core 1.12 converts a node anew each time that it is asked for. #}
{% macro _nodes() %}
    {% set cache = rowledger._invocation_cache('graph') %}
    {% do cache.update({'nodes': dict(graph.nodes.items())}) if 'nodes' not in cache %}
    {% do return(cache.nodes) %}
{% endmacro %}


{# The model, seed or snapshot of this name, or none. The project's own comes before a package's. #}
{% macro _find_node(name) %}
    {% set nodes = rowledger._nodes() %}
    {% set own = nodes.get('model.' ~ project_name ~ '.' ~ name) or nodes.get('seed.' ~ project_name ~ '.' ~ name) %}
    {% do return(own or rowledger._nodes_named(name) | first or none) %}
{% endmacro %}


{% macro _nodes_named(name) %}
    {% set named = rowledger._nodes().values() | selectattr('name', 'eq', name) %}
    {% do return(named | selectattr('resource_type', 'in', ['model', 'seed', 'snapshot']) | list) %}
{% endmacro %}


{# With no contract the record tables have no model. A gate then keeps its progress in the target's own schema. #}
{% macro _node(name) %}
    {% if name in rowledger._record_tables() and not rowledger._find_node(name) and not rowledger._entities() %}
        {% do return({'name': name, 'unique_id': name, 'database': target.database, 'schema': target.schema, 'alias': name}) %}
    {% endif %}
    {% do return(rowledger._find_node(name) or exceptions.raise_compiler_error('There is no model ' ~ name ~ '. Run: rowledger sync')) %}
{% endmacro %}


{# The models and snapshots of each entity, by its name in order. #}
{% macro _nodes_by_entity() %}
    {% set entities = rowledger._node_cache('entities') %}
    {% if entities %}{% do return(entities) %}{% endif %}
    {% set nodes = rowledger._nodes().values() | selectattr('config.meta.rowledger_entity') | selectattr('resource_type', 'in', ['model', 'snapshot']) %}
    {% do entities.update(dict(nodes | groupby('config.meta.rowledger_entity', case_sensitive=true))) %}
    {% do return(entities) %}
{% endmacro %}


{% macro _entities() %}
    {% do return(rowledger._nodes_by_entity() | list) %}
{% endmacro %}


{# The `entity` that declares each match, the `other`, and its two `nodes`, by the match's name in order. #}
{% macro _nodes_by_match() %}
    {% set cache, matches = rowledger._node_cache('matches'), {} %}
    {% if 'nodes' in cache %}{% do return(cache.nodes) %}{% endif %}
    {% for node in rowledger._nodes().values() | selectattr('config.meta.rowledger_match') | sort(attribute='config.meta.rowledger_match.name') %}
        {% set about = node.config.meta.rowledger_match %}
        {% do matches.setdefault(about.name, dict(about, nodes=[])).nodes.append(node) if node.resource_type == 'model' %}
    {% endfor %}
    {% do return(cache.setdefault('nodes', matches)) %}
{% endmacro %}


{#
    A node's relation, whole: `ref()` would give no rows under --empty and some under --sample, so the generated models
    call it only to shape the graph. Under --defer it is the other environment's wherever dbt's own would be.
#}
{% macro _relation(node) %}
    {% set known, key = rowledger._node_cache('relations'), node if node is string else node.unique_id %}
    {% if key not in known %}
        {% set found = rowledger._node(node) if node is string else node %}
        {% set own = rowledger._own_relation(found) %}
        {% set other = rowledger._deferred_relation(found) if rowledger._may_defer(found, own) %}
        {% do known.update({key: other or own}) %}
        {% do rowledger._node_cache('origins').update({rowledger._place(known[key]): {'name': found.name, 'deferred': true if other else false} }) %}
    {% endif %}
    {% do return(known[key]) %}
{% endmacro %}


{# A node's relation in this target. Under --defer, dbt 2 gives the other environment's in all but `relation_name`. #}
{% macro _own_relation(node) %}
    {% set path = [node.database, node.schema, node.identifier or node.alias] %}
    {% if node.defer_relation and not rowledger._is_dbt_1() %}
        {% set path = modules.re.findall('"[^"]*"|`[^`]*`|[^.]+', node.relation_name) | map('trim', '"`') | list %}
    {% endif %}
    {% do return(api.Relation.create(database=path[-3], schema=path[-2], identifier=path[-1], type='table')) %}
{% endmacro %}


{# A node's relation in the state that --defer names, or none. `ref()` would give it only for a parent. #}
{% macro _deferred_relation(node) %}
    {% set other = node.defer_relation %}
    {% do return(api.Relation.create(database=other.database, schema=other.schema, identifier=other.alias, type='table') if other else none) %}
{% endmacro %}


{% macro _place(relation) %}
    {% do return([relation.database, relation.schema, relation.identifier] | join('.')) %}
{% endmacro %}


{# Whether to read a node from the environment that --defer names. Never one that this invocation may write. #}
{% macro _may_defer(node, own) %}
    {% set written = node.unique_id in selected_resources or node.unique_id == model.unique_id or node.name in rowledger._record_tables() %}
    {% do return(
        invocation_args_dict.get('defer') and node.defer_relation and not written
        and ((invocation_args_dict.get('favor_state') and selected_resources) or load_cached_relation(own) is none)
    ) %}
{% endmacro %}


{% macro _is_deferred(relation) %}
    {% do return(rowledger._node_cache('origins').get(rowledger._place(relation), {}).get('deferred', false)) %}
{% endmacro %}


{# The tables that a build adds rows to beside its models. #}
{% macro _record_tables() %}
    {% do return(['rowledger_progress', 'rowledger_runs', 'rowledger_checks', 'rowledger_batches', 'rowledger_built_decisions', 'rowledger_seals']) %}
{% endmacro %}


{# Splits the text `ref('x')` or `source('a', 'b')` into its function and its arguments. `where` it stands is for messages. #}
{% macro _read_pointer(where, text) %}
    {% set name = '\\s*[\'"]([^\'"]+)[\'"]\\s*' %}
    {% set version = '(?:,\\s*v(?:ersion)?\\s*=\\s*[\'"]?([\\w.]+)[\'"]?\\s*)?' %}
    {% set found = rowledger._groups('\\s*(ref|source)\\(' ~ name ~ '(?:,' ~ name ~ ')?' ~ version ~ '\\)\\s*', text | string) %}
    {% if not found or (found[1] == 'source' and not found[3]) %}
        {% do exceptions.raise_compiler_error(where ~ ": write ref('model') or source('name', 'table'), with no braces.") %}
    {% endif %}
    {% do return({'kind': found[1], 'names': [found[2], found[3]] | select | list, 'version': found[4] or none}) %}
{% endmacro %}


{# The node that such a text names. It exists, or dbt would have refused the generated model that reads it. #}
{% macro _pointed_node(where, text) %}
    {% set pointer = rowledger._read_pointer(where, text) %}
    {% if pointer.kind == 'ref' %}{% do return(rowledger._referred_node(pointer.names, pointer.version)) %}{% endif %}
    {% do return(graph.sources.values() | selectattr('source_name', 'eq', pointer.names[0]) | selectattr('name', 'eq', pointer.names[1]) | first) %}
{% endmacro %}


{# The node that `ref()` gives for a name or a package and a name. With no version, that is the latest. #}
{% macro _referred_node(names, version) %}
    {% set node = rowledger._node(names[-1]) %}
    {% if names | length > 1 or node.get('version') is not none %}
        {% for other in rowledger._nodes_named(node.name) %}
            {% set in_package = other.package_name == (names[0] if names | length > 1 else node.package_name) %}
            {% set wanted = other.get('latest_version') if version is none else version %}
            {% if in_package and other.get('version') | string == wanted | string %}{% do return(other) %}{% endif %}
        {% endfor %}
    {% endif %}
    {% do return(node) %}
{% endmacro %}


{# Declares one of an entity's models while dbt parses. `parents` are the names of the models that it reads. #}
{% macro _declare(entity, parents, materialized='rowledger_table', strategy=none) %}
    {% do config(materialized=materialized, tags=['rowledger'], meta={'rowledger_entity': entity}) %}
    {% do config(incremental_strategy=strategy) if strategy %}
    {% for parent in parents %}
        {% do ref(parent) %}
    {% endfor %}
    {% do return('') %}
{% endmacro %}


{#
    The model rowledger_checked_<entity> holds no data. It depends on all the tables that a verdict covers, so that a
    published model needs only this one parent. It is a view, since dbt reports a skipped ephemeral model as an error.
#}
{% macro checked(entity, reads=[]) %}
    {% do config(materialized='view', tags=['rowledger']) if not execute %}
    {% do return("select '" ~ entity ~ "' as entity") %}
{% endmacro %}
