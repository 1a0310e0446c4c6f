{#
    The SQL of a generic test that `rowledger sync` attached for a contract. `dbt test` runs the exact query. In
    `dbt build` the check is paid for once: its result is kept for the gate, and the test repeats it only if it failed.
#}
{% macro _contract_test(entity, check) %}
    {% if not execute or rowledger._is_empty_or_sample_run() %}
        {% do return(rowledger._no_rows('nothing is built or published under --empty and --sample')) %}
    {% endif %}
    {% do rowledger._work_in_utc() %}
    {% set can_check = rowledger._building() and (rowledger._check_cache(entity).findings or rowledger._is_routed(entity)) %}
    {% set finding = rowledger._finding(entity, check) if can_check %}
    {% if finding and not finding.failing_rows %}
        {% do return(rowledger._no_rows(check ~ ' was verified in this build; dbt test and dbt compile give its exact query')) %}
    {% endif %}
    {% if rowledger._is_selected_in_part(entity) %}
        {% do rowledger._check_cache(entity).findings.pop(check, none) %}
        {% do return(rowledger._no_rows('the selection leaves the entity half built')) %}
    {% endif %}
    {% do return(rowledger._as_test(rowledger._run_check(entity, check, {'exact': true}))) %}
{% endmacro %}


{# A check's query for dbt to run. Where dbt would run it outside UTC, it is run here, and dbt is given the first of its rows. #}
{% macro _as_test(sql) %}
    {% if flags.WHICH not in ('build', 'test') or not rowledger._leaves_utc() %}{% do return(rowledger._tidy(sql)) %}{% endif %}
    {% set rows = rowledger._map(rowledger.literal, rowledger._map(rowledger._row_text, rowledger._query_result(sql).first_rows)) %}
    {% do return(rowledger._each('select {0} as problem', rows) | join('\nunion all\n') or rowledger._no_rows('its query was run in UTC')) %}
{% endmacro %}


{# Whether this build leaves a table behind. It then disagrees with the others through no fault, and there is no verdict. #}
{% macro _is_selected_in_part(entity) %}
    {% for name in (rowledger._tables_behind(entity) if rowledger._building() and selected_resources else []) %}
        {% if rowledger._node(name).unique_id not in selected_resources %}{% do return(true) %}{% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{% macro _no_rows(why) %}
    {% do return('-- ' ~ why ~ '\nselect 1 as failing where false') %}
{% endmacro %}


{# The holds that have no generic test of their own. #}
{% macro _conditions_test(entity) %}
    {% if not execute or rowledger._is_empty_or_sample_run() or flags.WHICH not in ('build', 'test') %}
        {% do return(rowledger._no_rows('worked out when the test runs')) %}
    {% endif %}
    {% do rowledger._work_in_utc() %}
    {% if rowledger._is_selected_in_part(entity) %}{% do return(rowledger._no_rows('the selection leaves the entity half built')) %}{% endif %}
    {% set tested = rowledger._catalogue().findings.items() | selectattr('1.tested') | map('first') | list %}
    {% do return(rowledger._fail_by_name(entity, rowledger._holds(entity, {'skip': tested}))) %}
{% endmacro %}


{# The holds on the batches and inputs of an entity and of those that it is made from. dbt skips all that reads its Silver if there is one. #}
{% macro _inputs_test(entity) %}
    {% if not execute or rowledger._is_empty_or_sample_run() or flags.WHICH != 'build' %}
        {% do return(rowledger._no_rows('worked out in dbt build; gate_conditions gives the same in dbt test')) %}
    {% endif %}
    {% do rowledger._work_in_utc() %}
    {% set holds = [] %}
    {% for member in [entity] + rowledger._ancestors(entity) if not rowledger._tables_behind(member, up_to_silver=true) %}
        {% do holds.extend(rowledger._holds_at(member, ['input'])) %}
    {% endfor %}
    {% do rowledger._check_cache(entity).update({'inputs_held': holds != []}) %}
    {% do return(rowledger._fail_by_name(entity, holds)) %}
{% endmacro %}


{# A test that fails by its rows is reported only as "Got 2 results". So this one stops, with a message that begins with the names. #}
{% macro _fail_by_name(entity, holds) %}
    {% do exceptions.raise_compiler_error(
        holds | map(attribute='name') | unique | join(', ') ~ ' failed for ' ~ entity ~ '.\n'
        ~ rowledger._map(rowledger._finding_text, holds) | join('\n')
    ) if holds %}
    {% do return(rowledger._no_rows('every condition holds')) %}
{% endmacro %}
