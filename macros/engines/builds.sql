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
    {% set session = rowledger._rows(
        "select typeof(coalesce('1', 1)) as met_as, current_timezone() as zone, "
        ~ "cast(timestamp '2025-01-01T00:00:00Z' as string) || '/' || cast(timestamp '2025-07-01T00:00:00Z' as string) as midnights"
    )[0] %}
    {% if session.met_as == 'string' %}
        {% do exceptions.raise_compiler_error(
            'rowledger needs ANSI mode, which is off. Add session_properties: {ansi_mode: true} to the target in profiles.yml; '
            ~ 'on a cluster the property is spark.sql.ansi.enabled.'
        ) %}
    {% elif session.midnights != '2025-01-01 00:00:00/2025-07-01 00:00:00' %}
        {% do exceptions.raise_compiler_error(
            "A contract's SQL works in UTC, and this session is in " ~ session.zone ~ '. Add session_properties: {timezone: UTC} to the target '
            ~ 'in profiles.yml; on a cluster the property is spark.sql.session.timeZone.'
        ) %}
    {% endif %}
{% endmacro %}


{#
    Makes a contract's SQL work in UTC in the present node, whatever the profile and the machine say.
    Where a session outlives the node, `_check_engine` refuses another zone instead.
#}
{% macro _work_in_utc() %}
    {% do rowledger._set_zone('UTC') if execute and rowledger._engine().sets_time_zone %}
{% endmacro %}


{% macro _set_zone(zone) %}
    {% set statement = 'set session TimeZone = ' ~ rowledger.literal(zone) %}
    {% do adapter.execute(statement) if rowledger._is_dbt_1() else rowledger._node_cache('session').update({'setup': statement ~ ';\n'}) %}
{% endmacro %}


{# Whether the SQL that dbt itself runs for this node, as for a test, would miss those settings and be in another zone. #}
{% macro _leaves_utc() %}
    {% set zone = adapter.execute("select current_setting('TimeZone')", fetch=true)[1].rows[0][0] if rowledger._in_session('') else 'UTC' %}
    {% do return(zone not in ('UTC', 'Etc/UTC')) %}
{% endmacro %}


{# Works in UTC for the body of a call alone, within a model of the user's. #}
{% macro _in_utc() %}
    {% set zone = rowledger._rows("select current_setting('TimeZone') as zone")[0].zone if rowledger._engine().sets_time_zone %}
    {% do rowledger._work_in_utc() %}
    {% do caller() %}
    {% do rowledger._set_zone(zone) if zone %}
{% endmacro %}


{#
    Limits an engine on this machine to the memory that reading a table needs, so that it spills the rest to disk.
    Not all work can spill, so the limit grows with the table's rows and width. A limit in the profile stands.
#}
{% macro _spare_memory(relation) %}
    {% set in_profile = ((target.config_options or {}) | list + (target.settings or {}) | list) | map('lower') | list %}
    {% if not rowledger._engine().reads_local_files or 'memory_limit' in in_profile or 'max_memory' in in_profile %}{% do return(none) %}{% endif %}
    {% set row_bytes = [500, 10 * rowledger._describe('select * from ' ~ relation) | length] | max %}
    {% set allowed = rowledger._rows(
        'select least(' ~ row_bytes ~ ' * greatest(count(*), 1000000), '
        ~ "parse_formatted_bytes(current_setting('memory_limit'))) as bytes from " ~ relation
    )[0].bytes %}
    {% do adapter.execute("set threads = 2; set memory_limit = '" ~ (allowed | int) ~ "B'") %}
{% endmacro %}
