{#
    The checks of an entity, by name. Each has a `cure` for whoever meets its failure, and a `severity`: a failed
    `error` makes the verdict HOLD, a `warn` is printed and recorded. `_check_query` gives its offending rows.
#}
{% macro _checks(entity) %}
    {% set contract = rowledger.contract(entity) %}
    {% set decided = rowledger._decided(entity) %}
    {% set rebuild = 'A table was changed outside dbt. Make it again from Bronze: dbt build --full-refresh' %}
    {% set cures = {
        'batches_whole': 'Bronze does not hold just what arrived. Drop bronze_' ~ entity ~ ', so that the next build takes the landed batches again.',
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
    {% if contract.reports %}
        {% do cures.update({'measures_worked_out': 'A figure would leave these out, or be no number. Add a rule that quarantines them, or repair or withdraw them.'}) %}
    {% endif %}
    {% if contract.quarantine.hold_above is not none %}
        {% do cures.update({'hold_above': 'Too much of a batch is in open quarantine. Repair or waive its deliveries, or withdraw it.'}) %}
    {% endif %}
    {% if contract.full_extract %}
        {% do cures.update({'mass_removal':
            'An extract removes too many keys. If it is not whole, run: rowledger withdraw ' ~ entity ~ ' --batch ID. If it is right: rowledger accept ' ~ entity ~ ' --batch ID'}) %}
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
        ('reports_have_values', contract.reports, 'The figures lack what these records lack. Repair them, load what they look up, or add a rule that quarantines them.'),
        ('lookups_held', contract.lookups, 'Repair, accept or waive those lines of the entity that is looked up.'),
        ('withdrawn_copies', decided.deliveries and not contract.full_extract, 'A withdrawn line came again, and counts. Withdraw the copy too, or undo the withdrawal.'),
        ('old_copies', contract.dedup == 'arrival' or contract.full_extract, 'An earlier file came again, and undoes later changes. If it is only a copy, withdraw it.'),
        ('file_totals', rowledger._noted_of_files(entity, 'totals'), 'A line may be lost, changed or malformed. Have the file sent again, and load it with --replaces.'),
        ('file_warnings', rowledger._noted_of_files(entity, 'file_warnings'), 'Have the file sent again, and load it with --replaces.'),
        ('awaiting_approval', rowledger._unanswered(contract), 'An approver runs: rowledger approve ' ~ entity ~ ' --by NAME'),
        ('source_balance', rowledger._has_control_totals(contract), "What arrived differs from the source's control totals. Load what is missing, withdraw what the source does not count, or mend the totals."),
        ('expected_periods', contract.close.expect_every, 'A period has no delivery. Load its file.'),
        ('feed_overdue', contract.close.expect_every, 'Load what is due. If nothing more will come, set close.ended in the contract.'),
        ('removal_waits', contract.full_extract, 'Repair or waive those lines.'),
        ('repeated_batch', (contract.close.expect_every and not contract.full_extract) or contract.dedup == 'batch', 'A batch repeats an earlier one. Withdraw the one that was sent in error.'),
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
        {% set sql = rowledger._accepts_that_cannot_apply(contract) %}
    {% elif check == 'source_balance' %}
        {% set sql = rowledger._control_faults(contract) %}
    {% endif %}
    {% do return(rowledger._tidy(sql)) %}
{% endmacro %}


{#
    {failing, sample} for one check, worked out once per invocation for its test, the gate and the run record. A check that
    can spare a later build some work also gives the `states` that this one is to record if it passes.
#}
{% macro _check_result(entity, check) %}
    {% set results = rowledger._results(entity).checks %}
    {% if check not in results %}
        {% if check == 'up_to_date' %}
            {% set result = rowledger._listed_result('behind', rowledger._tables_behind(entity)) %}
            {# A parent may be asked before the last of its tables is built. #}
            {% do return(result) if result.failing %}
        {% elif check == 'measures_worked_out' %}
            {% set result = rowledger._measure_faults(rowledger.contract(entity)) %}
        {% elif check == 'reports_have_values' %}
            {% set result = rowledger._worded_result(check, rowledger._missing_values(rowledger.contract(entity))) %}
        {% elif check == 'lookups_held' %}
            {% set result = rowledger._worded_result(check, rowledger._held_lookups(rowledger.contract(entity))) %}
        {% elif check == 'withdrawn_copies' %}
            {% set result = rowledger._worded_result(check, rowledger._copies_of_withdrawn(rowledger.contract(entity))) %}
        {% elif check == 'old_copies' %}
            {% set result = rowledger._worded_result(check, rowledger._old_copies(rowledger.contract(entity))) %}
        {% elif check in ('file_totals', 'file_warnings') %}
            {% set result = rowledger._worded_result(check, rowledger._said_of_files(entity, check)) %}
        {% elif check == 'bronze_unchanged' %}
            {% set result = rowledger._listed_result('changed', rowledger._bronze_changes(entity)) %}
        {% elif check == 'batches_whole' %}
            {% set faults = rowledger._intake_faults(entity) %}
            {% set result = {'failing': faults | length, 'sample': faults[:20]} %}
        {% elif check == 'parents_pass' %}
            {% set held = [] %}
            {% for parent in rowledger.contract(entity).silver_parents if rowledger._failures(parent) %}
                {% do held.append(parent) %}
            {% endfor %}
            {% set result = rowledger._listed_result('held', held) %}
        {% elif check == 'closed_days_unchanged' %}
            {% set found = rowledger._closed_day_changes(rowledger.contract(entity)) %}
            {% set result = {'failing': found.changes | length, 'sample': found.changes[:20], 'states': found.states} %}
        {% elif check == 'source_balance' %}
            {% set result = rowledger._control_result(rowledger.contract(entity)) %}
        {% elif check == 'awaiting_approval' %}
            {% set result = rowledger._worded_result(check, rowledger._unanswered(rowledger.contract(entity))) %}
        {% elif check == 'expected_periods' %}
            {% set result = rowledger._worded_result(check, rowledger._gaps(rowledger.contract(entity))) %}
        {% elif check == 'feed_overdue' %}
            {% set result = rowledger._worded_result(check, rowledger._overdue(rowledger.contract(entity))) %}
        {% elif check == 'mass_removal' %}
            {% set found = rowledger._mass_removals(rowledger.contract(entity)) %}
            {% set result = {'failing': found | length, 'sample': found[:20]} %}
        {% elif check == 'removal_waits' %}
            {% set result = rowledger._worded_result(check, rowledger._extracts_that_wait(rowledger.contract(entity))) %}
        {% elif check == 'repeated_batch' %}
            {% set found = rowledger._repeated_batches(rowledger.contract(entity)) %}
            {% set result = dict(rowledger._worded_result(check, found.batches), states=found.states) %}
        {% elif rowledger._building() and rowledger._fingerprints_agree(entity, check) %}
            {% set result = {'failing': 0, 'sample': []} %}
        {% else %}
            {% set result = rowledger._query_result(rowledger._check_query(entity, check)) %}
        {% endif %}
        {% if check == 'outcomes_follow_rules' and not result.failing %}
            {% set result = rowledger._accepted_against_rules(rowledger.contract(entity)) %}
        {% endif %}
        {% do results.update({check: result}) %}
    {% endif %}
    {% do return(results[check]) %}
{% endmacro %}


{# The failed checks that make an entity's verdict HOLD, as {name, failing, sample, cure}; none for a PASS. #}
{% macro _failures(entity, skip=[]) %}
    {% set behind = rowledger._check_result(entity, 'up_to_date') %}
    {% if behind.failing %}
        {% do return([dict(behind, name='up_to_date', cure='Run: dbt build')]) %}
    {% endif %}
    {% set failures = [] %}
    {% for name, check in rowledger._checks(entity).items() if check.severity == 'error' and name.split(':')[0] not in skip %}
        {% set result = rowledger._check_result(entity, name) %}
        {% do failures.append(dict(result, name=name, cure=check.cure)) if result.failing %}
    {% endfor %}
    {% do return(failures) %}
{% endmacro %}


{# Stops a child from being routed against a Silver that is not what its own routing gave. #}
{% macro _expect_sound_silver(parent, reader='This entity') %}
    {% if not rowledger._is_sound_state(parent) %}
        {% do exceptions.raise_compiler_error(reader ~ ' reads silver_' ~ parent ~ ', which is not up to date. Run: dbt build') %}
    {% elif not rowledger._fingerprints_agree(parent, 'values_unchanged') %}
        {% do exceptions.raise_compiler_error(reader ~ ' reads silver_' ~ parent ~ ', which was changed outside dbt. Run: dbt build --full-refresh') %}
    {% endif %}
{% endmacro %}


{# Whether Silver has all that its staging table has, and that one was made by the present contract. #}
{% macro _is_sound_state(entity) %}
    {% do return(rowledger._routed_by_contract(entity) and rowledger._state(rowledger._relation('silver_' ~ entity)) == rowledger._following_state(entity, none)) %}
{% endmacro %}
