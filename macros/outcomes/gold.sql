{# gold_<report>: Silver summed at the report's grain. A small build sums only the lines whose records changed. #}
{% macro gold(entity, name, grain=[], measures=none) %}
    {% if rowledger._is_unit_test() %}
        {% do rowledger._work_in_utc() %}
        {% set report = rowledger._report(entity, name) %}
        {% do return(rowledger._summed(ref('silver_' ~ entity), rowledger._names(report.grain), report.measures)) %}
    {% elif not execute %}
        {% do return(rowledger._declare(entity, ['silver_' ~ entity], strategy='merge')) %}
    {% endif %}
    {% do rowledger._work_in_utc() %}
    {% set report = rowledger._report(entity, name) %}
    {% if measures is not none %}
        {% do rowledger._expect_unedited(rowledger.contract(entity), grain == report.grain) %}
        {% do rowledger._as_listed(rowledger.contract(entity), report.measures, measures) %}
    {% endif %}
    {% set silver, staging = rowledger._relation('silver_' ~ entity), rowledger._relation('stg_' ~ entity) %}
    {% set follow = rowledger._following(entity, rowledger._gold_definition(report), leader='silver_') %}
    {% set grain = rowledger._names(report.grain) %}
    {% set measures = report.measures | map(attribute='name') | list %}

    {# A record that moved to another line has left no trace of the line that it was on. #}
    {% if follow.since and (not grain or follow.moved) %}
        {% do follow.update({'write': 'replace', 'since': none}) %}
    {% endif %}

    {% set sql %}
{% if follow.since %}
with
-- The lines whose records have changed.
touched as (
    select distinct {{ grain | join(', ') }} from {{ staging }} where _revision > {{ follow.since }} and {{ rowledger._touches('accepted') }}
),
-- All the records of those lines.
records as (
    select * from {{ silver }} as _silver
    where
        exists (select 1 from touched where {{ rowledger._alike(report.grain, 'touched', '_silver') }})
        {{ "and business_day >= date '" ~ follow.first_day ~ "'" if follow.first_day and 'business_day' in report.grain }}
),
-- Their measures. A line with no record left is deleted.
summed as (
    {{ rowledger._summed('records', grain, report.measures + [{'name': '_records', 'sql': 'count(*)'}]) | indent(4) }}
)
select
    {{ rowledger._lines(rowledger._names(report.grain, 'touched') + rowledger._names(measures, 'summed'), 4) }},
    summed._records is null as _gone
from touched
left join summed on {{ rowledger._alike(report.grain, 'touched', 'summed') }}
{% else %}
{{ rowledger._summed(silver, grain, report.measures) }}
{% endif %}
    {% endset %}
    {% do return(rowledger._planned(sql, write=follow.write, after=follow.after, key=report.grain, columns=report.grain + measures, tombstones=true)) %}
{% endmacro %}


{% macro _summed(detail, grain, measures) -%}
select
    {% for name in grain %}
    {{ name }},
    {% endfor %}
    {% for measure in measures %}
    {{ measure.sql }} as {{ adapter.quote(measure.name) }}{{ ',' if not loop.last }}
    {% endfor %}
from {{ detail }}
{{ 'group by ' ~ grain | join(', ') if grain }}
{%- endmacro %}


{% macro _report(entity, name) %}
    {% set contract = rowledger.contract(entity) %}
    {% if name not in contract.reports %}
        {% do rowledger._refuse(contract, 'reports', 'there is no report ' ~ name ~ ' any more. Run: rowledger sync') %}
    {% endif %}
    {% do return(contract.reports[name]) %}
{% endmacro %}


{% macro _gold_definition(report) %}
    {% do return([report.grain, report.measures | map(attribute='name') | list, report.measures | map(attribute='sql') | list]) %}
{% endmacro %}
