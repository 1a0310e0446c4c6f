{# One entity's row of rowledger_runs. `held_by` names the failed checks. #}
{% macro _run_row(entity, held_by) %}
    {% set contract = rowledger.contract(entity) %}
    {% set row = {
        'entity': entity, 'run_id': invocation_id, 'verdict': 'HOLD' if held_by else 'PASS', 'held_by': held_by | join(' ') or none,
        'batches': rowledger._json(rowledger._batch_ids(entity)), 'batch_count': rowledger._batch_ids(entity) | length,
        'cutoff': rowledger._cutoff() or rowledger._build_start(), 'time_zone': contract.time_zone, 'contract_hash': rowledger._contract_hash(entity),
        'started_at': rowledger._build_start(), 'finished_at': rowledger._build_time(), 'rowledger_version': rowledger.version(),
    } %}
    {% for count, table in {'deliveries': 'bronze', 'accepted': 'silver', 'quarantined': 'quarantine', 'excluded': 'excluded'}.items() %}
        {% do row.update({count: rowledger._row_count(entity, table ~ '_' ~ entity)}) %}
    {% endfor %}
    {% set versions = {} %}
    {% for node in rowledger._nodes_by_entity()[entity] | sort(attribute='name') if node.config.materialized == 'rowledger_table' %}
        {% set relation = rowledger._relation(node) %}
        {% set step = rowledger._latest(rowledger._subject(relation), rowledger._is_deferred(relation)).step %}
        {% do versions.update({node.name: rowledger._table_version(relation, step)}) if rowledger._exists(relation) %}
    {% endfor %}
    {% do return(dict(row, table_versions=rowledger._json(versions))) %}
{% endmacro %}


{% macro _row_count(entity, table) %}
    {% set relation, fingerprint = rowledger._relation(table), rowledger._check_cache(entity).fingerprints.get(table) %}
    {% if fingerprint %}{% do return(fingerprint.row_count) %}{% endif %}
    {% do return(rowledger._rows('select count(*) as row_count from ' ~ relation)[0].row_count | int if rowledger._exists(relation) else 0) %}
{% endmacro %}


{% macro _balance_line(run) %}
    {% set sign = '=' if run.deliveries == run.accepted + run.quarantined + run.excluded else '<>' %}
    {% do return(
        run.entity ~ ': ' ~ run.deliveries ~ ' ' ~ sign ~ ' ' ~ run.accepted ~ ' accepted + ' ~ run.quarantined ~ ' quarantined + '
        ~ run.excluded ~ ' excluded  ' ~ run.verdict
    ) %}
{% endmacro %}
