{#
    The steps that a generated stg_<entity> lists, inside `rowledger.routed`. Each gives its CTEs for what the model passes
    it. `rowledger sync` writes those arguments from the contract, so one that the contract does not have stops the build.
#}
{% macro typed(run, columns) %}
    {% set listed = [] %}
    {% for column in run.columns if columns.get(column.name) in (column.type, column.sql_type) %}
        {% do listed.append(column) %}
    {% endfor %}
    {% do rowledger._expect_unedited(run.contract, listed | length == columns | length == run.columns | length) %}
    {% do return(rowledger._typing_steps(listed, run.contract.settings, 'delivered')) %}
{% endmacro %}


{% macro dated(run, by, time_zone, starts_at=none) %}
    {% do return(rowledger._dated_step(rowledger._given(run, business_day=by, time_zone=time_zone, day_starts_at=starts_at))) %}
{% endmacro %}


{% macro related(run, references={}, lookups={}) %}
    {% set contract, found = run.contract, {} %}
    {% for reference in contract.references %}
        {% do found.update({reference.column: reference.to ~ '.' ~ reference.parent_column}) %}
    {% endfor %}
    {% do rowledger._expect_unedited(contract, references == found and lookups | list == contract.lookups | list) %}
    {% for name, lookup in contract.lookups.items() %}
        {% do rowledger._expect_unedited(contract, (lookups[name].to, lookups[name].by) == (lookup.to, lookup.by)) %}
        {% do rowledger._as_listed(contract, lookup.measures, lookups[name].get('measures', {})) %}
        {% for key, term in (lookup.as_of or {}).items() %}
            {% do rowledger._expect_unedited(contract, lookups[name].get('as_of', {}).get(key) == (term.name if term is mapping else term)) %}
        {% endfor %}
    {% endfor %}
    {% do return(rowledger._related_step(run)) %}
{% endmacro %}


{% macro derived(run, columns) %}
    {% do return(rowledger._derived_steps(rowledger._given(run, derived=rowledger._as_listed(run.contract, run.contract.derived, columns)))) %}
{% endmacro %}


{% macro tagged(run, exclude={}, delete_when=none, rules={}, business_rules={}, warnings={}, total_lines='quarantine') %}
    {% set contract = run.contract %}
    {% do rowledger._expect_unedited(contract, delete_when == (contract.deletion.written if contract.deletion else none)) %}
    {% do return(rowledger._tagging_steps(rowledger._given(
        run,
        total_lines=total_lines,
        exclude=rowledger._as_listed(contract, contract.exclude, exclude),
        structural=rowledger._as_listed(contract, contract.structural, rules),
        business_rules=rowledger._as_listed(contract, contract.business_rules, business_rules),
        warnings=rowledger._as_listed(contract, contract.warnings, warnings),
    ))) %}
{% endmacro %}


{% macro first_of_each_key(run, key, ignoring=[]) %}
    {% do return(rowledger._deduplicated(run, ignoring, dedup='quarantine', key=key)) %}
{% endmacro %}


{% macro latest_of_each_key(run, key, by, ignoring=[]) %}
    {% do return(rowledger._deduplicated(run, ignoring, dedup='arrival' if by == 'arrival' else 'latest', key=key, sequence=none if by == 'arrival' else by)) %}
{% endmacro %}


{% macro latest_extract(run, key, within=[], ignoring=[]) %}
    {% do return(rowledger._deduplicated(run, ignoring, dedup='extract', key=key, full_extract=dict(run.contract.full_extract or {}, within=within))) %}
{% endmacro %}


{% macro each_line_once(run, replays, ignoring=[]) %}
    {% do return(rowledger._deduplicated(run, ignoring, dedup=replays, key=[])) %}
{% endmacro %}


{% macro _deduplicated(run, ignoring) %}
    {% do return(rowledger._deciding_steps(rowledger._given(run, content=run.contract.column | reject('in', ignoring) | list, **kwargs))) %}
{% endmacro %}


{# The run, once these parts of its contract are known to be what the model says. #}
{% macro _given(run) %}
    {% do rowledger._expect_unedited(run.contract, dict(run.contract, **kwargs) == run.contract) %}
    {% do return(run) %}
{% endmacro %}
