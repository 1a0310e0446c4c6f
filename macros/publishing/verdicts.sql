{# Adds these entities to rowledger_runs and rowledger_checks. Returns what is to be `said`, and which are `held`. #}
{% macro _record_verdicts(entities, ended) %}
    {% do rowledger._work_in_utc() %}
    {% set runs, checks, details, lines = [], [], [], [] %}
    {% for entity in entities %}
        {% set findings = rowledger._findings_of_build(entity, ended) %}
        {% if findings is none %}
            {% do lines.append(entity ~ ': built in part, so there is no verdict and nothing is published.') %}
            {% for name in rowledger._finding_names(entity) if rowledger._entry(name).always and rowledger._finding(entity, name) %}
                {% do details.append(entity ~ ': note: ' ~ rowledger._finding_text(rowledger._finding(entity, name))) %}
            {% endfor %}
        {% else %}
            {% set open = findings | selectattr('failing_rows') | list %}
            {% set run = rowledger._run_row(entity, rowledger._open_holds(open) | map(attribute='name') | list) %}
            {% do runs.append(run) %}
            {% for finding in findings %}
                {% for subject, state in finding.get('states', {}).items() if run.verdict == 'PASS' %}
                    {% do rowledger._save_progress(subject, state) %}
                {% endfor %}
                {% do checks.append(rowledger._check_row(entity, finding, run.finished_at)) %}
            {% endfor %}
            {% set line = [rowledger._balance_line(run)] %}
            {% for finding in open %}
                {% if rowledger._entry(finding.name).beside %}
                    {% do line.append(finding.message[0] | lower ~ finding.message[1:] ~ ' ' ~ finding.cure) %}
                {% else %}
                    {% do details.append(entity ~ ': ' ~ finding.level ~ ': ' ~ rowledger._finding_text(finding)) %}
                {% endif %}
            {% endfor %}
            {% do lines.append(line[:2] | join(', but ') ~ (' And ' ~ line[2] if line[2:] else '')) %}
        {% endif %}
    {% endfor %}
    {% do rowledger._append_rows(rowledger._relation('rowledger_checks'), rowledger._record_columns('rowledger_checks'), checks) %}
    {% do rowledger._append_rows(rowledger._relation('rowledger_runs'), rowledger._record_columns('rowledger_runs'), runs) %}
    {% do return({'said': details + lines, 'held': runs | selectattr('verdict', 'eq', 'HOLD') | map(attribute='entity') | list}) %}
{% endmacro %}


{% macro _check_row(entity, finding, checked_at) %}
    {% do return(dict(
        finding, entity=entity, run_id=invocation_id, check_name=finding.name, severity='error' if finding.level == 'hold' else 'warn',
        first_rows=rowledger._json(finding.first_rows), checked_at=checked_at,
    )) %}
{% endmacro %}


{#
    Every finding of an entity, or none if the selection left it half built. After a failure only those that were already
    worked out are given: tables may be missing, and a query that failed here would lose the record.
#}
{% macro _findings_of_build(entity, ended) %}
    {% set stopped, findings = rowledger._stopped(entity, ended), [] %}
    {% if not stopped.before_gate and rowledger._finding(entity, 'up_to_date').failing_rows %}{% do return(none) %}{% endif %}
    {% do rowledger._record_held_parents(entity) if stopped.before_gate %}
    {# If `sound_inputs` failed, dbt skipped the gate's test, so the remaining holds are worked out here. #}
    {% do rowledger._holds(entity) if rowledger._check_cache(entity).inputs_held %}
    {% for name in rowledger._finding_names(entity) %}
        {% if rowledger._entry(name).about != 'build' %}
            {% set only_if_known = stopped.before_gate and not rowledger._entry(name).always %}
            {% do findings.append(rowledger._known_findings(entity, name).get(name) if only_if_known else rowledger._finding(entity, name)) %}
        {% elif not rowledger._open_holds(findings) %}
            {# The findings about the build itself are reported only if nothing else holds the entity. #}
            {% set found = rowledger._run_check(entity, name, {'stopped': stopped, 'early': not ended}) %}
            {% do findings.append(rowledger._as_finding(entity, name, found)) if found %}
        {% endif %}
    {% endfor %}
    {% do return(findings | select | list) %}
{% endmacro %}


{# Gives `parents_pass` to an entity that dbt skipped because a parent is held. None of its own checks has run. #}
{% macro _record_held_parents(entity) %}
    {% set rows = [] %}
    {% for parent in rowledger._ancestors(entity) %}
        {% set found = rowledger._open_holds(rowledger._check_cache(parent).findings.values()) %}
        {% do rows.extend(rowledger._parent_rows(parent, found | rejectattr('name', 'eq', 'parents_pass') | list)) %}
    {% endfor %}
    {% do rowledger._check_cache(entity).findings.setdefault('parents_pass', rowledger._as_finding(entity, 'parents_pass', rows)) if rows %}
{% endmacro %}


{#
    The nodes that failed or were skipped, as {name, status}: those `before_gate`, which hold the entity, and those
    `after_gate`. A HOLD publishes nothing, so once a report has passed the gate no failure can make the verdict one.
#}
{% macro _stopped(entity, ended) %}
    {% set stopped, published = {'before_gate': [], 'after_gate': []}, [] %}
    {% for report in rowledger._published_names(rowledger.contract(entity)) %}
        {% do published.append(report) if rowledger._state(rowledger._relation('published_' ~ report)).get('run_id') == invocation_id %}
    {% endfor %}
    {% for member in [entity] + rowledger._ancestors(entity) %}
        {% if stopped.before_gate %}{% do return(stopped) %}{% endif %}
        {% for node in ended.get(member, []) if node.status in ('error', 'fail', 'skipped') %}
            {% set tests_published = node.of.startswith('published_') and (node.of != node.name or member != entity) %}
            {% set is_after_gate = published or tests_published or node.of.startswith('snapshot_') %}
            {% if not is_after_gate %}
                {% do stopped.before_gate.append({'name': node.name, 'status': node.status}) %}
            {% elif member == entity %}
                {% do stopped.after_gate.append({'name': node.name, 'status': node.status}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(stopped) %}
{% endmacro %}


{# These three are found only at the end of a build, which puts the nodes that `stopped` in their scope. #}
{% macro _find_built_whole(contract, scope) %}
    {% do return(rowledger._causes(scope.stopped.before_gate) if scope.stopped else none) %}
{% endmacro %}


{% macro _find_after_publishing(contract, scope) %}
    {% do return(rowledger._causes(scope.stopped.after_gate) if scope.stopped else none) %}
{% endmacro %}


{# The scope is `early` before the build has ended, when a selected report may still come. #}
{% macro _find_nothing_waiting(contract, scope) %}
    {% if not scope.stopped %}{% do return(none) %}{% endif %}
    {% set phrases = rowledger._left_out(contract.entity) %}
    {% for report in rowledger._published_names(contract) %}
        {% set node = rowledger._node('published_' ~ report) %}
        {% set coming = scope.early and (node.unique_id in selected_resources or not selected_resources) %}
        {% do phrases.append(node.name) if not coming and not rowledger._is_published(contract.entity, report) %}
    {% endfor %}
    {% do return([{'message': 'This build leaves out ' ~ phrases | join(', ') ~ '.'}] if phrases else none) %}
{% endmacro %}


{% macro _causes(nodes) %}
    {% do return(nodes | rejectattr('status', 'eq', 'skipped') | list or nodes) %}
{% endmacro %}
