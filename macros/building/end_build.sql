{#
    The on-run-end hook: records and prints each entity's verdict, and fails the build on a HOLD. A model could not do
    this alone, since dbt skips models after a failed test.
#}
{% macro end_build(results) %}
    {% if not execute or flags.WHICH not in ('build', 'run', 'seed', 'snapshot') %}{% do return('') %}{% endif %}
    {% set statuses = {} %}
    {% for result in results if result.node.resource_type in ('model', 'seed', 'snapshot') and not rowledger._is_empty_or_sample_run() %}
        {% do statuses.update({result.node.unique_id: result.status | string}) %}
    {% endfor %}
    {% do rowledger._record_lineage(statuses) if statuses %}
    {% set succeeded = results | selectattr('status', 'eq', 'success') | map(attribute='node.unique_id') | list %}
    {% do rowledger._record_seeds(rowledger._selected_seeds() | selectattr('unique_id', 'in', succeeded)) %}
    {% set selected = rowledger._selected_entities() %}
    {% if not selected %}
        {% do return('') %}
    {% elif rowledger._is_empty_or_sample_run() %}
        {% do rowledger._release_lease(invocation_id) %}
        {% do log('rowledger: nothing is routed, recorded or published under --empty and --sample.', info=true) %}
        {% do return('') %}
    {% endif %}

    {% set ended = rowledger._results_by_entity(results) %}
    {% set entities = selected | select('in', ended) | list %}
    {% for name in ['rowledger_checks', 'rowledger_runs'] if rowledger._end_hook_may_be_skipped() %}
        {% do adapter.execute('delete from ' ~ rowledger._relation(name) ~ " where run_id = '" ~ invocation_id ~ "'") %}
    {% endfor %}
    {% set verdicts = rowledger._record_verdicts(entities, ended) %}
    {% set of_matches = rowledger._record_matches(results) %}
    {% do rowledger._list_all_batches(entities) %}
    {% do rowledger._release_lease(invocation_id) %}
    {% for line in verdicts.said + of_matches %}
        {% do rowledger._log(line) %}
    {% endfor %}

    {% if verdicts.held and not results | selectattr('status', 'in', ['error', 'fail']) | list %}
        {# dbt-core would write no run_results.json after an error in Jinja. dbt 2 does not run a hook's `select` to its end. #}
        {% set message = 'HOLD: ' ~ verdicts.held | join(', ') %}
        {% do exceptions.raise_compiler_error(message) if not rowledger._is_dbt_1() %}
        {% do return('select ' ~ rowledger._dialect('raise', rowledger.literal(message))) %}
    {% endif %}
    {% do return('') %}
{% endmacro %}


{# For each entity, how its models, its snapshots and their tests ended: {name, status, of}, where `of` is the model or snapshot. #}
{% macro _results_by_entity(results) %}
    {% set ended = {} %}
    {% for result in results %}
        {% set node = rowledger._nodes().get(result.node.unique_id, {}) %}
        {% set owner = rowledger._nodes().get(node.get('attached_node')) or node %}
        {% set entity = owner and owner.config.meta.rowledger_entity %}
        {% if entity %}
            {% do ended.setdefault(entity, []).append({'name': node.name, 'status': result.status | string, 'of': owner.name}) %}
        {% endif %}
    {% endfor %}
    {% do return(ended) %}
{% endmacro %}


{#
    dbt runs a project's own on-run-end hooks before ours, and skips ours if one of them fails. In such a project a verdict
    is therefore recorded as soon as its report is published, and our hook, if it runs, puts its own in that place.
#}
{% macro _record_early(entities) %}
    {% if rowledger._end_hook_may_be_skipped() %}
        {% set claimed = [] %}
        {% for entity in entities %}
            {% do claimed.append(entity) if rowledger._check_cache(entity).setdefault('recorded_by', model.name) == model.name %}
        {% endfor %}
        {% for line in rowledger._record_verdicts(claimed, {}).said if rowledger._is_dbt_1() %}
            {% do rowledger._log(line) %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{# The model rowledger_progress waits for every entity, and in such a project does the rest of the hook's work. #}
{% macro _end_early() %}
    {% set entities = rowledger._selected_entities() if rowledger._end_hook_may_be_skipped() %}
    {% if entities %}
        {% do rowledger._record_seeds(rowledger._selected_seeds()) %}
        {# A table above a gate may yet fail, so only the hook can say that one is partial no more. #}
        {% do rowledger._record_lineage(dict.fromkeys(selected_resources, 'success')) if not rowledger._partial_tables() %}
        {% do rowledger._record_early(entities) %}
        {% do rowledger._list_all_batches(entities) %}
        {% do rowledger._release_lease(invocation_id) %}
    {% endif %}
{% endmacro %}


{# While Bronze lacks batches that it had, their rows of rowledger_batches are the only trace of them. #}
{% macro _list_all_batches(entities) %}
    {% for entity in entities if 'intake' in rowledger._state(rowledger._relation('bronze_' ~ entity)) and not rowledger._lost_batches(entity) %}
        {% do rowledger._list_batches(entity) %}
    {% endfor %}
{% endmacro %}


{# dbt 2's graph has no hooks, so there any project may have one. #}
{% macro _end_hook_may_be_skipped() %}
    {% if not rowledger._is_dbt_1() %}{% do return(true) %}{% endif %}
    {% for node in rowledger._nodes().values() | selectattr('resource_type', 'eq', 'operation')
        if 'on-run-end' in node.tags and 'rowledger.end_build' not in node.raw_code %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
