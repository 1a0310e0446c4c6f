{# The on-run-start hook. It costs a project with no contract and no gate nothing. #}
{% macro begin_build() %}
    {% if not execute or flags.WHICH not in ('build', 'run', 'seed', 'snapshot') %}{% do return('') %}{% endif %}
    {% set entities = rowledger._selected_entities() %}
    {% do rowledger._expect_synced(rowledger._entities() if entities else []) if rowledger._building() %}
    {% set seeds = rowledger._selected_seeds() %}
    {% set writes_progress = entities or seeds or rowledger._watched_tables() | select('in', selected_resources) | list %}
    {% do rowledger._copy_cloned_views(rowledger._written_nodes()) if writes_progress %}
    {% if entities %}
        {% do rowledger._check_engine() %}
        {% do rowledger._cutoff() %}
        {% set had_built_decisions = rowledger._exists(rowledger._relation('rowledger_built_decisions')) %}
        {% for name in rowledger._record_tables() %}
            {% do rowledger._ensure_table(rowledger._relation(name), rowledger._record_columns(name)) %}
        {% endfor %}
        {% do rowledger._record_earlier_decisions() if not had_built_decisions %}
        {% do rowledger._add_new_columns('rowledger_checks') %}
        {% do rowledger._columns_of(rowledger._relation('rowledger_progress')) if not rowledger._engine().locks_out_builds %}
        {% do rowledger._build_start() %}
        {% for entity in entities %}
            {% do rowledger._expect_stated_apart(rowledger.contract(entity)) %}
            {% do rowledger._landed_files(entity) %}
        {% endfor %}
        {% do rowledger._take_lease() %}
        {% do rowledger._copy_deferred_bronze(entities) if invocation_args_dict.get('defer') and rowledger._writing() %}
        {% do rowledger._record_landing(entities) %}
        {% do rowledger._take_seals(entities) if rowledger._writing() %}
    {% endif %}
    {% if seeds %}
        {% for seed in seeds | selectattr('config.meta.rowledger_version') %}
            {% do rowledger._refuse_other_separators(seed) %}
        {% endfor %}
        {% do rowledger._ensure_table(rowledger._relation('rowledger_progress'), rowledger._progress_columns()) %}
        {% do rowledger._renew_seeds(seeds) %}
    {% endif %}
    {% do rowledger._mark_partial_tables() if rowledger._is_empty_or_sample_run() else rowledger._unmark_dropped_tables() %}
    {% do return('') %}
{% endmacro %}


{# Every node whose table a build of the contracts may write. #}
{% macro _written_nodes() %}
    {% set seeds = rowledger._seeds_behind(rowledger._node('rowledger_progress')) if rowledger._entities() else [] %}
    {% set of_entities = rowledger._nodes_by_entity().values() | sum(start=[]) | rejectattr('config.materialized', 'eq', 'view') | list %}
    {% set of_matches = rowledger._nodes_by_match().values() | map(attribute='nodes') | sum(start=[]) %}
    {% do return(seeds + rowledger._record_tables() + of_entities + of_matches) %}
{% endmacro %}


{# The entities that this invocation may write or match. `dbt retry` does not say what it selects, so there it is all of them. #}
{% macro _selected_entities() %}
    {% if not rowledger._building() %}{% do return([]) %}{% endif %}
    {% set selected, entities = dict.fromkeys(selected_resources), [] %}
    {% for entity, nodes in rowledger._nodes_by_entity().items() %}
        {% do entities.append(entity) if not selected or nodes | selectattr('unique_id', 'in', selected) | list %}
    {% endfor %}
    {% for match in rowledger._nodes_by_match().values() if match.nodes | selectattr('unique_id', 'in', selected) | list %}
        {% do entities.extend([match.entity, match.other]) %}
    {% endfor %}
    {% do return(entities | unique | sort) %}
{% endmacro %}


{# The seeds that this invocation may load, of those that Bronze, the decisions or control totals are made from. #}
{% macro _selected_seeds() %}
    {% set last, seeds = rowledger._find_node('rowledger_progress'), [] %}
    {% if not last or flags.WHICH in ('run', 'snapshot') %}{% do return([]) %}{% endif %}
    {% for seed in rowledger._seeds_behind(last) if not rowledger._holds_no_decision(seed) %}
        {% do seeds.append(seed) if not selected_resources or seed.unique_id in selected_resources %}
    {% endfor %}
    {% do return(seeds) %}
{% endmacro %}
