{# Whether this invocation writes models. `dbt compile` and `dbt docs generate` render them and must change nothing. #}
{% macro _building() %}
    {% do return(execute and flags.WHICH in ('build', 'run')) %}
{% endmacro %}


{# Under --empty and --sample missing tables are made, with no rows, and all others are left as they are. #}
{% macro _is_empty_or_sample_run() %}
    {# dbt 2 shows --sample only in the command as it was typed. #}
    {% set typed = not rowledger._is_dbt_1() and (' --sample' in invocation_args_dict.invocation_command or env_var('DBT_SAMPLE', '')) %}
    {% do return(true if flags.EMPTY or invocation_args_dict.get('sample') or typed else false) %}
{% endmacro %}


{# Whether this invocation routes, checks and publishes for real. #}
{% macro _writing() %}
    {% do return(rowledger._building() and not rowledger._is_empty_or_sample_run()) %}
{% endmacro %}


{# The variable rowledger_cutoff as an instant in UTC, or none. #}
{% macro _cutoff() %}
    {% set written = var('rowledger_cutoff', none) %}
    {% if written is none %}{% do return(none) %}{% endif %}
    {% if rowledger._micros(written) is none %}
        {% do exceptions.raise_compiler_error("rowledger_cutoff: '" ~ written ~ "' is no instant. Write it as 2025-10-28T06:00:00Z.") %}
    {% endif %}
    {% do return(rowledger._utc(written)) %}
{% endmacro %}


{#
    What this invocation has found in checking an entity, so that a test, the gate and the run record share one result:
    its `findings`, the `fingerprints` of its tables, and how its `intake` went.
#}
{% macro _check_cache(entity) %}
    {% do return(rowledger._invocation_cache('checks').setdefault(entity, {'findings': {}, 'fingerprints': {}, 'intake': {} })) %}
{% endmacro %}


{# What the present node has worked out from the decisions. A command that assumes other decisions empties it. #}
{% macro _decision_cache(section) %}
    {% do return(rowledger._node_cache('decisions').setdefault(section, {})) %}
{% endmacro %}
