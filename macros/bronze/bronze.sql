{# bronze_<entity>: every delivery as text. Rows are only ever added, and each addition has the next _intake number. #}
{% macro bronze(entity, reads=[]) %}
    {% if not execute %}
        {% do return(rowledger._declare(entity, [], strategy='append')) %}
    {% endif %}
    {% set contract = rowledger.contract(entity) %}
    {% set stored = rowledger._columns_of(this) %}
    {% set taking = rowledger._building() and not rowledger._rehearsing() %}
    {% set own = rowledger._bronze_columns() %}

    {% set files = rowledger._new_files(contract) if taking else [] %}
    {% set landed = rowledger._describe('select * from ' ~ rowledger._read_landed(files)) | reject('in', own) | list if files else [] %}
    {% set source = rowledger._source_intake(contract, check=taking) if contract.source and (taking or rowledger._exists(rowledger._relation(contract.source.node))) else none %}
    {% set headers = (stored | reject('in', own) | list + landed + (source.headers | list if source else [])) | unique(case_sensitive=true) | list %}
    {% set intake = rowledger._last_intake(entity) + 1 %}
    {% set cutoff = rowledger._cutoff() %}
    {% if taking and cutoff and stored %}
        {% do rowledger._expect_nothing_after(cutoff) %}
    {% endif %}

    {% set sql %}
with
{% if files %}
landed as (
    select
        _batch_id || '-' || cast(_line as string) || coalesce('-' || lpad(cast(_place as string), 10, '0'), '') as raw_row_id,
        {{ rowledger._lines(own | reject('in', ['raw_row_id', '_intake']) | list + rowledger._or_null(headers, landed)) }}
    from {{ rowledger._read_landed(files) }}
),
{% endif %}
{% if source %}
{{ rowledger._copied_steps(contract, source, headers, intake) }}
{% endif %}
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

    {% do return(rowledger._planned(
        sql,
        write='create' if not stored else 'append' if files or source else 'none',
        columns=own | list + headers,
        new_columns=headers | reject('in', stored) | list if stored else [],
        cluster_by=['_intake', 'raw_row_id'],
        before=none if stored else {'created': invocation_id},
        after=rowledger._bronze_state,
    )) %}
{% endmacro %}


{# Bronze's own columns, in order. A landed file has them all but the first and _intake. #}
{% macro _bronze_columns() %}
    {% do return({
        'raw_row_id': 'string', '_batch_id': 'string', '_source_file': 'string', '_line': 'bigint', '_arrived_at': rowledger.instant_type(),
        '_intake': 'bigint', '_place': 'int', '_raw_text': 'string', '_content_id': 'string', '_decimal_mark': 'string',
        '_date_order': 'string', '_native': 'string', '_batch_notes': 'string', '_format': 'int',
    }) %}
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
    {% if not rowledger._exists(bronze) %}
        {% do return(0) %}
    {% endif %}
    {% set facts = rowledger._facts(bronze) %}
    {% if 'intake' not in facts %}
        {% set found = rowledger._rows('select max(_intake) as intake, max(_format) as format from ' ~ bronze)[0] %}
        {% do rowledger._expect_format(found.format, bronze.identifier) %}
        {% do facts.update({'intake': (found.intake or 0) | int}) %}
    {% endif %}
    {% do return(facts.intake) %}
{% endmacro %}


{% macro _expect_nothing_after(cutoff) %}
    {% if rowledger._rows('select raw_row_id from ' ~ this ~ ' where _arrived_at > ' ~ rowledger._instant_literal(cutoff) ~ ' limit 1') %}
        {% do exceptions.raise_compiler_error(
            this.identifier ~ ' already holds deliveries from after the cutoff ' ~ cutoff.isoformat()
            ~ ', and Bronze never gives one up. Rerun an earlier result in an empty target.'
        ) %}
    {% endif %}
{% endmacro %}
