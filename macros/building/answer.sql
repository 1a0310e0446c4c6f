{# Gives the command line this package's macros, all in one context, so that they share what they have read. #}
{% macro answer(question, arguments={}) %}
    {% if question != 'macros' %}
        {% do exceptions.raise_compiler_error(
            'The rowledger command is not of the same version as this dbt package, ' ~ rowledger.version() ~ '. Upgrade rowledger, then run: rowledger init .'
        ) %}
    {% endif %}
    {% do return(rowledger) %}
{% endmacro %}


{# Takes a contract that is compiled but not written to its models, given as the Jinja that they would hold. #}
{% macro _take_unsynced(jinja) %}
    {% do render('{' ~ '{ rowledger._take_contract(' ~ jinja ~ ') }' ~ '}') %}
{% endmacro %}
