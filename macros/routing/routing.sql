{#
    What the steps of one routing share. With `since`, they route only the deliveries that are new or stale, and the stored
    ones that share a key with them; without it, all of Bronze.
#}
{% macro _routing_run(contract, since=none) %}
    {% do return({
        'contract': contract, 'columns': rowledger._fed_columns(contract), 'decided': rowledger._decision_summary(contract.entity),
        'since': none if since and since.whole else since, 'revision': since.revision if since else 1, 'last': 'typed',
    }) %}
{% endmacro %}


{# The query that gives deliveries their outcomes. The body of stg_<entity> calls the same steps by their public names. #}
{% macro _routing(run) %}
{{ rowledger._opening_steps(run) }}
{{ rowledger._typing_steps(run.columns, run.contract.settings, 'delivered') }}
{{ rowledger._dated_step(run) }}
{{ rowledger._related_step(run) }}
{{ rowledger._derived_steps(run) }}
{{ rowledger._tagging_steps(run) }}
{{ rowledger._deciding_steps(run) }}
{% endmacro %}


{# From `with` to `delivered`. #}
{% macro _opening_steps(run) %}
{% set contract, columns, since = run.contract, run.columns, run.since %}
{% set standing = rowledger._has_line_or_batch_decisions(contract.entity) %}
with
{{ rowledger._decisions_step(contract.entity) if standing or run.decided.periods }}
{{ rowledger._standing_steps(contract.entity, columns, '', contract, since.intake if since else 0) if standing }}
{{ rowledger._period_steps() if run.decided.periods }}
{{ rowledger._parent_steps(contract) }}
{{ rowledger._decided_line_steps(contract, columns) }}
{{ rowledger._leader_steps(contract) if rowledger._has_leaders(contract) }}
{{ rowledger._withdrawn_steps(contract, columns) if rowledger._has_withdrawn_lines(contract.entity) }}
{{ rowledger._stale_step(contract, since) if since and since.changed }}
{{ rowledger._delivered_step(contract, columns, rowledger._scopes(contract, since), decisions='' if standing else none) }}
{% endmacro %}


{# From `tagged` to the rows of stg_<entity>. #}
{% macro _deciding_steps(run) %}
{% set contract, since = run.contract, run.since %}
{% set constants, overtaking = rowledger._constant_columns(contract), contract.has_history and not contract.full_extract %}
{{ rowledger._screening_steps(contract) }}
{{ rowledger._extract_steps(run) if contract.full_extract else rowledger._record_steps(run) }}
-- The columns that are the same in every row of this write.
completed as (
    select
        routed.*,
        {{ '_overtaken_id is not null as _replaced,' if overtaking }}
        {% for name, sql in constants.items() %}
        {{ sql }} as {{ name }},
        {% endfor %}
        cast({{ run.revision }} as bigint) as _revision,
        false as _rerouted
    from routed
    {{ 'left join overtaken on raw_row_id = _overtaken_id' if overtaking }}
)
-- A hash of the row, by which the gate knows a change by hand.
select
    {{ rowledger._lines(rowledger._names(rowledger._staging_columns(contract)[:-1]), 4) }},
    {{ 'case when _intact then ' ~ rowledger._row_hash(contract) ~ ' end' if since else rowledger._row_hash(contract) }} as _row_hash
from completed
{# Stored rows that did not change are left out, so that the merge has less to match. #}
{% set changed_only = since and since.changed_only and not contract.full_extract %}
{{ 'where not _intact or _old_hash is distinct from ' ~ rowledger._row_hash(contract) if changed_only }}
{% endmacro %}


{# From `screened` to `routed`, where each batch brings some records and says nothing of the others. #}
{% macro _record_steps(run) %}
{% set contract, since = run.contract, run.since %}
{% set names = rowledger._names(rowledger._varying_columns(contract)) %}
{% set alone = [('_late', 'quarantined', 'period_closed') if run.decided.periods, ('_deletes', 'excluded', 'deleted') if contract.deletion] | select | list %}
{{ rowledger._candidates_steps(contract, since) if since }}
{% set candidates = 'candidates' if since else 'screened' %}
{% set rereading = rowledger._engine().rereads_freely %}
{% if rereading %}
-- The keys that several valid deliveries have. Only those need ranking.
shared_keys as {{ rowledger._dialect('materialized') }}(
    select _key_hash as _shared_key from {{ candidates }} where _contends group by _key_hash having count(*) > 1
),
{% endif %}
{{ rowledger._ranking_steps(contract, candidates) }}
{{ rowledger._overtaken_step(contract, candidates) if contract.has_history }}
-- Each delivery's outcome and reason.
routed as (
    {% for source in (['alone', 'ranked'] if rereading else ['ranked']) %}
    {{ 'union all' if not loop.first }}
    select
        {{ rowledger._lines(names + (['_intact', '_old_hash'] if since else [])) }},
        {% if source == 'alone' %}
        {% if alone %}
        coalesce(_outcome, case {% for test, outcome, _ in alone %}when {{ test }} then '{{ outcome }}' {% endfor %}else 'accepted' end) as _outcome,
        coalesce(_reason, case {% for test, _, reason in alone %}when {{ test }} then '{{ reason }}' {% endfor %}end) as _reason,
        {% else %}
        coalesce(_outcome, 'accepted') as _outcome,
        _reason,
        {% endif %}
        _related_raw_row_id
    from {{ candidates }} as candidate
    left join shared_keys on candidate._key_hash = shared_keys._shared_key
    where not _contends or _shared_key is null
        {% else %}
        case
            {{ 'when not _contends then _outcome' if not rereading }}
            when _ranked_reason is null then 'accepted'
            {% set held = ['key_conflict' if contract.dedup in ('quarantine', 'latest'), 'period_closed' if run.decided.periods] | select | list %}
            {{ 'when _ranked_reason in (' ~ rowledger.literals(held) ~ ") then 'quarantined'" if held }}
            else 'excluded'
        end as _outcome,
        {{ '_ranked_reason' if rereading else 'case when _contends then _ranked_reason else _reason end' }} as _reason,
        nullif(case
            {{ 'when not _contends then _related_raw_row_id' if not rereading }}
            when _ranked_reason = 'exact_replay' then _repeated
            else _winner
        end, raw_row_id) as _related_raw_row_id
    from ranked
        {% endif %}
    {% endfor %}
),
{% endmacro %}


{# The routing as a subquery, for a check or a preview that writes nothing. Any temporary parts are named after `name`. #}
{% macro _routing_to_read(contract, since=none, name=none) %}
    {% set name = name or rowledger._relation('stg_' ~ contract.entity).identifier %}
    {% do return(rowledger._as_subquery(rowledger._routing(rowledger._routing_run(contract, since)), name)) %}
{% endmacro %}


{# The stored columns that are the same in every row, since the contract or the decisions have no use for them. #}
{% macro _constant_columns(contract) %}
    {% set decided = rowledger._decision_summary(contract.entity) %}
    {% set constants = {} if rowledger._has_line_or_batch_decisions(contract.entity) else rowledger._standing_columns(false) %}
    {% do constants.update({'_dq_warnings': rowledger._dialect('no_words')}) if not (contract.warnings or decided.deliveries or decided.periods) %}
    {% do constants.update({'_parents_hash': 'cast(null as bigint)'}) if not (contract.references or contract.lookups) %}
    {% do constants.update({'_deletes': 'false'}) if not contract.deletion %}
    {% do constants.update({'_late': 'false'}) if not decided.periods %}
    {% do return(constants) %}
{% endmacro %}


{% macro _varying_columns(contract) %}
    {% do return(rowledger._tagged_columns(contract) | reject('in', rowledger._constant_columns(contract)) | list) %}
{% endmacro %}
