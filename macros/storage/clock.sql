{#
    The time that a build records: the machine's, unless an earlier build recorded a later one. After a build with the
    clock a day fast, the next goes on from there, so that runs and copied rows keep their order.
#}
{% macro _build_time(moment=none) %}
    {% set clock = rowledger._invocation_cache('clock') %}
    {% if 'ahead' not in clock %}
        {% set selects = [] %}
        {% for table, column in {'rowledger_progress': 'written_at', 'rowledger_runs': 'finished_at'}.items() %}
            {% set relation = rowledger._relation(table) %}
            {% set latest = rowledger._instant_text('max(' ~ column ~ ')') %}
            {% do selects.append('select ' ~ latest ~ ' as latest from ' ~ relation) if rowledger._exists(relation) %}
        {% endfor %}
        {% set leads = [0] %}
        {% for row in (rowledger._rows(selects | join(' union all ')) if selects else []) if row.latest %}
            {% do leads.append(rowledger._micros(row.latest) - rowledger._micros(run_started_at or rowledger._now()) + 1) %}
        {% endfor %}
        {% do clock.setdefault('ahead', leads | max) %}
    {% endif %}
    {% do return(rowledger._utc(moment or rowledger._now(), later=clock.ahead)) %}
{% endmacro %}


{% macro _build_start() %}
    {% do return(rowledger._build_time(run_started_at)) %}
{% endmacro %}
