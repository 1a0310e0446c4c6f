{#
    Ends in `ranked`: the valid deliveries that share a key, each with its `_ranked_reason` (NULL for the accepted one),
    the `_winner` of its key and the delivery that it `_repeated`. Those `_held` by a close rank after all others.
#}
{% macro _ranking_steps(contract, candidates) %}
{% set closing, deciding = rowledger._decision_summary(contract.entity).periods, rowledger._decision_summary(contract.entity).deliveries %}
{% set held_last = '_held, ' if closing else '' %}
{% set apart = ', _held' if closing else '' %}
{# Spark ranks all rows in one pass, so each row that does not contend gets a partition of its own. #}
{% set identity = rowledger._identity(contract) + ([] if rowledger._engine().rereads_freely else ['case when not _contends then raw_row_id end']) %}
{% set key = identity | join(', ') %}
{% set values = rowledger._names(contract.content | reject('in', contract.key) | list) + (['_deletes'] if contract.deletion else []) %}
{% set same = (identity + values if contract.key else identity) | join(', ') %}
{% set arrival = rowledger._arrival_order(contract.entity) %}
{% set sequence = adapter.quote(contract.sequence) if contract.sequence else none %}
{% set highest = sequence ~ ' desc, ' if sequence else '' %}
{% set first_wins = highest ~ ('_accepted_at desc nulls last, ' if deciding else '') ~ arrival %}
{% set precedence = rowledger._arrival_order(contract.entity, ' desc') if contract.dedup == 'arrival' else first_wins %}
-- The deliveries to rank.
rivals as (
    select *{{ ", case when _decision = 'accept' then _decided_at end as _accepted_at" if deciding }}
    from {{ candidates }}
    {{ 'where _contends and _key_hash in (select _shared_key from shared_keys)' if rowledger._engine().rereads_freely }}
),
{{ rowledger._guarding_steps(contract, key, precedence) if closing }}
{% set source = 'guarded' if closing else 'rivals' %}
{% if contract.dedup == 'arrival' %}
-- The delivery of its key that came just before each, and the last one with its content.
chained as (
    select
        *,
        {{ 'count(case when not _held then 1 end) over (partition by ' ~ key ~ ' order by ' ~ arrival ~ ') as _turn,' if closing }}
        lag(raw_row_id) over (partition by {{ same }}{{ apart }} order by {{ arrival }}) as _last_alike,
        lag(raw_row_id) over (partition by {{ key }}{{ apart }} order by {{ arrival }}) as _previous
    from {{ source }}
),
{{ rowledger._repeating_step(contract) }}
{% set source, precedence = 'repeating', '_repeats, ' ~ precedence %}
{% endif %}
-- The delivery that decides each key, and the best of those with the same content.
compared as (
    select
        *,
        {% if contract.dedup != 'arrival' or closing %}
        first_value(raw_row_id) over (partition by {{ same }} order by {{ held_last }}{{ precedence }}) as _best_alike,
        {% endif %}
        {% if sequence %}
        first_value({{ sequence }}) over (partition by {{ key }} order by {{ held_last }}{{ precedence }}) as _top_sequence,
        first_value(raw_row_id) over (partition by {{ same }} order by {{ held_last }}{{ arrival }}) as _first_alike,
        {% endif %}
        {% if contract.dedup in ('quarantine', 'latest') and deciding %}
        first_value(raw_row_id) over (partition by {{ key }} order by {{ held_last }}{{ highest }}{{ arrival }}) as _displaced,
        first_value(raw_row_id) over (partition by {{ same }} order by {{ held_last }}{{ highest }}{{ arrival }}) as _earliest_alike,
        {% endif %}
        {% if contract.dedup == 'arrival' and closing %}
        max(case when not _held then raw_row_id end) over (partition by {{ same }}, _turn) as _alike_before,
        {% endif %}
        {{ 'bool_and(_held) over (partition by ' ~ same ~ ') as _all_alike_held,' if closing }}
        first_value(raw_row_id) over (partition by {{ key }} order by {{ held_last }}{{ precedence }}) as _winner
    from {{ source }}
),
-- Why each of the others is not accepted, and which delivery it repeats.
ranked as (
    select
        *,
        case
            {% if closing %}
            {% set content_decides = contract.dedup == 'quarantine' or contract.sequence in contract.content %}
            when _held and not _all_alike_held{{ ' and _best_alike = _winner' if not content_decides }} then 'exact_replay'
            {{ "when _held and _alike_before is not null then 'exact_replay'" if contract.dedup == 'arrival' }}
            when _held then 'period_closed'
            {% endif %}
            when raw_row_id = _winner then {{ "case when _deletes then 'deleted' end" if contract.deletion else 'null' }}
            {% if contract.dedup == 'arrival' %}
            when _repeats then 'exact_replay'
            else 'superseded'
            {% elif not contract.key %}
            else 'exact_replay'
            {% else %}
            {% if sequence %}
            when {{ sequence }} < _top_sequence then case when raw_row_id = _first_alike then 'superseded' else 'exact_replay' end
            {% endif %}
            when _best_alike = _winner then 'exact_replay'
            {% if deciding %}
            when raw_row_id = _displaced or _accepted_at is not null then 'superseded'
            when _earliest_alike = _displaced then 'exact_replay'
            {% endif %}
            else 'key_conflict'
            {% endif %}
        end as _ranked_reason,
        {% if contract.dedup == 'arrival' %}
        {{ 'case when _held then coalesce(_alike_before, _winner) else _previous end' if closing else '_previous' }} as _repeated
        {% elif sequence %}
        case when {{ 'not _held and ' if closing }}{{ sequence }} < _top_sequence then _first_alike else _best_alike end as _repeated
        {% else %}
        _best_alike as _repeated
        {% endif %}
    from compared
),
{% endmacro %}


{#
    Ends in `guarded`. A delivery is `_held` if it is late for a closed day, or if it would replace that day's record.
    The record of a closed day is the best-ranked delivery among those that its close saw. Where records have versions,
    one that keeps all the signed values of the version before it is not held.
#}
{% macro _guarding_steps(contract, key, precedence, source='rivals') %}
{% set ranks, signed = 'partition by ' ~ key ~ ' order by ' ~ precedence, rowledger._signed_hash(contract) %}
{% set below = 'over (' ~ ranks ~ ' rows between 1 following and unbounded following)' %}
-- The deliveries that are the record of a closed day.
standing as (
    select
        rivals.*,
        {{ 'row_number() over (' ~ ranks ~ ') as _rank,' if signed }}
        case
            when
                not _late{{ ' and not _deletes' if contract.deletion }}
                and coalesce(min(case when not _late then _seen_at end) over ({{ ranks }} rows between unbounded preceding and 1 preceding) > _closed_at, true)
                then _closed_at
        end as _stands_closed_at
    from (
        select rivals.*, closed_days.closed_at as _closed_at, seen_batches.seen_at as _seen_at{{ ', ' ~ signed ~ ' as _signed_hash' if signed }}
        from {{ source }}{{ ' as rivals' if source != 'rivals' }}
        {{ rowledger._join_periods('rivals') | indent(4) }}
    ) as rivals
),
-- One that is late, or would take the place of such a record, is held.
{{ 'barred' if signed else 'guarded' }} as (
    select
        *,
        _late or (
            {{ '_accepted_at is null and ' if rowledger._decision_summary(contract.entity).deliveries }}count(_stands_closed_at) {{ below }} > 0
        ) as {{ '_barred' if signed else '_held' }}
    from standing
),
{% if signed %}
-- But not if it changes only columns that the close did not sign.
guarded as (
    select
        *,
        _barred and not coalesce(_signed_hash = min_by(coalesce(_signed_hash, 0), case when not _barred then _rank end) {{ below }}, false) as _held
    from barred
),
{% endif %}
{% endmacro %}


{# Over `rivals` and `closed_days`: a hash of the values that the close of its day signs. None where no version could pass by it. #}
{% macro _signed_hash(contract) %}
    {% set cases = [] %}
    {% for signs in dict.fromkeys(rowledger._closed_days(contract.entity).values() | map(attribute='signs')) if signs and contract.has_history %}
        {% set names = signs.split() | select('in', contract.value_columns) | list %}
        {% set hash = rowledger._hash(rowledger._hashable(contract, names, 'rivals')) %}
        {% do cases.append('when closed_days.signs = ' ~ rowledger.literal(signs) ~ ' then ' ~ hash) if contract.content | reject('in', names) | list %}
    {% endfor %}
    {% do return('case ' ~ ('when _deletes then null ' if contract.deletion else '') ~ cases | join(' ') ~ ' end' if cases else none) %}
{% endmacro %}
