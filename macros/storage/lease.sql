{#
    One build at a time, on an engine with no lock of its own. A build first adds its claim to rowledger_progress and
    then looks for others, so of two that start together at least one sees the other. A claim lapses when its build has
    been silent for rowledger_lease_minutes, or when a later build names it in rowledger_take_over.
#}
{% macro _take_lease() %}
    {% if rowledger._engine().locks_out_builds %}{% do return(none) %}{% endif %}
    {% set minutes = var('rowledger_lease_minutes', 120) %}
    {% set lapse = rowledger._utc(rowledger._now(), later=(minutes | float * -60000000) | int) %}
    {% do rowledger._append_progress({'lease': {'step': 0, 'state': {} } }) %}
    {% set claims %}
select run_id, max(written_at) < {{ rowledger._instant_literal(lapse) }} as lapsed
from {{ rowledger._relation('rowledger_progress') }}
where run_id <> '{{ invocation_id }}' and run_id not in ({{ rowledger._ended_builds() }})
group by run_id
having bool_or(subject = 'lease' and step = 0)
    {% endset %}
    {% for claim in rowledger._rows(claims) %}
        {% if claim.lapsed or claim.run_id == var('rowledger_take_over', none) %}
            {% do rowledger._release_lease(claim.run_id) %}
        {% else %}
            {% do rowledger._release_lease(invocation_id) %}
            {% do exceptions.raise_compiler_error(
                'Another build (' ~ claim.run_id ~ ') is writing these tables, and two cannot run at once. Wait until it ends. If it was killed, '
                ~ 'its claim lapses after ' ~ minutes ~ " minutes, or at once with --vars '{rowledger_take_over: " ~ claim.run_id ~ "}'"
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Called before each write, so that a build whose claim was ended by another writes no more. #}
{% macro _hold_lease() %}
    {% if not rowledger._engine().locks_out_builds and rowledger._rows(
        'select run_id from (' ~ rowledger._ended_builds() ~ ") as ended where run_id = '" ~ invocation_id ~ "'"
    ) %}
        {% do exceptions.raise_compiler_error('Another build took over from this one, so it writes no more. Run it again when that one has ended.') %}
    {% endif %}
{% endmacro %}


{% macro _release_lease(run_id) %}
    {% do rowledger._append_progress({'lease': {'step': 1, 'state': {'ends': run_id} } }) if not rowledger._engine().locks_out_builds %}
{% endmacro %}


{% macro _ended_builds() -%}
    select {{ rowledger._dialect('json_text', 'state', 'ends') }} as run_id from {{ rowledger._relation('rowledger_progress') }}
        where subject = 'lease' and step = 1
{%- endmacro %}
