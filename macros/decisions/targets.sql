{#
    All targets share the decisions, and not their batches. These apply only where their batches are:
        a replacement    where the new batch counts
        a close          in the `target` that made it, and in any that holds all the batches that it saw, those of control totals too.
                         So does an adjustment, and the seal of an earlier release's close
        a reopening      where the close that it is `of` applies
        one on a batch that has the same name in every target, such as intake-000001
                         in the `target` that made it, and in any whose batch `arrived_at` the same time
    Gives those that do not apply here by their decided_at, each as {decision, batch_id, replaced_by, target}.
#}
{% macro _made_elsewhere(subject) %}
    {% set absent = {} %}
    {% for match in rowledger._nodes_by_match().values() if match.subject == subject %}
        {% do return(dict(rowledger._made_elsewhere(match.entity), **rowledger._made_elsewhere(match.other))) %}
    {% endfor %}
    {% set rows = rowledger._target_bound_decisions() | selectattr('entity', 'eq', subject) | list %}
    {% if not rows %}{% do return(absent) %}{% endif %}
    {% set held = dict.fromkeys(rowledger._taken_batches(subject)) %}
    {% if rows | selectattr('decision', 'eq', 'saw') | list %}
        {% set totals, is_deferred = subject ~ '.totals', rowledger._is_deferred(rowledger._relation('bronze_' ~ subject)) %}
        {% do held.update(dict.fromkeys(rowledger._seen_totals(totals, is_deferred) + rowledger._landed_files(totals) | map(attribute='batch_id') | list)) %}
    {% endif %}
    {# A command judges as the next build will. #}
    {% do held.update(dict.fromkeys(rowledger._landed_files(subject) | map(attribute='batch_id'))) if rowledger._node_cache('assumed').get('relation') %}
    {% for batch in (rowledger._copied_batches(subject) if rows | selectattr('arrived_at') | list else []) %}
        {% do held.update({batch.batch_id: batch.arrived_at}) %}
    {% endfor %}
    {% set has_all_seen = {} %}
    {% for row in rows %}
        {% set is_held = (row.replaced_by or row.batch_id) in held and (not row.arrived_at or row.arrived_at == held[row.batch_id]) %}
        {% if row.decision == 'saw' %}
            {% set lacking = (row.also or '').split() | reject('in', held) | list %}
            {% do has_all_seen.update({row.target: is_held and not lacking and has_all_seen.get(row.target, true)}) %}
        {% else %}
            {% set is_sealed = row.decision in ('close', 'seal', 'adjust') %}
            {% set applies = has_all_seen.get(row.target) if is_sealed else row.of_close not in absent if row.decision == 'reopen' else is_held %}
            {% do absent.update({row.decided_at: row}) if not applies %}
        {% endif %}
    {% endfor %}
    {% do return(absent) %}
{% endmacro %}


{# The decisions of all entities that may not apply here. The `saw` rows of a close are ordered before the close itself. #}
{% macro _target_bound_decisions() %}
    {% set cache, relation = rowledger._decision_cache('requests'), rowledger._decisions_relation() %}
    {% if 'target_bound' not in cache %}
        {% set sql %}
select distinct *
from (
    select
        {% for name in ['entity', 'decision', 'decided_at', 'batch_id'] %}
        trim(cast({{ name }} as string)) as {{ name }},
        {% endfor %}
        {% for name, key in {'replaced_by': 'replaced_by', 'target': 'target', 'arrived_at': 'arrived_at', 'of_close': 'of', 'also': 'also'}.items() %}
        {{ rowledger._dialect('json_text', 'cast(details as string)', key) }} as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ relation }}
    where trim(decision) in ('withdraw', 'accept', 'undo', 'close', 'saw', 'reopen', 'seal', 'adjust')
) as placed
where replaced_by is not null or of_close is not null or target <> '{{ rowledger._target_mark() }}'
order by decided_at, decision <> 'saw', decision desc
        {% endset %}
        {% do cache.update({'target_bound': [] if relation is none else rowledger._rows(sql)}) %}
    {% endif %}
    {% do return(cache.target_bound) %}
{% endmacro %}


{% macro _applies_here(subject) %}
    {% set times = rowledger._made_elsewhere(subject) | list %}
    {% do return("coalesce(decided_at, '') not in (" ~ rowledger.literals(times) ~ ')' if times else 'true') %}
{% endmacro %}
