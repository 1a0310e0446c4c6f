{#
    A query for the lines of published_<name>. A record that an adjustment has changed stays as it was signed on its own day.
    The day that the change is booked on takes that back, and has the record as it is now.
#}
{% macro _match_summary(match, run_id=none) %}
{% set part, moved = 'moved/' ~ match.name, [] %}
{% for side, entity in match.entity.items() %}
    {% for group in rowledger._adjustments_with(entity, part) %}
        {% do moved.append(dict(group, side=side, entity=entity)) %}
    {% endfor %}
{% endfor %}
{% if moved %}
with
-- Each adjusted record as it was before the adjustment, and its id after it.
entries as (
    {% for one in moved %}
    {{ 'union all' if not loop.first }}
    select
        '{{ one.side }}' as named_side, cast(_day as date) as _own_day, _booked_on, _turn,
        {{ rowledger._sealed_value(one.table, '_record') }} as _record,
        {{ rowledger._sealed_value(one.table, 'raw_row_id') }} as named_id,
        {{ rowledger._sealed_value(one.table, 'status') }} as _status,
        {{ rowledger._sealed_value(one.table, 'amount', rowledger._wide_enough(match.amount_type, 'amount', moved)) }} as _amount
    from {{ rowledger._booked_rows(one.entity, one.ids, part) }}
    {% endfor %}
),
-- Where it stood until then, and whether that adjustment is its last.
moved as {{ rowledger._dialect('materialized') }}(
    select *, coalesce(lag(_booked_on) over in_turn, _own_day) as _was_on, lead(_turn) over in_turn is null as _is_last
    from entries
    window in_turn as (partition by named_side, _own_day, _record order by _turn)
),
{{ rowledger._successor_steps(match, 'moved') }}
booked as (
    select coalesce(last_moves._booked_on, business_day) as business_day, matched._side, _status, _amount, 1 as _sign
    from {{ rowledger._relation('match_' ~ match.name) }} as matched
    left join (
        select named_side, raw_row_id as _moved_id, _own_day, max_by(_booked_on, _turn) as _booked_on
        from moved inner join successors on named_side = _side and moved.named_id = successors.named_id
        where _is_last
        group by named_side, raw_row_id, _own_day
    ) as last_moves on matched._side = named_side and raw_row_id = _moved_id and business_day = _own_day
    union all
    select _was_on, named_side, _status, _amount, 1 from moved where _status is not null
    union all
    select _booked_on, named_side, _status, -_amount, -1 from moved where _status is not null
)
{% endif %}
select
    business_day,
    _side,
    _status,
    {{ 'cast(sum(_sign) as bigint)' if moved else 'count(*)' }} as records,
    sum(_amount) as amount,
    {{ 'cast(sum(case when _amount is null then _sign else 0 end) as bigint)' if moved else 'count(*) - count(_amount)' }} as records_without_amount
    {{- ",\n    '" ~ run_id ~ "' as _run_id" if run_id }}
from {{ 'booked' if moved else rowledger._relation('match_' ~ match.name) }}
group by business_day, _side, _status
{{ 'having sum(_sign) <> 0 or sum(_amount) <> 0' if moved }}
{% endmacro %}
