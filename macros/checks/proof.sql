{#
    The checks of an entity, by name. Each has a `cure` for whoever meets its failure, and a `severity`: a failed
    `error` makes the verdict HOLD, a `warn` is printed and recorded. `_check_query` gives its offending rows.
#}
{% macro _checks(entity) %}
    {% set contract = rowledger.contract(entity) %}
    {% set decided = rowledger._decided(entity) %}
    {% set rebuild = 'A table was changed outside dbt. Make it again from Bronze: dbt build --full-refresh' %}
    {% set cures = {
        'bronze_unchanged': 'Bronze was changed outside dbt. Restore it, or drop bronze_' ~ entity ~ ' so that the next build takes the landed batches again.',
        'exactly_one_outcome': rebuild,
        'row_count_balance': rebuild,
        'values_unchanged': rebuild,
        'outcomes_follow_rules': rebuild,
        'ledger_agrees': 'The ledger was changed outside dbt. dbt build --full-refresh adds the attempts that it lacks; any other row must be restored.',
    } %}
    {% for name in contract.reports %}
        {% do cures.update({'grain_balance:' ~ name: rebuild}) %}
    {% endfor %}
    {% if contract.quarantine.hold_above is not none %}
        {% do cures.update({'hold_above': 'Too much of a batch is in open quarantine. Repair or waive its deliveries, or withdraw it.'}) %}
    {% endif %}
    {% if decided.deliveries %}
        {% do cures.update({'decisions_apply': 'An accept cannot make up for a missing key or a value with no type. Repair, waive or undo these deliveries.'}) %}
    {% endif %}
    {% if decided.periods %}
        {% do cures.update({'closed_days_unchanged':
            'The figures of a closed day have changed. Undo the cause, reopen the days, or sign the change: rowledger close ' ~ entity ~ ' FROM TO --restate'}) %}
    {% endif %}
    {% if contract.silver_parents %}
        {% do cures.update({'parents_pass': 'This entity reads the Silver of one that is held. Cure that one.'}) %}
    {% endif %}
    {% set checks = {} %}
    {% for name, cure in cures.items() %}
        {% do checks.update({name: {'severity': 'error', 'cure': cure}}) %}
    {% endfor %}
    {% for name, applies, cure in [
        ('source_balance', contract.control_totals, "What arrived differs from the source's control totals. Load what is missing, or mend the totals."),
        ('expected_periods', contract.close.expect_every, 'A period has no delivery. Load its file.'),
        ('repeated_batch', contract.close.expect_every or contract.dedup == 'batch', 'A batch repeats an earlier one. Withdraw the one that was sent in error.'),
    ] if applies %}
        {% do checks.update({name: {'severity': 'warn', 'cure': cure}}) %}
    {% endfor %}
    {% do return(checks) %}
{% endmacro %}


{# The exact query of a check. It serves the generic test and the gate alike. #}
{% macro _check_query(entity, check) %}
    {% set contract = rowledger.contract(entity) %}
    {% set bronze, silver = rowledger._relation('bronze_' ~ entity), rowledger._relation('silver_' ~ entity) %}
    {% set outcomes = [silver, rowledger._relation('quarantine_' ~ entity), rowledger._relation('excluded_' ~ entity)] %}
    {% if check == 'exactly_one_outcome' %}
        {% set sql = rowledger._one_outcome_faults(bronze, 'raw_row_id', outcomes) %}
    {% elif check == 'row_count_balance' %}
        {% set sql = rowledger._row_count_faults(bronze, outcomes) %}
    {% elif check == 'values_unchanged' %}
        {% set sql = rowledger._changed_values(silver, rowledger._relation('stg_' ~ entity), 'raw_row_id', contract.silver_columns[1:]) %}
    {% elif check == 'outcomes_follow_rules' %}
        {% set sql = rowledger._rule_faults(contract) %}
    {% elif check.startswith('grain_balance:') %}
        {% set report = rowledger._report(entity, check.split(':')[1]) %}
        {% set sql = rowledger._grain_faults(rowledger._relation('gold_' ~ report.name), silver, report.grain, report.measures, report.tolerance) %}
    {% elif check == 'ledger_agrees' %}
        {% set sql = rowledger._ledger_faults(entity) %}
    {% elif check == 'hold_above' %}
        {% set sql = rowledger._batches_above_limit(contract) %}
    {% elif check == 'decisions_apply' %}
        {% set sql = rowledger._accepts_in_vain(contract) %}
    {% elif check == 'source_balance' %}
        {% set sql = rowledger._control_faults(contract) %}
    {% endif %}
    {% do return(rowledger._tidy(sql)) %}
{% endmacro %}


{# {failing, sample} for one check, worked out once per invocation for its test, the gate and the run record. #}
{% macro _check_result(entity, check) %}
    {% set results = rowledger._memory('results').setdefault(entity, {}) %}
    {% if check not in results %}
        {% if check == 'bronze_unchanged' %}
            {% set result = rowledger._listed_result('changed', rowledger._bronze_changes(entity)) %}
        {% elif check == 'parents_pass' %}
            {% set held = [] %}
            {% for parent in rowledger.contract(entity).silver_parents if rowledger._failures(parent) %}
                {% do held.append(parent) %}
            {% endfor %}
            {% set result = rowledger._listed_result('held', held) %}
        {% elif check == 'closed_days_unchanged' %}
            {% set changes = rowledger._closed_day_changes(rowledger.contract(entity)) %}
            {% set result = {'failing': changes | length, 'sample': changes[:20]} %}
        {% elif check == 'source_balance' %}
            {% set result = rowledger._control_result(rowledger.contract(entity)) %}
        {% elif check == 'expected_periods' %}
            {% set result = rowledger._worded_result(check, rowledger._gaps(rowledger.contract(entity))) %}
        {% elif check == 'repeated_batch' %}
            {% set result = rowledger._worded_result(check, rowledger._repeated_batches(rowledger.contract(entity))) %}
        {% elif rowledger._building() and rowledger._fingerprints_agree(entity, check) %}
            {% set result = {'failing': 0, 'sample': []} %}
        {% else %}
            {% set result = rowledger._query_result(rowledger._check_query(entity, check)) %}
        {% endif %}
        {% do results.update({check: result}) %}
    {% endif %}
    {% do return(results[check]) %}
{% endmacro %}


{# The failed checks that make an entity's verdict HOLD, as {name, failing, sample, cure}; none for a PASS. #}
{% macro _failures(entity, skip=[]) %}
    {% set behind = rowledger._tables_behind(entity) %}
    {% if behind %}
        {% do return([dict(rowledger._listed_result('behind', behind), name='up_to_date', cure='Run: dbt build')]) %}
    {% endif %}
    {% set failures = [] %}
    {% for name, check in rowledger._checks(entity).items() if check.severity == 'error' and name.split(':')[0] not in skip %}
        {% set result = rowledger._check_result(entity, name) %}
        {% do failures.append(dict(result, name=name, cure=check.cure)) if result.failing %}
    {% endfor %}
    {% do return(failures) %}
{% endmacro %}


{# Stops a child from being routed against a Silver that is not what its own routing gave. #}
{% macro _expect_sound_silver(parent) %}
    {% set state = rowledger._state(rowledger._relation('silver_' ~ parent)) %}
    {% set staged = rowledger._state(rowledger._relation('stg_' ~ parent)) %}
    {% if staged.get('signature') != rowledger._signature(rowledger.contract(parent)) or state != rowledger._following_state(parent, none) %}
        {% do exceptions.raise_compiler_error('This entity reads silver_' ~ parent ~ ', which is not up to date. Run: dbt build') %}
    {% elif not rowledger._fingerprints_agree(parent, 'values_unchanged') %}
        {% do exceptions.raise_compiler_error('This entity reads silver_' ~ parent ~ ', which was changed outside dbt. Run: dbt build --full-refresh') %}
    {% endif %}
{% endmacro %}
