{# A struct, from {field: SQL}. #}
{% macro _struct(fields) %}
    {% do return(adapter.dispatch('struct_of', 'rowledger')(fields)) %}
{% endmacro %}

{% macro default__struct_of(fields) -%}
    struct_pack({% for name, sql in fields.items() %}{{ name }} := {{ sql }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro databricks__struct_of(fields) -%}
    named_struct({% for name, sql in fields.items() %}'{{ name }}', {{ sql }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}


{# A query for the objects of a JSON array, with these keys as text columns. #}
{% macro _rows_of_json(json, keys) %}
    {% do return(adapter.dispatch('rows_of_json', 'rowledger')(json, keys)) %}
{% endmacro %}

{% macro default__rows_of_json(json, keys) %}
    {% do return('select unnest(from_json(' ~ json ~ ", '" ~ tojson([dict.fromkeys(keys, 'varchar')]) ~ "'), recursive := true)") %}
{% endmacro %}

{% macro databricks__rows_of_json(json, keys) %}
    {% do return('select inline(from_json(' ~ json ~ ", 'array<struct<" ~ keys | join(': string, ') ~ ": string>>'))") %}
{% endmacro %}


{% macro _has_json_keys(json) %}
    {% do return('coalesce(' ~ rowledger._dialect('join_words', rowledger._dialect('json_keys', json)) ~ ", '') <> ''") %}
{% endmacro %}
