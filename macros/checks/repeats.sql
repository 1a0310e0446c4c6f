{% macro _find_repeated_lines(contract, scope) %}
    {% if contract.key or 'replays' in contract.written %}{% do return(none) %}{% endif %}
    {% do return(rowledger._counted_twice(contract, contract.content)) %}
{% endmacro %}


{#
    A spreadsheet makes 117 of ticket 0117, so for zeros the key alone decides. Some sources tell ids apart by case, so
    for case the whole line must repeat. A full extract removes the old spelling by itself.
#}
{% macro _find_respelt_lines(contract, scope) %}
    {% set may_recur = not contract.key and contract.dedup == 'batch' and 'replays' in contract.written %}
    {% if may_recur or contract.full_extract %}{% do return(none) %}{% endif %}
    {% set naming = contract.key or contract.content %}
    {% set texts = contract.columns | selectattr('reader', 'eq', 'text') | map(attribute='name') | select('in', naming) | list %}
    {% if not texts %}{% do return(none) %}{% endif %}
    {% set by_zeros = rowledger._counted_twice(contract, naming, texts, "trim(leading '0' from {0})") %}
    {% do return(by_zeros + rowledger._counted_twice(contract, contract.content, texts, 'upper({0})')) %}
{% endmacro %}


{#
    The accepted records whose `compared` columns an earlier batch has too, one row for each pair of batches. The later
    batch is the one that is held. Rows copied from a table are compared only if the table names their batch.

    `plain` is SQL that each text goes through first, such as `upper({0})`. With `texts`, a list of columns, two records
    count only if they spell one of those differently, and the pages of one batch are compared with each other too.
#}
{% macro _counted_twice(contract, compared, texts=[], plain='{0}') %}
    {% set respelt, values, rows = rowledger._names(texts), [], [] %}
    {% set paged = [] %}
    {% for batch in (rowledger._standing_batches(contract.entity) if texts and contract.key else []) if batch.notes.get('pages') %}
        {% do paged.append(batch.batch_id) %}
    {% endfor %}
    {% if rowledger._batch_ids(contract.entity) | length < 2 and not paged %}{% do return([]) %}{% endif %}
    {% set spelling = "concat_ws(', ', " ~ (respelt | join(', ') or "''") ~ ')' %}
    {% for name in compared %}
        {% do values.extend(rowledger._each(plain if contract.column[name].reader == 'text' else '{0}', rowledger._hashable(contract, [name]))) %}
    {% endfor %}
    {% set content = rowledger._each('_value_{n}', values) | join(', ') %}
    {% set amounts = (contract.columns | selectattr('reader', 'eq', 'number') | map(attribute='name') | list) %}
    {% set amounts = (amounts | select('in', contract.measured) | list or amounts)[:3] %}
    {% set sql %}
with
records as {{ rowledger._dialect('not_materialized') }}(
    select
        *, {{ rowledger._each('{0} as _value_{n}', values) | join(', ') }}, {{ rowledger._hash(values) }} as _content_hash,
        case when {{ '_content_id is null' if contract.dedup == 'batch' else 'true' if contract.source else 'false' }} then _arrived_at end as _copied_at
    from {{ rowledger._relation('stg_' ~ contract.entity) }}
    where _outcome = 'accepted' and _batch_id not like 'intake-%'
),
shared as (
    select _content_hash as _shared_hash from records
    {% if respelt %}
    {# Two spellings cannot both be the plain one. Most keys are plain, so this seldom leaves anything to group. #}
    where _content_hash in (select _content_hash from records where {{ rowledger._each('{0} <> ' ~ plain, respelt) | join(' or ') }})
    {% endif %}
    group by _content_hash having {{ 'min({0}) <> max({0})' | replace('{0}', rowledger._hash(respelt) if respelt else '_batch_id') }}
),
by_batch as (
    select
        {{ content }}, _batch_id, min(_copied_at) as _copied_at, min(_source_file) as _source_file, min(raw_row_id) as _example, count(*) as _copies,
        min({{ spelling }}) as _spelling
        {% for name in amounts %}
        , sum({{ adapter.quote(name) }}) as _amount_{{ loop.index }}
        {% endfor %}
    from records
    inner join shared on _content_hash = _shared_hash
    group by {{ content }}, _batch_id{{ ', case when _batch_id in (' ~ rowledger.literals(paged) ~ ') then ' ~ spelling ~ ' end' if paged }}
),
paired as (
    {% set before = 'over (partition by ' ~ content ~ ' order by _copied_at nulls last, _batch_id, _example)' %}
    select
        *, lag(_batch_id) {{ before }} as _earlier_batch_id, lag(_source_file) {{ before }} as _earlier_file,
        lag(_spelling) {{ before }} as _earlier_spelling
    from by_batch
)
select
    _batch_id as batch_id, _earlier_batch_id as earlier_batch_id, min(_source_file) as source_file, min(_earlier_file) as earlier_file,
    {% for name in amounts %}
    cast(sum(_amount_{{ loop.index }}) as string) as amount_{{ loop.index }},
    {% endfor %}
    sum(_copies) as records, min(_example) as example,
    min_by(_spelling, _example) as spelling, min_by(_earlier_spelling, _example) as earlier_spelling
from paired
where _earlier_batch_id is not null{{ ' and _spelling <> _earlier_spelling' if respelt }}
group by _batch_id, _earlier_batch_id
order by 1, 2
    {% endset %}
    {% for found in rowledger._rows(sql) %}
        {% set sums = [] %}
        {% for name in amounts %}
            {% do sums.append(name ~ ' ' ~ rowledger._amount_text(found['amount_' ~ loop.index] or 0)) %}
        {% endfor %}
        {% set why = ", which has '" ~ found.spelling[:60] ~ "' for '" ~ found.earlier_spelling[:60] ~ "'. They" if respelt else '. With no key they' %}
        {% do rows.append({
            'batch_id': found.batch_id, 'earlier_batch_id': found.earlier_batch_id, 'evidence': found.earlier_batch_id, 'raw_row_id': found.example,
            'message': found.source_file ~ ' repeats ' ~ rowledger._counted(found.records, 'line') ~ ' of ' ~ found.earlier_file ~ ', such as ' ~ found.example
                ~ why ~ ' count twice' ~ (': ' ~ sums | join(', ') if sums else '') ~ '.',
        }) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{# Batches that wholly repeat earlier ones, where that may mean that another file is missing. #}
{% macro _find_repeated_batch(contract, scope) %}
    {% set expects_new_files = contract.close.expect_every and not contract.full_extract %}
    {% if not (expects_new_files or contract.dedup == 'batch') %}{% do return(none) %}{% endif %}
    {% if rowledger._batch_ids(contract.entity) | length < 2 %}{% do return([]) %}{% endif %}
    {% set closed, rows = rowledger._closed_days(contract.entity), [] %}
    {% for batch in rowledger._rows(rowledger._repeated_batches(contract)) if not (batch.first_day in closed and batch.last_day in closed) %}
        {% do rows.append(rowledger._repeat_finding(contract, batch)) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{% macro _repeat_finding(contract, batch) %}
    {% set period, every = none, contract.close.expect_every if contract.close.expect_every in ('week', 'month') else 'day' %}
    {% if batch.first_day %}
        {% set first, last = rowledger._period_numbers(batch.first_day, every)[0], rowledger._period_numbers(batch.last_day, every)[0] %}
        {% set period = rowledger._period_name(first, every) ~ (' to ' ~ rowledger._period_name(last, every) if last > first else '') %}
    {% endif %}
    {% set earlier = batch.earlier_file ~ ' (batch ' ~ batch.earlier_batch_id ~ ')' %}
    {% set later = batch.source_file ~ ' (batch ' ~ batch.batch_id ~ ')' %}
    {% set repeats = later ~ ' wholly repeats ' ~ earlier ~ (' and others' if batch.several else '') %}
    {% set message = (period or 'a batch') ~ ' came twice: ' ~ repeats ~ '. It counts once; was another file meant?' %}
    {% do return({
        'batch_id': batch.batch_id, 'source_file': batch.source_file, 'earlier_batch_id': batch.earlier_batch_id, 'earlier_file': batch.earlier_file,
        'period': period, 'first_day': batch.first_day, 'last_day': batch.last_day, 'message': message,
    }) %}
{% endmacro %}


{# A query for the batches that bring nothing new, each with the earlier one that it repeats. #}
{% macro _repeated_batches(contract) %}
{% set staging = rowledger._relation('stg_' ~ contract.entity) %}
with
batches as (
    select
        _batch_id,
        min(_source_file) as source_file,
        cast(min({{ 'business_day' if contract.business_day else 'cast(null as date)' }}) as string) as first_day,
        cast(max({{ 'business_day' if contract.business_day else 'cast(null as date)' }}) as string) as last_day,
        count(case when _contends and _reason is distinct from 'exact_replay' then 1 end) as fresh,
        min(case when _reason = 'exact_replay' then _related_raw_row_id end) as first_repeated,
        max(case when _reason = 'exact_replay' then _related_raw_row_id end) as last_repeated
    from {{ staging }}
    group by _batch_id
),
held_once as (
    select min(_batch_id) as _batch_id
    from {{ staging }} as staged
    where _outcome = 'quarantined'
    group by _key_hash, {{ rowledger._content_hash(contract, 'staged') }}
    having count(distinct _batch_id) = 1
),
nothing_new as (
    select * from batches where fresh = 0 and _batch_id not in (select _batch_id from held_once)
),
repeated as (
    select
        batches._batch_id,
        min(staged._batch_id) as earlier_batch_id,
        min_by(staged._source_file, staged._batch_id) as earlier_file,
        count(distinct staged._batch_id) > 1 as several
    from (
        select _batch_id, first_repeated as raw_row_id from nothing_new
        union all
        select _batch_id, last_repeated as raw_row_id from nothing_new
    ) as batches
    inner join {{ staging }} as staged on batches.raw_row_id = staged.raw_row_id and batches._batch_id <> staged._batch_id
    group by batches._batch_id
)
select batches._batch_id as batch_id, source_file, first_day, last_day, earlier_batch_id, earlier_file, several
from batches
inner join repeated on batches._batch_id = repeated._batch_id
order by 1
{% endmacro %}
