{#
    The query that gives deliveries their outcomes. With `since`, only those that are new or stale, and the stored
    ones that share a key with them; without it, all of Bronze.
#}
{% macro _routing(contract, since=none) %}
{% set columns = rowledger._fed_columns(contract) %}
{% set decided = rowledger._decided(contract.entity) %}
{% set standing = decided.deliveries or decided.batches %}
{% set names = rowledger._names(rowledger._tagged_columns(contract)) %}
{% set routed = rowledger._routed_columns() %}
with
{{ rowledger._decisions_step(contract.entity) if standing or decided.periods }}
{{ rowledger._standing_steps(columns) if standing }}
{{ rowledger._period_steps() if decided.periods }}
{{ rowledger._parent_steps(contract) }}
{{ rowledger._leader_steps(contract, columns) if decided.deliveries }}
{{ rowledger._stale_step(contract, since) if since and since.changed }}
{{ rowledger._delivered_step(contract, columns, rowledger._scopes(contract, since), decisions='' if standing else none) }}
{{ rowledger._typing_steps(columns, contract.settings, 'delivered') }}
{{ rowledger._tagging_steps(contract) }}
{{ rowledger._screening_steps(contract) }}
{{ rowledger._candidates_steps(contract, since) if since }}
{% set candidates = 'candidates' if since else 'screened' %}
shared_keys as (
    select _key_hash from {{ candidates }} where _contends group by _key_hash having count(*) > 1
),
{{ rowledger._ranking_steps(contract, candidates) }}
routed as (
    {% for source in ['alone', 'ranked'] %}
    {{ 'union all' if not loop.first }}
    select
        {{ rowledger._lines(names + (['_intact'] if since else [])) }},
        {% if source == 'alone' %}
        coalesce(_outcome, case when _late then 'quarantined' when _deletes then 'excluded' else 'accepted' end) as _outcome,
        coalesce(_reason, case when _late then 'period_closed' when _deletes then 'deleted' end) as _reason,
        _related_raw_row_id
    from {{ candidates }} as candidate
    where not exists (select 1 from shared_keys where candidate._contends and shared_keys._key_hash = candidate._key_hash)
        {% else %}
        case
            when _ranked_reason is null then 'accepted'
            when _ranked_reason in ('key_conflict', 'period_closed') then 'quarantined'
            else 'excluded'
        end as _outcome,
        _ranked_reason as _reason,
        nullif(case when _ranked_reason = 'exact_replay' then _repeated else _winner end, raw_row_id) as _related_raw_row_id
    from ranked
        {% endif %}
    {% endfor %}
)
select
    {{ rowledger._lines(names[:2], 4) }},
    cast({{ since.revision if since else 1 }} as bigint) as _revision,
    {{ rowledger._lines(names[2:] + routed, 4) }},
    cast(0 as bigint) as _moved,
    {{ 'case when _intact then ' ~ rowledger._seal(contract) ~ ' end' if since else rowledger._seal(contract) }} as _seal
from routed
{% endmacro %}
