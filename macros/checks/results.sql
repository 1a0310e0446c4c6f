{# How many rows a query gives, and the first of them with their values as text. #}
{% macro _query_result(sql) %}
    {% set rows = rowledger._rows('select *, count(*) over () as _failing from (\n' ~ sql ~ '\n) as offending order by 1 limit 20') %}
    {% set sample = [] %}
    {% for row in rows %}
        {% do sample.append({}) %}
        {% for name, value in row.items() if name != '_failing' %}
            {% do sample[-1].update({name: none if value is none else value | string}) %}
        {% endfor %}
    {% endfor %}
    {% do return({'failing': rows[0]['_failing'] | int if rows else 0, 'sample': sample}) %}
{% endmacro %}


{% macro _listed_result(label, values) %}
    {% set sample = [] %}
    {% for value in values[:20] %}
        {% do sample.append({label: value}) %}
    {% endfor %}
    {% do return({'failing': values | length, 'sample': sample}) %}
{% endmacro %}


{# The result of a check whose rows each carry a `message`, which is what a build prints. #}
{% macro _worded_result(check, rows) %}
    {% set lines = rows[:10] | map(attribute='message') | list + (['and ' ~ (rows | length - 10) ~ ' more'] if rows | length > 10 else []) %}
    {% do return({'failing': rows | length, 'sample': rows[:20], 'said': check ~ ': ' ~ lines | join('\n    ')}) %}
{% endmacro %}


{# A failure in words, with its first rows. #}
{% macro _told(failure, rows=5) %}
    {% set lines = [failure.name ~ ': ' ~ failure.failing ~ (' row. ' if failure.failing == 1 else ' rows. ') ~ failure.cure] %}
    {% for row in failure.sample[:rows] %}
        {% set cells = [] %}
        {% for name, value in row.items() %}
            {% do cells.append(name ~ '=' ~ ('NULL' if value is none else value)) %}
        {% endfor %}
        {% do lines.append('    ' ~ cells | join('  ')) %}
    {% endfor %}
    {% do return(rowledger._printable(lines | join('\n'))) %}
{% endmacro %}
