{# The decisions on whole batches, in order: {batch_id, decision, reason, details, replaced_by}. #}
{% macro _batch_decision_rows(entity) %}
    {% set cache, digest = rowledger._decision_cache('batch_decisions'), rowledger._decision_summary(entity).batches %}
    {% if digest and (entity, digest) not in cache %}
        {% set columns = 'batch_id, decision, reason, details, ' ~ rowledger._dialect('json_text', 'details', 'replaced_by') ~ ' as replaced_by' %}
        {% set on_batches = "raw_row_id is null and decision in ('withdraw', 'accept', 'undo')" %}
        {% set rows = rowledger._ask_decisions(entity, 'select ' ~ columns ~ ' from decisions where ' ~ on_batches ~ ' order by instant') %}
        {% do cache.update({(entity, digest): rows}) %}
    {% endif %}
    {% do return(cache.get((entity, digest), [])) %}
{% endmacro %}


{# The standing decision on each batch that has one, by id: {batch_id, decision, replaced_by}. #}
{% macro _batch_decisions(entity) %}
    {% set standing = {} %}
    {% for row in rowledger._batch_decision_rows(entity) if row.batch_id %}
        {% set replaced_by = row.replaced_by or standing.get(row.batch_id, {}).get('replaced_by') %}
        {% do standing.update({row.batch_id: {'batch_id': row.batch_id, 'decision': row.decision, 'replaced_by': replaced_by} }) %}
    {% endfor %}
    {% do return(standing.values() | sort(attribute='batch_id', case_sensitive=true)) %}
{% endmacro %}


{% macro _withdrawn_batches(entity) %}
    {% do return(rowledger._batch_decisions(entity) | selectattr('decision', 'eq', 'withdraw') | map(attribute='batch_id') | list) %}
{% endmacro %}


{# The landed batches in Bronze that are not withdrawn. #}
{% macro _standing_batches(entity) %}
    {% do return(rowledger._landed_batches(entity) | rejectattr('batch_id', 'in', rowledger._withdrawn_batches(entity)) | list) %}
{% endmacro %}


{# For each replacement, the batches that it replaces, the nearest first. The decision may be on another branch, so its notes count too. #}
{% macro _replaced_batches(entity) %}
    {% set replaces, chains = {}, {} %}
    {% for row in rowledger._batch_decision_rows(entity) | selectattr('replaced_by') %}
        {% do replaces.update({row.replaced_by: row.batch_id}) %}
    {% endfor %}
    {% for batch in rowledger._landed_batches(entity) | selectattr('notes.replaces') %}
        {% do replaces.update({batch.batch_id: batch.notes.replaces}) %}
    {% endfor %}
    {% for new, old in replaces | dictsort(case_sensitive=true) %}
        {% do chains.update({new: [old] + chains.get(old, [])}) %}
    {% endfor %}
    {% do return(chains) %}
{% endmacro %}
