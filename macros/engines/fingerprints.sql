{# A quick 64-bit hash of several values. It differs between engines and may between their versions. #}
{% macro _hash(expressions) %}
    {% do return(adapter.dispatch('hash_values', 'rowledger')(expressions)) %}
{% endmacro %}

{# The last value enters DuckDB's hash by a plain xor; hashing again keeps sums of hashes from cancelling. #}
{% macro default__hash_values(expressions) %}
    {% do return('hash(' ~ expressions[0] ~ ')' if expressions | length == 1 else 'hash(hash(' ~ expressions | join(', ') ~ '))') %}
{% endmacro %}

{# xxhash64 passes over a NULL, so (NULL, 'a') would equal ('a', NULL). #}
{% macro databricks__hash_values(expressions) %}
    {% set parts = [] %}
    {% for expression in expressions %}
        {% do parts.append(expression ~ ', isnull(' ~ expression ~ ')') %}
    {% endfor %}
    {% do return('xxhash64(' ~ parts | join(', ') ~ ')') %}
{% endmacro %}


{# The exact sum of hashes, as text; '0' for no rows. #}
{% macro _sum_of_hashes(hash, only=none) %}
    {% set term = adapter.dispatch('summable', 'rowledger')(hash) %}
    {% do return('cast(coalesce(sum(' ~ term ~ ')' ~ (' filter (where ' ~ only ~ ')' if only else '') ~ ', 0) as string)') %}
{% endmacro %}

{% macro default__summable(hash) %}{% do return(hash) %}{% endmacro %}

{% macro databricks__summable(hash) %}{% do return('cast(' ~ hash ~ ' as decimal(28, 0))') %}{% endmacro %}


{# Hex digits, at most 15, as a bigint. #}
{% macro _from_hex(digits) %}
    {% do return(adapter.dispatch('from_hex', 'rowledger')(digits)) %}
{% endmacro %}

{% macro default__from_hex(digits) %}{% do return("cast('0x' || " ~ digits ~ ' as bigint)') %}{% endmacro %}

{% macro databricks__from_hex(digits) %}{% do return('cast(conv(' ~ digits ~ ', 16, 10) as bigint)') %}{% endmacro %}
