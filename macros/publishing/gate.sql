{# A whole model that publishes a hand-written Gold model only while the checks that its arguments allow all hold. #}
{% macro gate(gold, detail=none, grain=[], measures=none, tolerance=none, source=none, id='raw_row_id', outcomes=none, columns=none) %}
    {% do config(materialized='rowledger_table') if not execute %}
    {% do rowledger._require('gate', {'detail': detail, 'measures': measures}) %}
    {% do rowledger._require('gate', {'source': source}) if outcomes or columns %}
    {% do rowledger._require('gate', {'outcomes': outcomes or columns}) if source is not none %}
    {% set listed = rowledger._given_measures('gate', measures, tolerance) %}
    {% if not execute %}
        {% do return('') %}
    {% endif %}

    {% if rowledger._building() and not rowledger._is_empty_or_sample_run() %}
        {% set queries = {'grain_balance': rowledger._grain_faults(gold, detail, rowledger._as_list(grain), listed, tolerance or {})} %}
        {% do queries.update({'exactly_one_outcome': rowledger._one_outcome_faults(source, id, rowledger._as_list(outcomes))}) if outcomes %}
        {% do queries.update({'values_unchanged': rowledger._changed_values(detail, source, id, rowledger._as_list(columns))}) if columns %}
        {% set findings = [] %}
        {% for name, sql in queries.items() %}
            {% do findings.append(dict(rowledger._as_finding(this.identifier, name, sql), cure='Mend the models before it.')) %}
        {% endfor %}
        {% do rowledger._stop_on_hold(this.identifier, findings | selectattr('failing_rows') | list) %}
    {% endif %}
    {% do return(rowledger._planned("select *, '" ~ invocation_id ~ "' as _run_id from " ~ gold, write='replace', tracked=false)) %}
{% endmacro %}
