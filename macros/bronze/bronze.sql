{# The `sql` of the deliveries that Bronze lacks, the `headers` that it has with them, and what is `offered`. Files are read only when `taking`. #}
{% macro _next_intake(contract, taking, extracts) %}
    {% set entity, own = contract.entity, rowledger._bronze_columns() %}
    {% set bronze = rowledger._relation('bronze_' ~ entity) %}
    {% set stored = rowledger._columns_of(bronze) %}
    {% set offered = rowledger._new_files(contract) if taking else {'files': []} %}
    {% set files = offered.files %}
    {% set landed = rowledger._describe('select * from ' ~ rowledger._read_landed(files)) | reject('in', own) | list if files else [] %}
    {% set has_source = contract.source and (taking or rowledger._is_there(contract.source.node)) %}
    {% set source = rowledger._source_intake(contract) if has_source else none %}
    {% set new_rows = rowledger._count_new_rows(contract, source, extracts) if source and taking else 0 %}
    {% set copied = source.headers | list + (['_line_kind'] if contract.full_extract else []) if source else [] %}
    {% set headers = (rowledger._source_columns(entity) + landed + copied) | unique(case_sensitive=true) | list %}
    {% set intake = rowledger._last_intake(entity) + 1 %}
    {% set cutoff = rowledger._cutoff() %}
    {% do rowledger._expect_nothing_after(bronze, cutoff) if taking and cutoff and stored %}

    {% set sql %}
with
{% if files %}
-- The lines of the landed files that Bronze does not hold yet.
landed as (
    select
        _batch_id || '-' || cast(_line as string) || coalesce('-' || lpad(cast(_place as string), 10, '0'), '') as raw_row_id,
        {{ rowledger._lines(own | reject('in', ['raw_row_id', '_intake']) | list + rowledger._or_null(headers, landed)) }}
    from {{ rowledger._read_landed(files) }}
),
{% endif %}
{% if source and contract.full_extract %}
{{ rowledger._copied_differences(contract, source, headers, extracts) }}
{% elif source %}
{{ rowledger._copied_steps(contract, source, headers, intake) }}
{% endif %}
-- All that is new{{ '' if files or source else ': nothing' }}.
delivered as (
    {% for part in ['landed' if files, 'copied' if source] | select %}
    {{ 'union all' if not loop.first }}
    select * from {{ part }}
    {% else %}
    select
        {% for name, type in own.items() if name != '_intake' %}
        cast(null as {{ type }}) as {{ name }}{{ ',' if headers or not loop.last }}
        {% endfor %}
        {{ rowledger._lines(rowledger._or_null(headers, [])) }}
    where false
    {% endfor %}
)
select
    {% for name in own %}
    {{ 'cast(' ~ intake ~ ' as bigint) as _intake' if name == '_intake' else name }}{{ ',' if headers or not loop.last }}
    {% endfor %}
    {{ rowledger._lines(rowledger._names(headers), 4) }}
from delivered
{% if cutoff %}
where _arrived_at <= {{ rowledger._instant_literal(cutoff) }}
{% endif %}
    {% endset %}

    {% set offered = dict(offered, number=intake, new=new_rows, new_headers=headers | reject('in', stored) | list) %}
    {% do return({'sql': sql, 'headers': headers, 'offered': offered}) %}
{% endmacro %}


{#
    Bronze's own columns, in order. A landed file has all but raw_row_id and _intake.
    _line_kind is not among them: like a source's column, it is added by the first batch that has it.
#}
{% macro _bronze_columns() %}
    {% do return({
        'raw_row_id': 'string', '_batch_id': 'string', '_source_file': 'string', '_line': 'bigint', '_arrived_at': rowledger.instant_type(),
        '_intake': 'bigint', '_place': 'int', '_raw_text': 'string', '_content_id': 'string', '_decimal_mark': 'string',
        '_date_order': 'string', '_native': 'string', '_batch_notes': 'string', '_format': 'int',
    }) %}
{% endmacro %}


{# Its other columns. #}
{% macro _source_columns(entity) %}
    {% do return(rowledger._columns_of(rowledger._relation('bronze_' ~ entity)) | reject('in', rowledger._bronze_columns()) | list) %}
{% endmacro %}


{% macro _or_null(headers, present) %}
    {% set expressions = [] %}
    {% for header in headers %}
        {% do expressions.append(('' if header in present else 'cast(null as string) as ') ~ adapter.quote(header)) %}
    {% endfor %}
    {% do return(expressions) %}
{% endmacro %}


{% macro _last_intake(entity) %}
    {% set bronze = rowledger._relation('bronze_' ~ entity) %}
    {% if not rowledger._exists(bronze) %}{% do return(0) %}{% endif %}
    {% set facts = rowledger._relation_cache(bronze) %}
    {% if 'intake' not in facts %}
        {% set found = rowledger._rows('select max(_intake) as intake, max(_format) as format from ' ~ bronze)[0] %}
        {% do rowledger._expect_format(found.format, bronze.identifier, rowledger._batch_format()) %}
        {% do facts.update({'intake': (found.intake or 0) | int}) %}
    {% endif %}
    {% do return(facts.intake) %}
{% endmacro %}


{% macro _expect_nothing_after(bronze, cutoff) %}
    {% if rowledger._rows('select raw_row_id from ' ~ bronze ~ ' where _arrived_at > ' ~ rowledger._instant_literal(cutoff) ~ ' limit 1') %}
        {% do exceptions.raise_compiler_error(
            bronze.identifier ~ ' already holds deliveries from after the cutoff ' ~ cutoff
            ~ ', and Bronze never gives one up. Rerun an earlier result in an empty target.'
        ) %}
    {% endif %}
{% endmacro %}


{% macro _bronze_origin(entity) %}
    {% do return(rowledger._state(rowledger._relation('bronze_' ~ entity)).get('created')) %}
{% endmacro %}


{# `_varied_columns` of an entity's deliveries. Under 100,000 rows compression does not matter, and there are none. #}
{% macro _varied_deliveries(entity) %}
    {% set bronze, selected = rowledger._relation('bronze_' ~ entity), ['raw_row_id'] %}
    {% if rowledger._state(bronze).get('sums', {}).get('(rows)', 0) | int < 100000 %}{% do return([]) %}{% endif %}
    {% for column in rowledger._fed_columns(rowledger.contract(entity)) %}
        {% do selected.append(rowledger._raw_value(column) ~ ' as ' ~ adapter.quote(column.name)) %}
    {% endfor %}
    {% do return(rowledger._varied_columns('select ' ~ selected | join(', ') ~ ' from ' ~ bronze ~ ' as bronze')) %}
{% endmacro %}
