{# The columns with these `names` as trimmed text, over a table with Bronze's headers. #}
{% macro _trimmed_texts(columns, names, table) %}
    {% set texts = [] %}
    {% for column in columns if column.name in names %}
        {% do texts.append('nullif(trim(' ~ rowledger._raw_value(column, table) ~ "), '')") %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{#
    Ends in `differences`, for a `from` that is a full extract. The source is compared with the state that the active
    `extracts` give. For a new or changed key it has the source's rows. For a key that has gone it has Bronze's last
    row, marked `left_source`. A row's id is a digest of its values, and how often Bronze has had those values.
#}
{% macro _difference_steps(contract, source, headers, extracts) %}
{% set bronze = rowledger._relation('bronze_' ~ contract.entity) %}
{% set stored, values = rowledger._columns_of(bronze), headers | reject('eq', '_line_kind') | list %}
{% set columns, digests = rowledger._fed_columns(contract, values), [] %}
{% for name, names in {'_key': contract.key, '_content': contract.content, '_scope': contract.full_extract.within}.items() %}
    {% do digests.append(rowledger._digest(rowledger._trimmed_texts(columns, names, 'texts')) ~ ' as ' ~ name) %}
{% endfor %}
{% set summed = 'count(*) as _rows, ' ~ rowledger._sum_of_digests('_content') ~ ' as _contents' %}
{% set names = rowledger._names(values) | join(', ') %}
{{ rowledger._source_steps(source) }}
-- The source's rows, with digests of their key and content.
present as {{ rowledger._dialect('materialized') }}(
    select texts.*, {{ digests | join(', ') }}
    from (select _digest, {{ rowledger._or_null(values, source.headers) | join(', ') }} from digested) as texts
),
{% if extracts %}
-- Bronze's rows in the batches that are not withdrawn.
recorded as (
    select texts.*, {{ digests | join(', ') }}
    from (
        select
            raw_row_id,
            _extract,
            _line,
            {{ "_line_kind is not distinct from 'left_source'" if '_line_kind' in stored else 'false' }} as _left,
            {{ rowledger._or_null(values, stored) | join(', ') }}
        from {{ bronze }}
        inner join (
            values {% for extract in extracts %}({{ loop.index }}, {{ rowledger.literal(extract.batch_id) }}){{ ', ' if not loop.last }}{% endfor %}
        ) as listed (_extract, _extract_id) on _batch_id = _extract_id
    ) as texts
),
-- Of each key, those of the last batch that names it.
known as {{ rowledger._dialect('materialized') }}(
    select * from (select *, max(_extract) over (partition by _key) as _last from recorded) as latest where _extract = _last and not _left
),
-- The place that each of those rows had among the rows of its key.
places as (
    select _key as _placed_key, _content as _placed_content, min(coalesce(_line, 1)) as _was from known group by _key, _content
),
-- The keys that are new or changed.
changed_keys as (
    select _key, {{ summed }} from present group by _key
    except
    select _key, {{ summed }} from known group by _key
),
{% endif %}
{% if stored %}
-- How often Bronze has had each row.
earlier as (
    select split_part(raw_row_id, '-', 1) as _earlier_digest, count(*) as _times from {{ bronze }} group by split_part(raw_row_id, '-', 1)
),
{% endif %}
-- What is new, changed or gone.
differences as (
    select
        _digest || '-' || cast(row_number() over (partition by _digest order by _digest){{ ' + coalesce(_times, 0)' if stored }} as string) as raw_row_id,
        cast(null as string) as _line_kind,
        {# A table has no order, so of two rows with one key, the one that was there before comes first. #}
        {% set place = 'coalesce(_was, 1 + coalesce(max(_was) over (partition by _key), 0))' %}
        {{ 'case when count(*) over (partition by _key) > 1 then ' ~ place ~ ' end' if extracts else 'null' }} as _line,
        {{ names }}
    from present
    {{ 'left join earlier on _digest = _earlier_digest' if stored }}
    {% if extracts %}
    left join places on _key = _placed_key and _content = _placed_content
    where _key in (select _key from changed_keys)
    union all
    select 'left-{{ rowledger._last_intake(contract.entity) + 1 }}-' || raw_row_id, 'left_source', null, {{ names }}
    from known as _known
    where not exists (select 1 from present where present._key = _known._key)
        {{- ' and _scope in (select _scope from present)' if contract.full_extract.within }}
    {% endif %}
),
{% endmacro %}


{# Ends in `copied`: the differences in Bronze's columns. The batch is named by its time, so that no other target has one of that name. #}
{% macro _copied_differences(contract, source, headers, extracts) %}
{% set now = rowledger._build_start() %}
{{ rowledger._difference_steps(contract, source, headers, extracts) }}
-- As one batch.
copied as (
    select
        raw_row_id,
        'seen-{{ now.replace('-', '').replace(':', '') }}' as _batch_id,
        {{ rowledger.literal(source.name) }} as _source_file,
        cast(_line as bigint) as _line,
        {{ rowledger._instant_literal(now) }} as _arrived_at,
        {{ rowledger._unfiled_columns(source) }},
        {{ rowledger._lines(rowledger._names(headers)) }}
    from differences
),
{% endmacro %}


{# How many rows the source differs in. `rows` may name other rows to count, over the same steps. #}
{% macro _count_differences(contract, source, extracts, rows='differences') %}
    {% set headers = (rowledger._source_columns(contract.entity) + source.headers | list) | unique(case_sensitive=true) | list %}
    {% set steps = rowledger._difference_steps(contract, source, headers, extracts) %}
    {% do return(rowledger._rows_after(steps, 'select count(*) as row_count from ' ~ rows)[0].row_count | int) %}
{% endmacro %}
