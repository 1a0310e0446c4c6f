{#
    published_<report>: Gold as of the last PASS. The gate stands in this model, not only in the tests before it, since
    `dbt run` skips tests and a selection may. It works the checks out from the tables as they are now.
#}
{% macro published(entity, name, reads=[]) %}
    {% if not execute %}
        {% do return(rowledger._declare(entity, ['gold_' ~ name])) %}
    {% endif %}
    {% set contract, report = rowledger.contract(entity), rowledger._report(entity, name) %}
    {% if rowledger._building() and not rowledger._rehearsing() %}
        {% do rowledger._stop_on_hold(entity, rowledger._failures(entity)) %}
    {% endif %}
    {% set closing = rowledger._decided(entity).periods %}
    {% set grain = rowledger._names(report.grain) %}
    {% set sql %}
{% if closing %}
with
{{ rowledger._decisions_step(entity) }}
{{ rowledger._period_steps() }}
periods as (
    select
        {% for name in rowledger._names(report.grain, 'silver') %}
        {{ name }},
        {% endfor %}
        bool_and(closed_days.closed_at is not null) as _closed
    from {{ rowledger._relation('gold_' ~ name if 'business_day' in report.grain else 'silver_' ~ entity) }} as silver
    left join closed_days on silver.business_day = closed_days.business_day
    {{ 'group by ' ~ rowledger._names(report.grain, 'silver') | join(', ') if grain }}
)
{% endif %}
select
    {{ rowledger._lines(rowledger._names(report.grain + report.measures | map(attribute='name') | list, 'gold'), 4) }},
    '{{ invocation_id }}' as _run_id,
    {{ "case when periods._closed then 'closed' else 'open' end" if closing else "'open'" }} as _period_status
from {{ rowledger._relation('gold_' ~ name) }} as gold
{{ 'left join periods on ' ~ rowledger._alike(report.grain, 'gold', 'periods') if closing }}
    {% endset %}
    {% do return(rowledger._planned(sql, write='replace', after={'run_id': invocation_id}, before=false)) %}
{% endmacro %}


{% macro _stop_on_hold(subject, failures) %}
    {% if failures %}
        {% set lines = [] %}
        {% for failure in failures %}
            {% do lines.append(rowledger._told(failure)) %}
        {% endfor %}
        {% do exceptions.raise_compiler_error('HOLD: ' ~ subject ~ ' is not published, and readers keep the last figures that passed.\n' ~ lines | join('\n')) %}
    {% endif %}
{% endmacro %}
