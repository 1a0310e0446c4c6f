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
    {% for row in adapter.execute(adapter.dispatch('describe_query', 'rowledger')(sql), fetch=true)[1].rows %}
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


{# A number that grows with each write to the table: Delta's own version, or on DuckDB its `step` in rowledger_progress. #}
{% macro _table_version(relation, step) %}
    {% do return(adapter.dispatch('table_version', 'rowledger')(relation, step)) %}
{% endmacro %}

{% macro default__table_version(relation, step) %}{% do return(step) %}{% endmacro %}

{% macro databricks__table_version(relation, step) %}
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


{# Stops at a config of the present model that the engine's own materializations apply, and rowledger_table would not. #}
{% macro _refuse_ignored_configs() %}
    {% do adapter.dispatch('refuse_ignored_configs', 'rowledger')() %}
{% endmacro %}

{% macro default__refuse_ignored_configs() %}{% endmacro %}

{% macro databricks__refuse_ignored_configs() %}
    {% set found = [] %}
    {% for name in [
        'row_filter', 'databricks_tags', 'tblproperties', 'location_root', 'liquid_clustered_by', 'auto_liquid_cluster', 'partition_by', 'clustered_by', 'zorder',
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


{# Runs statements so that all or none of them count. Only DuckDB can, and only there is it needed. #}
{% macro _run_together(statements) %}
    {% do adapter.dispatch('run_together', 'rowledger')(statements) %}
{% endmacro %}

{% macro default__run_together(statements) %}
    {% call statement('together') %}{{ statements | join(';\n') }}{% endcall %}
    {% do adapter.commit() %}
{% endmacro %}

{% macro databricks__run_together(statements) %}
    {% do exceptions.raise_compiler_error('A view stands where rowledger keeps a table. Drop it: ' ~ statements[1]) %}
{% endmacro %}


{# Makes a relation that lasts as long as this connection. Where the engine can, and `kept` asks it, its rows are worked out once. #}
{% macro _make_temporary(name, sql, kept) %}
    {% do adapter.execute('create or replace temporary ' ~ adapter.dispatch('temporary_kind', 'rowledger')(kept) ~ ' ' ~ adapter.quote(name) ~ ' as\n' ~ sql) %}
{% endmacro %}

{% macro default__temporary_kind(kept) %}{% do return('table' if kept else 'view') %}{% endmacro %}

{% macro databricks__temporary_kind(kept) %}
    {% do return('table' if kept and rowledger._noted('session').temporary_tables else 'view') %}
{% endmacro %}


{# Has the present command use temporary tables, or fails. Not every kind of Databricks compute has them, and only trying tells. #}
{% macro _use_temporary_tables() %}
    {% do adapter.execute('create or replace temporary table rowledger_trial as select 1 as one') %}
    {% do rowledger._noted('session').update({'temporary_tables': true}) %}
{% endmacro %}


{#
    The columns of a query that mostly differ from row to row, judged by its first rows; none if there are few of those.
    DuckDB writes such text three times quicker, and smaller, when it is told to use zstd.
#}
{% macro _varied_columns(sql) %}
    {% do return(adapter.dispatch('varied_columns', 'rowledger')(sql)) %}
{% endmacro %}

{% macro default__varied_columns(sql) %}
    {% set varied = [] %}
    {% for name, values in rowledger._rows('select approx_count_distinct(columns(*)) from (select * from (\n' ~ sql ~ '\n) limit 100000)')[0].items() %}
        {% do varied.append(name) if values > 50000 %}
    {% endfor %}
    {# A file that was begun before DuckDB 1.2 has no zstd. #}
    {% set able = varied and rowledger._rows(
        'select 1 from duckdb_databases() where database_name = ' ~ rowledger.literal(this.database) ~ " and not regexp_matches(tags['storage_version'], '^v(0|1[.][01][.])')"
    ) %}
    {% do return(varied if able else []) %}
{% endmacro %}

{% macro databricks__varied_columns(sql) %}{% do return([]) %}{% endmacro %}


{#
    The columns that a table made from a query would have, as DuckDB defines them. Where the best compression is known it
    is named, which spares DuckDB trying each: zstd for the `varied` ones that are text, none for hashes, and run lengths
    for rowledger's own flags, counters and times.
#}
{% macro _compressed_columns(sql, varied) %}
    {% do rowledger._make_temporary('_rowledger_shape', 'select * from (\n' ~ sql ~ '\n) limit 0', true) %}
    {% set made = rowledger._rows("select sql from duckdb_tables() where temporary and table_name = '_rowledger_shape'")[0].sql %}
    {% set names, table = [], namespace(columns=made[made.index('('):].rstrip(';')) %}
    {% for name in varied %}
        {% do names.append(modules.re.escape(name)) %}
    {% endfor %}
    {% for compression, column in {
        'zstd': '"?(?:' ~ names | join('|') ~ ')"? VARCHAR',
        'uncompressed': '_[a-z_]+ UBIGINT',
        'rle': '_(?!line |parents_hash )[a-z_]+ (?:BOOLEAN|INTEGER|BIGINT|TIMESTAMP WITH TIME ZONE)',
    }.items() %}
        {% set table.columns = modules.re.sub('[( ]' ~ column ~ '(?=[,)])', '\\g<0> using compression ' ~ compression, table.columns) %}
    {% endfor %}
    {% do return(table.columns) %}
{% endmacro %}
