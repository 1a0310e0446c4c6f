{#
    The batches of which Bronze does not hold just what arrived, as {batch_id, problem}. Each landed batch is held against
    the loader's own count, and what was offered to this build against what it took.
#}
{% macro _find_batches_whole(contract, scope) %}
    {% set entity = contract.entity %}
    {% set bronze, faults = rowledger._relation('bronze_' ~ entity), rowledger._results(entity).intake.get('missed', {}).copy() %}
    {% for batch_id in rowledger._state(bronze).get('unlike_files', []) %}
        {% do faults.update({batch_id: 'Bronze does not hold the lines of its landed file'}) %}
    {% endfor %}
    {% for batch in rowledger._rows(
        'select _batch_id as batch_id, count(*) as row_count, max(_batch_notes) as notes from ' ~ bronze ~ ' where _content_id is not null group by _batch_id'
    ) %}
        {% set counted = fromjson(batch.notes or '{}', {}).get('deliveries', 'more') %}
        {% do faults.update({batch.batch_id: 'Bronze holds ' ~ batch.row_count ~ ' deliveries, and rowledger load counted ' ~ counted}) if batch.row_count != counted %}
    {% endfor %}
    {% set rows = [] %}
    {% for batch_id, problem in faults | dictsort %}
        {% do rows.append({'batch_id': batch_id, 'problem': problem}) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{# In words, what has arrived for an entity, or for one that it reads, and is not in Bronze. #}
{% macro _left_out(entity) %}
    {% set phrases, family = [], [entity] + rowledger.contract(entity).silver_ancestors %}
    {% for member in family | list %}
        {% do family.extend(rowledger.contract(member).bronze_parents) %}
    {% endfor %}
    {% for member in family | unique %}
        {% set contract, whose = rowledger.contract(member), '' if member == entity else ' of ' ~ member %}
        {% if rowledger._cutoff() or not rowledger._results(member).intake %}
            {% set batches, rows = rowledger._batches_waiting(member) | length, rowledger._rows_waiting(contract) %}
            {% do phrases.append(batches ~ ' waiting batch' ~ ('es' if batches > 1) ~ whose) if batches %}
            {% do phrases.append(rows ~ ' waiting source row' ~ ('s' if rows > 1) ~ whose) if rows %}
        {% endif %}
        {% for file in (rowledger._unloaded_seeds(contract.source.node) if contract.source else []) %}
            {% do phrases.append('any edits to ' ~ file) %}
        {% endfor %}
    {% endfor %}
    {% do return(phrases) %}
{% endmacro %}


{# How many rows of the contract's `from` Bronze has not copied. #}
{% macro _rows_waiting(contract) %}
    {% set bronze = rowledger._relation('bronze_' ~ contract.entity) %}
    {% if not (contract.source and rowledger._exists(bronze) and rowledger._is_there(contract.source.node)) %}
        {% do return(0) %}
    {% elif contract.full_extract %}
        {% do return(rowledger._count_differences(contract, rowledger._source_intake(contract, check=false), rowledger._speaking_extracts(contract))) %}
    {% endif %}
    {% set sql %}
with
{{ rowledger._source_steps(rowledger._source_intake(contract, check=false)) }}
uncopied as (
    select raw_row_id from identified as _offered where not exists (select 1 from {{ bronze }} as bronze where bronze.raw_row_id = _offered.raw_row_id)
)
select count(*) as row_count from uncopied
    {% endset %}
    {% do return(rowledger._rows(sql)[0].row_count | int) %}
{% endmacro %}
