{#
    Routes all of Bronze again, and gives the deliveries that are stored otherwise: in the staging table, or in the table
    of an outcome. One that is in no such table, or in one twice, is for exactly_one_outcome to find.
#}
{% macro _rule_faults(contract) %}
{% set entity = contract.entity %}
{% set compared = contract.value_columns + ['_dq_valid', '_dq_failed_rules', '_dq_warnings', '_related_raw_row_id', '_decision', '_arrived_at', '_batch_id'] %}
with
rerouted as (
    {{ rowledger._routing_to_read(contract) | indent(4) }}
),
placed as (
    select raw_row_id, 'silver_{{ entity }}' as found_in, 'accepted' as outcome, cast(null as string) as reason, cast(null as string) as status
    from {{ rowledger._relation('silver_' ~ entity) }}
    union all
    select raw_row_id, 'quarantine_{{ entity }}' as found_in, 'quarantined' as outcome, _reason, _status
    from {{ rowledger._relation('quarantine_' ~ entity) }}
    union all
    select raw_row_id, 'excluded_{{ entity }}' as found_in, 'excluded' as outcome, _reason, cast(null as string) as status
    from {{ rowledger._relation('excluded_' ~ entity) }}
)
select
    rerouted.raw_row_id,
    placed.found_in,
    rerouted._outcome as expected_outcome,
    rerouted._reason as expected_reason,
    placed.outcome as found_outcome,
    placed.reason as found_reason,
    'outcome' as differs_in
from rerouted
inner join placed on rerouted.raw_row_id = placed.raw_row_id
where
    rerouted._outcome <> placed.outcome
    or rerouted._reason is distinct from placed.reason
    or (placed.outcome = 'quarantined' and placed.status is distinct from {{ rowledger._quarantine_status() }})
union all
select
    coalesce(rerouted.raw_row_id, staged.raw_row_id) as raw_row_id,
    'stg_{{ entity }}' as found_in,
    rerouted._outcome as expected_outcome,
    rerouted._reason as expected_reason,
    staged._outcome as found_outcome,
    staged._reason as found_reason,
    case
        when not ({{ rowledger._alike(['_outcome', '_reason'], 'rerouted', 'staged') }}) then 'outcome'
        {% for name in compared %}
        when not ({{ rowledger._alike([name], 'rerouted', 'staged') }}) then '{{ name }}'
        {% endfor %}
    end as differs_in
from rerouted
full outer join {{ rowledger._relation('stg_' ~ entity) }} as staged on rerouted.raw_row_id = staged.raw_row_id
where not ({{ rowledger._alike(['_outcome', '_reason'] + compared, 'rerouted', 'staged') }})
{% endmacro %}


{# Deliveries whose last attempt in the ledger is not their outcome. #}
{% macro _ledger_faults(entity) %}
with
latest as (
    {{ rowledger._latest_attempts(rowledger._relation('ledger_' ~ entity)) }}
),
sightings as (
    select raw_row_id, _outcome, _reason, 1 as staged, 0 as recorded from {{ rowledger._relation('stg_' ~ entity) }}
    union all
    select raw_row_id, _outcome, _reason, 0 as staged, 1 as recorded from latest
)
select raw_row_id, _outcome as outcome, _reason as reason, sum(staged) as times_staged, sum(recorded) as times_last_attempt
from sightings
group by raw_row_id, _outcome, _reason
having sum(staged) <> sum(recorded)
{% endmacro %}
