{# Adds these entities to rowledger_runs and rowledger_checks. Returns what is to be `said`, and which are `held`. #}
{% macro _record_verdicts(entities, ended) %}
    {% do rowledger._work_in_utc() %}
    {% set runs, checks, findings, lines = [], [], [], [] %}
    {% for entity in entities %}
        {% set review = rowledger._review(entity, ended) %}
        {% if review is none %}
            {% do lines.append(entity ~ ': built in part, so there is no verdict and nothing is published.') %}
        {% else %}
            {% set failed = review | selectattr('failing') | list %}
            {% set run = rowledger._run_row(entity, failed | selectattr('severity', 'eq', 'error') | map(attribute='name') | list) %}
            {% do runs.append(run) %}
            {% for check in review %}
                {% for subject, state in check.get('states', {}).items() if run.verdict == 'PASS' %}
                    {% do rowledger._record(subject, state) %}
                {% endfor %}
                {% do checks.append({
                    'entity': entity, 'run_id': invocation_id, 'check_name': check.name, 'severity': check.severity, 'failing_rows': check.failing,
                    'first_rows': tojson(check.sample), 'cure': check.cure if check.failing else none, 'checked_at': run.finished_at,
                }) %}
            {% endfor %}
            {% for check in failed if not check.get('beside') %}
                {% do findings.append(entity ~ ': ' ~ ('warning: ' if check.severity == 'warn' else 'failed: ') ~ (check.get('said') or rowledger._told(check))) %}
            {% endfor %}
            {% do lines.append(([rowledger._balance_line(run)] + failed | selectattr('beside') | map(attribute='beside') | list) | join(', but ')) %}
        {% endif %}
    {% endfor %}
    {% do rowledger._append_rows(rowledger._relation('rowledger_checks'), rowledger._record_columns('rowledger_checks'), checks) %}
    {% do rowledger._append_rows(rowledger._relation('rowledger_runs'), rowledger._record_columns('rowledger_runs'), runs) %}
    {% do return({'said': findings + lines, 'held': runs | selectattr('verdict', 'eq', 'HOLD') | map(attribute='entity') | list}) %}
{% endmacro %}


{#
    Every check of an entity with its result, or none if the selection left it half built. After a failure only the
    checks that were already worked out are listed: tables may be missing, and a query that failed here would lose the record.
#}
{% macro _review(entity, ended) %}
    {% set contract, review = rowledger.contract(entity), [] %}
    {% set stopped = rowledger._stopped(entity, ended) %}
    {% if not stopped.before_gate %}
        {% if rowledger._check_result(entity, 'up_to_date').failing %}
            {% do return(none) %}
        {% endif %}
        {% for name in rowledger._checks(entity) %}
            {% do rowledger._check_result(entity, name) %}
        {% endfor %}
        {% do rowledger._name_settings(contract) %}
        {% do rowledger._tell_of_rows_gone(contract) if rowledger._results(entity).intake.get('left') %}
        {% do rowledger._tell_of_scopes_gone(contract, rowledger._speaking_extracts(contract)) if contract.source and contract.full_extract and contract.full_extract.within %}
        {% do review.extend(rowledger._reservations(contract, early=not ended)) %}
    {% endif %}

    {% set results = rowledger._results(entity).checks %}
    {% for name, check in (rowledger._checks(entity) if results else {}).items() if name in results %}
        {% do review.append(dict(results[name], name=name, **check)) %}
    {% endfor %}
    {% set explained = review | selectattr('failing') | selectattr('severity', 'eq', 'error') | list %}
    {% set broken = stopped.before_gate or stopped.after_gate %}
    {% if broken and not explained %}
        {% set causes = broken | rejectattr('status', 'eq', 'skipped') | list or broken %}
        {% do review.append({
            'name': 'built_whole' if stopped.before_gate else 'after_publishing', 'severity': 'error' if stopped.before_gate else 'warn',
            'failing': causes | length, 'sample': causes[:20], 'cure': 'These failed or were skipped. Cure what dbt reports for them, and build again.',
        }) %}
    {% endif %}
    {% for name, messages in rowledger._results(entity).notices.items() %}
        {% set messages = messages | unique(case_sensitive=true) | list %}
        {% do review.append(dict(
            rowledger._listed_result('message', messages), name=name, severity='warn', cure=messages[0], said=messages[:20] | join('\n    '),
        )) %}
    {% endfor %}
    {% do return(review | rejectattr('beside') | list if explained else review) %}
{% endmacro %}


{#
    The nodes that failed or were skipped, as {name, status}: those `before_gate`, which hold the entity, and those
    `after_gate`. A HOLD publishes nothing, so once a report has passed the gate no failure can make the verdict one.
#}
{% macro _stopped(entity, ended) %}
    {% set stopped, published = {'before_gate': [], 'after_gate': []}, [] %}
    {% for report in rowledger.contract(entity).reports %}
        {% do published.append(report) if rowledger._state(rowledger._relation('published_' ~ report)).get('run_id') == invocation_id %}
    {% endfor %}
    {% for member in [entity] + rowledger.contract(entity).silver_ancestors if not stopped.before_gate %}
        {% for node in ended.get(member, []) if node.status in ('error', 'fail', 'skipped') %}
            {% set after = published or node.of.startswith('snapshot_') or (node.of.startswith('published_') and (node.of != node.name or member != entity)) %}
            {% do stopped['after_gate' if after else 'before_gate'].append({'name': node.name, 'status': node.status}) if member == entity or not after %}
        {% endfor %}
    {% endfor %}
    {% do return(stopped) %}
{% endmacro %}


{# The warning that stands beside a PASS whose build left out what had arrived, or a report. `early` is before the build has ended. #}
{% macro _reservations(contract, early) %}
    {% set phrases = rowledger._left_out(contract.entity) %}
    {% for report in contract.reports %}
        {% set node = rowledger._node('published_' ~ report) %}
        {% set coming = early and (node.unique_id in selected_resources or not selected_resources) %}
        {% do phrases.append(node.name) if not coming and rowledger._state(rowledger._relation(node)).get('of') != rowledger._publishable(contract.entity, report) %}
    {% endfor %}
    {% set words = 'this build leaves out ' ~ phrases | join(', ') ~ '. Run: dbt build' %}
    {% do return([dict(rowledger._listed_result('left_out', phrases), name='nothing_waiting', severity='warn', cure='T' ~ words[1:], beside=words)] if phrases else []) %}
{% endmacro %}


{# Says which setting would settle the values that read two ways. #}
{% macro _name_settings(contract) %}
    {% for found in rowledger._rows(rowledger._ambiguous_values(contract)) if found.failed_rule.removeprefix('ambiguous_') in contract.column %}
        {% set key = 'date_order' if contract.column[found.failed_rule.removeprefix('ambiguous_')].type in ('date', 'timestamp') else 'decimal_mark' %}
        {% set choices = '`date_order: dmy` or `date_order: mdy` (or `ymd`, for 25-03-14)' if key == 'date_order' else '`decimal_mark: "."` or `decimal_mark: ","`' %}
        {% set cure = 'Its file contradicts ' ~ key ~ ' in ' ~ contract.file ~ '. Take that out to read each file as it shows, or repair the values.'
            if contract.settings[key] else 'Add ' ~ choices ~ ' to ' ~ contract.file ~ '.' %}
        {% do rowledger._notice(
            contract.entity, 'ambiguous_values', found.deliveries ~ ' quarantined as ' ~ found.failed_rule ~ ' (such as ' ~ found.example ~ '): the value reads two ways. ' ~ cure
        ) %}
    {% endfor %}
{% endmacro %}
