{# Whether the whole text matches a regular expression. #}
{% macro _matches(text, pattern) %}
    {% do return(rowledger._dialect('matches', text, rowledger.literal(rowledger._dialect('whole_pattern', pattern)))) %}
{% endmacro %}


{# Text with every match replaced. `$1` to `$9` in the replacement stand for groups. #}
{% macro _replaced(text, pattern, replacement) %}
    {% do return(adapter.dispatch('replaced', 'rowledger')(text, pattern, replacement)) %}
{% endmacro %}

{% macro default__replaced(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ rowledger.default__literal(pattern) }}, '{{ replacement.replace('$', '\\') }}', 'g')
{%- endmacro %}

{% macro databricks__replaced(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ rowledger.databricks__literal(pattern) }}, '{{ replacement }}')
{%- endmacro %}


{# `body`, in which `name` stands for `value`. #}
{% macro _let(name, value, body) %}
    {% do return(rowledger._dialect('element', rowledger._dialect('transform', rowledger._dialect('array', value), name, body), 1)) %}
{% endmacro %}

{# Items of a select list, from {name: expression}, that a later filter cannot take apart.
   Both engines push a filter down by copying into it the SQL of every column that it reads, step after step,
   so that its size and cost multiply. Neither does that past the unnesting of an array, here of one element. #}
{% macro _computed_once(expressions) %}
    {% do return(adapter.dispatch('computed_once', 'rowledger')(expressions)) %}
{% endmacro %}

{% macro default__computed_once(expressions) -%}
    {%- for name, expression in expressions.items() -%}
        unnest([{{ expression }}]) as {{ name }}{{ ',\n        ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{% macro databricks__computed_once(expressions) -%}
        inline(array(struct(
        {{ expressions.values() | join(',\n        ') }}
        ))) as ({{ expressions | join(', ') }})
{%- endmacro %}
