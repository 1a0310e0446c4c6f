{#
    The on-run-end hook: records and prints each entity's verdict, and fails the build on a HOLD. A model could not do
    this, since dbt skips models after a failed test.
#}
{% macro end_build(results) %}
    {% set entities = rowledger._selected_entities() if rowledger._building() else [] %}
    {% if not entities %}
        {% do return('') %}
    {% elif rowledger._rehearsing() %}
        {% do rowledger._release_lease(invocation_id) %}
        {% do log('rowledger: nothing is routed, recorded or published under --empty and --sample.', info=true) %}
        {% do return('') %}
    {% endif %}

    {% set stopped = rowledger._stopped_nodes(results) %}
    {% set runs, checks, lines, held = [], [], [], [] %}
    {% for entity in entities %}
        {% set review = rowledger._review(entity, stopped) %}
        {% if review is none %}
            {% do lines.append(entity ~ ': built in part, so there is no verdict and nothing is published.') %}
        {% else %}
            {% set failed = review | selectattr('failing') | list %}
            {% set run = rowledger._run_row(entity, failed | selectattr('severity', 'eq', 'error') | map(attribute='name') | list) %}
            {% do runs.append(run) %}
            {% do held.append(entity) if run.verdict == 'HOLD' %}
            {% for check in review %}
                {% do checks.append({
                    'entity': entity, 'run_id': invocation_id, 'check_name': check.name, 'severity': check.severity, 'failing_rows': check.failing,
                    'first_rows': tojson(check.sample), 'cure': check.cure if check.failing else none, 'checked_at': run.finished_at,
                }) %}
            {% endfor %}
            {% for check in failed %}
                {% do rowledger._say(entity ~ ': ' ~ ('warning: ' if check.severity == 'warn' else 'failed: ') ~ (check.get('said') or rowledger._told(check))) %}
            {% endfor %}
            {% do lines.append(rowledger._balance_line(run)) %}
        {% endif %}
    {% endfor %}
    {% do rowledger._append_rows(rowledger._relation('rowledger_checks'), rowledger._record_columns('rowledger_checks'), checks) %}
    {% do rowledger._append_rows(rowledger._relation('rowledger_runs'), rowledger._record_columns('rowledger_runs'), runs) %}
    {% do rowledger._release_lease(invocation_id) %}
    {% for line in lines %}
        {% do rowledger._say(line) %}
    {% endfor %}

    {% if held and not results | selectattr('status', 'in', ['error', 'fail']) | list %}
        {% do return(rowledger._failing_statement('HOLD: ' ~ held | join(', '))) %}
    {% endif %}
    {% do return('') %}
{% endmacro %}


{# For each entity, the names of its models and snapshots that failed or were skipped, and of their tests that failed. #}
{% macro _stopped_nodes(results) %}
    {% set stopped = {} %}
    {% for result in results if result.status in ('error', 'fail', 'skipped') %}
        {% set node = graph.nodes.get(result.node.unique_id, {}) %}
        {% set owner = graph.nodes.get(node.get('attached_node')) or node %}
        {% set entity = owner.get('config', {}).get('meta', {}).get('rowledger_entity') %}
        {% if entity %}
            {% do stopped.setdefault(entity, []).append({'name': node.name, 'status': result.status | string}) %}
        {% endif %}
    {% endfor %}
    {% do return(stopped) %}
{% endmacro %}


{#
    Every check of an entity with its result, or none if the selection left it half built. After a failure only the
    checks that were already worked out are listed: tables may be missing, and a query that failed here would lose the record.
#}
{% macro _review(entity, stopped) %}
    {% set review = [] %}
    {% set broken = stopped.get(entity, []) | list %}
    {% for parent in rowledger._silver_ancestors(entity) if not broken %}
        {% do broken.extend(stopped.get(parent, [])) %}
    {% endfor %}
    {% if not broken %}
        {% if rowledger._tables_behind(entity) %}
            {% do return(none) %}
        {% endif %}
        {% for name in rowledger._checks(entity) %}
            {% do rowledger._check_result(entity, name) %}
        {% endfor %}
        {% do rowledger._name_settings(rowledger.contract(entity)) %}
    {% endif %}

    {% set results = rowledger._memory('results').get(entity, {}) %}
    {% for name, check in (rowledger._checks(entity) if results else {}).items() if name in results %}
        {% do review.append(dict(results[name], name=name, **check)) %}
    {% endfor %}
    {% if broken and not review | selectattr('failing') | selectattr('severity', 'eq', 'error') | list %}
        {% set causes = broken | rejectattr('status', 'eq', 'skipped') | list or broken %}
        {% do review.append({
            'name': 'built_whole', 'severity': 'error', 'failing': causes | length, 'sample': causes[:20],
            'cure': 'These failed or were skipped. Cure what dbt reports for them, and build again.',
        }) %}
    {% endif %}
    {% for name, messages in rowledger._memory('notices').get(entity, {}).items() %}
        {% do review.append(dict(
            rowledger._listed_result('message', messages), name=name, severity='warn', cure=messages[0], said=messages[:20] | join('\n    '),
        )) %}
    {% endfor %}
    {% do return(review) %}
{% endmacro %}


{# Says which setting would settle the values that read two ways. #}
{% macro _name_settings(contract) %}
    {% for found in rowledger._rows(rowledger._ambiguous_values(contract)) if found.failed_rule[10:] in contract.column %}
        {% set setting = '`date_order: dmy` or `date_order: mdy`' if contract.column[found.failed_rule[10:]].type in ('date', 'timestamp') else '`decimal_mark: "."` or `decimal_mark: ","`' %}
        {% do rowledger._notice(
            contract.entity, 'ambiguous_values',
            found.deliveries ~ ' quarantined as ' ~ found.failed_rule ~ ' (such as ' ~ found.example ~ '): the value reads two ways. Add ' ~ setting ~ ' to ' ~ contract.file ~ '.'
        ) %}
    {% endfor %}
{% endmacro %}
