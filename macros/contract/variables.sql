{# The value of a var() or env_var() that stands for a number in a contract's SQL. Anything but a number is refused. #}
{% macro _constant(value) %}
    {% if not rowledger._groups('\\s*(?i:[-+]?[0-9]*[.]?[0-9]+|true|false)\\s*', value | string) %}
        {% do exceptions.raise_compiler_error("A variable gives '" ~ value
            ~ "' where a contract had a plain number. Mend the variable, or run: rowledger sync") %}
    {% endif %}
    {% do return('(' ~ value ~ ')' if (value | string | trim).startswith('-') else value | string | trim) %}
{% endmacro %}


{# The value of a variable for a setting such as keep_days or hold_above. #}
{% macro _number(value) %}
    {% set found = rowledger._groups('([0-9]+)([.][0-9]+)?( ?%)?', value | string) %}
    {% if not found %}
        {% do exceptions.raise_compiler_error("A variable gives '" ~ value ~ "' where a contract needs a number, 0 or more. Mend the variable.") %}
    {% endif %}
    {% set amount = (found[1] ~ found[2]) | float if found[2] else found[1] | int %}
    {% do return((amount / 100) | round(12) if found[3] else amount) %}
{% endmacro %}


{# A string of a contract's SQL that holds a variable, given what stands between its quotes. #}
{% macro _quoted(text) %}
    {% do return(rowledger.literal((text | string).replace("''", "'"))) %}
{% endmacro %}
