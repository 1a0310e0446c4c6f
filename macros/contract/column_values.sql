{# A `min`, a `max` or one of `values` as exact text, from whatever YAML made of it. It must fit the column's type. #}
{% macro _read_value(place, column, value) %}
    {% if column.type == 'boolean' %}
        {% do return(rowledger._expect_flag(place, {'true': true, 'false': false}.get(value | string, value)) | lower) %}
    {% elif column.type in ('integer', 'decimal') %}
        {% do return(rowledger._read_number(place, column, value)) %}
    {% elif column.type != 'text' %}
        {% do return(rowledger._read_moment(place, column, value)) %}
    {% endif %}
    {% if not rowledger._expect_text(place, value) or value != value.strip(' \t\r\n\u00a0\u202f') %}
        {% do rowledger._refuse(place, "'" ~ value ~ "' can never match: values are trimmed first, and an empty one passes. Remove it or its outer spaces.") %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{% macro _read_number(place, column, value) %}
    {% set found = modules.re.fullmatch('(?:(-)|[+])?(?=[.]?[0-9])([0-9]*)(?:[.]([0-9]*))?(?:e([+-][0-9]{1,3}))?', value | string) %}
    {% if not found %}
        {% do rowledger._refuse(place, "'" ~ value ~ "' is no plain number. Write digits only, with a point for decimals, as in -1250.5.") %}
    {% endif %}
    {% set sign, whole, fraction, exponent = found.groups('') %}
    {% if value is float and (whole ~ fraction).strip('0') | length > 15 %}
        {% do rowledger._refuse(place, 'YAML keeps only 15 digits of ' ~ value ~ ': quote it.') %}
    {% endif %}
    {% set zeros = '0' * (exponent | int | abs) %}
    {% set digits, point = zeros ~ whole ~ fraction ~ zeros, (zeros ~ whole) | length + exponent | int %}
    {% set whole, fraction = digits[:point].lstrip('0'), digits[point:].rstrip('0') %}
    {% set text = (sign if whole or fraction else '') ~ (whole or '0') ~ ('.' ~ fraction if fraction else '') %}
    {% if fraction | length > (column.scale or 0)
        or (whole | length > column.precision - column.scale if column.type == 'decimal' else not (-(2 ** 63) <= text | int < 2 ** 63)) %}
        {% do rowledger._refuse(place, text ~ ' does not fit ' ~ ('integer' if column.type == 'integer' else column.sql_type) ~ '. Change it, or widen the type.') %}
    {% endif %}
    {% do return(text) %}
{% endmacro %}


{# A date as YYYY-MM-DD, or a timestamp as YYYY-MM-DDTHH:MM:SS[.ffffff][+HH:MM]. #}
{% macro _read_moment(place, column, value) %}
    {% set found = modules.re.fullmatch('(?!0000)([0-9]{4})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])' ~ ('' if column.type == 'date' else
        '(?:[T ](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,6})?)?(?:Z|[+-](?:0[0-9]|1[0-4]):[0-5][0-9])?)?'), value | string) %}
    {% set year, month, day = found.groups() | map('int') if found else (1, 1, 1) %}
    {% if not found or (modules.datetime.date(year, month, 1) + modules.datetime.timedelta(day - 1)).month != month %}
        {% do rowledger._refuse(place, "'" ~ value ~ "' is no " ~ column.type ~ '. Write it as 2025-10-27'
            ~ (', 2025-10-27 08:30:00 or 2025-10-27T08:30:00Z.' if column.type == 'timestamp' else '.')) %}
    {% endif %}
    {% do return(value | string if column.type == 'date' else modules.datetime.datetime.fromisoformat(value | string).isoformat()) %}
{% endmacro %}


{# Whether one value that _read_value gave is above another. A timestamp with an offset and one without are not compared. #}
{% macro _is_above(column, first, second) %}
    {% set keys = [] %}
    {% for text in (first, second) %}
        {% set whole, _, fraction = text.partition('.') %}
        {% do keys.append((whole ~ fraction.ljust(38, '0')) | int if column.type in ('integer', 'decimal') else modules.datetime.datetime.fromisoformat(text)) %}
    {% endfor %}
    {% do return((column.type != 'timestamp' or (keys[0].tzinfo is none) == (keys[1].tzinfo is none)) and keys[0] > keys[1]) %}
{% endmacro %}
