{# Reads an integer or a decimal: a frame of signs and currency around a figure, then the figure's marks. #}
{% macro _type_as_number(steps, column, settings) %}
    {% set text, short, awkward, mark = rowledger._working_columns('text short awkward mark', column) %}
    {% set sign, figure, digits, ambiguous = rowledger._working_columns('sign figure digits ambiguous', column) %}
    {% set spellings = rowledger._spellings() %}

    {% set has_point = "coalesce(_decimal_mark, '.') <> ','" if settings.decimal_mark == '.' else 'coalesce(' ~ mark ~ ", '.') = '.'" %}
    {% set plain = rowledger._matches(text, '-?[0-9]{1,18}' ~ ('(?:[.][0-9]{1,' ~ column.scale ~ '})?' if column.scale else '')) %}
    {% if column.scale %}
        {% set plain = plain ~ ' and (' ~ has_point ~ ' or ' ~ text ~ " not like '%.%')" %}
    {% endif %}
    {% set shortened -%}
        case
            when {{ plain }} then {{ text }}
            {%- for point, group, applies in [('.', ',', has_point), (',', '.', mark ~ " = ','")] %}
            when {{ applies }} and {{ rowledger._matches(text, rowledger._usual_amount(column, point, group)) }}
                then replace(replace(trim(both ' £$€' from {{ text }}), '{{ group }}', ''), '{{ point }}', '.')
            {%- endfor %}
        end
    {%- endset %}
    {% set spaced = rowledger._replaced(text, '[' ~ spellings.other_spaces ~ ']', ' ') %}
    {% set sifted -%}
        case
            when {{ short }} is not null then null
            else replace(replace({{ rowledger._replaced(spaced, '[' ~ spellings.currencies ~ ']', '¤') }}, '{{ spellings.minus }}', '-'),
                '{{ spellings.curly_apostrophe }}', {{ rowledger.literal(spellings.apostrophe) }})
        end
    {%- endset %}
    {% set frame = 'replace(' ~ rowledger._replaced(awkward, spellings.figure, '0') ~ ", ' ', '')" %}
    {% set signed -%}
        case
            when {{ awkward }} is null then null
            when {{ frame }}
                in ({{ rowledger.literals(spellings.positive_frames) }}) then ''
            when {{ frame }}
                in ({{ rowledger.literals(spellings.negative_frames) }}) then '-'
        end
    {%- endset %}
    {% if settings.decimal_mark %}
        {% set mark_is_unsure = '_format > 1 and _decimal_mark is not distinct from ' ~ rowledger.literal(',' if settings.decimal_mark == '.' else '.')
            ~ ' and not coalesce(' ~ rowledger._is_native(column) ~ ', false)' %}
    {% else %}
        {% set mark_is_unsure = 'coalesce(' ~ mark ~ " not in ('.', ','), " ~ figure ~ " like '%,%'"
            ~ (' or _format > 1' if (column.scale or 0) < 3 else '') ~ ')' %}
    {% endif %}
    {% set two_ways -%}
        case
            when {{ sign }} is null or not ({{ mark_is_unsure }}) then false
            else {{ rowledger._matches(figure, spellings.reads_two_ways) }}
        end
    {%- endset %}
    {% set unmarked -%}
        case
            when {{ sign }} is null then null
            when ({{ mark }} is distinct from ',')
                and {{ rowledger._matches(figure, spellings.figure_with_point) }}
                then '0' || translate({{ figure }}, {{ rowledger.literal('.,' ~ spellings.gaps) }}, '.')
            when ({{ mark }} is distinct from '.')
                and {{ rowledger._matches(figure, spellings.figure_with_comma) }}
                then '0' || translate({{ figure }}, {{ rowledger.literal(',.' ~ spellings.gaps) }}, '.')
        end
    {%- endset %}
    {% set typed -%}
        case
            when {{ awkward }} is null then try_cast({{ short }} as {{ column.sql_type }})
            when {{ ambiguous }} then null
            {%- if column.rounding != 'half_up' %}
            when {{ rowledger._matches(digits, rowledger._cut_pattern(column)) }}
                then {{ rowledger._cast_digits(sign, digits, column, column.scale or 0) }}
            {%- endif %}
            {%- if column.rounding %}
            else {{ rowledger._cast_digits(sign, digits, column, (column.scale or 0) + 1) }}
            {%- endif %}
        end
    {%- endset %}

    {% do steps.trimmed.update({mark: rowledger._decimal_mark(column, settings)}) %}
    {% do steps.shortened.update({short: shortened}) %}
    {% do steps.sifted.update({awkward: sifted}) %}
    {% do steps.split.update({sign: signed, figure: 'regexp_extract(' ~ awkward ~ ', ' ~ rowledger.literal(spellings.figure) ~ ', 0)'}) %}
    {% do steps.standardised.update({digits: unmarked, ambiguous: two_ways}) %}
    {% do steps.typed.update({adapter.quote(column.name): typed}) %}
{% endmacro %}


{# The pattern of an amount that reads one way and needs no rounding, such as £1,250.00 or 1.250,50 €. Not 1,250 or 1.250. #}
{% macro _usual_amount(column, point, group) %}
    {% set groups, decimals = '[1-9][0-9]{0,2}(?:[' ~ group ~ '][0-9]{3})', '[' ~ point ~ '][0-9]{1,' ~ [column.scale or 0, 2] | min ~ '}' %}
    {% set figure = '(?:[0-9]{1,15}|' ~ groups ~ '{2,4}' ~ ('|(?:[0-9]{1,15}|' ~ groups ~ '{1,4})' ~ decimals if column.scale else '') ~ ')' %}
    {% do return('[£$€]' ~ figure ~ '|-?' ~ figure ~ '(?: ?[£$€])?') %}
{% endmacro %}


{# A cell that was a typed number in its file has a point, whatever the contract or the file's other cells say. #}
{% macro _decimal_mark(column, settings) %}
    {% set mark = rowledger.literal(settings.decimal_mark) if settings.decimal_mark else '_decimal_mark' %}
    {% set has_point = column.headers and settings.decimal_mark != '.' %}
    {% do return('case when ' ~ rowledger._is_native(column) ~ " then '.' else " ~ mark ~ ' end' if has_point else mark) %}
{% endmacro %}


{% macro _is_native(column) %}
    {% if column.in_list %}{% do return('_cell._native') %}{% endif %}
    {% set native = [] %}
    {% for header in column.headers %}
        {% do native.append('contains(_native, ' ~ rowledger.literal(',' ~ header ~ ',') ~ ')') %}
    {% endfor %}
    {% do return(native | join(' or ') or 'false') %}
{% endmacro %}


{# Digits that are cut at the scale: those with only zeros beyond it or, for half_even, a tie after an even digit. #}
{% macro _cut_pattern(column) %}
    {% if not column.rounding %}{% do return('[0-9]+(?:[.][0-9]{0,' ~ (column.scale or 0) ~ '}0*)?') %}{% endif %}
    {% do return('[0-9]+[.][0-9]{' ~ (column.scale - 1) ~ '}[02468]50*' if column.scale else '[0-9]*[02468][.]50*') %}
{% endmacro %}


{# Casts the digits up to `places` after the point. Both engines round a place too many away from zero. #}
{% macro _cast_digits(sign, digits, column, places) %}
    {% set kept = sign ~ ' || nullif(regexp_extract(' ~ digits ~ ", '^0*([0-9]{1,38}(?:[.][0-9]{0," ~ places ~ "}|$))', 1), '')" %}
    {% if not column.sql_type.startswith('decimal') %}
        {% do return('try_cast(try_cast(' ~ kept ~ ' as decimal(19,0)) as ' ~ column.sql_type ~ ')') %}
    {% endif %}
    {% do return('try_cast(' ~ kept ~ ' as ' ~ column.sql_type ~ ')') %}
{% endmacro %}
