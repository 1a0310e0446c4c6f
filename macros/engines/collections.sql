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


{# How many keys a JSON object has; NULL or 0 for anything else. #}
{% macro _json_key_count(json) %}
    {% do return(adapter.dispatch('json_key_count', 'rowledger')(json)) %}
{% endmacro %}

{% macro default__json_key_count(json) %}{% do return('len(try(json_keys(' ~ json ~ ')))') %}{% endmacro %}

{% macro databricks__json_key_count(json) %}{% do return('array_size(json_object_keys(' ~ json ~ '))') %}{% endmacro %}
