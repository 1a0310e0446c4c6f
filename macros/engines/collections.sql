{# A struct, from {field: SQL}. #}
{% macro _struct(fields) %}
    {% set parts = rowledger._each_row(rowledger._engine().sql.field, fields.items()) %}
    {% do return(rowledger._dialect('struct', parts | join(', '))) %}
{% endmacro %}


{#
    Queries that together give these rows of text. An engine reads one long JSON text much sooner than a list of values.
    Databricks takes 16 MiB in a statement, and a character of that text may take four bytes there.
#}
{% macro _queries_for(rows, columns) %}
    {% set parts, part, queries = [[]], namespace(size=0), [] %}
    {% for row in rows %}
        {% set text = tojson(row) %}
        {% if part.size + text | length > 2000000 %}
            {% do parts.append([]) %}
            {% set part.size = 0 %}
        {% endif %}
        {% do parts[-1].append(text) %}
        {% set part.size = part.size + text | length %}
    {% endfor %}
    {% set fields = rowledger._each(rowledger._engine().sql.json_field, columns) | join(', ') %}
    {% for texts in parts %}
        {% do queries.append(rowledger._dialect('json_rows', rowledger.literal('[' ~ texts | join(',') ~ ']'), fields)) %}
    {% endfor %}
    {% do return(queries) %}
{% endmacro %}


{% macro _has_json_keys(json) %}
    {% do return('coalesce(' ~ rowledger._dialect('join_words', rowledger._dialect('json_keys', json)) ~ ", '') <> ''") %}
{% endmacro %}
