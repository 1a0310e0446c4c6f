{# How the rows of a contract's `from` become deliveries: their `headers` in Bronze, and the text of each expression. #}
{% macro _source_intake(contract, check) %}
    {% set relation = rowledger._relation(contract.source.node) %}
    {% set columns = rowledger._describe('select * from ' ~ relation) %}
    {% set expressions = contract.source.expressions.copy() %}
    {% set defaults = {'raw_row_id': 'raw_row_id', '_batch_id': 'batch_id', '_arrived_at': 'arrived_at', '_line': 'line', '_source_file': 'source_file'} %}

    {% set headers, numeric = {}, [] %}
    {% for name, type in columns.items() %}
        {% if name | lower in defaults and defaults[name | lower] not in expressions %}
            {% do expressions.update({defaults[name | lower]: adapter.quote(name)}) %}
        {% else %}
            {% set header = rowledger._snake_case(name) or 'column_' ~ loop.index %}
            {% set header = 'source_raw_row_id' if header == 'raw_row_id' else header %}
            {% set header = header ~ '_' ~ loop.index if header in headers else header %}
            {% do headers.update({header: rowledger._canonical_text(adapter.quote(name), type)}) %}
            {% do numeric.append(header) if modules.re.match('decimal|double|float|real', type) %}
        {% endif %}
    {% endfor %}

    {% set texts = {} %}
    {% if expressions %}
        {% set selected = [] %}
        {% for key, sql in expressions.items() %}
            {% do selected.append('(' ~ sql ~ ') as _' ~ key) %}
        {% endfor %}
        {% for name, type in rowledger._describe('select ' ~ selected | join(', ') ~ ' from ' ~ relation).items() %}
            {% do texts.update({name[1:]: rowledger._canonical_text('(' ~ expressions[name[1:]] ~ ')', type)}) %}
        {% endfor %}
    {% endif %}

    {% set source = {'relation': relation, 'headers': headers, 'numeric': numeric, 'texts': texts} %}
    {% if check %}
        {% do rowledger._review_source(contract, source) %}
    {% endif %}
    {% do return(source) %}
{% endmacro %}


{% macro _snake_case(header) %}
    {% set split = modules.re.sub('(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})', '_', header) %}
    {% do return(modules.re.sub('[\\W_]+', '_', split | lower).strip('_')) %}
{% endmacro %}


{#
    The source's rows as text, ending in `identified`. A row with no id of its own is named by a digest of its values
    and its number among the rows with just those values. Empty columns do not enter the digest, so adding one renames nothing.
#}
{% macro _source_steps(source) %}
{% set texts = source.texts %}
offered as (
    select
        {% for header, text in source.headers.items() %}
        {{ text }} as {{ adapter.quote(header) }},
        {% endfor %}
        {% for key in ['raw_row_id', 'batch_id', 'arrived_at', 'line'] %}
        {{ texts.get(key, 'cast(null as string)') }} as _given_{{ key }},
        {% endfor %}
        {{ texts.get('source_file') or rowledger.literal(source.relation.identifier) }} as _source_file
    from {{ source.relation }}
),
{% if 'raw_row_id' in texts %}
identified as (
    select *, _given_raw_row_id as raw_row_id from offered
),
{% else %}
digested as (
    select
        *,
        md5(concat_ws(
            '',
            {% for name in (source.headers | list + ['_given_batch_id', '_given_arrived_at', '_given_line']) | sort %}
            '{{ name }}=' || cast(length({{ adapter.quote(name) }}) as string) || ':' || {{ adapter.quote(name) }}{{ ',' if not loop.last }}
            {% endfor %}
        )) as _digest
    from offered
),
identified as (
    select *, _digest || '-' || cast(row_number() over (partition by _digest order by _digest) as string) as raw_row_id
    from digested
),
{% endif %}
{% endmacro %}


{# Ends in `copied`: the source's rows that Bronze does not hold yet, in Bronze's columns. #}
{% macro _copied_steps(contract, source, headers, intake) %}
{% set texts = source.texts %}
{{ rowledger._source_steps(source) }}
copied as (
    select
        raw_row_id,
        {{ '_given_batch_id' if 'batch_id' in texts else "'at-' || _given_arrived_at" if 'arrived_at' in texts else "'intake-%06d'" | format(intake) }} as _batch_id,
        _source_file,
        cast(_given_line as bigint) as _line,
        {{ rowledger._instant('_given_arrived_at') | indent(4) if 'arrived_at' in texts else rowledger._instant_literal(run_started_at) }} as _arrived_at,
        cast(null as int) as _place,
        {% for name in ['_raw_text', '_content_id', '_decimal_mark', '_date_order'] %}
        cast(null as string) as {{ name }},
        {% endfor %}
        {{ rowledger.literal(',' ~ source.numeric | join(',') ~ ',' if source.numeric else none) }} as _native,
        cast(null as string) as _batch_notes,
        {{ rowledger._format() }} as _format{{ ',' if headers }}
        {{ rowledger._lines(rowledger._or_null(headers, source.headers)) }}
    from identified as _offered
    {% if rowledger._exists(this) %}
    where not exists (select 1 from {{ this }} as bronze where bronze.raw_row_id = _offered.raw_row_id)
    {% endif %}
),
{% endmacro %}


{# Refuses rows that cannot be told apart or put in order: Bronze could never give them up again. #}
{% macro _review_source(contract, source) %}
    {% set texts, stored = source.texts, rowledger._columns_of(this) %}
    {% set name = source.relation.identifier %}
    {% set review = rowledger._review_headers(contract, source.headers | list, name) %}
    {% if source.headers | reject('in', stored) | list %}
        {% do rowledger._tell_of_headers(contract, name, review.unlisted | reject('in', stored) | list, review.absent) %}
    {% endif %}
    {% set sql %}
with
{{ rowledger._source_steps(source) }}
faults as (
    select raw_row_id, case when raw_row_id is null then 'has no raw_row_id' else 'shares its raw_row_id with another' end as fault
    from identified
    group by raw_row_id
    having raw_row_id is null or count(*) > 1
    {% for key, readable in [
        ('batch_id', '_given_batch_id'),
        ('arrived_at', rowledger._instant('_given_arrived_at')),
        ('line', 'try_cast(_given_line as bigint)'),
    ] if key in texts %}
    union all
    select raw_row_id, 'has no readable {{ key }}' as fault from identified where {{ readable }} is null
    {% endfor %}
    {% if stored and 'raw_row_id' in texts %}
    union all
    select identified.raw_row_id, 'changed' as fault
    from identified
    inner join {{ this }} as bronze on identified.raw_row_id = bronze.raw_row_id
    where not ({{ rowledger._alike(source.headers | select('in', stored) | list, 'identified', 'bronze') }})
    {% elif stored %}
    union all
    select raw_row_id, 'left' as fault
    from {{ this }} as _bronze
    where _content_id is null and not exists (select 1 from identified where identified.raw_row_id = _bronze.raw_row_id)
    {% endif %}
)
select fault, count(*) as row_count, min(raw_row_id) as example from faults group by fault
    {% endset %}
    {% for found in rowledger._rows(sql) %}
        {% set rows = found.row_count ~ ' of its rows' ~ (', such as ' ~ found.example if found.example else '') %}
        {% if found.fault == 'changed' %}
            {% do rowledger._notice(contract.entity, 'source_changed', name ~ ' has changed ' ~ rows ~ ', since Bronze copied them. Bronze keeps them as first seen; send a change under a new raw_row_id, or repair it.') %}
        {% elif found.fault == 'left' %}
            {% do rowledger._notice(contract.entity, 'source_changed', name ~ ' has changed or lost ' ~ rows ~ '. With no raw_row_id, a changed row is a new delivery and may count twice; give `from` a raw_row_id.') %}
        {% else %}
            {% do rowledger._refuse(contract.places['from'], 'a row of ' ~ name ~ ' ' ~ found.fault ~ ' (' ~ rows ~ '), so nothing was copied. Mend the rows, or the expression.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}
