{# Ids that did not arrive exactly once and end in exactly one outcome, with the count in each. #}
{% macro _one_outcome_faults(arrived, id, outcomes) %}
{% set id = rowledger._column(id) %}
with
occurrences as {{ rowledger._dialect('not_materialized') }}(
    select {{ id }} as id, 0 as place from {{ arrived }}
    {% for outcome in outcomes %}
    union all
    select {{ id }} as id, {{ loop.index }} as place from {{ outcome }}
    {% endfor %}
),
suspects as (
    select id
    from occurrences
    group by id
    having id is null or sum(case when place = 0 then 1 else 4294967296 end) <> 4294967297
),
counted as (
    select
        id,
        {% for outcome in outcomes %}
        count(case when place = {{ loop.index }} then 1 end) as in_{{ loop.index }},
        {% endfor %}
        count(case when place = 0 then 1 end) as arrived,
        count(case when place > 0 then 1 end) as placed
    from occurrences
    where exists (select 1 from suspects where suspects.id is not distinct from occurrences.id)
    group by id
)
select
    id as {{ id if rowledger._groups('[\\w"`]+', id) else 'id' }},
    case
        when id is null then 'null_id'
        when arrived = 0 then 'unknown'
        when arrived > 1 then 'reused'
        when placed = 0 then 'lost'
        else 'doubled'
    end as problem,
    arrived,
    placed,
    concat_ws(
        ', ',
        {% for outcome in outcomes %}
        case when in_{{ loop.index }} > 0 then {{ rowledger.literal(rowledger._label(outcome, loop.index)) }} end{{ ',' if not loop.last }}
        {% endfor %}
    ) as found_in
from counted
{% endmacro %}


{# One row, if the outcomes' counts do not add up to what arrived. #}
{% macro _row_count_faults(arrived, outcomes) %}
with
counted as (
    select
        (select count(*) from {{ arrived }}) as arrived,
        {% for outcome in outcomes %}
        {{ '+ ' if not loop.first }}(select count(*) from {{ outcome }}){{ ' as placed' if loop.last }}
        {% endfor %}
)
select arrived, placed, placed - arrived as difference from counted where arrived <> placed
{% endmacro %}
