{#
    The steps that a generated stg_<entity> lists, inside `rowledger.routed`. Their arguments are only for the reader.
    The compiled contract is what runs, and `_expect_unedited` stops the build if either was changed after `sync`.
#}
{% macro typed(run, columns) %}
    {% do return(rowledger._typing_steps(run.columns, run.contract.settings, 'delivered')) %}
{% endmacro %}


{% macro dated(run, by, time_zone, starts_at=none) %}
    {% do return(rowledger._dated_step(run)) %}
{% endmacro %}


{% macro related(run, references={}, lookups={}) %}
    {% do return(rowledger._related_step(run)) %}
{% endmacro %}


{% macro derived(run, columns) %}
    {% do return(rowledger._derived_steps(run)) %}
{% endmacro %}


{% macro tagged(run, exclude={}, delete_when=none, rules={}, business_rules={}, warnings={}, total_lines='quarantine') %}
    {% do return(rowledger._tagging_steps(run)) %}
{% endmacro %}


{% macro first_of_each_key(run, key, ignoring=[]) %}
    {% do return(rowledger._deciding_steps(run)) %}
{% endmacro %}


{% macro latest_of_each_key(run, key, by, ignoring=[]) %}
    {% do return(rowledger._deciding_steps(run)) %}
{% endmacro %}


{% macro latest_extract(run, key, within=[], ignoring=[]) %}
    {% do return(rowledger._deciding_steps(run)) %}
{% endmacro %}


{% macro each_line_once(run, replays, ignoring=[]) %}
    {% do return(rowledger._deciding_steps(run)) %}
{% endmacro %}
