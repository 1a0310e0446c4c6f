{#
    The landed batches that Bronze holds, in their order: {batch_id, source_file, arrived_at, ranked_at, place, intake, notes, layout}.
    A batch is ranked at its own arrival and id, and a replacement at those of the first file that it stands for.
#}
{% macro _landed_batches(entity) %}
    {% set bronze = rowledger._relation('bronze_' ~ entity) %}
    {% if not rowledger._exists(bronze) %}
        {% do return([]) %}
    {% endif %}
    {% set facts = rowledger._relation_cache(bronze) %}
    {% if 'batches' not in facts %}
        {% set batches = rowledger._rows(
            'select _batch_id as batch_id, _source_file as source_file, _intake as intake, _batch_notes as notes, '
            ~ rowledger._canonical_text('_arrived_at', rowledger.instant_type()) ~ ' as arrived_at from ' ~ bronze
            ~ ' where _batch_notes is not null'
        ) %}
        {% for batch in batches %}
            {% set notes = fromjson(batch.notes, {}) %}
            {% do batch.update({'notes': notes, 'ranked_at': notes.get('ranked_at', batch.arrived_at), 'place': notes.get('place', batch.batch_id)}) %}
            {% do batch.update({'layout': notes.get('columns', []) | join(' ')}) %}
        {% endfor %}
        {% do facts.update({'batches': batches | sort(attribute='ranked_at,place,batch_id', case_sensitive=true)}) %}
    {% endif %}
    {% do return(facts.batches) %}
{% endmacro %}


{# The batches that were copied from a relation: {batch_id, source_file, arrived_at}. #}
{% macro _copied_batches(entity) %}
    {% set bronze = rowledger._relation('bronze_' ~ entity) %}
    {% if not rowledger._exists(bronze) %}
        {% do return([]) %}
    {% endif %}
    {% set facts = rowledger._relation_cache(bronze) %}
    {% do facts.update({'copied': rowledger._rows(
        'select _batch_id as batch_id, min(_source_file) as source_file, ' ~ rowledger._canonical_text('min(_arrived_at)', rowledger.instant_type())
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
    {% if not rowledger._exists(bronze) %}
        {% do return([]) %}
    {% endif %}
    {% set facts = rowledger._relation_cache(bronze) %}
    {% if 'batch_ids' not in facts %}
        {% set found = rowledger._rows('select distinct _batch_id from ' ~ bronze) %}
        {% do facts.update({'batch_ids': found | map(attribute='_batch_id') | select | sort(case_sensitive=true)}) %}
    {% endif %}
    {% do return(facts.batch_ids) %}
{% endmacro %}


{# The same with the empty ones. #}
{% macro _taken_batches(entity) %}
    {% do return(rowledger._batch_ids(entity) + rowledger._empty_batches(entity) | list) %}
{% endmacro %}


{# The contract's columns, each with the `headers` of Bronze that feed it. Different batches may use different ones. #}
{% macro _fed_columns(contract) %}
    {% set headers = rowledger._columns_of(rowledger._relation('bronze_' ~ contract.entity)) | reject('in', rowledger._bronze_columns()) | reject('eq', '_line_kind') | list %}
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
    {# A column of `from` loses an accent that is a character of its own, so an alias that is written so does too. #}
    {% for column in contract.columns if contract.source %}
        {% for alias in column.aliases %}
            {% do column_of.setdefault(rowledger._match_key(alias), column.name) %}
        {% endfor %}
    {% endfor %}
    {% for header in headers %}
        {% set name = column_of.get(header.replace('_', '')) or column_of.get(rowledger._match_key(header)) or column_of.get(rowledger._match_key(repeated.get(header, ''))) %}
        {% do matched.setdefault(name, []).append(header) %}
    {% endfor %}
    {% do return(matched) %}
{% endmacro %}


{# A column's text in a row of Bronze. #}
{% macro _as_it_came(column, table='bronze') %}
    {% set names = rowledger._names(column.headers, table) %}
    {% do return('coalesce(' ~ names | join(', ') ~ ')' if names | length > 1 else names[0] if names else 'cast(null as string)') %}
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
