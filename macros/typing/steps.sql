{# CTEs that type each `_raw__<column>` of `source`. The last is `<prefix>typed`.

   Every type adds its expressions to the steps that it needs. A value in the engines' own spelling, or one step from
   it, becomes `_short__<column>` and is only cast. Any other is copied to `_awkward__<column>`, and the steps between work on that copy alone. #}
{% macro _typing_steps(columns, settings, source, prefix='') %}
    {% set purposes = {
        'trimmed': 'Each text without the spaces around it. An empty one is NULL.',
        'nulled': 'A text that the contract lists under null_values is NULL too.',
        'shortened': 'A value in a common spelling, as the engine spells it.',
        'sifted': 'Any other is copied, to be taken apart.',
        'split': 'Such a number is split into its sign and figure, and such a date into its day and time.',
        'parsed': 'The year, month, day and time, in that order.',
        'standardised': 'The plain digits of a number, and the ISO text of a date.',
        'clocked': 'Whether a date reads two ways, and the local clock of a timestamp with no offset.',
        'zoned': 'That clock as an instant.',
        'unrounded': 'The instant cut to whole microseconds.',
        'typed': 'Each column as its type, or NULL if its text does not fit.',
    } %}
    {% set steps = {} %}
    {% for step in purposes %}
        {% do steps.update({step: {} }) %}
    {% endfor %}
    {% set null_values = rowledger.literals(settings.null_values | map('trim', rowledger._spellings().trimmed) | list) if settings.null_values %}
    {% for column in columns %}
        {% set name, text = adapter.quote(column.name), rowledger._helper('text', column) %}
        {% set trimmed = rowledger._trimmed(rowledger._helper('raw', column)) %}
        {% if null_values %}
            {% set cell = rowledger._helper('trimmed', column) %}
            {% do steps.trimmed.update({cell: trimmed}) %}
            {% set trimmed = 'case when ' ~ cell ~ ' not in (' ~ null_values ~ ') then ' ~ cell ~ ' end' %}
        {% endif %}
        {% do steps['nulled' if null_values else 'trimmed'].update({text: trimmed}) %}
        {% if column.type == 'text' %}
            {% do steps.typed.update({name: text}) %}
        {% elif column.type == 'boolean' %}
            {% do steps.typed.update({name: rowledger._boolean(text)}) %}
        {% elif column.type in ('integer', 'decimal') %}
            {% do rowledger._add_number_steps(steps, column, settings) %}
        {% else %}
            {% do rowledger._add_date_steps(steps, column, settings) %}
        {% endif %}
    {% endfor %}

    {% set sql = namespace(text='', source=source) %}
    {% for step, expressions in steps.items() if expressions or step == 'typed' %}
        {% set items = ['*'] %}
        {% for name, expression in expressions.items() if step != 'typed' %}
            {% do items.append(expression ~ ' as ' ~ name) %}
        {% else %}
            {% do items.append(rowledger._computed_once(expressions)) if expressions %}
        {% endfor %}
        {% set sql.text = sql.text ~ '-- ' ~ purposes[step] ~ '\n' ~ prefix ~ step ~ ' as (\n    select\n        ' ~ items | join(',\n        ') ~ '\n    from ' ~ sql.source ~ '\n),\n\n' %}
        {% set sql.source = prefix ~ step %}
    {% endfor %}
    {% do return(sql.text) %}
{% endmacro %}


{# The quoted name of one of a column's working columns. #}
{% macro _helper(role, column) %}
    {% do return(adapter.quote('_' ~ role ~ '__' ~ column.name)) %}
{% endmacro %}


{% macro _boolean(text) -%}
        case
            when lower({{ text }}) in ({{ rowledger.literals(rowledger._spellings().true_words) }}) then true
            when lower({{ text }}) in ({{ rowledger.literals(rowledger._spellings().false_words) }}) then false
        end
{%- endmacro %}


{# The whole text rewritten from the groups of a pattern, or NULL if it does not match. #}
{% macro _rewritten(text, pattern, replacement) %}
    {% do return('nullif(' ~ rowledger._replaced(text, '^' ~ pattern ~ '\\z', replacement) ~ ', ' ~ text ~ ')') %}
{% endmacro %}
