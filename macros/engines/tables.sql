{# What stands between a new table's name and its query. #}
{% macro _table_options(cluster_by=[]) %}
    {% do return(adapter.dispatch('table_options', 'rowledger')(cluster_by)) %}
{% endmacro %}

{% macro default__table_options(cluster_by) %}{% do return('') %}{% endmacro %}

{% macro databricks__table_options(cluster_by) %}
    {% do return(' using delta' ~ (' cluster by (' ~ rowledger._names(cluster_by) | join(', ') ~ ')' if cluster_by else '')) %}
{% endmacro %}


{% macro _add_text_columns(relation, names) %}
    {% do adapter.dispatch('add_text_columns', 'rowledger')(relation, rowledger._names(names)) %}
{% endmacro %}

{% macro default__add_text_columns(relation, names) %}
    {% for name in names %}
        {% do run_query('alter table ' ~ relation ~ ' add column ' ~ name ~ ' string') %}
    {% endfor %}
{% endmacro %}

{% macro databricks__add_text_columns(relation, names) %}
    {% do run_query('alter table ' ~ relation ~ ' add columns (' ~ names | join(' string, ') ~ ' string)') %}
{% endmacro %}


{# The columns of a query, as a mapping of name to lower case type. #}
{% macro _describe(sql) %}
    {% set columns = {} %}
    {% for row in run_query(adapter.dispatch('describe_query', 'rowledger')(sql)).rows %}
        {% do columns.update({row[0]: row[1] | lower}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}

{% macro default__describe_query(sql) %}{% do return('describe ' ~ sql) %}{% endmacro %}

{% macro databricks__describe_query(sql) %}{% do return('describe query ' ~ sql) %}{% endmacro %}


{# A relation as a view should name it. A DuckDB file's catalog changes its name when the file is copied or attached. #}
{% macro _in_view(relation) %}
    {% do return(adapter.dispatch('in_view', 'rowledger')(relation)) %}
{% endmacro %}

{% macro default__in_view(relation) %}{% do return(relation.include(database=relation.database != this.database)) %}{% endmacro %}

{% macro databricks__in_view(relation) %}{% do return(relation) %}{% endmacro %}


{# A number that grows with each write to the table: Delta's own version, or on DuckDB its step in rowledger_progress. #}
{% macro _table_version(relation) %}
    {% do return(adapter.dispatch('table_version', 'rowledger')(relation)) %}
{% endmacro %}

{% macro default__table_version(relation) %}
    {% do return(rowledger._progress().get(relation.identifier, {}).get('step', 0)) %}
{% endmacro %}

{% macro databricks__table_version(relation) %}
    {% do return(rowledger._rows('describe history ' ~ relation ~ ' limit 1')[0].version | int) %}
{% endmacro %}
