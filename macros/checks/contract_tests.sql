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
    {% do return(rowledger._tidy(rowledger._run_check(entity, check, {'exact': true}))) %}
{% endmacro %}


{# Whether this build leaves a table behind. It then disagrees with the others through no fault, and there is no verdict. #}
{% macro _is_selected_in_part(entity) %}
    {% for name in (rowledger._tables_behind(entity) if rowledger._building() and selected_resources else []) %}
        {% do return(true) if rowledger._node(name).unique_id not in selected_resources %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{% macro _no_rows(why) %}
    {% do return('-- ' ~ why ~ '\nselect 1 as failing where false') %}
{% endmacro %}


{# The holds that have no generic test of their own, one row for each that is open. #}
{% macro _conditions_test(entity) %}
    {% if not execute or rowledger._is_empty_or_sample_run() or flags.WHICH not in ('build', 'test') %}
        {% do return(rowledger._no_rows('worked out when the test runs')) %}
    {% endif %}
    {% do rowledger._work_in_utc() %}
    {% do return(rowledger._no_rows('the selection leaves the entity half built')) if rowledger._is_selected_in_part(entity) %}
    {% set tested = rowledger._catalogue().findings.items() | selectattr('1.tested') | map('first') | list %}
    {% do return(rowledger._holds_as_rows(entity, rowledger._holds(entity, {'skip': tested}))) %}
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
    {% do return(rowledger._holds_as_rows(entity, holds)) %}
{% endmacro %}


{% macro _holds_as_rows(entity, holds) %}
    {% set selects = [] %}
    {% for hold in holds %}
        {% set name, detail = rowledger.literal(hold.name), rowledger.literal(rowledger._finding_text(hold)) %}
        {% do selects.append('select ' ~ name ~ ' as check_name, ' ~ hold.failing_rows ~ ' as failing_rows, ' ~ detail ~ ' as detail') %}
        {% do rowledger._log(entity ~ ': ' ~ rowledger._finding_text(hold)) if not rowledger._building() %}
    {% endfor %}
    {% do return(selects | join('\nunion all\n') or rowledger._no_rows('every condition holds')) %}
{% endmacro %}
