{#
    The names of the user's models in a lineage that cannot be read, and that this build does not put right: those that
    were not built from the present Silver, which may hold rows of one that was held, and those that are `partial`.
    `dbt retry` does not say what it makes, so there the models that the last build left `due` count as being made.
#}
{% macro _stale_tables(lineage) %}
    {% set stale = [] %}
    {% for id, entities in lineage.tables.items() %}
        {% set node, recorded = rowledger._nodes()[id], rowledger._recorded_table(id) %}
        {% set is_made = rowledger._building() and (flags.WHICH == 'build' or node.resource_type == 'model')
            and (id in selected_resources if selected_resources else recorded.due) %}
        {% if recorded.partial == 'until refreshed' and not (is_made and rowledger._is_made_anew(node)) %}
            {% do stale.append(node.name ~ ' (--empty or --sample left rows out of it, so add --full-refresh or drop it)') %}
        {% elif not is_made and (recorded.partial or (entities and recorded.silvers != rowledger._silvers_digest(entities))) %}
            {% do stale.append(node.name) %}
        {% endif %}
    {% endfor %}
    {% do return(stale) %}
{% endmacro %}


{% macro _recorded_table(id) %}
    {% do return(rowledger._latest('read by ' ~ id, rowledger._is_deferred(rowledger._relation(rowledger._nodes()[id]))).state) %}
{% endmacro %}


{% macro _silvers_digest(entities) %}
    {% do return(rowledger._digest_of(rowledger._map(rowledger._silver_state, entities))) %}
{% endmacro %}


{# Whether a build of this node keeps none of the rows that it had. #}
{% macro _is_made_anew(node) %}
    {% set refresh = node.config.get('full_refresh') %}
    {% do return(node.config.materialized != 'incremental' or (flags.FULL_REFRESH if refresh is none else refresh)) %}
{% endmacro %}


{#
    The `tables` in the lineage of any entity or gate. While any is partial, all of the user's tables count, since a
    gate or an entity may be put after them later. A project with no contract and no gate has none.
#}
{% macro _watched_tables() %}
    {% set tables, gates = {}, rowledger._nodes().values() | selectattr('config.meta.rowledger_gate') | list %}
    {% if (gates or rowledger._entities()) and (rowledger._is_empty_or_sample_run() or rowledger._partial_tables()) %}
        {% for id, node in rowledger._nodes().items() if rowledger._is_users_table(node) %}
            {% do tables.update({id: []}) %}
        {% endfor %}
    {% endif %}
    {% for node in gates %}
        {% do tables.update(rowledger._lineage_above(node).tables) %}
    {% endfor %}
    {% for entity, nodes in rowledger._nodes_by_entity().items() %}
        {% for node in nodes | selectattr('name', 'in', ['bronze_' ~ entity, 'stg_' ~ entity]) %}
            {% do tables.update(rowledger._lineage_above(node).tables) %}
        {% endfor %}
    {% endfor %}
    {% do return(tables) %}
{% endmacro %}


{#
    Under --empty and --sample dbt makes the user's tables and views from none or some of the rows, so they are marked
    `partial` before it starts. An incremental model would go on from there, and never take the rows that it lacks.
#}
{% macro _mark_partial_tables() %}
    {% set states = {} %}
    {% for id in rowledger._watched_tables() if id in selected_resources %}
        {% set node = rowledger._nodes()[id] %}
        {% if flags.EMPTY or node.resource_type != 'seed' %}
            {% set keeps_its_rows = flags.EMPTY and rowledger._exists(rowledger._relation(node)) and not rowledger._is_made_anew(node) %}
            {% do states.update({'read by ' ~ id: {
                'partial': (rowledger._recorded_table(id).partial or 'until built') if keeps_its_rows else rowledger._partial_until(node)
            } }) %}
        {% endif %}
    {% endfor %}
    {% do rowledger._ensure_table(rowledger._relation('rowledger_progress'), rowledger._progress_columns()) if states %}
    {% do rowledger._save_states(states) %}
{% endmacro %}


{% macro _partial_until(node) %}
    {% do return('until refreshed' if node.config.materialized == 'incremental' else 'until built') %}
{% endmacro %}


{# The ids of the nodes that are marked `partial` in this target. #}
{% macro _partial_tables() %}
    {% set ids = [] %}
    {% for subject, latest in rowledger._progress().items() if latest.state.partial %}
        {% do ids.append(subject.partition('read by ')[2]) %}
    {% endfor %}
    {% do return(ids | select('in', rowledger._nodes()) | list) %}
{% endmacro %}


{% macro _unmark_dropped_tables() %}
    {% for id in rowledger._partial_tables() if not rowledger._exists(rowledger._own_relation(rowledger._nodes()[id])) %}
        {% do rowledger._save_progress('read by ' ~ id, {}) %}
    {% endfor %}
{% endmacro %}


{#
    Records, for each watched table that ran, which Silver it was built from and whether it is partial. What is built from
    a partial table is partial too. `ended` has the status of each node that this invocation ran.
#}
{% macro _record_lineage(ended) %}
    {% set tables, partial, states = rowledger._watched_tables(), [], {} %}
    {% if not tables or not rowledger._exists(rowledger._relation('rowledger_progress')) %}{% do return(none) %}{% endif %}
    {% set succeeded = ended.items() | selectattr(1, 'eq', 'success') | map('first') | list %}
    {% for id in tables if rowledger._recorded_table(id).partial %}
        {% set is_cured = rowledger._recorded_table(id).partial == 'until built' or rowledger._is_made_anew(rowledger._nodes()[id]) %}
        {% do partial.append(id) if not (id in succeeded and is_cured) %}
    {% endfor %}
    {% for id, entities in tables.items() if id in ended %}
        {% set node, state = rowledger._nodes()[id], {} %}
        {% set above = rowledger._lineage([node]).tables if entities or partial else {} %}
        {% if id not in succeeded %}
            {% do state.update({'due': true}) if entities or id in partial %}
            {% do state.update({'partial': rowledger._recorded_table(id).partial}) if id in partial %}
        {% elif partial | select('in', above) | list %}
            {% do state.update({'partial': rowledger._partial_until(node)}) %}
        {% elif entities and not rowledger._stale_tables({'tables': dict(above.items() | rejectattr(0, 'in', succeeded))}) %}
            {% do state.update({'silvers': rowledger._silvers_digest(entities)}) %}
        {% endif %}
        {% do states.update({'read by ' ~ id: state}) %}
    {% endfor %}
    {% do rowledger._save_states(states) %}
{% endmacro %}
