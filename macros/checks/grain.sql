{#
    Lines of `summary` that are missing, extra, split or unequal when `detail` is summed at the grain.
    `measures` is a list of {name, sql}.
#}
{% macro _grain_faults(summary, detail, grain, measures, tolerance) %}
{% set names, keys = rowledger._columns(grain), rowledger._each('grain_{n}', grain) %}
{% set types = rowledger._types_of(measures | map(attribute='sql') | list, detail) %}
{% set problem = '_problem' if 'problem' in grain else 'problem' %}
with
expected as (
    select
        {% for name in names %}
        {{ name }} as grain_{{ loop.index }},
        {% endfor %}
        {% for measure in measures %}
        {{ measure.sql ~ ('\n       ' if '--' in measure.sql else '') }} as measure_{{ loop.index }},
        {% endfor %}
        count(*) as record_count
    from {{ detail }}
    {{ 'group by ' ~ names | join(', ') if names }}
),
reported as (
    select
        {% for name in names %}
        {{ name }} as grain_{{ loop.index }},
        {% endfor %}
        {% for measure in measures %}
        {{ adapter.quote(measure.name) }} as measure_{{ loop.index }},
        {% endfor %}
        count(*) over ({{ 'partition by ' ~ names | join(', ') if names }}) as line_count
    from {{ summary }}
),
compared as (
    select
        {% for name in names %}
        coalesce(expected.grain_{{ loop.index }}, reported.grain_{{ loop.index }}) as {{ name }},
        {% endfor %}
        {% for measure in measures %}
        expected.measure_{{ loop.index }} as {{ adapter.quote('expected_' ~ measure.name) }},
        reported.measure_{{ loop.index }} as {{ adapter.quote('found_' ~ measure.name) }},
        {% endfor %}
        case
            when reported.line_count is null then 'missing'
            when expected.record_count is null then 'extra'
            when reported.line_count > 1 then 'split'
            {% for measure in measures %}
            when {{ rowledger._measure_differs('expected.measure_' ~ loop.index, 'reported.measure_' ~ loop.index, types[loop.index0],
                tolerance.get(measure.name)) }} then 'unequal'
            {% endfor %}
        end as {{ problem }}
    from expected
    full outer join reported on {{ rowledger._null_safe_equal(keys, 'expected', 'reported') }}
)
select * from compared where {{ problem }} is not null
{% endmacro %}


{# A floating-point sum depends on the order of its terms, so it is compared to 12 digits. All other types are exact. #}
{% macro _measure_differs(expected, found, type, tolerance) %}
    {% set allowed = tolerance or ('abs(' ~ expected ~ ') * 1e-12' if rowledger._is_float(type) else none) %}
    {% set differs = '(' ~ expected ~ ' is distinct from ' ~ found ~ ')' %}
    {% do return(differs if allowed is none else differs ~ ' and not coalesce(abs(' ~ expected ~ ' - ' ~ found ~ ') <= ' ~ allowed ~ ', false)') %}
{% endmacro %}


{# A hand-written check's `measures` and `tolerance` arguments, checked. #}
{% macro _given_measures(check, measures, tolerance) %}
    {% set listed, where = [], 'rowledger.' ~ check ~ ': ' %}
    {% for key, given in {'measures': measures, 'tolerance': tolerance or {} }.items() if given is not mapping %}
        {% do exceptions.raise_compiler_error(where ~ key ~ ': write this as `name: value` lines.') %}
    {% endfor %}
    {% for name, sql in measures.items() %}
        {% do listed.append({'name': name, 'sql': sql | string}) %}
    {% endfor %}
    {% for name, amount in (tolerance or {}).items() %}
        {% if name not in measures %}
            {% do exceptions.raise_compiler_error(where ~ "tolerance: unknown measure '" ~ name ~ "'. " ~ rowledger._nearest(name, measures)) %}
        {% elif amount is not number or amount is boolean or not (0 <= amount and amount < 10 ** 15) %}
            {% do exceptions.raise_compiler_error(where ~ 'tolerance.' ~ name ~ ": write a number, 0 or more, not '" ~ amount ~ "'.") %}
        {% endif %}
    {% endfor %}
    {% do return(listed) %}
{% endmacro %}
