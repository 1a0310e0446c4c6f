{# The words of a text with single spaces, as an array; an empty one for the empty text. #}
{% macro _words(text) %}
    {% do return(adapter.dispatch('words', 'rowledger')(text)) %}
{% endmacro %}

{% macro default__words(text) %}
    {% do return('case when ' ~ text ~ " = '' then cast([] as string[]) else string_split(" ~ text ~ ", ' ') end") %}
{% endmacro %}

{% macro databricks__words(text) %}
    {% do return('array_remove(split(' ~ text ~ ", ' '), '')") %}
{% endmacro %}


{# An array of words as one text. #}
{% macro _joined(array) %}
    {% do return(adapter.dispatch('joined', 'rowledger')(array)) %}
{% endmacro %}

{% macro default__joined(array) %}{% do return('array_to_string(' ~ array ~ ", ' ')") %}{% endmacro %}

{% macro databricks__joined(array) %}{% do return('array_join(' ~ array ~ ", ' ')") %}{% endmacro %}


{# In a select list: one row for each element of the array. #}
{% macro _each(array) %}
    {% do return(adapter.dispatch('each', 'rowledger')(array)) %}
{% endmacro %}

{% macro default__each(array) %}{% do return('unnest(' ~ array ~ ')') %}{% endmacro %}

{% macro databricks__each(array) %}{% do return('explode(' ~ array ~ ')') %}{% endmacro %}


{% macro _array(items) %}
    {% do return(adapter.dispatch('array_of', 'rowledger')(items | join(', '))) %}
{% endmacro %}

{% macro default__array_of(items) %}{% do return('[' ~ items ~ ']') %}{% endmacro %}

{% macro databricks__array_of(items) %}{% do return('array(' ~ items ~ ')') %}{% endmacro %}


{# The element at a place, from 1. #}
{% macro _element(array, place) %}
    {% do return(adapter.dispatch('element_of', 'rowledger')(array, place)) %}
{% endmacro %}

{% macro default__element_of(array, place) %}{% do return(array ~ '[' ~ place ~ ']') %}{% endmacro %}

{% macro databricks__element_of(array, place) %}{% do return(array ~ '[' ~ (place - 1) ~ ']') %}{% endmacro %}


{# The array of what `body` gives for each element, for which `name` stands. #}
{% macro _mapped(array, name, body) %}
    {% do return(adapter.dispatch('mapped', 'rowledger')(array, name, body)) %}
{% endmacro %}

{% macro default__mapped(array, name, body) %}{% do return('list_transform(' ~ array ~ ', lambda ' ~ name ~ ': ' ~ body ~ ')') %}{% endmacro %}

{% macro databricks__mapped(array, name, body) %}{% do return('transform(' ~ array ~ ', ' ~ name ~ ' -> ' ~ body ~ ')') %}{% endmacro %}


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


{# The text under one key of a JSON object; NULL if the key is absent or the JSON is broken. #}
{% macro _json_text(json, key) %}
    {% do return(adapter.dispatch('json_text', 'rowledger')(json, key)) %}
{% endmacro %}

{% macro default__json_text(json, key) %}
    {% do return('try(json_extract_string(' ~ json ~ ', \'$."' ~ key ~ '"\'))') %}
{% endmacro %}

{% macro databricks__json_text(json, key) %}
    {% do return('get_json_object(' ~ json ~ ', ' ~ rowledger.literal("$['" ~ key ~ "']") ~ ')') %}
{% endmacro %}


{# The elements of the array under one key of a JSON object, as an array of JSON texts; NULL or empty for anything else. #}
{% macro _json_elements(json, key) %}
    {% do return(adapter.dispatch('json_elements', 'rowledger')(json, key)) %}
{% endmacro %}

{% macro default__json_elements(json, key) %}{% do return('try(json_extract_string(' ~ json ~ ", '$." ~ key ~ "[*]'))") %}{% endmacro %}

{% macro databricks__json_elements(json, key) %}{% do return('from_json(get_json_object(' ~ json ~ ", '$." ~ key ~ "'), 'array<string>')") %}{% endmacro %}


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


{# The keys of a JSON object, as an array; NULL or empty for anything else. #}
{% macro _json_keys(json) %}
    {% do return(adapter.dispatch('json_keys', 'rowledger')(json)) %}
{% endmacro %}

{% macro default__json_keys(json) %}{% do return('try(json_keys(' ~ json ~ '))') %}{% endmacro %}

{% macro databricks__json_keys(json) %}{% do return('json_object_keys(' ~ json ~ ')') %}{% endmacro %}


{# As `_json_text`, where the key is SQL too. #}
{% macro _json_text_under(json, key) %}
    {% do return(adapter.dispatch('json_text_under', 'rowledger')(json, key)) %}
{% endmacro %}

{% macro default__json_text_under(json, key) %}{% do return('try(json_extract_string(' ~ json ~ ', \'$."\' || ' ~ key ~ ' || \'"\'))') %}{% endmacro %}

{% macro databricks__json_text_under(json, key) %}{% do return('try_element_at(from_json(' ~ json ~ ", 'map<string, string>'), " ~ key ~ ')') %}{% endmacro %}


{% macro _has_json_keys(json) %}
    {% do return('coalesce(' ~ rowledger._joined(rowledger._json_keys(json)) ~ ", '') <> ''") %}
{% endmacro %}


{% macro _no_words() %}
    {% do return(adapter.dispatch('no_words', 'rowledger')()) %}
{% endmacro %}

{% macro default__no_words() %}{% do return('cast([] as string[])') %}{% endmacro %}

{% macro databricks__no_words() %}{% do return('cast(array() as array<string>)') %}{% endmacro %}
