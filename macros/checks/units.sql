{#
    Reading a number drops its currency or percent sign, so a sum could mix dollars and euros. The signs in a column's
    header and valid values are compared within each batch, and with the batch before.
#}
{% macro _find_one_unit(contract, scope) %}
    {% set batches, rows = rowledger._standing_batches(contract.entity), [] %}
    {% for column in rowledger._fed_columns(contract) if column.reader == 'number' and column.headers %}
        {% set last = namespace(batch=none, priced=none) %}
        {% for batch in rowledger._units_by_batch(contract, column, batches) %}
            {% set currencies = batch.signs | reject('eq', '%') | list %}
            {% if currencies | length > 1 %}
                {% set problem = "'" ~ batch.header ~ "' has amounts in " ~ currencies | join(' and ') ~ batch.examples ~ '.' %}
            {% elif last.batch and ('%' in batch.signs) != ('%' in last.batch.signs) %}
                {% set problem = "the header '" ~ last.batch.header ~ "' of " ~ last.batch.source_file ~ " has become '" ~ batch.header ~ "'." %}
            {% elif currencies and last.priced and currencies[0] not in last.priced.signs %}
                {% set problem = "'" ~ batch.header ~ "' is in " ~ currencies[0] ~ batch.examples ~ ", and '" ~ last.priced.header ~ "' of "
                    ~ last.priced.source_file ~ ' was in ' ~ last.priced.signs | reject('eq', '%') | join(' and ') ~ '.' %}
            {% endif %}
            {% do rows.append({
                'batch_id': batch.batch_id, 'column': column.name,
                'message': batch.source_file ~ ': ' ~ problem ~ ' They would be added up as ' ~ column.name ~ '.',
            }) if problem %}
            {% set last.batch, last.priced = batch, batch if currencies else last.priced %}
        {% endfor %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{#
    The batches that have a column, in order, as {batch_id, source_file, header, signs, examples}. It gives none where the
    loader's notes show one unit throughout, which spares reading the values.
#}
{% macro _units_by_batch(contract, column, batches) %}
    {% set pattern, headers, in_values, found = '[%' ~ rowledger._spellings().currencies ~ ']', {}, [], {} %}
    {% for batch in batches %}
        {% set layout = batch.notes.get('headers', []) | join('\n') ~ batch.layout %}
        {% if layout not in headers %}
            {% set written = dict(zip(batch.notes.get('columns', []), batch.notes.get('headers', []))) %}
            {% set name = column.headers | select('in', written) | first or none %}
            {% do headers.update({layout: {'name': name, 'header': written.get(name),
                'signs': modules.re.findall(pattern, written.get(name, '')) | unique | list} }) %}
        {% endif %}
        {% set own = headers[layout] %}
        {% do in_values.extend(batch.notes.get('currencies', {}).get(own.name, [])) %}
        {% do found.update({batch.batch_id: dict(own, batch_id=batch.batch_id, source_file=batch.source_file, examples='')}) if own.name %}
    {% endfor %}
    {% set in_headers = headers.values() | selectattr('name') | map(attribute='signs') | list %}
    {% set currencies = (in_values + in_headers | sum(start=[])) | reject('eq', '%') | unique | list %}
    {% set with_percent = in_headers | map('select', 'eq', '%') | map('list') | select | list %}
    {% if currencies | length < 2 and with_percent | length in (0, in_headers | length) and not contract.source %}{% do return([]) %}{% endif %}

    {% set text = rowledger._raw_value(column) %}
    {% set sql %}
select staged._batch_id, min(staged._source_file) as source_file, min(staged._arrived_at) as arrived_at, sign, min(cell) as example
from (
    select raw_row_id, {{ text }} as cell, regexp_extract({{ text }}, {{ rowledger.literal('[' ~ rowledger._spellings().currencies ~ ']') }}, 0) as sign
    from {{ rowledger._relation('bronze_' ~ contract.entity) }} as bronze
) as cells
inner join {{ rowledger._relation('stg_' ~ contract.entity) }} as staged on cells.raw_row_id = staged.raw_row_id
where sign <> '' and staged._contends and staged._outcome <> 'quarantined' and coalesce(staged._decision, '') <> 'repair'
group by staged._batch_id, sign
order by 3, 1, 4
    {% endset %}
    {% set examples = {} %}
    {% for row in rowledger._rows(sql) %}
        {% set id = row['_batch_id'] %}
        {% set batch = found.get(id, {'batch_id': id, 'source_file': row.source_file, 'header': column.name, 'signs': []}) %}
        {% do examples.setdefault(id, []).append(row.example | trim) %}
        {% do found.update({id: dict(batch, signs=(batch.signs + [row.sign]) | unique | list, examples=', as in ' ~ examples[id] | join(' and '))}) %}
    {% endfor %}
    {% do return(found.values() | list) %}
{% endmacro %}
