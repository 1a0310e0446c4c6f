{# silver_<entity>: the accepted records. They come from the valid half alone. #}
{% macro silver(entity) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['stg_' ~ entity, 'bronze_' ~ entity ~ '_valid'], strategy='merge')) %}{% endif %}
    {% set contract = rowledger.contract(entity) %}
    {% set follow = rowledger._incremental_plan(entity, none) %}
    {% set names = rowledger._lines(rowledger._names(contract.silver_columns), 4) %}
    {% set sql %}
select
    {{ names }}{{ ',' if follow.since }}
    {{ 'false as _gone' if follow.since }}
from {{ rowledger._relation('bronze_' ~ entity ~ '_valid') }}
where _outcome = 'accepted'{{ ' and _revision > ' ~ follow.since if follow.since }}
{% if follow.since %}
union all
select
    {{ names }},
    true as _gone
from {{ rowledger._relation('stg_' ~ entity) }}
where _outcome <> 'accepted' and _rerouted and _revision > {{ follow.since }}
{% endif %}
    {% endset %}
    {% do return(rowledger._planned_outcome(sql, follow, contract.silver_columns, rowledger._varied_deliveries(entity) if follow.write == 'replace' else [])) %}
{% endmacro %}
