{#
    The loader records each repair that it could not carry over to a replacement, with its `heirs`: the new lines that
    may be the repaired one. The finding is open until one of them is decided, or has the repaired values.
#}
{% macro _find_dropped_repair(contract, scope) %}
    {% set from_load, pairs, same = rowledger._found_by_load(contract.entity, 'dropped_repair'), [], [] %}
    {% if not from_load %}{% do return(none) %}{% endif %}
    {% for row in from_load %}
        {% set place = loop.index0 %}
        {% for heir in row.heirs %}
            {% do pairs.append('(' ~ [place, rowledger.literals([row.repaired, heir, ' ' ~ row.columns | join(' ') ~ ' '])] | join(', ') ~ ')') %}
        {% endfor %}
    {% endfor %}
    {% set repaired = from_load | selectattr('columns') | map(attribute='columns') | sum(start=[]) %}
    {% for column in contract.columns if ([column.name] + column.former_names) | select('in', repaired) | list %}
        {% set named = rowledger._each("instr(repaired_columns, ' {0} ') = 0", [column.name] + column.former_names) %}
        {% do same.append('(' ~ named | join(' and ') ~ ' or (' ~ rowledger._null_safe_equal([column.name], 'repaired', 'heir') ~ '))') %}
    {% endfor %}
    {% set staging = rowledger._relation('stg_' ~ contract.entity) %}
    {% set sql %}
select distinct place
from (values {{ pairs | join(', ') }}) as listed (place, repaired_id, heir_id, repaired_columns)
inner join {{ staging }} as heir on listed.heir_id = heir.raw_row_id
left join {{ staging }} as repaired on listed.repaired_id = repaired.raw_row_id
where coalesce(heir._decision, 'undo') <> 'undo' or ({{ (['repaired.raw_row_id is not null'] + same) | join(' and ') }})
    {% endset %}
    {% set settled, rows = rowledger._rows(sql) | map(attribute='place') | map('int') | list, [] %}
    {% for row in from_load %}
        {% do rows.append({'batch_id': row.batch_id, 'raw_row_id': row.heirs[0], 'message': row.message}) if loop.index0 not in settled %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{# It ends with a decision on the new line. #}
{% macro _find_decisions_not_carried(contract, scope) %}
    {% set from_load, rows = rowledger._found_by_load(contract.entity, 'decisions_not_carried'), [] %}
    {% set decided = rowledger._rows(
        'select raw_row_id from ' ~ rowledger._relation('stg_' ~ contract.entity) ~ " where _decision <> 'undo' and _batch_id = '" ~ from_load[0].batch_id ~ "'"
    ) | map(attribute='raw_row_id') | list if from_load %}
    {% for row in from_load if not row.get('heirs', []) | select('in', decided) | list %}
        {% do rows.append(row) %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{#
    Lines of a replaced file that still count. Someone decided on one after the replacement or undid the withdrawal of
    the old batch, or that withdrawal is on another branch.
#}
{% macro _find_replaced_lines(contract, scope) %}
    {% set chains, successors, rows = rowledger._replaced_batches(contract.entity), {}, [] %}
    {% for batch in rowledger._standing_batches(contract.entity) | selectattr('batch_id', 'in', chains) %}
        {% do successors.update(dict.fromkeys(chains[batch.batch_id], batch)) %}
    {% endfor %}
    {% if not successors %}{% do return(none) %}{% endif %}
    {% for found in rowledger._rows(
        'select _batch_id, min(_source_file) as source_file, count(*) as records, min(raw_row_id) as example, max(raw_row_id) as last_one from '
        ~ rowledger._relation('stg_' ~ contract.entity) ~ " where _outcome = 'accepted' and _batch_id in ("
        ~ rowledger.literals(successors | list) ~ ') group by _batch_id order by 1'
    ) %}
        {% set successor, is_withdrawn = successors[found['_batch_id']], found['_batch_id'] in rowledger._withdrawn_batches(contract.entity) %}
        {% do rows.append({
            'old_batch_id': found['_batch_id'] if is_withdrawn else none, 'new_batch_id': none if is_withdrawn else successor.batch_id,
            'batch_id': successor.batch_id, 'earlier_batch_id': found['_batch_id'],
            'evidence': local_md5([found.records | int, found.example, found.last_one] | join(' '))[:8],
            'message': successor.source_file ~ ' replaces ' ~ found.source_file ~ ', which still has '
            ~ rowledger._counted(found.records, 'accepted line') ~ ', such as ' ~ found.example ~ '.',
        }) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{% macro _find_replaced_twice(contract, scope) %}
    {% set chains, last_for, rows = rowledger._replaced_batches(contract.entity), {}, [] %}
    {% for batch in rowledger._standing_batches(contract.entity) | selectattr('batch_id', 'in', chains) | sort(attribute='batch_id') %}
        {% set first = chains[batch.batch_id][-1] %}
        {% set rival = last_for.get(first) %}
        {% do rows.append({
            'batch_id': batch.batch_id, 'earlier_batch_id': rival.batch_id, 'evidence': rival.batch_id,
            'message': rival.source_file ~ ' (' ~ rival.batch_id ~ ') and ' ~ batch.source_file ~ ' (' ~ batch.batch_id
            ~ ') each replace batch ' ~ first ~ ', and both count.',
        }) if rival and rival.batch_id not in chains[batch.batch_id] %}
        {% do last_for.update({first: batch}) %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{# A replacement that was made for this target, and whose file is not there. One for another target is `decided_elsewhere`. #}
{% macro _find_replacement_missing(contract, scope) %}
    {% set entity, rows = contract.entity, [] %}
    {% set landed = rowledger._all_landed_files(entity) | map(attribute='batch_id') | list %}
    {% set replaced = rowledger._made_elsewhere(entity).values() | selectattr('replaced_by') | rejectattr('replaced_by', 'in', landed) %}
    {% set ids = replaced | selectattr('target', 'in', [none, rowledger._target_mark()]) | map(attribute='batch_id') | list %}
    {% for batch in (rowledger._standing_batches(entity) | selectattr('batch_id', 'in', ids) if ids else []) %}
        {% do rows.append({'batch_id': batch.batch_id, 'message': batch.source_file ~ ' still counts, since the file that was to replace it is not there.'}) %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{#
    As when `--replaces` names the wrong file: the two share no record, and the new one has other days or the records of
    a third file. A record is known by its key or, with no key, by all but its date, which a replacement may correct.
    A line that a third file has too is not lost.
#}
{% macro _find_replaces_other_file(contract, scope) %}
    {% if contract.full_extract %}{% do return(none) %}{% endif %}
    {% set chains, withdrawn, pairs = rowledger._replaced_batches(contract.entity), rowledger._withdrawn_batches(contract.entity), [] %}
    {% for batch in rowledger._standing_batches(contract.entity) | selectattr('batch_id', 'in', chains) %}
        {% for old in chains[batch.batch_id] if old in withdrawn %}
            {% do pairs.append('(' ~ rowledger.literals([old, batch.batch_id]) ~ ')') %}
        {% endfor %}
    {% endfor %}
    {% if not pairs %}{% do return(none) %}{% endif %}
    {% set naming = (contract.key or contract.content) | reject('eq', contract.business_day) | list or [contract.business_day] %}
    {% set sql %}
with
pairs as (select * from (values {{ pairs | join(', ') }}) as listed (old_id, new_id)),
lines as {{ rowledger._dialect('not_materialized') }}(
    select
        _batch_id, _source_file, {{ rowledger._hash(rowledger._hashable(contract, naming)) }} as record_hash,
        {{ 'cast(business_day as string)' if contract.business_day else "''" }} as own_day
    from {{ rowledger._relation('stg_' ~ contract.entity) }}
    where {{ 'business_day is not null' if contract.business_day else 'true' }}
),
sides as (
    select old_id, new_id, true as is_old, lines.* from pairs inner join lines on old_id = _batch_id
    union all
    select old_id, new_id, false as is_old, lines.* from pairs inner join lines on new_id = _batch_id
),
related as (
    select old_id, new_id from sides group by old_id, new_id, record_hash having count(distinct is_old) = 2
),
elsewhere as (
    select distinct old_id, new_id, sides.record_hash, sides.own_day, true as is_elsewhere
    from sides
    inner join lines on sides.record_hash = lines.record_hash and sides.own_day = lines.own_day
    where lines._batch_id <> new_id and lines._batch_id not in ({{ rowledger.literals(withdrawn) }})
),
compared as (
    select
        old_id, new_id,
        {% for side, is_own in [('old', 'is_old'), ('new', 'not is_old')] %}
        min(case when {{ is_own }} then _source_file end) as {{ side }}_file,
        count(distinct case when {{ is_own }} then own_day end) as {{ side }}_days,
        {% endfor %}
        count(distinct own_day) as all_days,
        count(case when is_old and is_elsewhere is null then 1 end) as lost,
        count(case when not is_old and is_elsewhere then 1 end) as known
    from sides left join elsewhere using (old_id, new_id, record_hash, own_day)
    group by old_id, new_id
)
{# The counts of days add up only if the two files have no day in common. #}
select * from compared as _pair
where
    lost > 0 and new_days > 0 and (known > 0 or all_days = old_days + new_days)
    and not exists (select 1 from related where related.old_id = _pair.old_id and related.new_id = _pair.new_id)
order by new_id, old_id
    {% endset %}
    {% set rows = [] %}
    {% for found in rowledger._rows(sql) %}
        {% do rows.append({
            'batch_id': found.new_id, 'earlier_batch_id': found.old_id,
            'message': found.new_file ~ ' replaces ' ~ found.old_file ~ ', and so takes away ' ~ rowledger._counted(found.lost, 'line')
                ~ '. It has none of those records, but ' ~ ("another file's." if found.known > 0 else 'records of other days.'),
        }) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}
