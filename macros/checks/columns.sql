{#
    The loader records each column that a figure reads and a file lacks. The finding is open while no header of that file
    feeds the column, a figure still reads it, and accepted records have no value in it.
#}
{% macro _find_absent_column(contract, scope) %}
    {% set from_load, rows = rowledger._found_by_load(contract.entity, 'absent_column') + rowledger._columns_dropped(contract), [] %}
    {% for column in (rowledger._fed_columns(contract) if from_load else []) if column.name in contract.measured %}
        {% set lacking = {} %}
        {% for row in from_load if row.column in [column.name] + column.former_names and not column.headers | select('in', row.headers) | list %}
            {% do lacking.setdefault(row.batch_id, row) %}
        {% endfor %}
        {% for found in (rowledger._rows(
            'select _batch_id, count(*) as records from ' ~ rowledger._relation('stg_' ~ contract.entity) ~ " where _outcome = 'accepted' and "
            ~ adapter.quote(column.name) ~ " is null and coalesce(_decision, '') <> 'repair' and _batch_id in ("
            ~ rowledger.literals(lacking | list) ~ ') group by _batch_id order by 1'
        ) if lacking else []) %}
            {% set message = lacking[found['_batch_id']].message ~ ' It is empty in ' ~ rowledger._counted(found.records, 'accepted record') ~ '.' %}
            {% do rows.append({'batch_id': found['_batch_id'], 'column': column.name, 'message': message}) %}
        {% endfor %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{# Rows of absent_column for a column that `from` no longer has: one for each batch that was copied after the column's last value. #}
{% macro _columns_dropped(contract) %}
    {% if not (contract.source and contract.measured and rowledger._is_there(contract.source.node)) %}{% do return([]) %}{% endif %}
    {% set source, bronze, rows = rowledger._source_intake(contract), rowledger._relation('bronze_' ~ contract.entity), [] %}
    {% set measured = rowledger._fed_columns(contract) | selectattr('name', 'in', contract.measured) | selectattr('headers') %}
    {% for column in measured if not column.headers | select('in', source.headers) | list %}
        {% set message = source.name ~ ' no longer has ' ~ column.name ~ ', which a figure reads.' %}
        {% for batch in rowledger._rows(
            'select distinct _batch_id from ' ~ bronze ~ ' where _content_id is null and _intake > (select max(_intake) from ' ~ bronze ~ ' as bronze where '
            ~ rowledger._raw_value(column) ~ ' is not null)'
        ) %}
            {% do rows.append({'batch_id': batch['_batch_id'], 'column': column.name, 'headers': [], 'message': message}) %}
        {% endfor %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{% macro _find_new_column(contract, scope) %}
    {% set unseen, rows = rowledger._check_cache(contract.entity).intake.get('new_headers', []) | list, [] %}
    {% for layout in rowledger._layouts_taken(contract) %}
        {% set new = rowledger._match_headers(contract, layout.headers).get(none, []) | select('in', unseen) | list %}
        {% for header in new %}
            {% do unseen.remove(header) %}
        {% endfor %}
        {% do rows.append({'message': layout.where ~ ' brings new columns that the contract does not list; they stay in Bronze: ' ~ new | join(', ')}) if new %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{% macro _find_unfed_column(contract, scope) %}
    {% set rows = [] %}
    {% for layout in rowledger._layouts_taken(contract) %}
        {% set absent = contract.column | reject('in', rowledger._match_headers(contract, layout.headers)) | list %}
        {% do rows.append({'message': layout.where ~ ' lacks the listed columns ' ~ absent | join(', ') ~ '.'}) if absent %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{# Each set of `headers` that this build took into Bronze, and `where` it first stood. A source's counts when it brings a new header. #}
{% macro _layouts_taken(contract) %}
    {% set intake, layouts = rowledger._check_cache(contract.entity).intake, [] %}
    {% if not intake %}{% do return([]) %}{% endif %}
    {% for batch in rowledger._standing_batches(contract.entity) | selectattr('intake', 'eq', intake.number)
        | unique(attribute='layout', case_sensitive=true) %}
        {% do layouts.append({'where': batch.source_file ~ ' (batch ' ~ batch.batch_id ~ ')', 'headers': batch.notes.get('columns', [])}) %}
    {% endfor %}
    {% if contract.source and intake.new_headers %}
        {% set source = rowledger._source_intake(contract) %}
        {% do layouts.append({'where': source.name, 'headers': source.headers | list}) %}
    {% endif %}
    {% do return(layouts) %}
{% endmacro %}
