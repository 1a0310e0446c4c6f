{# How the command line reads the warehouse: runs the macro `_ask_<question>` and prints what it returns as one line of JSON. #}
{% macro answer(question, arguments={}) %}
    {% do print('rowledger-answer:' ~ tojson(rowledger['_ask_' ~ question](**arguments))) %}
{% endmacro %}


{# The result of a query as mappings that JSON can hold: whole numbers, booleans and NULL stay, all else becomes text. #}
{% macro _plain_rows(sql) %}
    {% set rows = rowledger._rows(sql) %}
    {% for row in rows %}
        {% for name, value in row.items() if not (value is none or value is string or value is integer or value is boolean) %}
            {% do row.update({name: '{:f}'.format(value) if value is number else value.isoformat() if value.isoformat is defined else value | string}) %}
        {% endfor %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}
