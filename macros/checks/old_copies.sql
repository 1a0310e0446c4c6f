{#
    Where the last arrival wins: the batches that have the bytes or the lines of an earlier one, and so undo the changes
    in between. The finding is open while their values are current, and for good if a lookup reads the entity's history.
#}
{% macro _find_old_copies(contract, scope) %}
    {% if contract.dedup not in ('arrival', 'extract') %}{% do return(none) %}{% endif %}
    {% set standing, rows = rowledger._standing_batches(contract.entity), [] %}
    {% set suspects = rowledger._possible_copies(contract.entity) %}
    {% if not suspects %}{% do return([]) %}{% endif %}
    {% set sizes = suspects.values() | map('first') | map(attribute='notes.deliveries') | list %}
    {% set same_size = rowledger._landed_batches(contract.entity) | selectattr('notes.deliveries', 'in', sizes) %}
    {% set sql %}
select
    _batch_id,
    {{ rowledger._sum_of_hashes(rowledger._content_hash(contract)) }} as content,
    count(case when _contends and coalesce(_reason, 'deleted') = 'deleted' then 1 end) as deciding,
    count(case when _contends and _reason = 'superseded' then 1 end) as superseded
from {{ rowledger._relation('stg_' ~ contract.entity) }}
where _batch_id in ({{ rowledger.literals(same_size | map(attribute='batch_id') | list) }})
group by _batch_id
    {% endset %}
    {% set contents = rowledger._by('_batch_id', rowledger._rows(sql)) %}
    {% for batch in standing %}
        {% set own = contents.get(batch.batch_id) %}
        {% set originals = [] %}
        {% for earlier in suspects.get(batch.batch_id, []) %}
            {% set has_same_bytes = earlier.notes.content_id == batch.notes.content_id %}
            {% do originals.append(earlier) if has_same_bytes or contents[earlier.batch_id].content == own.content %}
        {% endfor %}
        {% if originals and contract.full_extract %}
            {% set same_lines = contents.values() | selectattr('content', 'eq', own.content) | map(attribute='_batch_id') | list %}
            {% set alike = same_lines + originals | map(attribute='batch_id') | list %}
            {% set still_stands = not standing[loop.index:] | rejectattr('batch_id', 'in', alike) | list %}
            {% set undoes = not loop.first and loop.previtem.batch_id not in alike and (still_stands or contract.history_is_read) %}
        {% else %}
            {% set undoes = originals and (own.deciding or (own.superseded and contract.history_is_read)) %}
        {% endif %}
        {% do rows.append({
            'batch_id': batch.batch_id,
            'message': batch.source_file ~ ' has the same ' ~ rowledger._counted(batch.notes.deliveries, 'line') ~ ' as ' ~ originals[-1].source_file
                ~ ', and undoes changes that came between the two' ~ rowledger._undone_example(contract, batch) ~ '.',
        }) if undoes %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{#
    The accepted lines that have the values which another line had before its repair, and count in its place. Where the
    last arrival wins, routing keeps a repair only for a plain resend: a list in other spellings, or a change back, needs a
    person. So does a copy that counts because the repaired line's file is withdrawn, unless a line has taken the repair over.
#}
{% macro _find_undone_repair(contract, scope) %}
    {% if not rowledger._decision_summary(contract.entity).deliveries %}{% do return(none) %}{% endif %}
    {% set staging, withdrawn, rows = rowledger._relation('stg_' ~ contract.entity), rowledger._withdrawn_batches(contract.entity), [] %}
    {% set ways = [] %}
    {# A copy of a line that was repaired in quarantine fails again, and is not accepted. #}
    {% set is_repaired = "_repaired._decision = 'repair' and _repaired._decided_reason is null" %}
    {% if contract.dedup in ('arrival', 'extract') and rowledger._rows('select 1 as found from ' ~ staging ~ ' as _repaired where ' ~ is_repaired ~ ' limit 1') %}
        {% do ways.append(is_repaired ~ " and coalesce(twin._decision, 'undo') = 'undo' and " ~ rowledger._arrives_after(contract.entity, 'twin', '_repaired')) %}
    {% endif %}
    {% if withdrawn and rowledger._repaired_names(contract.entity) %}
        {% do ways.append(
            '_repaired._batch_id in (' ~ rowledger.literals(withdrawn) ~ ') and twin._decision is null and not exists (select 1 from ' ~ staging
            ~ " as heir where heir._outcome = 'accepted' and " ~ rowledger._null_safe_equal(contract.content, '_repaired', 'heir') ~ ')'
        ) %}
    {% endif %}
    {% if not ways %}{% do return([]) %}{% endif %}
    {% set sql %}
with came as ({{ rowledger._unrepaired(contract) }})
select raw_row_id, _batch_id, _source_file, min(repaired_id) as repaired_id
from (
    {% for way in ways %}
    {{ 'union all' if not loop.first }}
    select twin.raw_row_id, twin._batch_id, twin._source_file, _repaired.raw_row_id as repaired_id
    from {{ staging }} as _repaired
    inner join came on _repaired.raw_row_id = came.raw_row_id
    inner join {{ staging }} as twin on {{ rowledger._null_safe_equal(contract.content, 'came', 'twin') }}
    where twin._outcome = 'accepted' and not ({{ rowledger._null_safe_equal(contract.content, '_repaired', 'twin') }}) and {{ way }}
    {% endfor %}
) as copies
group by raw_row_id, _batch_id, _source_file
order by raw_row_id
    {% endset %}
    {% for line in rowledger._rows(sql) %}
        {% do rows.append({
            'batch_id': line['_batch_id'], 'raw_row_id': line.raw_row_id,
            'message': (line['_source_file'] or line['_batch_id']) ~ ': ' ~ line.raw_row_id ~ ' has the values that ' ~ line.repaired_id
                ~ ' had before its repair, and would count with them.',
        }) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{#
    For each batch, the earlier ones of the same size that it may be a copy of. A source may really change back, so these
    are left out: one with the same file name that still counts, and prices_2025-03.csv for prices_2025-04.csv.
    A batch that was loaded with --replaces is never suspected. One that the inbox has marked as a `copy_of` another is.
#}
{% macro _possible_copies(entity) %}
    {% set replaced = rowledger._batch_decisions(entity) | selectattr('replaced_by') | list %}
    {% set withdrawn, by_size, suspects = rowledger._withdrawn_batches(entity), {}, {} %}
    {% set replaced_ids, replacing = replaced | map(attribute='batch_id') | list, replaced | map(attribute='replaced_by') | list %}
    {# 2025-03, 20250314, 2025_03_14 or 14.03.2025. #}
    {% set date_pattern = '(?<!\\d)(?:\\d\\d?[-_.]\\d\\d?[-_.]20\\d\\d|20\\d\\d[-_.]?[01]\\d(?:[-_.]?[0-3]\\d)?)' %}
    {% for batch in rowledger._landed_batches(entity) if batch.batch_id not in withdrawn or batch.batch_id in replaced_ids %}
        {% set earlier = by_size.setdefault(batch.notes.get('deliveries'), []) %}
        {% set dates = modules.re.findall(date_pattern, batch.source_file) %}
        {% set like_named = earlier | selectattr('dates', 'eq', dates) | list if dates else earlier %}
        {% set renamed = like_named | rejectattr('is_replaced') | rejectattr('source_file', 'eq', batch.source_file) | list %}
        {% set originals = like_named | selectattr('is_replaced') | list + renamed %}
        {% set originals = originals + like_named | selectattr('batch_id', 'eq', batch.notes.get('copy_of')) | list %}
        {% do suspects.update({batch.batch_id: originals}) if originals and batch.batch_id not in withdrawn + replacing %}
        {% do earlier.append(dict(batch, dates=dates, is_replaced=batch.batch_id in withdrawn)) %}
    {% endfor %}
    {% do return(suspects) %}
{% endmacro %}


{# Words on one value that a batch has put back, as in ", such as price 0.20 for 0.30", or none. #}
{% macro _undone_example(contract, batch) %}
    {% set staging, changes = rowledger._relation('stg_' ~ contract.entity), [] %}
    {% for name in contract.content if name not in contract.key %}
        {% set back, undone = rowledger._names([name], 'put_back')[0], rowledger._names([name], 'undone')[0] %}
        {% set words = rowledger.literal(name ~ ' ') ~ ' || cast(' ~ back ~ " as string) || ' for ' || cast(" ~ undone ~ ' as string)' %}
        {% do changes.append('when ' ~ back ~ ' <> ' ~ undone ~ ' then ' ~ words) %}
    {% endfor %}
    {% set found = rowledger._rows(
        'select min(case ' ~ changes | join(' ') ~ ' end) as example from ' ~ staging ~ ' as put_back inner join ' ~ staging
        ~ " as undone on undone._related_raw_row_id = put_back.raw_row_id where undone._reason = 'superseded' and put_back._batch_id = '" ~ batch.batch_id ~ "'"
    )[0].example if changes %}
    {% do return(', such as ' ~ found[:120] if found else '') %}
{% endmacro %}
