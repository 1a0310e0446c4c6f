{# CTEs that type each `_raw__<column>` of `source`. The last is `<prefix>typed`, with each value, its `_text__` and whether it is `_ambiguous__`. #}
{% macro _typing_steps(columns, settings, source, prefix='') %}
    {% if columns | length > 50 %}{% do return(rowledger._typing_in_lists(columns, settings, source, prefix)) %}{% endif %}
    {% set steps, purposes = rowledger._typing_expressions(columns, settings), rowledger._typing_purposes() %}
    {% for step, expressions in steps.items() if expressions or step == 'typed' %}
        {% if step == 'typed' and expressions %}
            {% set items = [rowledger._computed_once(expressions)] %}
        {% else %}
            {% set items = rowledger._each_row('{1} as {0}', expressions.items()) %}
        {% endif %}
-- {{ purposes[step] }}
{{ prefix }}{{ step }} as (
    select
        {{ rowledger._lines(['*'] + items) }}
    from {{ source if loop.first else prefix ~ loop.previtem[0] }}
),
    {% endfor %}
{% endmacro %}


{#
    The same for a wide table. An engine's time to plan grows with the square of a query's size, so the columns of one
    type go into a list, and each step is written once for all its cells. That runs slower, and so is not for all tables.
#}
{% macro _typing_in_lists(columns, settings, source, prefix) %}
    {% set alike, lists, taken = {}, {}, ['*'] %}
    {% for column in columns %}
        {% do alike.setdefault([column.type, column.sql_type, column.rounding, column.formats] | string, []).append(column) %}
    {% endfor %}
    {% for group in alike.values() %}
        {% set name, cells, any_one = '_cells_' ~ loop.index, [], dict(group[0], headers=['any'], in_list=true) %}
        {% for column in group %}
            {% set native = {'_native': rowledger._is_native(column)} if column.reader == 'number' else {} %}
            {% do cells.append(rowledger._struct(dict(native, _raw=rowledger._working_column('raw', column)))) %}
        {% endfor %}
        {% set fields = {'_native': '_cell._native'} if any_one.reader == 'number' else {} %}
        {% set built = namespace(list=rowledger._dialect('array', cells | join(', ')), fields=fields) %}
        {% for step, expressions in rowledger._typing_expressions([any_one], settings).items() if expressions %}
            {% set made = {} %}
            {% for helper, sql in expressions.items() %}
                {% do made.update({'_value' if step == 'typed' else helper.removeprefix('_cell.'): sql}) %}
            {% endfor %}
            {% set built.list = rowledger._dialect('transform', built.list, '_cell', rowledger._struct(dict(built.fields, **made))) %}
            {% for field in made %}
                {% do built.fields.update({field: '_cell.' ~ field}) %}
            {% endfor %}
        {% endfor %}
        {% do lists.update({name: built.list}) %}
        {% for column in group %}
            {% set cell = rowledger._dialect('element', name, loop.index) %}
            {% do taken.extend([cell ~ '._value as ' ~ adapter.quote(column.name), cell ~ '._text as ' ~ rowledger._working_column('text', column)]) %}
            {% do taken.append(cell ~ '._ambiguous as ' ~ rowledger._working_column('ambiguous', column)) if '_ambiguous' in built.fields %}
        {% endfor %}
    {% endfor %}
-- The columns of each type as a list of cells, each read as that type.
{{ prefix }}listed as (
    select
        *,
        {{ rowledger._computed_once(lists) }}
    from {{ source }}
),

-- {{ rowledger._typing_purposes().typed }}
{{ prefix }}typed as (
    select
        {{ rowledger._lines(taken) }}
    from {{ prefix }}listed
),

{% endmacro %}


{% macro _typing_purposes() %}
    {% do return({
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
    }) %}
{% endmacro %}


{#
    For each step, {working column: SQL}. A type adds only to the steps that it needs.
    A value in a common spelling, such as 12.50, becomes `_short__<column>` and is only cast. Any other, such as
    (1 250,00 €), is copied to `_awkward__<column>`, and the slower steps work on that copy alone.
#}
{% macro _typing_expressions(columns, settings) %}
    {% set steps = {} %}
    {% for step in rowledger._typing_purposes() %}
        {% do steps.update({step: {} }) %}
    {% endfor %}
    {% set null_values = rowledger.literals(settings.null_values | map('trim', rowledger._spellings().trimmed) | list) if settings.null_values %}
    {% for column in columns %}
        {% set text = rowledger._working_column('text', column) %}
        {% set trimmed = rowledger._dialect('trim', rowledger._working_column('raw', column)) %}
        {% if null_values %}
            {% set cell = rowledger._working_column('trimmed', column) %}
            {% do steps.trimmed.update({cell: trimmed}) %}
            {% set trimmed = 'case when ' ~ cell ~ ' not in (' ~ null_values ~ ') then ' ~ cell ~ ' end' %}
        {% endif %}
        {% do steps['nulled' if null_values else 'trimmed'].update({text: trimmed}) %}
        {% if rowledger['_type_as_' ~ column.reader] is not defined %}
            {% do exceptions.raise_compiler_error('No macro _type_as_' ~ column.reader ~ ' reads the type ' ~ column.type ~ '. Run: rowledger init .') %}
        {% endif %}
        {% do rowledger['_type_as_' ~ column.reader](steps, column, settings) %}
    {% endfor %}
    {% do return(steps) %}
{% endmacro %}


{# The quoted name of one of a column's working columns or, in a list, that field of its cell. #}
{% macro _working_column(role, column) %}
    {% do return('_cell._' ~ role if column.in_list else adapter.quote('_' ~ role ~ '__' ~ column.name)) %}
{% endmacro %}


{# `_working_column` for several roles, which are separated by spaces. #}
{% macro _working_columns(roles, column) %}
    {% do return(rowledger._map(rowledger._working_column, roles.split(), column)) %}
{% endmacro %}


{% macro _type_as_text(steps, column, settings) %}
    {% do steps.typed.update({adapter.quote(column.name): rowledger._working_column('text', column)}) %}
{% endmacro %}


{% macro _type_as_boolean(steps, column, settings) %}
    {% set text = rowledger._working_column('text', column) %}
    {% set typed -%}
        case
            when lower({{ text }}) in ({{ rowledger.literals(rowledger._spellings().true_words) }}) then true
            when lower({{ text }}) in ({{ rowledger.literals(rowledger._spellings().false_words) }}) then false
        end
    {%- endset %}
    {% do steps.typed.update({adapter.quote(column.name): typed}) %}
{% endmacro %}


{% macro _type_as_timestamp(steps, column, settings) %}
    {% do rowledger._type_as_date(steps, column, settings) %}
{% endmacro %}


{# The whole text rewritten from the groups of a pattern. NULL if it does not match, and so also if the result is the text itself. #}
{% macro _rewritten(text, pattern, replacement) %}
    {% do return('nullif(' ~ rowledger._replaced(text, '^' ~ pattern ~ '\\z', replacement) ~ ', ' ~ text ~ ')') %}
{% endmacro %}
