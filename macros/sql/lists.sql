{# Jinja has no comprehension. `_each('{0} as value_{n}', ['a', 'b'])` gives ['a as value_1', 'b as value_2']. #}
{% macro _each(template, items) %}
    {% set texts = [] %}
    {% for item in items %}
        {% do texts.append(template.format(item, *varargs, n=loop.index)) %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{# The same for pairs. `_each_pair('{1} as {0}', {'kg': 'sum(net)'}.items())` gives ['sum(net) as kg']. #}
{% macro _each_pair(template, pairs) %}
    {% set texts = [] %}
    {% for first, second in pairs %}
        {% do texts.append(template.format(first, second)) %}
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
