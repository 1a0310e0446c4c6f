{#
    A finding, as the build prints it, rowledger_checks stores it and the commands read it:
    {name, level, about, failing_rows, first_rows, message, cure}. One with no failing row has no message and no cure.
    `found` is a list of rows, SQL that gives them, or what `_query_result` gave.
#}
{% macro _as_finding(entity, name, found) %}
    {% set entry, result = rowledger._entry(name), rowledger._as_result(found) %}
    {% set finding = dict(result, name=name, level=entry.level, about=entry.about, message=none, cure=none) %}
    {% if result.failing_rows %}
        {% do finding.update({'message': rowledger._message(entry, result), 'cure': rowledger._cure(entry, entity, result.first_rows[0])}) %}
    {% endif %}
    {% do return(finding) %}
{% endmacro %}


{% macro _as_result(found) %}
    {% if found is string %}{% do return(rowledger._query_result(found)) %}{% endif %}
    {% do return(found if found is mapping else {'failing_rows': found | length, 'first_rows': found[:20]}) %}
{% endmacro %}


{# How many rows a query gives, and the first of them with their values as text. #}
{% macro _query_result(sql) %}
    {% set rows = rowledger._rows('select *, count(*) over () as _failing from (\n' ~ sql ~ '\n) as offending order by 1 limit 20') %}
    {% set first_rows = [] %}
    {% for row in rows %}
        {% do first_rows.append({}) %}
        {% for name, value in row.items() if name != '_failing' %}
            {% do first_rows[-1].update({name: none if value is none else rowledger._value_text(value)}) %}
        {% endfor %}
    {% endfor %}
    {% do return({'failing_rows': rows[0]['_failing'] | int if rows else 0, 'first_rows': first_rows}) %}
{% endmacro %}


{# Each value as a row with that one column. #}
{% macro _as_rows(column, values) %}
    {% set rows = [] %}
    {% for value in values %}
        {% do rows.append({column: value}) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{# A row has its own `message`. A row of a check's own query has none, and is shown by its values. #}
{% macro _row_text(row) %}
    {% set cells = [] %}
    {% for name, value in row.items() %}
        {% do cells.append(name ~ '=' ~ ('NULL' if value is none else value)) %}
    {% endfor %}
    {% do return(row.message if rowledger._is_worded(row) else cells | join('  ')) %}
{% endmacro %}


{# Whether a row has rowledger's own `message`. A user's column may have that name too, but such rows also have `problem`. #}
{% macro _is_worded(row) %}
    {% do return('message' in row and 'problem' not in row) %}
{% endmacro %}


{% macro _message(entry, result) %}
    {% set lines = [] if rowledger._is_worded(result.first_rows[0]) else [entry.means.replace('`', '')] %}
    {% do lines.extend(rowledger._map(rowledger._row_text, result.first_rows[:10])) %}
    {% do lines.append('and ' ~ (result.failing_rows - 10) ~ ' more') if result.failing_rows > 10 %}
    {% do return(rowledger._printable(lines | join('\n'))) %}
{% endmacro %}


{# The entry's cure, with each placeholder filled from the row and quoted for a shell. A line is left out if the row lacks a value for it. #}
{% macro _cure(entry, entity, row) %}
    {% set values, lines, placeholders = {'ENTITY': entity}, [], rowledger._catalogue().placeholders %}
    {% for placeholder, column in placeholders.items() if row.get(column) %}
        {% set text = row[column] | string %}
        {% do values.update({placeholder: text if rowledger._groups('[\\w.:+-]+', text) else "'" ~ text.replace("'", "'\\''") ~ "'"}) %}
    {% endfor %}
    {% for line in entry.cure %}
        {% set parts, filled = modules.re.split('([A-Z]+)', line.replace('`', '')), [] %}
        {% for part in parts %}
            {% do filled.append(values.get(part, part)) %}
        {% endfor %}
        {% set unfilled = parts | select('in', placeholders) | reject('in', values) | list %}
        {% do lines.append(filled | join) if not unfilled %}
    {% endfor %}
    {% do return(rowledger._printable(lines | join('\n'))) %}
{% endmacro %}


{% macro _finding_text(finding) %}
    {% do return((finding.name ~ ': ' ~ finding.message ~ '\n' ~ finding.cure) | indent(4)) %}
{% endmacro %}
