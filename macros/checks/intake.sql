{#
    The batches of which Bronze does not hold just what arrived, as {batch_id, problem}. Each landed batch is held against
    the loader's own count, and what was offered to this build against what it took.
#}
{% macro _find_batches_whole(contract, scope) %}
    {% set entity = contract.entity %}
    {% set bronze, faults = rowledger._relation('bronze_' ~ entity), rowledger._check_cache(entity).intake.get('missed', {}).copy() %}
    {% do faults.update(dict.fromkeys(rowledger._state(bronze).get('unlike_files', []), 'Bronze does not hold the lines of its landed file')) %}
    {% for batch in rowledger._rows(
        'select _batch_id as batch_id, count(*) as row_count, max(_batch_notes) as notes from ' ~ bronze ~ ' where _content_id is not null group by _batch_id'
    ) %}
        {% set counted = fromjson(batch.notes or '{}', {}).get('deliveries', 'more') %}
        {% do faults.update({batch.batch_id: 'Bronze holds ' ~ batch.row_count ~ ' deliveries, and rowledger load counted ' ~ counted})
            if batch.row_count != counted %}
    {% endfor %}
    {% set rows = [] %}
    {% for batch_id, problem in faults | dictsort %}
        {% do rows.append({'batch_id': batch_id, 'problem': problem}) %}
    {% endfor %}
    {% do return(rowledger._with_bronze_if_landed(entity, rows)) %}
{% endmacro %}


{# Adds Bronze's name as `table`, which makes the cure offer to set Bronze aside. Only if the landed files can rebuild it whole. #}
{% macro _with_bronze_if_landed(entity, rows) %}
    {% if rows and not rowledger.contract(entity).source %}
        {% set files = rowledger._landed_files(entity) %}
        {% set whole = files | reject('in', rowledger._altered_since_taken(entity, files)) | map(attribute='batch_id') | list %}
        {% set bronze = rowledger._relation('bronze_' ~ entity) %}
        {% set had = rowledger._listed_batches(entity) | list + rowledger._landed_batches(entity) | map(attribute='batch_id') | list %}
        {% do rows[0].update({'table': bronze.schema ~ '.' ~ bronze.identifier}) if not had | reject('in', whole) | list %}
    {% endif %}
    {% do return(rows) %}
{% endmacro %}


{#
    After Bronze was dropped or renamed: the batches of which rowledger_batches lists more lines than the new one holds.
    A source's rows come again as one intake, so those are counted together. A decision `forget` names the `loss`.
#}
{% macro _lost_batches(entity) %}
    {% set bronze, listing = rowledger._relation('bronze_' ~ entity), rowledger._relation('rowledger_batches') %}
    {% set listed = rowledger._latest(rowledger._subject(bronze) ~ ':batches').state %}
    {% set is_same = listed and listed.origin == rowledger._bronze_origin(entity) and rowledger._state(bronze) %}
    {% if is_same or listed.deferred or rowledger._is_deferred(bronze) or not rowledger._exists(listing) %}{% do return([]) %}{% endif %}
    {% set had, held = rowledger._each("case when {0} like 'intake-%' then 'intake' else {0} end", ['batch_id', '_batch_id']) %}
    {% set sql %}
select had.batch, source_file, had.deliveries - coalesce(held.deliveries, 0) as lost
from (
    select {{ had }} as batch, min(source_file) as source_file, sum(deliveries) as deliveries
    from (select distinct * from {{ listing }} where entity = '{{ entity }}') as listed group by 1
) as had
left join (select {{ held }} as batch, count(*) as deliveries from {{ bronze }} group by 1) as held on had.batch = held.batch
where had.deliveries > coalesce(held.deliveries, 0)
order by 1
    {% endset %}
    {% set rows = rowledger._rows(sql) if rowledger._listed_batches(entity) else [] %}
    {% set loss = local_md5(rows | map(attribute='batch') | join(' ') ~ rows | map(attribute='lost') | sum | int ~ listed.origin)[:12] %}
    {% set forgets = "decision = 'forget' and " ~ rowledger._dialect('json_text', 'details', 'loss') ~ " = '" ~ loss ~ "'" %}
    {% if not rows or rowledger._ask_decisions(entity, 'select decision from decisions where ' ~ forgets) %}{% do return([]) %}{% endif %}
    {% set lost = [] %}
    {% for row in rows %}
        {% set lines = rowledger._counted(row.lost, 'line') ~ ' of ' ~ row.source_file ~ ' (' ~ row.batch ~ ')' %}
        {% do lost.append({'loss': loss, 'message': 'Bronze was made anew, and lacks ' ~ lines ~ ' that it had.'}) %}
    {% endfor %}
    {% do return(lost) %}
{% endmacro %}


{% macro _find_batches_lost(contract, scope) %}
    {% do return(rowledger._lost_batches(contract.entity) or none) %}
{% endmacro %}


{# In words, what has arrived for an entity, or for one that it reads, and is not in Bronze. #}
{% macro _left_out(entity) %}
    {% set phrases, family = [], [entity] + rowledger._ancestors(entity) %}
    {% set referred_to = rowledger._map(rowledger.contract, family) | map(attribute='bronze_parents') | sum(start=[]) %}
    {% for member in (family + referred_to) | unique %}
        {% set contract, whose = rowledger.contract(member), '' if member == entity else ' of ' ~ member %}
        {% if rowledger._cutoff() or not rowledger._check_cache(member).intake %}
            {% set batches, rows = rowledger._batches_waiting(member) | length, rowledger._rows_waiting(contract) %}
            {% do phrases.append(rowledger._counted(batches, 'waiting batch', 'waiting batches') ~ whose) if batches %}
            {% do phrases.append(rowledger._counted(rows, 'waiting source row') ~ whose) if rows %}
        {% endif %}
        {% do phrases.extend(rowledger._each('any edits to {0}', rowledger._unloaded_seeds(contract.source.node))) if contract.source %}
    {% endfor %}
    {% do return(phrases) %}
{% endmacro %}


{# How many rows of the contract's `from` Bronze has not copied. #}
{% macro _rows_waiting(contract) %}
    {% set bronze = rowledger._relation('bronze_' ~ contract.entity) %}
    {% if not (contract.source and rowledger._exists(bronze) and rowledger._is_there(contract.source.node)) %}
        {% do return(0) %}
    {% elif contract.full_extract %}
        {% do return(rowledger._count_differences(contract, rowledger._source_intake(contract), rowledger._active_extracts(contract))) %}
    {% endif %}
    {% set sql %}
select count(*) as row_count from identified as _offered
where not exists (select 1 from {{ bronze }} as bronze where bronze.raw_row_id = _offered.raw_row_id)
    {% endset %}
    {% do return(rowledger._rows_after(rowledger._source_steps(rowledger._source_intake(contract)), sql)[0].row_count | int) %}
{% endmacro %}
