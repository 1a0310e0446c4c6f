{# A struct, from {field: SQL}. #}
{% macro _struct(fields) %}
    {% set parts = rowledger._each_pair(rowledger._engine().sql.field, fields.items()) %}
    {% do return(rowledger._dialect('struct', parts | join(', '))) %}
{% endmacro %}


{# A query for the objects of a JSON array, with these keys as text columns. #}
{% macro _rows_of_json(json, keys) %}
    {% set fields = rowledger._each(rowledger._engine().sql.json_field, keys) %}
    {% do return(rowledger._dialect('json_rows', json, fields | join(', '))) %}
{% endmacro %}


{% macro _has_json_keys(json) %}
    {% do return('coalesce(' ~ rowledger._dialect('join_words', rowledger._dialect('json_keys', json)) ~ ", '') <> ''") %}
{% endmacro %}
