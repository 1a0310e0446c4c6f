{# The rules that a column's options imply, in the order of reasons: {name, fails, acceptable}.
   `fails` reads the `typed` step and is never NULL. A value with no type cannot be accepted by a decision. #}
{% macro _column_rules(column) %}
    {% set name, text = adapter.quote(column.name), rowledger._helper('text', column) %}
    {% set ambiguous = rowledger._helper('ambiguous', column) if column.type not in ('text', 'boolean') and not column.formats %}

    {% set outside, unexpected = [], [] %}
    {% for bound, beyond in (('min', ' < '), ('max', ' > ')) if column[bound] is not none %}
        {% do outside.append(name ~ beyond ~ (rowledger._helper(bound, column) if column.type == 'timestamp' else rowledger._typed_literal(column, column[bound]))) %}
    {% endfor %}
    {% if column['values'] %}
        {% set values = [] %}
        {% for value in column['values'] %}
            {% do values.append(rowledger._typed_literal(column, value)) %}
        {% endfor %}
        {% do unexpected.append(name ~ ' not in (' ~ values | join(', ') ~ ')') %}
    {% endif %}
    {% if column.pattern %}
        {% do unexpected.append('not ' ~ rowledger._matches(text, rowledger._compile_pattern(none, column.pattern))) %}
    {% endif %}

    {% set rules = [] %}
    {% for kind, fails in (
        ('missing', column.required and text ~ ' is null'),
        ('invalid', column.type != 'text' and name ~ ' is null and ' ~ text ~ ' is not null' ~ (' and not ' ~ ambiguous if ambiguous else '')),
        ('ambiguous', ambiguous),
        ('out_of_range', outside and name ~ ' is not null and (' ~ outside | join(' or ') ~ ')'),
        ('unexpected', unexpected and name ~ ' is not null and (' ~ unexpected | join(' or ') ~ ')'),
    ) if fails %}
        {% do rules.append({'name': kind ~ '_' ~ column.name, 'fails': '(' ~ fails ~ ')', 'acceptable': kind not in ('invalid', 'ambiguous')}) %}
    {% endfor %}
    {% do return(rules) %}
{% endmacro %}


{% macro _typed_literal(column, value) %}
    {% if column.type == 'text' %}
        {% do return(rowledger.literal(value)) %}
    {% elif column.type == 'decimal' %}
        {% do return("cast('" ~ value ~ "' as " ~ column.sql_type ~ ')') %}
    {% endif %}
    {% do return("date '" ~ value ~ "'" if column.type == 'date' else value) %}
{% endmacro %}
