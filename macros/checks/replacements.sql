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


{% macro _find_replaces_other_days(contract, scope) %}
    {% set replaced = rowledger._batch_decisions(contract.entity) | selectattr('replaced_by') | selectattr('decision', 'eq', 'withdraw') | list %}
    {% if not replaced or not contract.business_day or contract.full_extract %}{% do return(none) %}{% endif %}
    {% set days, rows = rowledger._by('id', rowledger._rows(
        'select _batch_id as id, cast(min(business_day) as string) as first_day, cast(max(business_day) as string) as last_day,'
        ~ ' min(_source_file) as file from ' ~ rowledger._relation('stg_' ~ contract.entity) ~ ' where business_day is not null group by _batch_id'
    )), [] %}
    {% set standing = rowledger._standing_batches(contract.entity) | map(attribute='batch_id') | list %}
    {% for batch in replaced if batch.batch_id in days and batch.replaced_by in days and batch.replaced_by in standing %}
        {% set old, new = days[batch.batch_id], days[batch.replaced_by] %}
        {% do rows.append({
            'batch_id': new.id, 'earlier_batch_id': old.id,
            'message': new.file ~ ' (' ~ new.first_day ~ ' to ' ~ new.last_day ~ ') replaces ' ~ old.file ~ ' (' ~ old.first_day ~ ' to ' ~ old.last_day ~ ').',
        }) if new.first_day > old.last_day or new.last_day < old.first_day %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}
