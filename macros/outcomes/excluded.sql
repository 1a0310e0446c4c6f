{# excluded_<entity>: the deliveries that were skipped on purpose. #}
{% macro excluded(entity) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['stg_' ~ entity], strategy='merge')) %}{% endif %}
    {% set columns = ['raw_row_id', '_reason', '_related_raw_row_id'] + rowledger.contract(entity).value_columns
        + ['_batch_id', '_source_file', '_line', '_arrived_at'] %}
    {% set follow = rowledger._incremental_plan(entity, none) %}
    {% set sql %}
select
    {{ rowledger._lines(rowledger._names(columns) + (["_outcome <> 'excluded' as _gone"] if follow.since else []), 4) }}
from {{ rowledger._relation('stg_' ~ entity) }}
where {{ rowledger._rows_of_outcome('excluded', follow) }}
    {% endset %}
    {% do return(rowledger._planned_outcome(sql, follow, columns)) %}
{% endmacro %}
