{#
    The checks of an entity's tables. Each gives its exact query, which is also its dbt test. A build spares that query
    where the tables' fingerprints agree.
#}
{% macro _find_exactly_one_outcome(contract, scope) %}
    {% if rowledger._may_use_fingerprints(scope) and rowledger._ids_agree(contract.entity) %}{% do return([]) %}{% endif %}
    {% do return(rowledger._one_outcome_faults(rowledger._relation('bronze_' ~ contract.entity), 'raw_row_id', rowledger._outcome_tables(contract))) %}
{% endmacro %}


{% macro _find_row_count_balance(contract, scope) %}
    {% do return(rowledger._row_count_faults(rowledger._relation('bronze_' ~ contract.entity), rowledger._outcome_tables(contract))) %}
{% endmacro %}


{% macro _find_values_unchanged(contract, scope) %}
    {% if rowledger._may_use_fingerprints(scope) and rowledger._values_agree(contract.entity) %}{% do return([]) %}{% endif %}
    {% set silver, staging = rowledger._relation('silver_' ~ contract.entity), rowledger._relation('stg_' ~ contract.entity) %}
    {% do return(rowledger._changed_values(silver, staging, 'raw_row_id', contract.silver_columns[1:])) %}
{% endmacro %}


{# Even if routing again gives what is stored, the rules are also run on the accepted records by a second, simpler query. #}
{% macro _find_outcomes_follow_rules(contract, scope) %}
    {% if scope.exact %}{% do return(rowledger._rule_faults(contract)) %}{% endif %}
    {% if not (rowledger._may_use_fingerprints(scope) and rowledger._outcomes_agree(contract.entity)) %}
        {% set rerouted = rowledger._query_result(rowledger._tidy(rowledger._rule_faults(contract))) %}
        {% if rerouted.failing_rows %}{% do return(rerouted) %}{% endif %}
    {% endif %}
    {% do return(rowledger._accepted_against_rules(contract)) %}
{% endmacro %}


{# Deliveries whose last attempt in the ledger is not their outcome. #}
{% macro _find_ledger_agrees(contract, scope) %}
    {% if rowledger._may_use_fingerprints(scope) and rowledger._attempts_agree(contract.entity) %}{% do return([]) %}{% endif %}
with
latest as (
    {{ rowledger._latest_attempts(rowledger._relation('ledger_' ~ contract.entity)) }}
),
occurrences as (
    select raw_row_id, _outcome, _reason, 1 as staged, 0 as recorded from {{ rowledger._relation('stg_' ~ contract.entity) }}
    union all
    select raw_row_id, _outcome, _reason, 0 as staged, 1 as recorded from latest
)
select raw_row_id, _outcome as outcome, _reason as reason, sum(staged) as times_staged, sum(recorded) as times_last_attempt
from occurrences
group by raw_row_id, _outcome, _reason
having sum(staged) <> sum(recorded)
{% endmacro %}


{% macro _find_grain_balance(contract, scope) %}
    {% set report, silver = rowledger._report(contract.entity, scope.part), rowledger._relation('silver_' ~ contract.entity) %}
    {% do return(rowledger._grain_faults(rowledger._relation('gold_' ~ report.name), silver, report.grain, report.measures, report.tolerance)) %}
{% endmacro %}


{% macro _find_bronze_unchanged(contract, scope) %}
    {% do return(rowledger._with_bronze_if_landed(contract.entity, rowledger._as_rows('changed', rowledger._bronze_changes(contract.entity)))) %}
{% endmacro %}


{% macro _may_use_fingerprints(scope) %}
    {% do return((rowledger._building() or scope.quick) and not scope.exact) %}
{% endmacro %}


{% macro _outcome_tables(contract) %}
    {% do return(rowledger._map(rowledger._relation, rowledger._each('{0}_{1}', ['silver', 'quarantine', 'excluded'], contract.entity))) %}
{% endmacro %}


{# Stops a child from being routed against a Silver that is not what its own routing gave. #}
{% macro _expect_sound_silver(parent, reader='This entity') %}
    {% if not rowledger._silver_is_current(parent) %}
        {% do exceptions.raise_compiler_error(reader ~ ' reads silver_' ~ parent ~ ', which is not up to date. Run: dbt build') %}
    {% elif not rowledger._values_agree(parent) %}
        {% do exceptions.raise_compiler_error(reader ~ ' reads silver_' ~ parent ~ ', which was changed outside dbt. Run: dbt build --full-refresh') %}
    {% endif %}
{% endmacro %}
