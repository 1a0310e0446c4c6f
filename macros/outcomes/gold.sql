{# gold_<report>: Silver summed at the report's grain. It is made whole whenever Silver changes. #}
{% macro gold(entity, name, grain=[], measures={}) %}
    {% set is_unit_test = rowledger._is_unit_test() %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['silver_' ~ entity])) %}{% endif %}
    {% do rowledger._work_in_utc() %}
    {% set report = rowledger._report(entity, name) %}
    {% if is_unit_test %}{% do return(rowledger._report_sql(report, ref('silver_' ~ entity))) %}{% endif %}
    {% set follow = rowledger._incremental_plan(entity, rowledger._gold_definition(report), leader='silver_') %}
    {% set sql = rowledger._report_sql(report, rowledger._relation('silver_' ~ entity)) %}
    {% do return(rowledger._planned(sql, write='none' if follow.write == 'none' else 'replace', after=follow.after)) %}
{% endmacro %}


{% macro _report_sql(report, records) %}
    {% do return(rowledger._summed(records, rowledger._names(report.grain), report.measures)) %}
{% endmacro %}


{# Whether Gold holds the present Silver, summed as the contract now says. #}
{% macro _gold_is_current(entity, name) %}
    {% set wanted = rowledger._up_to_date_state(entity, rowledger._gold_definition(rowledger._report(entity, name)), 'silver_') %}
    {% do return(rowledger._state(rowledger._relation('gold_' ~ name)) == wanted) %}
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
