{#
    Takes the place of dbt's macro of this name, for the decisions seed alone. dbt looks for it only in the project itself,
    so `rowledger sync` writes one there that calls this. dbt's own will not do. On DuckDB it guesses a file's quotes, and in a
    copied project reads the original's file. On Databricks it sends 10,000 rows in one statement, whatever their bytes.
#}
{% macro load_csv_rows(model, agate_table) %}
    {% if model.name != 'rowledger_decisions' %}{% do return(dbt.load_csv_rows(model, agate_table)) %}{% endif %}
    {% set names, rows = agate_table.column_names | list, [] %}
    {% for row in agate_table.rows %}
        {% do rows.append(dict(zip(names, row.values()))) %}
    {% endfor %}
    {% set columns = names | select('in', ['entity'] + rowledger._decision_columns()) | list %}
    {% for query in rowledger._queries_for(rows, columns) %}
        {% do adapter.execute('insert into ' ~ this ~ ' (' ~ columns | join(', ') ~ ')\n' ~ query) %}
    {% endfor %}
    {% do rowledger._node_cache('seed').update({'loaded': true}) %}
    {% do return('-- Loaded by rowledger.load_csv_rows') %}
{% endmacro %}


{# The post-hook of the decisions seed. A clone and --empty load no rows. #}
{% macro _expect_own_load() %}
    {% if not execute or flags.WHICH == 'clone' or rowledger._is_empty_or_sample_run() %}{% do return('') %}{% endif %}
    {% do exceptions.raise_compiler_error(
        model.original_file_path ~ " was not loaded by rowledger's macro. Run: rowledger sync. If the project has a macro load_csv_rows "
        ~ 'of its own, have that return rowledger.load_csv_rows(model, agate_table) for this seed.'
    ) if not rowledger._node_cache('seed') and not rowledger._holds_no_decision(model) %}
    {% do return('') %}
{% endmacro %}
