{#
    From `tagged` to `screened`: the outcomes that need no look at other valid deliveries. The rest have none yet and
    go on to contend for their key.
#}
{% macro _screening_steps(contract) %}
{% set decided = rowledger._decision_summary(contract.entity) %}
{% set leading = rowledger._has_leaders(contract) %}
{% set source = 'numbered' if contract.dedup == 'line' and decided.deliveries else 'tagged' %}
{% if source == 'numbered' %}
-- Which copy of its line each delivery is within its batch.
numbered as (
    select *, {{ rowledger._copy_number(contract) }} as _copy from tagged
),
{% endif %}
{% set verdicts = [
    ("_decision = 'withdraw'", 'excluded', "'withdrawn'") if rowledger._has_line_or_batch_decisions(contract.entity),
    ("_line_kind = 'left_source'", 'excluded', "'left_source'") if contract.full_extract and rowledger._has_marked_lines(contract.entity),
    ("_decision = 'waive'", 'quarantined', "split_part(coalesce(nullif(_failed, ''), _decided_reason, 'waived'), ' ', 1)") if decided.deliveries,
    ('_excluded_as is not null', 'excluded', '_excluded_as') if rowledger._excludes(contract),
    ('_leader is not null', 'excluded', "'exact_replay'") if leading,
    ("_failed <> ''", 'quarantined', "split_part(_failed, ' ', 1)"),
] | select | list %}
{% if leading %}
-- A digest of the content of each delivery that may repeat a decided one.
digested as (
    select
        *,
        {% set wanted = rowledger._key_hash(contract) ~ ' in (select _key_hash from as_it_came)' if rowledger._engine().rereads_freely %}
        {{ 'case when ' ~ wanted ~ ' then ' ~ rowledger._repeat_digest(contract) ~ ' end' if wanted else rowledger._repeat_digest(contract) }} as _repeat_digest
    from {{ source }}
),
-- The decided delivery that it repeats, if any.
followed as (
    select digested.*, case when {{ rowledger._follows(contract) }} then leaders.raw_row_id end as _leader
    from digested
    {% if contract.dedup == 'line' %}
    left join as_it_came on digested.raw_row_id = as_it_came.raw_row_id
    left join leaders on digested._repeat_digest = leaders._repeat_digest and coalesce(as_it_came._copy, digested._copy) = leaders._copy
    {% else %}
    left join leaders on digested._repeat_digest = leaders._repeat_digest
    {% endif %}
),
{% set source = 'followed' %}
{% endif %}
-- The outcomes that a delivery has by itself.
judged as (
    select
        *,
        case
            {% for condition, outcome, _ in verdicts %}
            when {{ condition }} then '{{ outcome }}'
            {% endfor %}
        end as _outcome,
        case
            {% for condition, _, reason in verdicts %}
            when {{ condition }} then {{ reason }}
            {% endfor %}
        end as _reason
    from {{ source }}
),
{% set related = [
    "when _reason = 'exact_replay' then _leader" if leading,
    "when _reason = 'withdrawn_before' then _withdrawn_before" if rowledger._has_withdrawn_lines(contract.entity),
] | select | list %}
{% set worked_out = {
    '_key_hash': rowledger._key_hash(contract, 'judged'),
    '_dq_valid': "_failed_structure = ''",
    '_dq_failed_rules': rowledger._dialect('split_words', '_failed'),
    '_dq_warnings': rowledger._dialect('split_words', '_warned'),
    '_contends': '_outcome is null',
    '_copy': 'row_number() over (partition by _batch_id, _outcome is null, ' ~ rowledger._names(contract.content, 'judged') | join(', ')
        ~ ' order by ' ~ rowledger._arrival_order(contract.entity) ~ ')',
    '_late': '_outcome is null and _closed_at is not null and not _signed' ~ (" and _decision is distinct from 'accept'" if decided.deliveries else ''),
    '_related_raw_row_id': 'case ' ~ related | join(' ') ~ ' end' if related else 'cast(null as string)',
} %}
-- Those with no outcome yet are valid, and contend for their key.
screened as {{ rowledger._dialect('materialized') }}(
    select
        {% for name in rowledger._varying_columns(contract) + rowledger._routed_columns() %}
        {{ worked_out[name] ~ ' as ' ~ name if name in worked_out else rowledger._names([name], 'judged')[0] }}{{ ',' if not loop.last }}
        {% endfor %}
    from judged
),
{% endmacro %}


{# The expressions on which deliveries of one record agree. #}
{% macro _identity(contract, table=none) %}
    {% if contract.dedup == 'batch' %}
        {% set names = rowledger._names(['_content_id', 'raw_row_id', '_line', '_place'], table) %}
        {% do return(['coalesce(' ~ names[0] ~ ', ' ~ names[1] ~ ')'] + names[2:]) %}
    {% endif %}
    {% do return(rowledger._names(contract.key or contract.content + ['_copy'], table)) %}
{% endmacro %}


{# Finds a record's other deliveries quickly. They are then compared by their values, so a collision does no harm. #}
{% macro _key_hash(contract, table=none) %}
    {% if contract.dedup == 'batch' %}{% do return(rowledger._hash(rowledger._identity(contract, table))) %}{% endif %}
    {% do return(rowledger._hash(rowledger._hashable(contract, contract.key or contract.content, table))) %}
{% endmacro %}


{# Numbers the identical lines of a batch, so that the second copy finds the second copy's leader. Deduplication numbers them again. #}
{% macro _copy_number(contract) %}
    {% set same = ['_batch_id', '_raw_text']
        + (["_decision is not distinct from 'withdraw'"] if '_decision' not in rowledger._constant_columns(contract) else []) %}
    {% for name in contract.content %}
        {% do same.append(adapter.quote(name)) %}
        {% do same.append(rowledger._unread_text(name)) if contract.column[name].reader != 'text' %}
    {% endfor %}
    {% do return('row_number() over (partition by ' ~ same | join(', ') ~ ' order by ' ~ rowledger._arrival_order(contract.entity) ~ ')') %}
{% endmacro %}


{% macro _unread_text(name) %}
    {% do return('case when ' ~ adapter.quote(name) ~ ' is null then ' ~ adapter.quote('_text__' ~ name) ~ ' end') %}
{% endmacro %}
