{# What `rowledger report` shows: each entity's status, and its lists, none longer than `rows`. #}
{% macro _ask_dashboard(rows, measures=true) %}
    {% set found = rowledger._ask_status(measures=measures) %}
    {% for entity, status in found.items() if status.run %}
        {% set contract, lists = rowledger.contract(entity), {'published': []} %}
        {% do lists.update({'runs': rowledger._plain_rows(
            'select run_id, verdict, deliveries, accepted, quarantined, excluded, held_by, batch_count, contract_hash, finished_at, count(*) over () as _all from '
            ~ rowledger._relation('rowledger_runs') ~ " where entity = '" ~ entity ~ "' order by finished_at desc limit 50"
        )}) %}
        {% for report in contract.reports.values() %}
            {% do lists.published.append(rowledger._published_lines(report, rows)) %}
        {% endfor %}
        {% if rowledger._exists(rowledger._relation('stg_' ~ entity)) and 'deadlines' in status %}
            {% set stored = rowledger._columns_of(rowledger._relation('quarantine_' ~ entity)) %}
            {% set columns = contract.column | select('in', stored) | list %}
            {% set dated = contract.business_day and status.routed %}
            {% do lists.update({
                'columns': columns,
                'dated': true if dated else false,
                'reasons': rowledger._plain_rows(rowledger._outcomes_by_reason(entity)),
                'rules': rowledger._plain_rows(rowledger._failures_by_rule(entity)),
                'batches': rowledger._plain_rows(rowledger._quarantine_by_batch(entity)),
                'days': rowledger._plain_rows(rowledger._quarantine_by_day(entity, 'business_day' if dated else rowledger._local_day('_arrived_at', contract))),
                'queue': rowledger._plain_rows(rowledger._work_queue(entity, columns, rows)),
            }) %}
        {% endif %}
        {% do status.update({'lists': lists}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# A published report's last lines, and the sums of its measures by date if its grain has one. #}
{% macro _published_lines(report, rows) %}
    {% set relation = rowledger._relation('published_' ~ report.name) %}
    {% set stored = rowledger._columns_of(relation) %}
    {% set found = {'name': report.name, 'description': report.description, 'owner': report.owner, 'columns': stored | reject('in', ['_run_id', '_period_status']) | list} %}
    {% if not stored %}
        {% do return(found) %}
    {% endif %}
    {% set grain, dates, sums = report.grain | select('in', stored) | list, [], [] %}
    {% for name in grain if stored[name] == 'date' or stored[name].startswith('timestamp') %}
        {% do dates.append(name) %}
    {% endfor %}
    {% for measure in report.measures if measure.name in stored and rowledger._only_sums(measure.sql) and modules.re.match('\\w*int|decimal|double|float', stored[measure.name]) %}
        {% do sums.append(measure.name) %}
    {% endfor %}
    {% set order, summed = [], ["count(case when _period_status = 'closed' then 1 end) as _closed", 'count(*) as _lines'] %}
    {% for name in dates + grain | reject('in', dates) | list %}
        {% do order.append(adapter.quote(name) ~ (' desc' if name in dates else '') ~ ' nulls last') %}
    {% endfor %}
    {% for name in rowledger._names(sums) %}
        {% do summed.append('sum(' ~ name ~ ') as ' ~ name) %}
    {% endfor %}
    {% set day = adapter.quote(dates[0]) if dates and sums and stored[dates[0]] == 'date' else none %}
    {% do return(dict(
        found, dated_by=dates | first | default(none), grain=grain, sums=sums, types=stored,
        lines=rowledger._plain_rows('select * from ' ~ relation ~ (' order by ' ~ order | join(', ') if order else '') ~ ' limit ' ~ rows),
        totals=rowledger._plain_rows('select ' ~ summed | join(', ') ~ ' from ' ~ relation)[0],
        series=rowledger._plain_rows(
            'select ' ~ day ~ ' as _day, ' ~ summed | join(', ') ~ ', count(*) over () as _all from ' ~ relation ~ ' where ' ~ day ~ ' is not null group by ' ~ day ~ ' order by 1 desc limit 400'
        ) if day else [],
    )) %}
{% endmacro %}


{% macro _outcomes_by_reason(entity) %}
select _outcome as outcome, _reason as reason, count(*) as deliveries, count(case when _decision = 'waive' then 1 end) as waived
from {{ rowledger._relation('stg_' ~ entity) }}
where _outcome <> 'accepted'
group by _outcome, _reason
order by 3 desc, 2
{% endmacro %}


{# How many quarantined deliveries fail each rule, as their reason or besides it, and how many accepted ones meet each warning. #}
{% macro _failures_by_rule(entity) %}
select rule_name, outcome, count(*) as deliveries
from (
    {% for column, outcome in [('_dq_failed_rules', 'quarantined'), ('_dq_warnings', 'accepted')] %}
    {{ 'union all' if not loop.first }}
    select _outcome as outcome, {{ rowledger._each(column) }} as rule_name from {{ rowledger._relation('stg_' ~ entity) }} where _outcome = '{{ outcome }}'
    {% endfor %}
) as failures
group by rule_name, outcome
order by 3 desc, 1
{% endmacro %}


{% macro _quarantine_by_batch(entity) %}
select
    _batch_id as batch_id,
    min(_source_file) as source_file,
    min(_arrived_at) as arrived_at,
    count(*) as deliveries,
    {% for outcome in ['accepted', 'quarantined', 'excluded'] %}
    count(case when _outcome = '{{ outcome }}' then 1 end) as {{ adapter.quote(outcome) }},
    {% endfor %}
    count(case when _decision = 'waive' then 1 end) as waived,
    count(*) over () as _all
from {{ rowledger._relation('stg_' ~ entity) }}
group by _batch_id
order by 3 desc, 1 desc
limit 100
{% endmacro %}


{# Deliveries with no day come first, so that the limit never drops them. #}
{% macro _quarantine_by_day(entity, day) %}
select
    _day,
    count(*) as deliveries,
    count(case when _outcome = 'quarantined' then 1 end) as quarantined,
    count(case when _decision = 'waive' then 1 end) as waived,
    count(_day) over () as _all
from (select {{ day }} as _day, _outcome, _decision from {{ rowledger._relation('stg_' ~ entity) }}) as dated
group by _day
order by _day desc nulls first
limit 400
{% endmacro %}


{# The most urgent open deliveries, taken in turn from each owner and reason so that a cut list lacks none of them. #}
{% macro _work_queue(entity, columns, rows) %}
with
turns as (
    select raw_row_id, _due_at, row_number() over (partition by _owner, _reason order by _due_at, _batch_id, _line, raw_row_id) as _turn
    from {{ rowledger._relation('quarantine_' ~ entity) }}
    where _status = 'open'
),
chosen as (
    select raw_row_id, _turn from turns order by _turn, _due_at, raw_row_id limit {{ rows }}
)
select
    came.raw_row_id, _turn, _owner, _due_at, _reason, _related_raw_row_id, _batch_id, _source_file, _line,
    {% for name in rowledger._names(columns + ['_raw_text']) %}
    substr({{ name }}, 1, 401) as {{ name }},
    {% endfor %}
    {{ rowledger._joined('_dq_failed_rules') }} as _failed
from {{ rowledger._relation('quarantine_' ~ entity) }} as came
inner join chosen on came.raw_row_id = chosen.raw_row_id
order by _turn, _due_at, came.raw_row_id
{% endmacro %}
