{#
    After `decisions`: `closed_days` and `seen_batches`. A close lists only the batches that no earlier close listed, so
    every close from a batch's `seen_at` on has seen it. From release 0.3 on, the rows of a close have a `version`.
#}
{% macro _period_steps() %}
{% set by_earlier_release = rowledger._dialect('json_text', 'details', 'version') ~ ' is null' %}
-- The business days that are closed, each with its last close by an earlier release, unless it was reopened since.
closed_days as (
    select
        cast(business_day as date) as business_day,
        max(instant) as closed_at,
        max_by(details, instant) as figures,
        case
            when max_by(decision, case when {{ by_earlier_release }} then instant end) = 'close' then max(case when {{ by_earlier_release }} then instant end)
        end as earlier_close_at
    from decisions
    where decision in ('close', 'reopen')
    group by cast(business_day as date)
    having max_by(decision, instant) = 'close'
),
-- When a close first saw each batch.
seen_batches as (
    select batch_id, min(instant) as seen_at, bool_or({{ by_earlier_release }}) as by_earlier_release from decisions where decision = 'saw' group by batch_id
),
{% endmacro %}


{% macro _join_periods(table) %}
    left join closed_days on {{ table }}.business_day = closed_days.business_day
    left join seen_batches on {{ table }}._batch_id = seen_batches.batch_id
{% endmacro %}


{# The closed days in order, as a mapping of ISO day to {closed_at, figures, by_earlier_release}. The first two are text. #}
{% macro _closed_days(entity) %}
    {% set cache = rowledger._decision_cache('closed_days') %}
    {% if entity not in cache %}
        {% set rows = rowledger._rows_after(
            rowledger._decisions_step(entity) ~ rowledger._period_steps(),
            'select cast(business_day as string) as day, ' ~ rowledger._instant_text('closed_at') ~ ' as closed_at, figures,'
            ~ ' earlier_close_at is not null as by_earlier_release from closed_days order by day',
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
