{#
    The batches of a `full_extract` in order, empty ones too: {batch_id, source_file, arrived_at, is_active}. A withdrawn
    one is not active, and removes nothing. A replacement has the place of the file that it replaces.
#}
{% macro _extracts(contract) %}
    {% set entity, withdrawn, places = contract.entity, rowledger._withdrawn_batches(contract.entity), {} %}
    {% for row in rowledger._batch_decisions(entity) if row.replaced_by %}
        {% do places.update({row.replaced_by: places.get(row.batch_id, row.batch_id)}) %}
    {% endfor %}
    {% set others = rowledger._copied_batches(entity) if contract.source else rowledger._empty_batches(entity).values() | list %}
    {% set extracts = [] %}
    {% for batch in rowledger._landed_batches(entity) + others %}
        {% do extracts.append({
            'batch_id': batch.batch_id, 'source_file': batch.source_file, 'arrived_at': batch.get('ranked_at', batch.arrived_at),
            'place': places.get(batch.batch_id, batch.batch_id), 'is_active': batch.batch_id not in withdrawn,
        }) %}
    {% endfor %}
    {% do return(rowledger._sorted(extracts, 'arrived_at place batch_id')) %}
{% endmacro %}


{# The active extracts of an entity that copies a full extract from a relation. Empty for any other entity. #}
{% macro _active_extracts(contract) %}
    {% do return(rowledger._extracts(contract) | selectattr('is_active') | list if contract.full_extract and contract.source else []) %}
{% endmacro %}


{% macro _extracts_digest(extracts) %}
    {% do return(extracts | length ~ ':' ~ local_md5(extracts | map(attribute='batch_id') | join(' '))) %}
{% endmacro %}


{# The CTE `extracts`. Number 0 is for rows whose batch is not among them. #}
{% macro _extracts_step(extracts) %}
-- The extracts, in the order of their arrival.
extracts as (
    select _extract, _extract_id, cast(_arrival as {{ rowledger.instant_type() }}) as _extract_at, _is_active
    from (
        values
            (0, cast(null as string), cast(null as string), false){{ ',' if extracts }}
            {% for extract in extracts %}
            ({{ loop.index }}, {{ rowledger.literal(extract.batch_id) }}, '{{ extract.arrived_at }}', {{ extract.is_active | lower }}){{ ',' if not loop.last }}
            {% endfor %}
    ) as listed (_extract, _extract_id, _arrival, _is_active)
),
{% endmacro %}


{#
    Ends in `shared_decisions`. The same line comes again in each extract, so a decision on it holds for every line with
    its text: the n-th such line of a batch goes with the n-th of the others. A withdrawal is of one delivery alone.
#}
{% macro _sharing_steps(contract, columns, after_intake) %}
{% set bronze, texts, selected = rowledger._relation('bronze_' ~ contract.entity), ['_raw_text'], ['_raw_text'] %}
{% for column in columns if column.name in contract.content %}
    {% do texts.append('_text_' ~ loop.index) %}
    {% do selected.append('nullif(trim(' ~ rowledger._raw_value(column) ~ "), '') as " ~ texts[-1]) %}
{% endfor %}
{% set decided = 'raw_row_id in (select raw_row_id from decisions)' %}
-- The text of each line.
line_texts as {{ rowledger._dialect('not_materialized') }}(
    select raw_row_id, _batch_id, _line, _intake, {{ selected | join(', ') }}
    from {{ bronze }} as bronze
    {{ "where _line_kind is distinct from 'left_source'" if rowledger._has_marked_lines(contract.entity) }}
),
-- The lines with the text of a decided one.
alike_lines as {{ rowledger._dialect('materialized') }}(
    select
        raw_row_id,
        _batch_id,
        {{ rowledger._digest(texts) }} as _repeat_digest,
        row_number() over (partition by _batch_id, {{ texts | join(', ') }} order by _line, raw_row_id) as _copy
    from line_texts as _lines
    where exists (select 1 from (select * from line_texts where {{ decided }}) as originals
        where {{ rowledger._null_safe_equal(texts, 'originals', '_lines') }})
    {% if after_intake %}
        and (_intake > {{ after_intake }} or _batch_id in (select _batch_id from line_texts where {{ decided }}))
    {% endif %}
),
-- The deliveries that are withdrawn, alone or with their batch. They keep to their own decisions.
withdrawn_lines as (
    select raw_row_id from decisions where raw_row_id is not null group by raw_row_id having max_by(decision, instant) = 'withdraw'
    union all
    select raw_row_id from alike_lines inner join decided_batches on _batch_id = batch_id
),
-- Each decision, for its own delivery and for the others with that text.
spread_decisions as (
    select raw_row_id, decision, reason, details, decided_by, note, instant, '' as _origin from decisions where raw_row_id is not null
    union all
    select repeats.raw_row_id, decision, reason, details, decided_by, note, instant, originals.raw_row_id
    from decisions
    inner join alike_lines as originals on decisions.raw_row_id = originals.raw_row_id
    inner join alike_lines as repeats on originals._repeat_digest = repeats._repeat_digest and originals._copy = repeats._copy
    left join withdrawn_lines on repeats.raw_row_id = withdrawn_lines.raw_row_id
    where decision <> 'withdraw' and repeats.raw_row_id <> originals.raw_row_id and withdrawn_lines.raw_row_id is null
),
-- Of two with one time, the delivery's own counts.
shared_decisions as (
    select *
    from (select *, row_number() over (partition by raw_row_id, instant order by _origin) as _claim from spread_decisions) as claims
    where _claim = 1
),
{% endmacro %}
