{# An entity's rows of rowledger_batches, by batch id. #}
{% macro _listed_batches(entity) %}
    {% set relation = rowledger._relation('rowledger_batches') %}
    {% if not rowledger._exists(relation) %}{% do return({}) %}{% endif %}
    {% do return(rowledger._by('batch_id', rowledger._rows('select batch_id, checksum from ' ~ relation ~ " where entity = '" ~ entity ~ "'"))) %}
{% endmacro %}


{#
    Brings an entity's rows of rowledger_batches up to date with Bronze and the empty batches. A landed batch is listed
    with the loader's own count. One that is copied from a relation is counted in Bronze, and may grow.
#}
{% macro _list_batches(entity) %}
    {% set relation, bronze = rowledger._relation('rowledger_batches'), rowledger._relation('bronze_' ~ entity) %}
    {% set subject, files = rowledger._subject(bronze) ~ ':batches', rowledger._landed_files(entity) | selectattr('batch_id') | list %}
    {% set known, listed = rowledger._latest(subject).state, rowledger._listed_batches(entity) %}
    {% set wanted = {'origin': rowledger._bronze_origin(entity), 'intake': rowledger._last_intake(entity), 'deferred': rowledger._is_deferred(bronze)} %}
    {% if listed and known.get('origin') != wanted.origin %}
        {% do adapter.execute('delete from ' ~ relation ~ " where entity = '" ~ entity ~ "'") %}
        {% do listed.clear() %}
    {% endif %}

    {% set rows, file_of = [], rowledger._by('batch_id', files) %}
    {% for batch in rowledger._landed_batches(entity) if batch.batch_id not in listed %}
        {% set checksum = file_of.get(batch.batch_id, {}).get('md5') %}
        {% do rows.append(dict(batch, entity=entity, checksum=checksum, deliveries=batch.notes.get('deliveries'))) %}
    {% endfor %}
    {% set others = files | rejectattr('batch_id', 'in', listed) | rejectattr('batch_id', 'in', dict.fromkeys(rowledger._batch_ids(entity))) | list %}
    {% set waiting = rowledger._batches_waiting(entity) if others else [] %}
    {% for file in others if file.batch_id not in waiting %}
        {% set notes = fromjson(rowledger._footer_notes(file) or '{}', {}) %}
        {% do rows.append({
            'entity': entity, 'batch_id': file.batch_id, 'source_file': notes.get('source_file'), 'checksum': file.md5,
            'arrived_at': notes.get('arrived_at') or rowledger._landed_at(file.batch_id), 'deliveries': 0,
        }) if notes.get('deliveries') == 0 %}
    {% endfor %}
    {% do rowledger._append_rows(relation, rowledger._batch_columns(), rows) %}

    {% if rowledger.contract(entity).source and (known != wanted or not listed) %}
        {% set sql %}
select
    '{{ entity }}' as entity,
    _batch_id as batch_id,
    min(_source_file) as source_file,
    cast(null as string) as checksum,
    min(_arrived_at) as arrived_at,
    count(*) as deliveries
from {{ bronze }}
where _content_id is null
group by _batch_id
        {% endset %}
        {% do adapter.execute(rowledger._write_statement(relation, rowledger._whole_plan({
            'write': 'merge', 'key': ['entity', 'batch_id'], 'columns': rowledger._batch_columns() | list, 'changed': 'stored.deliveries <> fresh.deliveries',
        }), sql)) %}
    {% endif %}
    {% do rowledger._save_progress(subject, wanted) %}
{% endmacro %}


{% macro _batch_columns() %}
    {% do return({
        'entity': 'string', 'batch_id': 'string', 'source_file': 'string', 'checksum': 'string', 'arrived_at': rowledger.instant_type(), 'deliveries': 'bigint',
    }) %}
{% endmacro %}


{# A batch id holds the milliseconds from 2020 to its landing. An empty batch of version 0.1 kept no other time. #}
{% macro _landed_at(batch_id) %}
    {% do return(rowledger._utc('2020-01-01', later=1000 * batch_id[1:9] | int(0, 36))) %}
{% endmacro %}
