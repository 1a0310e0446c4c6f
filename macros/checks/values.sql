{# One row for each value of `kept` that is not the one under the same id in `source`, and for each id that is not there. #}
{% macro _changed_values(kept, source, id, columns) %}
{% set id = rowledger._column(id) %}
{% set names = rowledger._columns(columns) %}
{% set kept_types, source_types = rowledger._types_of(names, kept), rowledger._types_of(names, source) %}
{% set differences = [] %}
{% for name in names %}
    {% do differences.append(rowledger._value_differs('kept.value_' ~ loop.index, kept_types[loop.index0], 'came.value_' ~ loop.index,
        source_types[loop.index0])) %}
{% endfor %}
with
{% for alias, relation in [('kept', kept), ('came', source)] %}
{{ alias }} as (
    select {{ id }} as id, true as present{% for name in names %}, {{ name }} as value_{{ loop.index }}{% endfor %}
    from {{ relation }}
),
{% endfor %}
changed as (
    select
        kept.id,
        {% for name in names %}
        {{ differences[loop.index0] }} as differs_{{ loop.index }},
        cast(came.value_{{ loop.index }} as string) as expected_{{ loop.index }},
        cast(kept.value_{{ loop.index }} as string) as found_{{ loop.index }},
        {% endfor %}
        came.present
    from kept
    left join came on kept.id is not distinct from came.id
    where
        came.present is null
        {% for difference in differences %}
        or {{ difference }}
        {% endfor %}
)
select id as {{ id if rowledger._groups('[\\w"`]+', id) else 'id' }}, '(not in the source)' as column_name,
    cast(null as string) as expected, cast(null as string) as found
from changed
where present is null
{% for column in columns %}
union all
select id, {{ rowledger.literal(column) }} as column_name, expected_{{ loop.index }}, found_{{ loop.index }} from changed
    where present and differs_{{ loop.index }}
{% endfor %}
{% endmacro %}


{# Where one side is text and the other is not, the text is read without rounding: '12.5' is not 13. #}
{% macro _value_differs(left, left_type, right, right_type) %}
    {% set left_is_text, right_is_text = rowledger._type_family(left_type) == 'text', rowledger._type_family(right_type) == 'text' %}
    {% if left_is_text == right_is_text or left_type.endswith('[]') or right_type.endswith('[]') %}
        {% do return('(' ~ left ~ ' is distinct from ' ~ right ~ ')') %}
    {% endif %}
    {% set text, typed, type = (left, right, right_type) if left_is_text else (right, left, left_type) %}
    {% set exact = 'decimal(38, 18)' if rowledger._is_exact_number(type) else type %}
    {% set read = 'coalesce(try_cast(' ~ text ~ ' as ' ~ exact ~ ') = try_cast(' ~ typed ~ ' as ' ~ exact ~ '), try_cast(' ~ text ~ ' as '
        ~ type ~ ') = ' ~ typed ~ ')' %}
    {% do return('not coalesce(' ~ read ~ ', ' ~ typed ~ " is null and coalesce(trim(" ~ text ~ "), '') = '')") %}
{% endmacro %}
