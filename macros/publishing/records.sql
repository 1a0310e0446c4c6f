{# The tables that the hooks add rows to. Their models only make sure that they exist, and put them in the lineage. #}
{% macro _record_columns(name) %}
    {% set instant = rowledger.instant_type() %}
    {% do return({
        'rowledger_progress': rowledger._progress_columns(),
        'rowledger_batches': rowledger._batch_columns(),
        'rowledger_built_decisions': rowledger._built_decision_columns(),
        'rowledger_seals': rowledger._seal_columns(),
        'rowledger_runs': {
            'entity': 'string', 'run_id': 'string', 'verdict': 'string', 'deliveries': 'bigint', 'accepted': 'bigint', 'quarantined': 'bigint',
            'excluded': 'bigint', 'held_by': 'string', 'batches': 'string', 'batch_count': 'bigint', 'cutoff': instant, 'time_zone': 'string',
            'contract_hash': 'string', 'table_versions': 'string', 'started_at': instant, 'finished_at': instant, 'rowledger_version': 'string',
        },
        'rowledger_checks': {
            'entity': 'string', 'run_id': 'string', 'check_name': 'string', 'severity': 'string', 'failing_rows': 'bigint',
            'first_rows': 'string', 'cure': 'string', 'checked_at': instant, 'level': 'string', 'message': 'string',
        },
    }[name]) %}
{% endmacro %}


{# Gives a table that an earlier release made the columns that it lacks. They are all text. #}
{% macro _add_new_columns(name) %}
    {% set relation = rowledger._relation(name) %}
    {% set lacking = rowledger._record_columns(name) | reject('in', rowledger._columns_of(relation)) | list %}
    {% if lacking %}
        {% do rowledger._add_text_columns(relation, lacking) %}
        {% do rowledger._relation_cache(relation).clear() %}
    {% endif %}
{% endmacro %}


{% macro record_table(name, reads=[]) %}
    {% if not execute %}
        {% do config(materialized='rowledger_table', incremental_strategy='append', tags=['rowledger']) %}
        {% do return('') %}
    {% endif %}
    {% set columns = rowledger._record_columns(name) %}
    {% set selected = rowledger._each_row('cast(null as {1}) as {0}', zip(rowledger._names(columns), columns.values())) %}
    {% set sql = 'select\n    ' ~ rowledger._lines(selected, 4) ~ '\nwhere false' %}
    {% do return(rowledger._planned(sql, write='none' if rowledger._exists(this) else 'create', tracked=false)) %}
{% endmacro %}


{# rowledger_rule_failures: how many deliveries of a batch fail each rule now. One delivery may fail several. #}
{% macro rule_failures(reads=[]) %}
    {% if not execute %}
        {% do config(materialized='view', tags=['rowledger']) %}
        {% do return('') %}
    {% endif %}
    {% set sql %}
with
-- One row for each rule that a delivery fails.
failures as (
    {% for entity in rowledger._entities() if not rowledger._building() or rowledger._exists(rowledger._relation('stg_' ~ entity)) %}
    {% for column, severity in [('_dq_failed_rules', 'error'), ('_dq_warnings', 'warn')] %}
    select
        '{{ entity }}' as entity,
        _batch_id,
        _arrived_at,
        '{{ severity }}' as severity,
        {{ rowledger._dialect('unnest', column) }} as rule_name
    from {{ rowledger._in_view(rowledger._relation('stg_' ~ entity)) }}
    where _outcome <> 'excluded' or _reason = 'exact_replay'
    union all
    {% endfor %}
    {% endfor %}
    select '' as entity, '' as _batch_id, {{ rowledger._instant_literal(none) }} as _arrived_at, '' as severity, '' as rule_name
    where false
)
select
    entity,
    _batch_id as batch_id,
    min(_arrived_at) as arrived_at,
    rule_name,
    severity,
    count(*) as failing_rows
from failures
group by entity, _batch_id, rule_name, severity
    {% endset %}
    {% do return(rowledger._tidy(sql)) %}
{% endmacro %}
