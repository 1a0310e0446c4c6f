{# snapshot_<report>: each version of each published line. A new run id alone is no new version. #}
{% macro snapshot_published(entity, name) %}
    {% if not execute %}
        {% do config(
            strategy='check', unique_key='_line_id', check_cols=['_figures'], hard_deletes='invalidate',
            tags=['rowledger'], meta={'rowledger_entity': entity}, pre_hook="{{ rowledger._set_aside_retyped('" ~ name ~ "') if execute }}",
        ) %}
        {% do ref('published_' ~ name) %}
        {% do return('') %}
    {% endif %}
    {% set published = rowledger._relation('published_' ~ name) %}
    {% set columns = rowledger._columns_of(published) %}
    {% set grain, figures = {}, {} %}
    {% for column, type in columns.items() if column != '_run_id' %}
        {% do (grain if column in rowledger._report(entity, name).grain else figures).update({column: type}) %}
    {% endfor %}
    {% set sql %}
select
    {{ rowledger._digest(rowledger._canonical_texts(grain)) }} as _line_id,
    {{ rowledger._digest(rowledger._canonical_texts(figures)) }} as _figures,
    *
from {{ published }}
    {% endset %}
    {% do return(rowledger._tidy(sql)) %}
{% endmacro %}


{# dbt would round new figures into a column's old type. The old ones move to <column>_until_<date>, and dbt adds the column anew. #}
{% macro _set_aside_retyped(report) %}
    {% set stored, published = rowledger._columns_of(this), rowledger._columns_of(rowledger._relation('published_' ~ report)) %}
    {% set retyped = stored.items() | reject('in', published.items()) | map('first') | select('in', published) | list %}
    {% if not retyped %}{% do return('') %}{% endif %}
    {% set suffix, selected = '_until_' ~ modules.re.sub('[-:]', '', rowledger._utc(run_started_at)[:19]).replace('T', '_'), [] %}
    {% for column in stored %}
        {% do selected.append(adapter.quote(column) ~ (' as ' ~ adapter.quote(column ~ suffix) if column in retyped else '')) %}
    {% endfor %}
    {% do return('create or replace table ' ~ this ~ rowledger._table_options() ~ ' as select ' ~ selected | join(', ') ~ ' from ' ~ this) %}
{% endmacro %}
