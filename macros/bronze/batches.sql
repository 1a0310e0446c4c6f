{#
    The landed batches that Bronze holds, in order: {batch_id, source_file, arrived_at, ranked_at, place, intake, notes, layout}.
    A replacement takes the `ranked_at` and `place` of the file that it replaces. Any other has its own arrival and id there.
#}
{% macro _landed_batches(entity) %}
    {% set bronze = rowledger._relation('bronze_' ~ entity) %}
    {% if not rowledger._exists(bronze) %}{% do return([]) %}{% endif %}
    {% set facts = rowledger._relation_cache(bronze) %}
    {% if 'batches' not in facts %}
        {% set batches = rowledger._rows(
            'select _batch_id as batch_id, _source_file as source_file, _intake as intake, _batch_notes as notes, '
            ~ rowledger._instant_text('_arrived_at') ~ ' as arrived_at from ' ~ bronze
            ~ ' where _batch_notes is not null'
        ) %}
        {% for batch in batches %}
            {% set notes = fromjson(batch.notes, {}) %}
            {% do batch.update({'notes': notes, 'ranked_at': notes.get('ranked_at', batch.arrived_at), 'place': notes.get('place', batch.batch_id)}) %}
            {% do batch.update({'layout': notes.get('columns', []) | join(' ')}) %}
        {% endfor %}
        {% do facts.update({'batches': rowledger._sorted(batches, 'ranked_at place batch_id')}) %}
    {% endif %}
    {% do return(facts.batches) %}
{% endmacro %}


{# The batches that were copied from a relation: {batch_id, source_file, arrived_at}. #}
{% macro _copied_batches(entity) %}
    {% set bronze = rowledger._relation('bronze_' ~ entity) %}
    {% if not rowledger._exists(bronze) %}{% do return([]) %}{% endif %}
    {% set facts = rowledger._relation_cache(bronze) %}
    {% do facts.update({'copied': rowledger._rows(
        'select _batch_id as batch_id, min(_source_file) as source_file, ' ~ rowledger._instant_text('min(_arrived_at)')
        ~ ' as arrived_at from ' ~ bronze ~ ' where _content_id is null group by _batch_id'
    )}) if 'copied' not in facts %}
    {% do return(facts.copied) %}
{% endmacro %}


{# The empty batches that have been taken, by id. They have no row in Bronze, so its state holds them. #}
{% macro _empty_batches(entity) %}
    {% set bronze = rowledger._relation('bronze_' ~ entity) %}
    {% do return(rowledger._relation_cache(bronze).get('empty', rowledger._state(bronze).get('empty', {}))) %}
{% endmacro %}


{# Whether the loader has marked any line in Bronze as a total or as the header again. #}
{% macro _has_marked_lines(entity) %}
    {% do return('_line_kind' in rowledger._columns_of(rowledger._relation('bronze_' ~ entity))) %}
{% endmacro %}


{# The id of every batch in Bronze, landed or copied. #}
{% macro _batch_ids(entity) %}
    {% set bronze = rowledger._relation('bronze_' ~ entity) %}
    {% if not rowledger._exists(bronze) %}{% do return([]) %}{% endif %}
    {% set facts = rowledger._relation_cache(bronze) %}
    {% if 'batch_ids' not in facts %}
        {% set found = rowledger._rows('select distinct _batch_id from ' ~ bronze) %}
        {% do facts.update({'batch_ids': found | map(attribute='_batch_id') | select | sort(case_sensitive=true)}) %}
    {% endif %}
    {% do return(facts.batch_ids) %}
{% endmacro %}


{# The ids of Bronze's batches and of the empty ones, which have no row in Bronze. #}
{% macro _taken_batches(entity) %}
    {% do return(rowledger._batch_ids(entity) + rowledger._empty_batches(entity) | list) %}
{% endmacro %}


{# The contract's columns, each with the `headers` of Bronze that feed it. Different batches may use different ones. #}
{% macro _fed_columns(contract, headers=none) %}
    {% set headers = rowledger._source_columns(contract.entity) | reject('eq', '_line_kind') | list if headers is none else headers %}
    {% set fed = rowledger._match_headers(contract, headers) %}
    {% set columns = [] %}
    {% for column in contract.columns %}
        {% do columns.append(dict(column, headers=fed.get(column.name, []))) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# Headers by the name of the column that they match, and under none those that match no column. #}
{% macro _match_headers(contract, headers, repeated={}) %}
    {% set column_of, matched = {}, {} %}
    {% for column in contract.columns %}
        {% do column_of.update(dict.fromkeys(column.spellings, column.name)) %}
    {% endfor %}
    {# In a column of `from`, an accent that is a separate character is dropped. So it is dropped from an alias too. #}
    {% for column in contract.columns if contract.source %}
        {% for alias in column.aliases %}
            {% do column_of.setdefault(rowledger._match_key(alias), column.name) %}
        {% endfor %}
    {% endfor %}
    {% for header in headers %}
        {% set spellings = [header.replace('_', ''), rowledger._match_key(header), rowledger._match_key(repeated.get(header, ''))] %}
        {% set name = column_of.get(spellings | select('in', column_of) | first or none) %}
        {% do matched.setdefault(name, []).append(header) %}
    {% endfor %}
    {% do return(matched) %}
{% endmacro %}


{# A column's text in a row of Bronze. #}
{% macro _raw_value(column, table='bronze') %}
    {% set names = rowledger._names(column.headers, table) %}
    {% if not names %}{% do return('cast(null as string)') %}{% endif %}
    {% do return('coalesce(' ~ names | join(', ') ~ ')' if names | length > 1 else names[0]) %}
{% endmacro %}


{# Refuses headers of which two feed one column. #}
{% macro _refuse_double_headers(contract, headers, where, repeated={}) %}
    {% for name, found in rowledger._match_headers(contract, headers, repeated).items() if name is not none and found | length > 1 %}
        {% do rowledger._refuse(
            contract, 'columns.' ~ name,
            'in ' ~ where ~ ' the headers ' ~ found | join(' and ') ~ ' both match this column. '
            ~ 'Remove the alias of one, give each a column of its own, or withdraw the batch.'
        ) %}
    {% endfor %}
{% endmacro %}
