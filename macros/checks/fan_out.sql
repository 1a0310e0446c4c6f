{# Parents that did not produce the number of children that they should, and children with no parent. #}
{% macro _fan_out_faults(parents, id, children, parent_id, expected) %}
{% set id, parent_id = rowledger._column(id), rowledger._column(parent_id) %}
with
due as (
    select
        {{ id }} as id,
        count(*) as parent_count,
        max(
            {{ expected if expected is number or (expected | string).isdigit() else rowledger._column(expected) }}
        ) as expected
    from {{ parents }}
    group by {{ id }}
),
produced as (
    select {{ parent_id }} as id, count(*) as found from {{ children }} group by {{ parent_id }}
),
compared as (
    select
        coalesce(due.id, produced.id) as {{ id }},
        case
            when coalesce(due.id, produced.id) is null then 'null_id'
            when due.parent_count is null then 'no_parent'
            when due.parent_count > 1 then 'reused'
            when due.expected is null then 'no_expectation'
            when coalesce(produced.found, 0) < due.expected then 'too_few'
            when coalesce(produced.found, 0) > due.expected then 'too_many'
        end as problem,
        due.expected,
        coalesce(produced.found, 0) as found
    from due
    full outer join produced on due.id is not distinct from produced.id
)
select * from compared where problem is not null
{% endmacro %}
