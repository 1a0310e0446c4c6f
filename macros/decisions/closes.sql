{#
    After `decisions`: `closed_days` and `seen_batches`. A close lists only the batches that no earlier close listed, so
    every close from a batch's `seen_at` on has seen it. From release 0.3 on, the rows of a close have a `version`.
#}
{% macro _period_steps() %}
{% set by_earlier_release = rowledger._dialect('json_text', 'details', 'version') ~ ' is null' %}
-- The business days that are closed, each with its last close by an earlier release, unless it was reopened since.
closed_days as (
    select
        decided_day as business_day,
        max(instant) as closed_at,
        max_by(details, instant) as details,
        max_by(coalesce({{ rowledger._dialect('json_text', 'details', 'signs') }}, ''), instant) as signs,
        case
            when max_by(decision, case when {{ by_earlier_release }} then instant end) = 'close' then max(case when {{ by_earlier_release }} then instant end)
        end as earlier_close_at
    from {{ rowledger._day_by_day('decisions') }}
    group by decided_day
    having max_by(decision, instant) = 'close'
),
-- When a close first saw each batch.
seen_batches as (
    {% set batches = "concat_ws(' ', batch_id, " ~ rowledger._dialect('json_text', 'details', 'also') ~ ')' %}
    select seen_batch as batch_id, min(instant) as seen_at, bool_or(is_earlier) as by_earlier_release
    from (
        select instant, {{ by_earlier_release }} as is_earlier, {{ rowledger._dialect('unnest', rowledger._dialect('split_words', batches)) }} as seen_batch
        from decisions
        where decision = 'saw'
    ) as listed
    group by seen_batch
),
{% endmacro %}


{# A subquery with the closes and reopenings of `source` once for each `decided_day`: from business_day `through` their last. #}
{% macro _day_by_day(source) %}
    {% set first, last = 'try_cast(business_day as date)', 'try_cast(' ~ rowledger._dialect('json_text', 'details', 'through') ~ ' as date)' %}
    {% set further = rowledger._dialect('days_since_1970', last) ~ ' - ' ~ rowledger._dialect('days_since_1970', first) %}
    {% set steps = rowledger._dialect('unnest', rowledger._dialect('zero_to', 'least(greatest(coalesce(' ~ further ~ ', 0), 0), 3660)')) %}
    {% do return(
        '(\n        select *, ' ~ first ~ ' + cast(_step as int) as decided_day\n        from (select *, ' ~ steps ~ ' as _step from ' ~ source
        ~ " where decision in ('close', 'reopen')) as spans\n    ) as by_day"
    ) %}
{% endmacro %}


{% macro _join_periods(table) %}
    left join closed_days on {{ table }}.business_day = closed_days.business_day
    left join seen_batches on {{ table }}._batch_id = seen_batches.batch_id
{% endmacro %}


{# The closed days in order, as a mapping of ISO day to {closed_at, details, signs, by_earlier_release}. The first three are text. #}
{% macro _closed_days(entity) %}
    {% set cache = rowledger._decision_cache('closed_days') %}
    {% if entity not in cache %}
        {% set rows = rowledger._rows_after(
            rowledger._decisions_step(entity) ~ rowledger._period_steps(),
            'select cast(business_day as string) as day, ' ~ rowledger._instant_text('closed_at') ~ ' as closed_at, details, signs,'
            ~ ' earlier_close_at is not null as by_earlier_release from closed_days where business_day is not null order by day',
        ) if rowledger._decision_summary(entity).periods else [] %}
        {% do cache.update({entity: rowledger._by('day', rows)}) %}
    {% endif %}
    {% do return(cache[entity]) %}
{% endmacro %}


{% macro _has_earlier_close(entity) %}
    {% do return(rowledger._closed_days(entity).values() | selectattr('by_earlier_release') | list | length > 0) %}
{% endmacro %}


{# Over those joins: a close of an earlier release saw the delivery, and its day has stayed closed. #}
{% macro _is_signed_earlier() %}
    {% do return('coalesce(seen_batches.by_earlier_release and seen_batches.seen_at <= closed_days.earlier_close_at, false)') %}
{% endmacro %}
