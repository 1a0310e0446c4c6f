{# What stands between a new table's name and its query. #}
{% macro _table_options(cluster_by=[]) %}
    {% if not rowledger._engine().uses_delta %}{% do return('') %}{% endif %}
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
    {% set rows = adapter.execute(rowledger._dialect('describe', sql), fetch=true)[1].rows %}
    {% do return(dict(zip(rows | map(attribute=0), rows | map(attribute=1) | map('lower')))) %}
{% endmacro %}

{# A relation as a view should name it: with no catalog, if that may change its name and is the view's own. #}
{% macro _in_view(relation) %}
    {% if not rowledger._engine().renames_catalogs %}{% do return(relation) %}{% endif %}
    {% do return(relation.include(database=relation.database != this.database)) %}
{% endmacro %}


{# A number that grows with each write to the table: Delta's own version, or on DuckDB its `step` in rowledger_progress. #}
{% macro _table_version(relation, step) %}
    {% if not rowledger._engine().uses_delta %}{% do return(step) %}{% endif %}
    {% do return(rowledger._rows('describe history ' ~ relation ~ ' limit 1')[0].version | int) %}
{% endmacro %}


{# Stops at a text column whose collation would take abc and ABC for one key. #}
{% macro _expect_plain_text(relation, columns) %}
    {% for name, type in columns.items() if modules.re.search('collate (?!utf8_binary$)', type) %}
        {% do exceptions.raise_compiler_error(
            relation ~ ' has the column ' ~ name ~ ' as ' ~ type ~ ', and under that collation different keys may count as one. '
            ~ 'Give its schema, and each such column, the collation UTF8_BINARY.'
        ) %}
    {% endfor %}
{% endmacro %}


{# Stops at a config of the present model that dbt-databricks' own materializations apply, and rowledger_table would not. #}
{% macro _refuse_ignored_configs() %}
    {% if not rowledger._engine().uses_delta %}{% do return(none) %}{% endif %}
    {% set found = [] %}
    {% for name in [
        'row_filter', 'databricks_tags', 'tblproperties', 'location_root',
        'liquid_clustered_by', 'auto_liquid_cluster', 'partition_by', 'clustered_by', 'zorder',
    ] if config.get(name) %}
        {% do found.append(name) %}
    {% endfor %}
    {% for name, plain in {'file_format': 'delta', 'table_format': 'default'}.items() if (config.get(name) or plain) != plain %}
        {% do found.append(name) %}
    {% endfor %}
    {% for column in model.columns.values() %}
        {% for name in ['column_mask', 'databricks_tags'] if column.get(name) or (column.get('config') or {}).get(name) %}
            {% do found.append(name ~ ' on the column ' ~ column.name) %}
        {% endfor %}
    {% endfor %}
    {% if found %}
        {% do exceptions.raise_compiler_error(
            model.name ~ ' has the config ' ~ found | join(', ') ~ ', which rowledger cannot apply, so it was not written. Take that off the generated models. '
            ~ 'To hide rows or columns, put the filter or mask on a model of your own that reads this one, and grant only that.'
        ) %}
    {% endif %}
{% endmacro %}


{# Makes a relation that lasts as long as this connection. If `materialized`, it is a table where the engine has such tables. #}
{% macro _make_temporary(name, sql, materialized) %}
    {% set has_tables = rowledger._engine().has_temporary_tables or rowledger._node_cache('session').temporary_tables %}
    {% set kind = 'table' if materialized and has_tables else 'view' %}
    {% do adapter.execute('create or replace temporary ' ~ kind ~ ' ' ~ adapter.quote(name) ~ ' as\n' ~ sql) %}
{% endmacro %}


{# Has the present command use temporary tables, or fails. Not every kind of Databricks compute has them, and only trying tells. #}
{% macro _use_temporary_tables() %}
    {% do adapter.execute('create or replace temporary table rowledger_trial as select 1 as one') %}
    {% do rowledger._node_cache('session').update({'temporary_tables': true}) %}
{% endmacro %}
