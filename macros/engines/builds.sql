{# Whether the engine itself keeps a second build out. DuckDB locks its file. #}
{% macro _engine_locks() %}
    {% do return(adapter.dispatch('engine_locks', 'rowledger')()) %}
{% endmacro %}

{% macro default__engine_locks() %}{% do return(true) %}{% endmacro %}

{% macro databricks__engine_locks() %}{% do return(false) %}{% endmacro %}


{# Stops on an engine that these macros are not safe on. #}
{% macro _check_engine() %}
    {% do adapter.dispatch('check_engine', 'rowledger')() %}
{% endmacro %}

{% macro default__check_engine() %}
    {% if target.type != 'duckdb' %}
        {% do exceptions.raise_compiler_error("rowledger's contracts run on DuckDB and Databricks, not on " ~ target.type ~ '. Choose another --target.') %}
    {% endif %}
{% endmacro %}

{% macro databricks__check_engine() %}
    {% if adapter.compare_dbr_version(17, 3) < 0 %}
        {% do exceptions.raise_compiler_error('rowledger needs Databricks Runtime 17.3 or later, or a SQL warehouse. Point http_path at one.') %}
    {% endif %}
    {# Outside ANSI mode a sum that overflows wraps round in silence. Only there do a text and a number meet as text. #}
    {% if rowledger._rows("select typeof(coalesce('1', 1)) as met_as")[0].met_as == 'string' %}
        {% do exceptions.raise_compiler_error(
            'rowledger needs ANSI mode, which is off. Add session_properties: {ansi_mode: true} to the target in profiles.yml; '
            ~ 'on a cluster the property is spark.sql.ansi.enabled.'
        ) %}
    {% endif %}
{% endmacro %}


{# A statement that fails with this message. #}
{% macro _failing_statement(message) %}
    {% do return(adapter.dispatch('failing_statement', 'rowledger')(rowledger.literal(message))) %}
{% endmacro %}

{% macro default__failing_statement(message) %}{% do return('select error(' ~ message ~ ')') %}{% endmacro %}

{% macro databricks__failing_statement(message) %}{% do return('select raise_error(' ~ message ~ ')') %}{% endmacro %}
