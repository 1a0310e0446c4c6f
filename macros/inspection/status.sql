{# What `rowledger status` shows of each entity. `measures` is false after a measure could not be worked out. #}
{% macro _ask_status(entities=none, measures=true) %}
    {% set found = {} %}
    {% for entity in rowledger._entities() if entities is none or entity in entities %}
        {% do found.update({entity: rowledger._status_of(entity, measures)}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{% macro _status_of(entity, measures) %}
    {% set contract = rowledger.contract(entity) %}
    {% set found = rowledger._freshness(entity) %}
    {% do found.update({'control_totals': contract.control_totals is not none, 'close': contract.close}) %}
    {% if not found.run %}
        {% do return(found) %}
    {% endif %}
    {% do found.update({
        'checks': rowledger._plain_rows(
            'select check_name, severity, failing_rows, first_rows, cure from ' ~ rowledger._relation('rowledger_checks')
            ~ " where entity = '" ~ entity ~ "' and run_id = " ~ rowledger.literal(found.run.run_id) ~ ' order by check_name'
        ),
        'fails_now': rowledger._failures_now(entity) if found.run.verdict == 'PASS' and not found.behind else [],
    }) %}
    {% if rowledger._exists(rowledger._relation('quarantine_' ~ entity)) %}
        {% do found.update({
            'deadlines': rowledger._plain_rows(rowledger._quarantine_by_deadline(contract)),
            'past_keeping': rowledger._plain_rows(rowledger._past_keeping(contract)),
        }) %}
    {% endif %}
    {# Tables that an earlier contract made may lack the columns that these read. #}
    {% if found.routed and rowledger._exists(rowledger._relation('quarantine_' ~ entity)) and 'quarantine_' ~ entity not in found.behind %}
        {% do found.update({
            'held_back': rowledger._held_back(contract) if measures else none,
            'days': rowledger._periods(entity) if contract.business_day else none,
            'undated': rowledger._rows(
                'select count(*) as row_count from ' ~ rowledger._relation('stg_' ~ entity) ~ " where business_day is null and _outcome = 'quarantined' and "
                ~ rowledger._quarantine_status() ~ " = 'open'"
            )[0].row_count | int if contract.business_day else none,
        }) %}
    {% endif %}
    {% do return(found) %}
{% endmacro %}


{# The gate's checks on the tables as they stand, so that a change by hand does not hide behind the last build's PASS. #}
{% macro _failures_now(entity) %}
    {% for other in rowledger._silver_ancestors(entity) + [entity] if not rowledger._tables_behind(other) %}
        {% set results = rowledger._memory('results').setdefault(other, {}) %}
        {% for check in rowledger._checks(other) if check not in results and rowledger._fingerprints_agree(other, check) %}
            {% do results.update({check: {'failing': 0, 'sample': []}}) %}
        {% endfor %}
    {% endfor %}
    {% set lagging = [] %}
    {% for parent in rowledger._silver_ancestors(entity) %}
        {% do lagging.extend(rowledger._tables_behind(parent)) %}
    {% endfor %}
    {% do return(rowledger._failures(entity, skip=['parents_pass'] if lagging else [])) %}
{% endmacro %}


{% macro _local_day(instant, contract) %}
    {% do return(rowledger._business_day({'name': instant, 'type': 'timestamp'}, contract.time_zone, none)) %}
{% endmacro %}


{# Open quarantine by owner, reason and day of the deadline. All that is overdue is one line. #}
{% macro _quarantine_by_deadline(contract) %}
with
timed as (
    select _owner, _reason, _due_at, _due_at < {{ rowledger._instant_literal(rowledger._now()) }} as overdue, {{ rowledger._local_day('_due_at', contract) }} as due_on
    from {{ rowledger._relation('quarantine_' ~ contract.entity) }}
    where _status = 'open'
)
select _owner as owner, _reason as reason, count(*) as deliveries, min(_due_at) as due_at, overdue
from timed
group by _owner, _reason, overdue, case when not overdue then due_on end
order by 1, 4, 2
{% endmacro %}


{% macro _past_keeping(contract) %}
select
    _batch_id as batch_id,
    min(_source_file) as source_file,
    min(_keep_until) as keep_until,
    count(*) as deliveries,
    sum(count(*)) over () as all_deliveries,
    count(*) over () as all_batches
from {{ rowledger._relation('quarantine_' ~ contract.entity) }}
where _keep_until < date '{{ rowledger._now().astimezone(modules.pytz.timezone(contract.time_zone)).date() }}'
group by _batch_id
order by 3, 1
limit 100
{% endmacro %}
