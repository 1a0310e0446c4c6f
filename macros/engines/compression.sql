{#
    The columns of a query that mostly differ from row to row, judged by its first 100,000 rows.
    DuckDB writes such text three times quicker, and smaller, when it is told to use zstd.
#}
{% macro _varied_columns(sql) %}
    {% if not rowledger._engine().chooses_compression %}{% do return([]) %}{% endif %}
    {% set sample, varied = 'select * from (\n' ~ sql ~ '\n) limit 100000', [] %}
    {% for name, values in rowledger._rows('select approx_count_distinct(columns(*)) from (' ~ sample ~ ')')[0].items() %}
        {% do varied.append(name) if values > 50000 %}
    {% endfor %}
    {# A file that was begun before DuckDB 1.2 has no zstd. #}
    {% set has_zstd = varied and rowledger._rows(
        'select 1 from duckdb_databases() where database_name = ' ~ rowledger.literal(this.database)
        ~ " and not regexp_matches(tags['storage_version'], '^v(0|1[.][01][.])')"
    ) %}
    {% do return(varied if has_zstd else []) %}
{% endmacro %}


{#
    The columns that a table made from a query would have, as DuckDB defines them. Where the best compression is known it
    is named, which spares DuckDB trying each: zstd for the `varied` ones that are text, none for hashes, and run lengths
    for rowledger's own flags, counters and times.
#}
{% macro _compressed_columns(sql, varied) %}
    {% set made = rowledger._rows(
        'create or replace temporary table _rowledger_shape as select * from (\n' ~ sql ~ '\n) limit 0;\n'
        ~ "select sql from duckdb_tables() where temporary and table_name = '_rowledger_shape'"
    )[0].sql %}
    {% set names, table = rowledger._map(modules.re.escape, varied), namespace(columns='(' ~ made.partition('(')[2].rstrip(';')) %}
    {% for compression, column in {
        'zstd': '"?(?:' ~ names | join('|') ~ ')"? VARCHAR',
        'uncompressed': '_[a-z_]+ UBIGINT',
        'rle': '_(?!line |parents_hash )[a-z_]+ (?:BOOLEAN|INTEGER|BIGINT|TIMESTAMP WITH TIME ZONE)',
    }.items() %}
        {% set table.columns = modules.re.sub('[( ]' ~ column ~ '(?=[,)])', '\\g<0> using compression ' ~ compression, table.columns) %}
    {% endfor %}
    {% do return(table.columns) %}
{% endmacro %}
