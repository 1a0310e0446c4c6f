{% macro _find_landed_file_altered(contract, scope) %}
    {% set held, rows = dict.fromkeys(rowledger._batch_ids(contract.entity)), [] %}
    {% for file in rowledger._altered_since_taken(contract.entity, rowledger._landed_files(contract.entity) | selectattr('batch_id', 'in', held) | list) %}
        {% do rows.append({'batch_id': file.batch_id, 'message': file.path ~ ' was altered after it landed. Bronze holds it as it came.'}) %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{% macro _find_landed_file_missing(contract, scope) %}
    {% set present, rows = dict.fromkeys(rowledger._landed_files(contract.entity) | map(attribute='batch_id')), [] %}
    {% for batch in rowledger._landed_batches(contract.entity) | rejectattr('batch_id', 'in', present) %}
        {% do rows.append({
            'batch_id': batch.batch_id, 'message': 'The landed file of batch ' ~ batch.batch_id ~ ' (' ~ batch.source_file
            ~ ') is missing. Bronze still holds its deliveries.',
        }) %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{% macro _find_no_landing(contract, scope) %}
    {% if contract.source or rowledger._engine().reads_local_files or rowledger._landing_setting(volume=true) %}{% do return(none) %}{% endif %}
    {% do return([{'message': 'No volume is set, so no file is taken.'}]) %}
{% endmacro %}


{# Any later batch ends this finding. An empty page never enters Bronze, so the landed files are looked at too. #}
{% macro _find_next_page(contract, scope) %}
    {% set rows = rowledger._found_by_load(contract.entity, 'next_page') %}
    {% if not rows %}{% do return(none) %}{% endif %}
    {% set landed = rowledger._landed_files(contract.entity) | map(attribute='batch_id') | select | list + rowledger._batch_ids(contract.entity) %}
    {% do return(rows | selectattr('batch_id', 'eq', landed | sort(case_sensitive=true) | last) | list or none) %}
{% endmacro %}


{% macro _find_guessed_encoding(contract, scope) %}
    {% do return(rowledger._found_by_load(contract.entity, 'guessed_encoding') | rejectattr('encoding', 'eq', contract.encoding) | list or none) %}
{% endmacro %}


{% macro _find_year_order(contract, scope) %}
    {% do return(rowledger._found_by_load(contract.entity, 'year_order') | selectattr('date_order', 'eq', contract.settings.date_order) | list or none) %}
{% endmacro %}


{#
    Release 0.2 stored what it found in a file as sentences, under two keys of the batch's notes. A sentence that names
    its lines, as in "lines 4, 7 may be a total", ends when none of those lines is accepted without a decision.
#}
{% macro _find_file_warnings(contract, scope) %}
    {% set rows = [] %}
    {% for batch in rowledger._standing_batches(contract.entity) | rejectattr('notes.findings', 'defined') %}
        {% for sentence in batch.notes.get('file_totals', []) + batch.notes.get('file_warnings', []) %}
            {% set named = modules.re.search('(?:^|most others: )lines? ((?:\\d+(?:, | and )?)+)(?: may be a total|[.] Check)', sentence) %}
            {% if not named or rowledger._rows(
                'select 1 as one from ' ~ rowledger._relation('stg_' ~ contract.entity) ~ " where _batch_id = '" ~ batch.batch_id ~ "' and _line in ("
                ~ named[1].replace(' and ', ', ') ~ ") and _outcome = 'accepted' and coalesce(_decision, 'undo') = 'undo' limit 1"
            ) %}
                {% do rows.append({'batch_id': batch.batch_id, 'message': batch.source_file ~ ': ' ~ sentence}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{% macro _find_other_targets(contract, scope) %}
    {% set others = [] %}
    {% for folder in [contract.entity, contract.entity ~ '.totals'] %}
        {% set own = dict.fromkeys(rowledger._landed_files(folder) | map(attribute='name')) %}
        {% do others.extend(rowledger._all_landed_files(folder) | rejectattr('name', 'in', own)) %}
    {% endfor %}
    {% set names = others | map(attribute='target_name') | unique | join(', ') %}
    {% set batches = rowledger._counted(others | length, 'batch', 'batches') %}
    {% do return([{'message': 'This build leaves out ' ~ batches ~ ' of another target (' ~ names ~ ').'}] if others else none) %}
{% endmacro %}


{# Loading the same file again ends this finding. The last four characters of a batch's id stand for its file's name and bytes. #}
{% macro _find_totals_missing(contract, scope) %}
    {% set folder, rows = contract.entity ~ '.totals', [] %}
    {% set files = rowledger._landed_files(folder) | selectattr('batch_id') | list %}
    {% set gone = rowledger._seen_totals(folder) | reject('in', files | map(attribute='batch_id') | list) | list %}
    {% if not gone %}{% do return(none) %}{% endif %}
    {% set present = rowledger._counted_files(contract.entity, files | reject('in', rowledger._altered(files)) | list) %}
    {% for batch_id in gone if batch_id not in present | map(attribute='notes.replaces') | list %}
        {% set later = present | map(attribute='batch_id') | select('gt', batch_id) | join(' ') %}
        {% do rows.append({'batch_id': batch_id, 'message':
            'The control totals that landed on ' ~ rowledger._landed_at(batch_id)[:10] ~ ' as batch ' ~ batch_id
            ~ ' have gone from the landing folder ' ~ folder ~ '.'
        }) if batch_id[-4:] ~ ' ' not in later ~ ' ' %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}
