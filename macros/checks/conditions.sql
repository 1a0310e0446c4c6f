{# The tables of an entity that are missing, or lag behind its contract, Bronze, decisions or parents. #}
{% macro _tables_behind(entity) %}
    {% set contract = rowledger.contract(entity) %}
    {# A build has refused an edited contract already. #}
    {% if not rowledger._building() and rowledger._edited_keys(entity) %}
        {% do return(['rowledger_contract_' ~ entity]) %}
    {% endif %}
    {% set bronze = rowledger._state(rowledger._relation('bronze_' ~ entity)) %}
    {% if bronze.get('hash_version') != rowledger._hash_version() or bronze.intake < rowledger._last_intake(entity) %}
        {% do return(['bronze_' ~ entity]) %}
    {% endif %}
    {% if rowledger._unloaded_decisions() %}
        {% do return([rowledger._decisions_node().name]) %}
    {% endif %}
    {% if contract.calendar and rowledger._unloaded_seeds(contract.calendar.node) %}
        {% do return([contract.calendar.node.name]) %}
    {% endif %}
    {% set staged = rowledger._state(rowledger._relation('stg_' ~ entity)) %}
    {% if not staged or dict(staged, **rowledger._wanted_state(contract)) != staged %}
        {% do return(['stg_' ~ entity]) %}
    {% endif %}
    {% set definitions = {'silver_' ~ entity: none, 'quarantine_' ~ entity: contract.quarantine, 'excluded_' ~ entity: none, 'ledger_' ~ entity: none} %}
    {% for report in contract.reports.values() %}
        {% do definitions.update({'gold_' ~ report.name: rowledger._gold_definition(report)}) %}
    {% endfor %}
    {% set behind = [] %}
    {% for name, definition in definitions.items() if rowledger._state(rowledger._relation(name)) != rowledger._following_state(entity, definition) %}
        {% do behind.append(name) %}
    {% endfor %}
    {% do return(behind) %}
{% endmacro %}


{# Batches with a greater share in open quarantine than the contract's hold_above. Withdrawn deliveries count nowhere. #}
{% macro _batches_above_limit(contract) %}
with
shares as (
    select
        _batch_id as batch_id,
        min(_source_file) as source_file,
        count(*) as deliveries,
        count(case when {{ rowledger._has_status(contract, 'open') }} then 1 end) as open_quarantine
    from {{ rowledger._relation('stg_' ~ contract.entity) }}
    where _reason is distinct from 'withdrawn'
    group by _batch_id
)
select * from shares where open_quarantine > deliveries * {{ '%.12f' | format(contract.quarantine.hold_above) }}
{% endmacro %}


{# Accepted deliveries that lack what no decision can make up for. #}
{% macro _accepts_that_cannot_apply(contract) %}
select raw_row_id, _reason as reason, _decided_by as decided_by
from {{ rowledger._relation('stg_' ~ contract.entity) }}
where _decision = 'accept' and _outcome = 'quarantined' and _reason in ({{ rowledger.literals(rowledger._unacceptable(contract)) }})
{% endmacro %}


{# Deliveries with a value that reads two ways, by column. #}
{% macro _ambiguous_values(contract) %}
select failed_rule, count(*) as deliveries, min(raw_row_id) as example
from (
    select raw_row_id, {{ rowledger._each('_dq_failed_rules') }} as failed_rule
    from {{ rowledger._relation('quarantine_' ~ contract.entity) }}
    where _status = 'open'
) as failures
where failed_rule like 'ambiguous%'
group by failed_rule
{% endmacro %}
