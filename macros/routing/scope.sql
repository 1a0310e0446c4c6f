{% macro _stale_step(contract, since) %}
{% set decided = rowledger._decision_summary(contract.entity) %}
{% set standing = rowledger._has_line_or_batch_decisions(contract.entity) %}
{% set signs = [] %}
{% if 'decisions' in since.changed %}
    {% do signs.append("(not _contends and _reason = 'exact_replay')") %}
    {% do signs.append("_decision in ('repair', 'waive', 'accept', 'undo')") %}
    {% for name, sql in rowledger._standing_columns(standing).items() %}
        {% do signs.append(name ~ ' is distinct from ' ~ sql) %}
    {% endfor %}
    {% do signs.append('stored._key_hash in (select _key_hash from as_it_came)') if decided.deliveries %}
    {% do signs.append(rowledger._fails_or_is_spared('withdrawn_before')) %}
    {% if rowledger._has_withdrawn_lines(contract.entity) %}
        {% do signs.append(rowledger._content_hash(contract, 'stored') ~ ' in (select _withdrawn_hash from withdrawn_contents)') %}
    {% endif %}
{% endif %}
{% if 'periods' in since.changed %}
    {% for rule in contract.structural | selectattr('spares') | list + [rowledger._withdrawal_rule()] %}
        {% do signs.append(rowledger._fails_or_is_spared(rule.name)) %}
    {% endfor %}
    {% do signs.append("_late or _reason = 'period_closed'") %}
    {% set is_unseen = 'coalesce(seen_batches.seen_at > closed_days.closed_at, true)' %}
    {% do signs.append('(_contends and closed_days.closed_at is not null and (' ~ is_unseen ~ " or _reason <> 'exact_replay'))") if decided.periods %}
{% endif %}
{% if 'parents' in since.changed %}
    {% do signs.append('_parents_hash is distinct from ' ~ rowledger._parents_hash(contract)) %}
{% endif %}
-- The stored deliveries to route again, because a decision, a close or a parent has changed.
stale as {{ rowledger._dialect('materialized') }}(
    select stored.raw_row_id, stored._batch_id, stored._key_hash
    from {{ rowledger._relation('stg_' ~ contract.entity) }} as stored
    {{ rowledger._join_standing('stored') if standing and 'decisions' in since.changed }}
    {{ rowledger._join_periods('stored') if decided.periods and 'periods' in since.changed }}
    {{ rowledger._join_parents(contract, 'stored', rowledger._relation('stg_' ~ contract.entity)) if 'parents' in since.changed }}
    where
        {{ signs | join('\n        or ') }}
),
{% endmacro %}


{% macro _fails_or_is_spared(reason) %}
    {% do return("array_contains(_dq_failed_rules, '" ~ reason ~ "') or array_contains(_dq_warnings, '" ~ reason ~ "')") %}
{% endmacro %}


{# The rows of Bronze to type again. Copies of a line are counted within their batch, so `line` takes batches whole. #}
{% macro _scopes(contract, since) %}
    {% if not since %}{% do return([]) %}{% endif %}
    {% set old, new = 'bronze._intake <= ' ~ since.intake, '_intake > ' ~ since.intake %}
    {% set again = [] %}
    {% if contract.dedup == 'line' %}
        {% do again.append('bronze._batch_id in (select _batch_id from stale)') if since.changed %}
        {% set bronze = rowledger._relation('bronze_' ~ contract.entity) %}
        {% do again.append('bronze._batch_id in (select _batch_id from ' ~ bronze ~ ' where ' ~ new ~ ')') if contract.source %}
    {% elif since.changed %}
        {% do again.append('bronze.raw_row_id in (select raw_row_id from stale)') %}
    {% endif %}
    {% do return(['bronze.' ~ new] + ([old ~ ' and (' ~ again | join(' or ') ~ ')'] if again else [])) %}
{% endmacro %}


{#
    The CTE `candidates`: the screened deliveries, and the stored ones that contend for a key that those have or had.
    A stored row that no longer gives its hash gets no new one, so a change by hand is never made to look like routing's own.
#}
{% macro _candidates_steps(contract, since) %}
{% set names = rowledger._names(rowledger._varying_columns(contract)) %}
{# Where a key has versions, a valid delivery may overtake a quarantined one. #}
{% set taking_part = "(_contends or _outcome = 'quarantined')" if contract.has_history else '_contends' %}
-- The keys that the deliveries of this write have or had.
touched_keys as (
    select _key_hash from screened where {{ taking_part }}
    {% if since.changed %}
    union all
    select _key_hash from stale
    {% endif %}
    {% if 'periods' in since.changed and contract.dedup != 'batch' %}
    {# A close can turn a key's winning line into an `exact_replay`, so rank those keys again. #}
    union all
    select _key_hash from {{ rowledger._relation('stg_' ~ contract.entity) }} where _contends and _reason = 'exact_replay'
    {% endif %}
),
-- Those deliveries, and the stored ones that contend for the same keys.
candidates as {{ rowledger._dialect('materialized') if rowledger._engine().rereads_freely }}(
    select *, true as _intact, null as _old_hash from screened
    union all
    select
        {{ rowledger._lines(names) }},
        {% for name in rowledger._routed_columns() %}
        {{ 'case when not _contends then ' ~ name ~ ' end' if contract.has_history else 'cast(null as string)' }} as {{ name }},
        {% endfor %}
        (_row_hash is not distinct from {{ rowledger._row_hash(contract) }}) as _intact,
        _row_hash as _old_hash
    from (
        select * from {{ rowledger._relation('stg_' ~ contract.entity) }} where {{ taking_part }} and _key_hash in (select _key_hash from touched_keys)
    ) as _stored
    where not exists (select 1 from screened where screened.raw_row_id = _stored.raw_row_id)
),
{% endmacro %}
