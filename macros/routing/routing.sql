{#
    The query that gives deliveries their outcomes. With `since`, only those that are new or stale, and the stored
    ones that share a key with them; without it, all of Bronze.
#}
{% macro _routing(contract, since=none) %}
{% set columns = rowledger._fed_columns(contract) %}
{% set decided = rowledger._decided(contract.entity) %}
{% set standing = decided.deliveries or decided.batches %}
{% set names = rowledger._names(rowledger._varying_columns(contract)) %}
{% set constants = rowledger._constant_columns(contract) %}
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
{% set rereading = rowledger._rereads_freely() %}
{% if rereading %}
shared_keys as {{ rowledger._kept() }}(
    select _key_hash as _shared_key from {{ candidates }} where _contends group by _key_hash having count(*) > 1
),
{% endif %}
{{ rowledger._ranking_steps(contract, candidates) }}
routed as (
    {% for source in (['alone', 'ranked'] if rereading else ['ranked']) %}
    {{ 'union all' if not loop.first }}
    select
        {{ rowledger._lines(names + (['_intact'] if since else [])) }},
        {% if source == 'alone' %}
        coalesce(_outcome, case when _late then 'quarantined' when _deletes then 'excluded' else 'accepted' end) as _outcome,
        coalesce(_reason, case when _late then 'period_closed' when _deletes then 'deleted' end) as _reason,
        _related_raw_row_id
    from {{ candidates }} as candidate
    left join shared_keys on candidate._key_hash = shared_keys._shared_key
    where not _contends or _shared_key is null
        {% else %}
        case
            when not _contends then _outcome
            when _ranked_reason is null then 'accepted'
            when _ranked_reason in ('key_conflict', 'period_closed') then 'quarantined'
            else 'excluded'
        end as _outcome,
        case when _contends then _ranked_reason else _reason end as _reason,
        nullif(case when not _contends then _related_raw_row_id when _ranked_reason = 'exact_replay' then _repeated else _winner end, raw_row_id) as _related_raw_row_id
    from ranked
        {% endif %}
    {% endfor %}
),
completed as (
    select
        *,
        {% for name, sql in constants.items() %}
        {{ sql }} as {{ name }},
        {% endfor %}
        cast({{ since.revision if since else 1 }} as bigint) as _revision,
        false as _rerouted,
        cast(0 as bigint) as _moved
    from routed
)
select
    {{ rowledger._lines(rowledger._names(rowledger._staging_columns(contract)[:-1]), 4) }},
    {{ 'case when _intact then ' ~ rowledger._seal(contract) ~ ' end' if since else rowledger._seal(contract) }} as _seal
from completed
{% endmacro %}


{# The same as a subquery, for a check or a preview that writes nothing. #}
{% macro _routing_to_read(contract, since=none) %}
    {% do return(rowledger._in_parts(rowledger._tidy(rowledger._routing(contract, since)), rowledger._relation('stg_' ~ contract.entity)).sql) %}
{% endmacro %}


{# The stored columns that are the same in every row, since the contract or the decisions have no use for them. #}
{% macro _constant_columns(contract) %}
    {% set decided = rowledger._decided(contract.entity) %}
    {% set constants = {} if decided.deliveries or decided.batches else rowledger._standing_columns(false) %}
    {% do constants.update({'_dq_warnings': rowledger._words("''")}) if not (contract.warnings or decided.deliveries) %}
    {% do constants.update({'_parents_hash': 'cast(null as bigint)'}) if not (contract.references or contract.lookups) %}
    {% do return(constants) %}
{% endmacro %}


{% macro _varying_columns(contract) %}
    {% do return(rowledger._tagged_columns(contract) | reject('in', rowledger._constant_columns(contract)) | list) %}
{% endmacro %}
