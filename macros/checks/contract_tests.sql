{#
    The SQL of a generic test that `rowledger sync` attached for a contract. `dbt test` runs the exact query. In
    `dbt build` the check is paid for once: its result is kept for the gate, and the test repeats it only if it failed.
#}
{% macro _contract_test(entity, check) %}
    {% if not execute or rowledger._rehearsing() %}
        {% do return(rowledger._no_rows('nothing is built or published under --empty and --sample')) %}
    {% endif %}
    {% if rowledger._building() and rowledger._routed_by_contract(entity) and not rowledger._check_result(entity, check).failing %}
        {% do return(rowledger._no_rows(check ~ ' was verified in this build; dbt test and dbt compile give its exact query')) %}
    {% endif %}
    {% do return(rowledger._check_query(entity, check)) %}
{% endmacro %}


{% macro _routed_by_contract(entity) %}
    {% set staged = rowledger._state(rowledger._relation('stg_' ~ entity)) %}
    {% do return(staged.get('signature') == rowledger._signature(rowledger.contract(entity))) %}
{% endmacro %}


{% macro _no_rows(why) %}
    {% do return('-- ' ~ why ~ '\nselect 1 as failing where false') %}
{% endmacro %}


{# The gate's conditions that have no generic test of their own, one row for each that fails. #}
{% macro _conditions_test(entity) %}
    {% if not execute or rowledger._rehearsing() or flags.WHICH not in ('build', 'test') %}
        {% do return(rowledger._no_rows('worked out when the test runs')) %}
    {% endif %}
    {% set selects = [] %}
    {% for failure in rowledger._failures(entity, skip=['exactly_one_outcome', 'row_count_balance', 'values_unchanged', 'outcomes_follow_rules', 'grain_balance']) %}
        {% do selects.append(
            'select ' ~ rowledger.literal(failure.name) ~ ' as check_name, ' ~ failure.failing ~ ' as failing_rows, ' ~ rowledger.literal(rowledger._told(failure)) ~ ' as detail'
        ) %}
        {% do rowledger._say(entity ~ ': ' ~ rowledger._told(failure)) if not rowledger._building() %}
    {% endfor %}
    {% do return(selects | join('\nunion all\n') or rowledger._no_rows('every condition holds')) %}
{% endmacro %}
