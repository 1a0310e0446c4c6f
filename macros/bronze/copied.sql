{# How the rows of a contract's `from` become deliveries: their `headers` in Bronze, and the text of each expression. #}
{% macro _source_intake(contract) %}
    {% set node = contract.source.node %}
    {% set relation = rowledger._readable(node) %}
    {% do rowledger._refuse(contract, 'from', node.name ~ ', or a model that it reads, is not built. Run: dbt build') if relation is none %}
    {% set columns = rowledger._describe('select * from ' ~ relation) %}
    {% set expressions = contract.source.expressions.copy() %}
    {% set defaults = {'raw_row_id': 'raw_row_id', '_batch_id': 'batch_id', '_arrived_at': 'arrived_at', '_line': 'line', '_source_file': 'source_file'} %}

    {% set copied, stored = {}, rowledger._source_columns(contract.entity) %}
    {% for name in columns %}
        {% if name | lower in defaults and defaults[name | lower] not in expressions %}
            {% do expressions.update({defaults[name | lower]: rowledger._quoted_name(name)}) %}
        {% else %}
            {% do copied.update({rowledger._name_as_stored(name, loop.index, copied, stored): name}) %}
        {% endif %}
    {% endfor %}

    {% set in_id = rowledger._copied_headers(copied, rowledger._columns_of(rowledger._relation('bronze_' ~ contract.entity))) %}
    {% set headers, numeric = {}, [] %}
    {% for name, header in in_id.items() %}
        {% set type = columns[copied[name]] %}
        {% do headers.update({header: rowledger._canonical_text(rowledger._quoted_name(copied[name]), type)}) %}
        {% do numeric.append(header) if rowledger._type_family(type) in ('decimal', 'float') %}
    {% endfor %}

    {% set texts = {} %}
    {% if expressions and not contract.full_extract %}
        {% set selected = rowledger._each_row('({1}) as _{0}', expressions.items()) %}
        {% for name, type in rowledger._describe('select ' ~ selected | join(', ') ~ ' from ' ~ relation).items() %}
            {% do texts.update({name[1:]: rowledger._canonical_text('(' ~ expressions[name[1:]] ~ ')', type)}) %}
        {% endfor %}
    {% endif %}

    {% do return({'relation': relation, 'name': node.get('identifier') or node.alias, 'headers': headers, 'in_id': in_id,
        'numeric': numeric, 'texts': texts}) %}
{% endmacro %}


{#
    The source's rows as text, ending in `identified`. A row with no id of its own is named by a digest of its values
    and its number among the rows with just those values. Empty columns do not enter the digest, so adding one renames nothing.
#}
{% macro _source_steps(source) %}
{% set texts = source.texts %}
-- The source's rows as text.
offered as (
    select
        {% for header, text in source.headers.items() %}
        {{ text }} as {{ adapter.quote(header) }},
        {% endfor %}
        {% for key in ['raw_row_id', 'batch_id', 'arrived_at', 'line'] %}
        {{ texts.get(key, 'cast(null as string)') }} as _given_{{ key }},
        {% endfor %}
        {{ texts.get('source_file') or rowledger.literal(source.name) }} as _source_file
    from {{ source.relation }}
),
{% if 'raw_row_id' in texts %}
-- Each with the id that the source gives it.
identified as (
    select *, _given_raw_row_id as raw_row_id from offered
),
{% else %}
-- The source gives no id, so a row is named by a digest of its values.
digested as (
    select
        *,
        md5(concat_ws(
            '',
            {% for name in (source.in_id | list + ['_given_batch_id', '_given_arrived_at', '_given_line']) | sort %}
            {% set text = adapter.quote(source.in_id.get(name, name)) %}
            '{{ name }}=' || cast(length({{ text }}) as string) || ':' || {{ text }}{{ ',' if not loop.last }}
            {% endfor %}
        )) as _digest
    from offered
),
-- Identical rows are numbered.
identified as (
    select *, _digest || '-' || cast(row_number() over (partition by _digest order by _digest) as string) as raw_row_id
    from digested
),
{% endif %}
{% endmacro %}


{# Ends in `copied`: the source's rows that Bronze does not hold yet, in Bronze's columns. #}
{% macro _copied_steps(contract, source, headers, intake) %}
{% set texts, bronze = source.texts, rowledger._relation('bronze_' ~ contract.entity) %}
{{ rowledger._source_steps(source) }}
-- Those that Bronze does not hold yet.
copied as (
    select
        raw_row_id,
        {% set unnamed = "'at-' || _given_arrived_at" if 'arrived_at' in texts else "'intake-%06d'" | format(intake) %}
        {{ '_given_batch_id' if 'batch_id' in texts else unnamed }} as _batch_id,
        _source_file,
        cast(_given_line as bigint) as _line,
        {% set now = rowledger._instant_literal(rowledger._build_start()) if 'arrived_at' not in texts %}
        {{ now or rowledger._instant('_given_arrived_at') | indent(4) }} as _arrived_at,
        {{ rowledger._unfiled_columns(source) }}{{ ',' if headers }}
        {{ rowledger._lines(rowledger._or_null(headers, source.headers)) }}
    from identified as _offered
    {% if rowledger._exists(bronze) %}
    where not exists (select 1 from {{ bronze }} as bronze where bronze.raw_row_id = _offered.raw_row_id)
    {% endif %}
),
{% endmacro %}


{# Bronze's columns from _place on, for a row that came from no file. #}
{% macro _unfiled_columns(source) -%}
        cast(null as int) as _place,
        {% for name in ['_raw_text', '_content_id', '_decimal_mark', '_date_order'] %}
        cast(null as string) as {{ name }},
        {% endfor %}
        {{ rowledger.literal(',' ~ source.numeric | join(',') ~ ',' if source.numeric else none) }} as _native,
        cast(null as string) as _batch_notes,
        {{ rowledger._format() }} as _format
{%- endmacro %}


{# How many of the source's rows are new. It refuses rows with no unique id or no readable order, since Bronze is never corrected. #}
{% macro _count_new_rows(contract, source, extracts) %}
    {% set bronze = rowledger._relation('bronze_' ~ contract.entity) %}
    {% for seed in rowledger._seeds_behind(contract.source.node) if rowledger._is_loaded(seed) %}
        {% set path, table = rowledger._seed_path(seed), rowledger._relation(seed) %}
        {% do rowledger._expect_whole_seed(seed, path, table) %}
        {% do rowledger._expect_seed_as_written(contract, seed, path, table) if seed.unique_id == contract.source.node.unique_id %}
    {% endfor %}
    {% do rowledger._refuse_double_headers(contract, source.headers | list, source.name) %}
    {% if contract.full_extract %}{% do return(rowledger._count_differences(contract, source, extracts)) %}{% endif %}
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
    ] if key in source.texts %}
    union all
    select raw_row_id, 'has no readable {{ key }}' as fault from identified where {{ readable }} is null
    {% endfor %}
    union all
    select raw_row_id, 'new' as fault from identified as _offered
    {% if rowledger._exists(bronze) %}
    where not exists (select 1 from {{ bronze }} as bronze where bronze.raw_row_id = _offered.raw_row_id)
    {% endif %}
)
select fault, count(*) as row_count, min(raw_row_id) as example from faults group by fault
    {% endset %}
    {% set counts = rowledger._rows(sql) %}
    {% for found in counts if found.fault != 'new' %}
        {% set rows = found.row_count ~ ' of its rows' ~ (', such as ' ~ found.example if found.example else '') %}
        {% do rowledger._refuse(contract, 'from',
            'a row of ' ~ source.name ~ ' ' ~ found.fault ~ ' (' ~ rows ~ '), so nothing was copied. Mend the rows, or the expression.') %}
    {% endfor %}
    {% do return(counts[0].row_count | int if counts else 0) %}
{% endmacro %}
