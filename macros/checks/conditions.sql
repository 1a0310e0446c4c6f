{# The tables of an entity that are missing, or lag behind its contract, Bronze, decisions or parents. #}
{% macro _tables_behind(entity, up_to_silver=false) %}
    {% set contract = rowledger.contract(entity) %}
    {# A build has refused an edited contract already. #}
    {% if not rowledger._building() and rowledger._edited_keys(entity) %}{% do return(['rowledger_contract_' ~ entity]) %}{% endif %}
    {% set bronze = rowledger._state(rowledger._relation('bronze_' ~ entity)) %}
    {% if bronze.get('hash_version') != rowledger._hash_version() or bronze.intake < rowledger._last_intake(entity) %}
        {% do return(['bronze_' ~ entity]) %}
    {% endif %}
    {% if rowledger._unloaded_decisions() %}{% do return([rowledger._decisions_node().name]) %}{% endif %}
    {% if contract.calendar and rowledger._unloaded_seeds(contract.calendar.node) %}{% do return([contract.calendar.node.name]) %}{% endif %}
    {% for name in rowledger._stale_tables(rowledger._sources(entity)) %}
        {% do return([name]) %}
    {% endfor %}
    {% if not rowledger._staging_is_current(contract) %}{% do return(['stg_' ~ entity]) %}{% endif %}
    {% if up_to_silver %}{% do return([] if rowledger._silver_is_current(entity) else ['silver_' ~ entity]) %}{% endif %}
    {% set definitions = {'silver_' ~ entity: none, 'quarantine_' ~ entity: contract.quarantine, 'excluded_' ~ entity: none, 'ledger_' ~ entity: none} %}
    {% for report in contract.reports.values() %}
        {% do definitions.update({'gold_' ~ report.name: rowledger._gold_definition(report)}) %}
    {% endfor %}
    {% set behind = [] %}
    {% for name, definition in definitions.items() %}
        {% do behind.append(name) if rowledger._state(rowledger._relation(name)) != rowledger._up_to_date_state(entity, definition) %}
    {% endfor %}
    {% for name, balance in contract.balances.items() %}
        {% set waits = balance.stated_in != entity and rowledger._tables_behind(balance.stated_in, up_to_silver=true) %}
        {% do behind.append('balance_' ~ name) if waits or not rowledger._balance_is_current(balance) %}
    {% endfor %}
    {% do return(behind) %}
{% endmacro %}


{% macro _find_up_to_date(contract, scope) %}
    {% do return(rowledger._as_rows('behind', rowledger._tables_behind(contract.entity))) %}
{% endmacro %}


{# Withdrawn deliveries count nowhere. #}
{% macro _find_hold_above(contract, scope) %}
    {% if contract.quarantine.hold_above is none %}{% do return(none) %}{% endif %}
    {% set sql %}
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
select * from shares where open_quarantine > deliveries * {{ '%.12f' | format(contract.quarantine.hold_above) }} order by batch_id
    {% endset %}
    {% set rows = [] %}
    {% for row in rowledger._rows(sql) %}
        {% set held, lines = row.open_quarantine | int, row.deliveries | int %}
        {% set message = row.source_file ~ ' has ' ~ held ~ ' of its ' ~ lines ~ ' lines in open quarantine, which is more than hold_above.' %}
        {% do rows.append(dict(row, open_quarantine=held, deliveries=lines, message=message)) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{% macro _find_ambiguous_values(contract, scope) %}
    {% set sql %}
select failed_rule, count(*) as deliveries, min(raw_row_id) as example
from (
    select raw_row_id, {{ rowledger._dialect('unnest', '_dq_failed_rules') }} as failed_rule
    from {{ rowledger._relation('quarantine_' ~ contract.entity) }}
    where _status = 'open'
) as failures
where failed_rule like 'ambiguous%'
group by failed_rule
order by failed_rule
    {% endset %}
    {% set rows = [] %}
    {% for found in rowledger._rows(sql) if found.failed_rule.removeprefix('ambiguous_') in contract.column %}
        {% if contract.column[found.failed_rule.removeprefix('ambiguous_')].reader == 'number' %}
            {% set key, choices = 'decimal_mark', '`decimal_mark: "."` or `decimal_mark: ","`' %}
        {% else %}
            {% set key, choices = 'date_order', '`date_order: dmy` or `date_order: mdy` (or `ymd`, for 25-03-14)' %}
        {% endif %}
        {% set setting = 'Its file contradicts ' ~ key ~ ' in ' ~ contract.file ~ '. Take that out to read each file as it shows.'
            if contract.settings[key] else 'Add ' ~ choices ~ ' to ' ~ contract.file ~ '.' %}
        {% set what = found.deliveries ~ ' quarantined as ' ~ found.failed_rule ~ ' (such as ' ~ found.example ~ ')' %}
        {% do rows.append({'message': what ~ ': the value reads two ways. ' ~ setting}) %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}
