{# Which family an engine's type is of, or `other`. Commands ask this too, through `SqlType`. #}
{% macro _type_family(type) %}
    {% for family, pattern in {
        'text': 'varchar.*|string.*',
        'integer': 'u?(tiny|small|big|huge)?int(eger)?|long',
        'decimal': '(decimal|numeric)[\\d(),]*',
        'float': 'double(precision)?|float[48]?|real',
        'date': 'date',
        'timestamp': '(timestamp|datetime)[\\w()]*',
        'boolean': 'boolean',
    }.items() if not type.endswith('[]') and modules.re.search('^(?:' ~ pattern ~ ')$', type | lower | replace(' ', '')) %}
        {% do return(family) %}
    {% endfor %}
    {% do return('other') %}
{% endmacro %}


{% macro _is_float(type) %}
    {% do return(rowledger._type_family(type) == 'float') %}
{% endmacro %}


{% macro _is_exact_number(type) %}
    {% do return(rowledger._type_family(type) in ('integer', 'decimal')) %}
{% endmacro %}
