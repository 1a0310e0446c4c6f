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
    {% do return('xxhash64(' ~ rowledger._each('{0}, isnull({0})', expressions) | join(', ') ~ ')') %}
{% endmacro %}


{# The exact sum of hashes, as text; '0' for no rows. #}
{% macro _sum_of_hashes(hash, only=none) %}
    {% set term = rowledger._dialect('summable', hash) %}
    {% do return('cast(coalesce(sum(' ~ term ~ ')' ~ (' filter (where ' ~ only ~ ')' if only else '') ~ ', 0) as string)') %}
{% endmacro %}


{# The same for the first 60 bits of MD5 digests. Unlike a hash, that sum is equal on every engine. #}
{% macro _sum_of_digests(digest, only=none) %}
    {% do return(rowledger._sum_of_hashes(rowledger._dialect('from_hex', 'substr(' ~ digest ~ ', 1, 15)'), only)) %}
{% endmacro %}


{#
    A contract's columns, ready to be hashed. Both engines hash a decimal's digits without its point, so 1200 would equal
    12.00, and DuckDB folds a number of 128 bits so that 0 equals -1. Any value that may be such a number goes in as text.
#}
{% macro _hashable(contract, names, table=none) %}
    {% set values, derived = [], contract.derived | map(attribute='name') | list %}
    {% for name in names %}
        {% set value = rowledger._names([name], table)[0] %}
        {% set wide = name in derived or (contract.column.get(name, {}).get('precision') or 0) > 18 %}
        {% do values.append('cast(' ~ value ~ ' as string)' if wide else value) %}
    {% endfor %}
    {% do return(values) %}
{% endmacro %}


{# SQL that gives another text when the engine's hash function changes. Editing it voids the hashes that guard Bronze. #}
{% macro _hash_probe() %}
    {% do return('cast(' ~ rowledger._hash([
        "'row'", "'a text that is too long to be kept inline'", 'cast(1 as bigint)', 'cast(1.5 as decimal(9, 2))', 'cast(1.5 as decimal(38, 2))',
        'cast(1.5 as double)', "date '2000-01-01'", rowledger._instant("'2000-01-01'"), 'true', 'cast(null as string)',
        rowledger._dialect('split_words', "'a b'"),
    ]) ~ ' as string)') %}
{% endmacro %}
