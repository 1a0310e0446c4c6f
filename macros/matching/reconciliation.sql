{# reconciliation_<name>: for each period, the records that were not settled at its end. The periods are those of the first side that has days. #}
{% macro reconciliation(entity, name, theirs) %}
    {% if not execute %}
        {% do config(materialized='view', tags=['rowledger']) %}
        {% do ref('match_' ~ name) %}
        {% do return('') %}
    {% endif %}
    {% set contracts, matched = rowledger._map(rowledger.contract, [entity, theirs]), rowledger._in_view(rowledger._relation('match_' ~ name)) %}
    {% set contract = (contracts | selectattr('business_day') | list or contracts)[0] %}
    {% set closed = (rowledger._closed_days(entity) | list + rowledger._closed_days(theirs) | list) | sort if rowledger._writing() else [] %}
    {% set sql %}
with
{{ rowledger._periods_step(contract, '(select ' ~ rowledger._period_number(contract, 'business_day') ~ ' as _number from ' ~ matched ~ ') as numbered', closed[-1] if closed else none) }}
{{ rowledger._unsettled_steps(matched) }}
select _period as business_period, _side, raw_row_id, business_day, _amount, _age_days, _status, _settled
from unsettled
    {% endset %}
    {% do return(rowledger._tidy(sql)) %}
{% endmacro %}


{#
    After `periods`, ends in `unsettled`: each record of a match at each `_last_day` on which it was an open item, or in transit.
    In `dated`, a record counts from its `_day`, and its pair is whole from `_whole_on`. A record of a side with no business
    day counts from its pair's first day or, with no pair, from the start.
#}
{% macro _unsettled_steps(matched) %}
dated as {{ rowledger._dialect('not_materialized') }}(
    select matched.*, coalesce(business_day, _first_on, date '0001-01-01') as _day, _whole_on
    from {{ matched }} as matched
    left join (
        select _match_id as _pair, min(business_day) as _first_on, max(business_day) as _whole_on from {{ matched }} group by _match_id
    ) as pairs on _match_id = _pair
),
unsettled as (
    {% for status, (chosen, when) in {
        "'in_transit'": ('_whole_on > _day', '_last_day < _whole_on'),
        '_status': (rowledger._is_open_item(), 'coalesce(_last_day >= _whole_on, true)'),
    }.items() %}
    {{ 'union all' if not loop.first }}
    select
        _period, _last_day, _side, raw_row_id, business_day, _amount,
        cast({{ rowledger._dialect('days_since_1970', '_last_day') }} - {{ rowledger._dialect('days_since_1970', 'business_day') }} as int) as _age_days,
        {{ status }} as _status,
        {{ 'cast(null as string)' if loop.first else '_settled' }} as _settled
    from dated
    inner join periods on _day <= _last_day and {{ when }}
    where {{ chosen }}
    {% endfor %}
)
{% endmacro %}
