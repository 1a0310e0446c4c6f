{# Jinja has no comprehension. `_each('{0} as value_{n}', ['a', 'b'])` gives ['a as value_1', 'b as value_2']. #}
{% macro _each(template, items) %}
    {% do return(rowledger._each_row(template, items | batch(1), varargs)) %}
{% endmacro %}


{#
    The same for rows of values. `_each_row('{1} as {0}', {'kg': 'sum(net)'}.items())` gives ['sum(net) as kg'].
    It does not use `str.format`, since dbt 2 would also fill a {1} that stands in a value.
#}
{% macro _each_row(template, rows, shared=[]) %}
    {% set parts, texts = modules.re.split('[{]([0-9n])[}]', template), [] %}
    {% for row in rows %}
        {% set values, number = row | list + shared | list, loop.index %}
        {% set text %}{% for part in parts %}{{ part if loop.index is odd else number if part == 'n' else values[part | int] }}{% endfor %}{% endset %}
        {% do texts.append(text) %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{# A macro applied to each item, as in `_map(rowledger.literal, names)`. Any further arguments are passed after the item. #}
{% macro _map(function, items) %}
    {% set results = [] %}
    {% for item in items %}
        {% do results.append(function(item, *varargs)) %}
    {% endfor %}
    {% do return(results) %}
{% endmacro %}


{# Rows as a mapping, by the value of one of their columns. #}
{% macro _by(column, rows) %}
    {% do return(dict(zip(rows | map(attribute=column) | list, rows))) %}
{% endmacro %}


{# Rows in the order of several columns, given as 'arrived_at batch_id'. #}
{% macro _sorted(rows, columns) %}
    {% set sorted = namespace(rows=rows) %}
    {% for column in columns.split() | reverse %}
        {% set sorted.rows = sorted.rows | sort(attribute=column, case_sensitive=true) %}
    {% endfor %}
    {% do return(sorted.rows) %}
{% endmacro %}
