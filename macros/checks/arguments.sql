{# A check's column argument as SQL. A plain name is quoted, so it may be a word of SQL; anything else is an expression. #}
{% macro _column(written) %}
    {% do return(adapter.quote(written) if rowledger._groups('\\w+', written) and written != 'raw_row_id' else written) %}
{% endmacro %}


{# Not `_map`: while dbt parses a generic test, it gives it only the macros that it sees called by name. #}
{% macro _columns(written) %}
    {% set names = [] %}
    {% for column in written %}
        {% do names.append(rowledger._column(column)) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{% macro _label(relation, number) %}
    {% set name = modules.re.search('([^."` ()]+)["`]?$', relation | string) %}
    {% do return(relation.identifier if relation is not string else name[1] if name else 'outcome ' ~ number) %}
{% endmacro %}


{% macro _as_list(value) %}
    {% if value is none %}{% do return([]) %}{% endif %}
    {% do return([value] if value is string or value is mapping or value is not sequence else value | list) %}
{% endmacro %}


{% macro _require(check, arguments) %}
    {% for name, value in arguments.items() if value is none or value is undefined or value in ([], {}) %}
        {% do exceptions.raise_compiler_error('rowledger.' ~ check ~ " needs the argument '" ~ name ~ "'. Add it under `arguments:`.") %}
    {% endfor %}
{% endmacro %}


{# The types of these expressions over a relation, in order. While dbt parses there is no connection to ask. #}
{% macro _types_of(expressions, relation) %}
    {% if not execute or flags.WHICH in ('compile', 'generate') %}{% do return(['unknown'] * expressions | length) %}{% endif %}
    {% set selected = rowledger._each('{0}\n as value_{n}', expressions) %}
    {% do return(rowledger._describe('select ' ~ selected | join(', ') ~ ' from ' ~ relation).values() | list) %}
{% endmacro %}
