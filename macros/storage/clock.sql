{#
    The time that a build records: the machine's, unless an earlier build recorded a later one. After a build with the
    clock a day fast, the next goes on from there, so that runs and copied rows keep their order.
#}
{% macro _build_time(moment=none) %}
    {% set clock = rowledger._invocation_cache('clock') %}
    {% if 'ahead' not in clock %}
        {% set selects = [] %}
        {% for table, column in {'rowledger_progress': 'written_at', 'rowledger_runs': 'finished_at'}.items() if rowledger._exists(rowledger._relation(table)) %}
            {% do selects.append('select ' ~ rowledger._canonical_text('max(' ~ column ~ ')', rowledger.instant_type()) ~ ' as latest from ' ~ rowledger._relation(table)) %}
        {% endfor %}
        {% set leads = [modules.datetime.timedelta(0)] %}
        {% for row in (rowledger._rows(selects | join(' union all ')) if selects else []) if row.latest %}
            {% do leads.append(modules.datetime.datetime.fromisoformat(row.latest) + modules.datetime.timedelta(microseconds=1) - (run_started_at or rowledger._now())) %}
        {% endfor %}
        {% do clock.setdefault('ahead', leads | max) %}
    {% endif %}
    {% do return((moment or rowledger._now()) + clock.ahead) %}
{% endmacro %}


{% macro _build_start() %}
    {% do return(rowledger._build_time(run_started_at)) %}
{% endmacro %}
