{#
    The whole SQL of a model that publishes a hand-written Gold model. It is written only while the checks that its
    arguments describe all hold, and no entity that it is made from is held.
#}
{% macro gate(gold, detail=none, grain=[], measures=none, tolerance=none, source=none, id='raw_row_id', outcomes=none, columns=none) %}
    {% do config(materialized='rowledger_table', meta={'rowledger_gate': true}) if not execute %}
    {% do rowledger._require('gate', {'detail': detail, 'measures': measures}) %}
    {% do rowledger._require('gate', {'source': source}) if outcomes or columns %}
    {% do rowledger._require('gate', {'outcomes': outcomes or columns}) if source is not none %}
    {% set listed = rowledger._given_measures('gate', measures, tolerance) %}
    {% if not execute %}{% do return('') %}{% endif %}

    {% if rowledger._writing() %}
        {% set sources = rowledger._lineage_above(rowledger._nodes()[model.unique_id]) %}
        {% call rowledger._in_utc() %}{% do rowledger._stop_on_hold(this.identifier, rowledger._lineage_holds(this.identifier, sources)) %}{% endcall %}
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


{#
    In any model of the user's: it is written only while this entity's verdict is PASS. It gives no SQL.
    A view would show the held Silver all the same, so a model that says nothing of how it is built becomes a table.
#}
{% macro passed(entity) %}
    {% if not execute %}
        {% do ref('rowledger_checked_' ~ entity) %}
        {% do config(materialized='table') if model.config.materialized == 'view' and not modules.re.search('materialized|is_incremental', model.raw_code) %}
    {% elif flags.WHICH in ('build', 'run', 'snapshot') and model.resource_type != 'unit_test' and not rowledger._is_empty_or_sample_run() %}
        {% if model.config.materialized == 'view' %}
            {% do exceptions.raise_compiler_error(model.original_file_path ~ ' is a view, which would show the figures of ' ~ entity
                ~ ' while it is held. Make it a table.') %}
        {% endif %}
        {% call rowledger._in_utc() %}{% do rowledger._stop_on_hold(model.name ~ ', which reads ' ~ entity ~ ',', rowledger._holds(entity)) %}{% endcall %}
    {% endif %}
    {% do return('') %}
{% endmacro %}
