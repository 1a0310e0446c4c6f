{# Checks one entry of `columns`, a type or a mapping of options, and gives it its defaults. #}
{% macro _read_column(place, name, written) %}
    {% set options = written if written is mapping else {'type': written} %}
    {% set column = rowledger._read_type(rowledger._within(place, 'type') if written is mapping else place, options) %}
    {% do column.update({
        'name': name, 'required': false, 'description': none, 'aliases': [], 'min': none, 'max': none,
        'values': none, 'pattern': none, 'rounding': none, 'formats': [], 'references': none,
    }) %}
    {% set suits = {
        'min': ['integer', 'decimal', 'date', 'timestamp'],
        'max': ['integer', 'decimal', 'date', 'timestamp'],
        'values': ['text', 'integer', 'decimal', 'date', 'boolean'],
        'rounding': ['integer', 'decimal', 'timestamp'],
        'formats': ['date', 'timestamp'],
    } %}
    {% for option, value in options.items() if option != 'type' %}
        {% do rowledger._expect_one_of(place, option,
            ['type', 'required', 'description', 'aliases', 'min', 'max', 'values', 'pattern', 'references', 'rounding', 'formats'], 'option') %}
        {% set here = rowledger._within(place, option) %}
        {% if option in suits and column.type not in suits[option] %}
            {% do rowledger._refuse(here, 'this is for the types ' ~ suits[option] | join(', ') ~ ', not ' ~ column.type ~ '. Remove it, or change the type.') %}
        {% endif %}
        {% do column.update({option: rowledger._read_option(here, column, option, value)}) %}
    {% endfor %}
    {% if column.min is not none and column.max is not none and rowledger._is_above(column, column.min, column.max) %}
        {% do rowledger._refuse(rowledger._within(place, 'min'), 'min ' ~ column.min ~ ' is above max ' ~ column.max ~ ', so no value could pass. Swap or correct them.') %}
    {% endif %}
    {% do return(column) %}
{% endmacro %}


{% macro _read_type(place, options) %}
    {% set type = options.get('type') %}
    {% set types = ['text', 'integer', 'decimal(p,s)', 'date', 'timestamp', 'boolean'] %}
    {% if type is none %}
        {% for key in options if key is string and key | lower in ('typ', 'tpye', 'types', 'data_type', 'datatype') %}
            {% do rowledger._refuse(place, "unknown option '" ~ key ~ "'. Did you mean 'type'?") %}
        {% endfor %}
        {% do rowledger._refuse(place, 'give this column a type: ' ~ types | join(', ') ~ '.') %}
    {% endif %}
    {% do rowledger._expect_text(place, type) %}
    {% if type in ('text', 'integer', 'date', 'timestamp', 'boolean') %}
        {% set sql_type = rowledger.instant_type() if type == 'timestamp' else {'text': 'string', 'integer': 'bigint'}.get(type, type) %}
        {% do return({'type': type, 'precision': none, 'scale': none, 'sql_type': sql_type}) %}
    {% endif %}

    {% set size = modules.re.fullmatch('decimal *\\( *([0-9]+) *, *([0-9]+) *\\)', type) %}
    {% if size %}
        {% set precision, scale = size.groups() | map('int') %}
        {% if not (1 <= precision <= 38 and scale <= precision) %}
            {% do rowledger._refuse(place, 'in decimal(p,s), p counts all digits, from 1 to 38, and s those after the point, at most p. Write decimal(18,2), for example.') %}
        {% endif %}
        {% do return({'type': 'decimal', 'precision': precision, 'scale': scale, 'sql_type': 'decimal(' ~ precision ~ ',' ~ scale ~ ')'}) %}
    {% elif modules.re.fullmatch('decimal *\\( *[0-9]+', type) %}
        {% do rowledger._refuse(place, 'YAML split this type at its comma: quote it, as in {type: "' ~ type ~ ',2)"}.') %}
    {% endif %}

    {% set meant = {
        'string': 'text', 'str': 'text', 'varchar': 'text', 'char': 'text', 'bigint': 'integer', 'long': 'integer',
        'datetime': 'timestamp', 'decimal': 'decimal(18,2)', 'numeric': 'decimal(18,2)', 'number': 'decimal(18,2)',
        'float': 'decimal(18,2)', 'double': 'decimal(18,2)', 'money': 'decimal(18,2)',
    }.get(type.split('(')[0] | lower | trim) %}
    {% do rowledger._refuse(place, "unknown type '" ~ type ~ "'. " ~ ("Did you mean '" ~ meant ~ "'?" if meant else rowledger._nearest(type, types))) %}
{% endmacro %}


{% macro _read_option(place, column, option, value) %}
    {% if option == 'references' %}
        {% do return(value) %}
    {% elif option == 'required' %}
        {% do return(rowledger._expect_flag(place, value)) %}
    {% elif option == 'rounding' %}
        {% do return(rowledger._expect_one_of(place, value, ['half_up', 'half_even'], 'rounding')) %}
    {% elif option in ('min', 'max') %}
        {% do return(rowledger._read_value(place, column, value)) %}
    {% elif option in ('description', 'pattern') %}
        {% do rowledger._expect_text(place, value) %}
        {% do rowledger._compile_pattern(place, value) if option == 'pattern' %}
        {% do return(value) %}
    {% elif option == 'aliases' %}
        {% do return(rowledger._expect_texts(place, value)) %}
    {% elif value == [] %}
        {% do rowledger._refuse(place, 'this list is empty. Fill it or remove it.') %}
    {% endif %}

    {% set texts = [] %}
    {% for item in (value if value is sequence and value is not string and value is not mapping else [value]) %}
        {% if option == 'formats' %}
            {% do rowledger._compile_format(place, rowledger._expect_text(place, item)) %}
        {% endif %}
        {% do texts.append(item if option == 'formats' else rowledger._read_value(place, column, item)) %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{% macro _check_time_zone(place, name) %}
    {% do rowledger._expect_text(place, name) %}
    {% if name not in modules.pytz.all_timezones_set %}
        {% do rowledger._refuse(place, "unknown time zone '" ~ name ~ "'. "
            ~ rowledger._nearest(name, modules.pytz.common_timezones).split(' Known: ')[0] ~ ' Write an IANA name, such as America/Chicago.') %}
    {% endif %}
    {% do return(name) %}
{% endmacro %}
