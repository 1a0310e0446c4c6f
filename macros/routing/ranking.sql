{#
    Ends in `ranked`: the valid deliveries that share a key, each with its `_ranked_reason` (NULL for the accepted one),
    the `_winner` of its key and the delivery that it `_repeated`. Those `_held` by a close rank after all others.
#}
{% macro _ranking_steps(contract, candidates) %}
{% set closing = rowledger._decided(contract.entity).periods %}
{# Where the candidates are read only once, all are ranked, and each that does not contend stands alone. #}
{% set identity = rowledger._identity(contract) + ([] if rowledger._rereads_freely() else ['case when not _contends then raw_row_id end']) %}
{% set key = identity | join(', ') %}
{% set same = (identity + (rowledger._names(contract.content | reject('in', contract.key) | list) + ['_deletes'] if contract.key else [])) | join(', ') %}
{% set arrival = rowledger._arrival_order() %}
{% set sequence = adapter.quote(contract.sequence) if contract.sequence else none %}
{% set highest = sequence ~ ' desc, ' if sequence else '' %}
{% set precedence = rowledger._arrival_order(' desc') if contract.dedup == 'arrival' else highest ~ '_accepted_at desc nulls last, ' ~ arrival %}
rivals as (
    select
        *,
        {{ 'false as _held,' if not closing }}
        {{ "case when _decision = 'accept' then _decided_at end" if rowledger._decided(contract.entity).deliveries else rowledger._instant_literal(none) }} as _accepted_at
    from {{ candidates }}
    {{ 'where _contends and _key_hash in (select _shared_key from shared_keys)' if rowledger._rereads_freely() }}
),
{{ rowledger._guarding_steps(key, precedence) if closing }}
{% set source = 'guarded' if closing else 'rivals' %}
{% if contract.dedup == 'arrival' %}
chained as (
    select
        *,
        {{ 'count(case when not _held then 1 end) over (partition by ' ~ key ~ ' order by ' ~ arrival ~ ') as _turn,' if closing }}
        lag(raw_row_id) over (partition by {{ same }}, _held order by {{ arrival }}) as _last_alike,
        lag(raw_row_id) over (partition by {{ key }}, _held order by {{ arrival }}) as _previous
    from {{ source }}
),
{% set source, precedence = 'chained', 'coalesce(_previous = _last_alike, false), ' ~ precedence %}
{% endif %}
compared as (
    select
        *,
        first_value(raw_row_id) over (partition by {{ key }} order by _held, {{ precedence }}) as _winner,
        first_value(raw_row_id) over (partition by {{ same }} order by _held, {{ precedence }}) as _best_alike,
        {% if sequence %}
        first_value({{ sequence }}) over (partition by {{ key }} order by _held, {{ precedence }}) as _top_sequence,
        first_value(raw_row_id) over (partition by {{ same }} order by _held, {{ arrival }}) as _first_alike,
        {% endif %}
        {% if contract.dedup != 'arrival' and rowledger._decided(contract.entity).deliveries %}
        first_value(raw_row_id) over (partition by {{ key }} order by _held, {{ highest }}{{ arrival }}) as _displaced,
        first_value(raw_row_id) over (partition by {{ same }} order by _held, {{ highest }}{{ arrival }}) as _earliest_alike,
        {% endif %}
        {% if contract.dedup == 'arrival' and closing %}
        max(case when not _held then raw_row_id end) over (partition by {{ same }}, _turn) as _alike_before,
        {% endif %}
        {{ 'bool_and(_held) over (partition by ' ~ same ~ ')' if closing else 'false' }} as _all_alike_held
    from {{ source }}
),
ranked as (
    select
        *,
        case
            {% if closing %}
            when _held and not _all_alike_held{{ '' if contract.dedup == 'quarantine' or contract.sequence in contract.content else ' and _best_alike = _winner' }} then 'exact_replay'
            {{ "when _held and _alike_before is not null then 'exact_replay'" if contract.dedup == 'arrival' }}
            when _held then 'period_closed'
            {% endif %}
            when raw_row_id = _winner then case when _deletes then 'deleted' end
            {% if contract.dedup == 'arrival' %}
            when _previous = _last_alike then 'exact_replay'
            else 'superseded'
            {% else %}
            {% if sequence %}
            when {{ sequence }} < _top_sequence then case when raw_row_id = _first_alike then 'superseded' else 'exact_replay' end
            {% endif %}
            when _best_alike = _winner then 'exact_replay'
            {% if rowledger._decided(contract.entity).deliveries %}
            when raw_row_id = _displaced or _accepted_at is not null then 'superseded'
            when _earliest_alike = _displaced then 'exact_replay'
            {% endif %}
            else 'key_conflict'
            {% endif %}
        end as _ranked_reason,
        {% if contract.dedup == 'arrival' %}
        {{ 'case when _held then coalesce(_alike_before, _winner) else _previous end' if closing else '_previous' }} as _repeated
        {% elif sequence %}
        case when not _held and {{ sequence }} < _top_sequence then _first_alike else _best_alike end as _repeated
        {% else %}
        _best_alike as _repeated
        {% endif %}
    from compared
),
{% endmacro %}


{#
    Ends in `guarded`. A delivery is `_held` if it is late itself, or if it would take the place of a closed day's
    record: one that no delivery seen by that day's close outranks.
#}
{% macro _guarding_steps(key, precedence) %}
{% set ranks = 'partition by ' ~ key ~ ' order by ' ~ precedence %}
standing as (
    select
        rivals.*,
        case
            when
                not _late and not _deletes
                and coalesce(min(case when not _late then _seen_at end) over ({{ ranks }} rows between unbounded preceding and 1 preceding) > _closed_at, true)
                then _closed_at
        end as _stands_closed_at
    from (
        select rivals.*, closed_days.closed_at as _closed_at, seen_batches.seen_at as _seen_at
        from rivals
        {{ rowledger._join_periods('rivals') | indent(4) }}
    ) as rivals
),
guarded as (
    select
        *,
        _late or (
            _accepted_at is null
            and count(_stands_closed_at) over ({{ ranks }} rows between 1 following and unbounded following) > 0
        ) as _held
    from standing
),
{% endmacro %}
