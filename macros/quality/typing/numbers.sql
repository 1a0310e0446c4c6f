{# Reads an integer or a decimal: a frame of signs and currency around a figure, then the figure's marks. #}
{% macro _add_number_steps(steps, column, settings) %}
    {% set text, awkward, mark = rowledger._helper('text', column), rowledger._helper('awkward', column), rowledger._helper('mark', column) %}
    {% set sign, figure = rowledger._helper('sign', column), rowledger._helper('figure', column) %}
    {% set digits, ambiguous = rowledger._helper('digits', column), rowledger._helper('ambiguous', column) %}
    {% set figure_pattern = "[.,]?[0-9](?:[0-9., ']*[0-9])?(?:[.,]\\z)?" %}
    {% set currencies = '[$£€¥₹₩₽₺₪₫₴₦₱฿₡₲₵₸₼₾￥￡＄]' %}

    {% set plain = rowledger._matches(text, '-?[0-9]{1,18}' ~ ('(?:[.][0-9]{1,' ~ column.scale ~ '})?' if column.scale else '')) %}
    {% if column.scale %}
        {% set plain = plain ~ ' and (coalesce(' ~ mark ~ ", '.') = '.' or " ~ text ~ " not like '%.%')" %}
    {% endif %}
    {% set sifted -%}
        case
            when {{ plain }} then null
            else replace(replace({{ rowledger._replaced(rowledger._replaced(text, '[\\xa0\\x{2009}\\x{202f}]', ' '), currencies, '¤') }}, '−', '-'), '’', {{ rowledger.literal("'") }})
        end
    {%- endset %}
    {% set frame = 'replace(' ~ rowledger._replaced(awkward, figure_pattern, '0') ~ ", ' ', '')" %}
    {% set signed -%}
        case
            when {{ awkward }} is null then null
            when {{ frame }}
                in ('0', '¤0', '0¤', '+0', '+¤0', '¤+0', '+0¤') then ''
            when {{ frame }}
                in ('-0', '-¤0', '¤-0', '-0¤', '0-', '¤0-', '0¤-', '0-¤', '(0)', '(¤0)', '(0¤)', '¤(0)', '(0)¤') then '-'
        end
    {%- endset %}
    {% set two_ways -%}
        case
            when {{ sign }} is null or {{ mark }} in ('.', ',') then false
            else {{ rowledger._matches(figure, '[1-9][0-9]{0,2}[.,][0-9]{3}') }} and ({{ mark }} is not null or {{ figure }} like '%,%')
        end
    {%- endset %}
    {% set grouped = "(?:[0-9]*|[1-9][0-9]{0,2}(?:(?:[G][0-9]{3}){1,12}|(?: [0-9]{3}){1,12}|(?:'[0-9]{3}){1,12})" %}
    {% set unmarked -%}
        case
            when {{ sign }} is null then null
            when ({{ mark }} is distinct from ',')
                and {{ rowledger._matches(figure, grouped.replace('[G]', ',') ~ '|[1-9][0-9]?(?:,[0-9]{2}){1,18},[0-9]{3})(?:[.][0-9]*)?') }}
                then '0' || translate({{ figure }}, {{ rowledger.literal("., '") }}, '.')
            when ({{ mark }} is distinct from '.')
                and {{ rowledger._matches(figure, grouped.replace('G', '.') ~ ')(?:,[0-9]*)?') }}
                then '0' || translate({{ figure }}, {{ rowledger.literal(",. '") }}, '.')
        end
    {%- endset %}
    {% set typed -%}
        case
            when {{ awkward }} is null then try_cast({{ text }} as {{ column.sql_type }})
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
    {% do steps.sifted.update({awkward: sifted}) %}
    {% do steps.split.update({sign: signed, figure: 'regexp_extract(' ~ awkward ~ ', ' ~ rowledger.literal(figure_pattern) ~ ', 0)'}) %}
    {% do steps.standardised.update({digits: unmarked, ambiguous: two_ways}) %}
    {% do steps.typed.update({adapter.quote(column.name): typed}) %}
{% endmacro %}


{# A cell that was a typed number in its file has a point, whatever the contract or the file's other cells say. #}
{% macro _decimal_mark(column, settings) %}
    {% set mark = rowledger.literal(settings.decimal_mark) if settings.decimal_mark else '_decimal_mark' %}
    {% set native = [] %}
    {% for header in column.headers if settings.decimal_mark != '.' %}
        {% do native.append('contains(_native, ' ~ rowledger.literal(',' ~ header ~ ',') ~ ')') %}
    {% endfor %}
    {% do return('case when ' ~ native | join(' or ') ~ " then '.' else " ~ mark ~ ' end' if native else mark) %}
{% endmacro %}


{# Digits that are cut at the scale: those with only zeros beyond it or, for half_even, a tie after an even digit. #}
{% macro _cut_pattern(column) %}
    {% if not column.rounding %}
        {% do return('[0-9]+(?:[.][0-9]{0,' ~ (column.scale or 0) ~ '}0*)?') %}
    {% endif %}
    {% do return('[0-9]+[.][0-9]{' ~ (column.scale - 1) ~ '}[02468]50*' if column.scale else '[0-9]*[02468][.]50*') %}
{% endmacro %}


{# Casts the digits up to `places` after the point. Both engines round a place too many away from zero. #}
{% macro _cast_digits(sign, digits, column, places) %}
    {% set kept = sign ~ ' || nullif(regexp_extract(' ~ digits ~ ", '^0*([0-9]{1,38}(?:[.][0-9]{0," ~ places ~ "}|$))', 1), '')" %}
    {% if column.type == 'integer' %}
        {% do return('try_cast(try_cast(' ~ kept ~ ' as decimal(19,0)) as bigint)') %}
    {% endif %}
    {% do return('try_cast(' ~ kept ~ ' as ' ~ column.sql_type ~ ')') %}
{% endmacro %}
