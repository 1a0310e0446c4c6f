{# A value as text that is the same on both engines and in any session zone, and that typing reads back. #}
{% macro _canonical_text(expression, sql_type) %}
    {% set type, family = sql_type | lower | replace(' ', ''), rowledger._type_family(sql_type) %}
    {% if family == 'float' %}
        {% do return(rowledger._float_text(expression)) %}
    {% elif family in ('timestamp', 'decimal') %}
        {% do return(adapter.dispatch('canonical_text', 'rowledger')('(' ~ expression ~ ')', type)) %}
    {% endif %}
    {% do return('cast(' ~ expression ~ ' as string)') %}
{% endmacro %}

{% macro default__canonical_text(value, type) -%}
    {%- if modules.re.search('\\((\\d+),\\1\\)$', type) -%}
        {#- With no room for a whole digit, DuckDB writes .5 -#}
        regexp_replace(cast({{ value }} as string), '^(-?)[.]', '\10.')
    {%- elif rowledger._type_family(type) == 'decimal' -%}
        cast({{ value }} as string)
    {%- elif type.endswith(('tz', 'withtimezone')) -%}
        case when isfinite({{ value }}) then strftime(make_timestamp(epoch_us({{ value }})), '%Y-%m-%dT%H:%M:%S.%fZ') else cast({{ value }} as string) end
    {%- else -%}
        strftime({{ value }}, '%Y-%m-%dT%H:%M:%S.{{ '%n' if type == 'timestamp_ns' else '%f' }}')
    {%- endif -%}
{%- endmacro %}

{# try_cast writes a decimal with no exponent even where ANSI mode is off. date_format would use the session's zone. #}
{% macro databricks__canonical_text(value, type) -%}
    {%- if rowledger._type_family(type) == 'decimal' -%}
        try_cast({{ value }} as string)
    {%- else -%}
        {%- set zoned = type != 'timestamp_ntz' -%}
        {%- set clock = "timestamp_ntz '1970-01-01 00:00:00' + make_dt_interval(0, 0, 0, unix_micros(" ~ value ~ ') * 0.000001)' if zoned else value -%}
        rpad(replace(cast({{ clock }} as string), ' ', 'T'), 26, if(cast({{ clock }} as string) like '%.%', '0', '.000000')){{ " || 'Z'" if zoned }}
    {%- endif -%}
{%- endmacro %}


{# The engine's shortest digits for a float, written out with no exponent. They are rounded to the 15 that a
   double holds for sure, except from 1e13 to 1e16, where the rest are cents or the end of an id. #}
{% macro _float_text(expression) %}
    {% set digits = "regexp_extract(replace(_shown, '.', ''), '^0*([0-9]*)', 1)" %}
    {% set point -%}
        cast(length({{ digits }}) - length(regexp_extract(_shown, '[.]([0-9]*)', 1)) + coalesce(try_cast(split_part(_shown, 'e', 2) as int), 0) as int)
    {%- endset %}
    {% set rounded = 'case when _point between 14 and 16 then _digits else _digits + 50 - (_digits + 50) % 100 end' %}
    {% set padded = "repeat('0', greatest(-_point, 0)) || lpad(cast(" ~ rounded ~ " as string), 18, '0') || repeat('0', greatest(_point - 17, 0))" %}
    {% set written -%}
        regexp_extract(substr(_padded, 1, greatest(_point, 0) + 1) || '.' || substr(_padded, greatest(_point, 0) + 2), '^0*([0-9]+([.][0-9]*[1-9])?)', 1)
    {%- endset %}
    {% set unsigned = rowledger._let('_shown', 'lower(cast(abs(_float) as string))', rowledger._let('_point', point,
        rowledger._let('_digits', 'try_cast(rpad(' ~ digits ~ ", 17, '0') as bigint)", rowledger._let('_padded', padded, written)))) %}
    {% do return(rowledger._let('_float', expression,
        "case when isnan(_float) then 'NaN' else case when _float < 0 then '-' else '' end"
        ~ " || case when abs(_float) = cast('inf' as double) then 'Infinity' else " ~ unsigned ~ ' end end')) %}
{% endmacro %}


{% macro _instant_text(instant) %}
    {% do return(rowledger._canonical_text(instant, rowledger.instant_type())) %}
{% endmacro %}


{# Each of these columns as canonical text, given a mapping of name to type. #}
{% macro _canonical_texts(columns) %}
    {% set texts = [] %}
    {% for name, type in columns.items() %}
        {% do texts.append(rowledger._canonical_text(rowledger._quoted_name(name), type)) %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{#
    A value as text with no trailing zeros, so that 1.50 equals 1.5. A float keeps seven to ten digits, and so does a
    quotient, which is a float on one engine and a decimal on the other. It is first made a hair larger, so that
    0.4999999999999999 and 0.5, which differ only by the order of a sum, round alike.
#}
{% macro _figure_text(value, type, quotient) %}
    {% if rowledger._is_float(type) or (quotient and rowledger._type_family(type) == 'decimal') %}
        {% set nudged, bands = 'cast(' ~ value ~ " as double) * cast('1.00000000000037' as double)", [] %}
        {% for below, places in [('1e4', 6), ('1e8', 2), ('1e12', -2), ('1e31', -6)] %}
            {% set exact = 'cast(' ~ nudged ~ ' as decimal(38, ' ~ ([places + 6, 0] | max) ~ '))' %}
            {% do bands.append('when abs(' ~ value ~ ') < ' ~ below ~ ' then cast(round(' ~ exact ~ ', ' ~ places ~ ') as decimal(38, 6))') %}
        {% endfor %}
        {% set value, type = 'case ' ~ bands | join(' ') ~ ' end', 'decimal(38,6)' %}
    {% endif %}
    {% set text = rowledger._canonical_text(value, type) %}
    {% do return("regexp_replace(" ~ text ~ ", '[.]?0*$', '')" if rowledger._groups('decimal\\(\\d+, ?[1-9]\\d*\\)', type) else text) %}
{% endmacro %}
