{#
    A seal has the items of its days in the part matches/<name>: a row for each record, under one of the days. An item that
    is of further days stands under those too, in further/<name>. Both sides' seals give one pair the same `item`.
#}
{% macro _sealed_sides(match) %}
    {% set sides = [] %}
    {% for side, entity in match.entity.items() %}
        {% set seals, ids = rowledger._seals(entity, []), rowledger._standing_seals(entity, 'head') %}
        {% set own = [] %}
        {% for id in ids if seals[id].head.kind != 'earlier' and seals[id].head.matches.get(match.name, {}).get('side') == side %}
            {% do own.append(id) %}
        {% endfor %}
        {% for group in rowledger._seals_with(entity, own, 'matches/' ~ match.name) %}
            {% do sides.append(dict(group, side=side, entity=entity)) %}
        {% endfor %}
    {% endfor %}
    {% do return(sides) %}
{% endmacro %}


{# After the `sealed_days` of both sides: the rows of the items that stand, and meet a condition on their `cells`. #}
{% macro _sealed_item_rows(match, sides, condition) %}
        {% for one in sides %}
        {{ 'union all' if not loop.first }}
        select cells, _booked_at, _day, '{{ one.entity }}' as _closed_by
        from {{ rowledger._seal_rows(one.entity, one.ids, ['matches/' ~ match.name, 'further/' ~ match.name]) }} as sealed
        inner join {{ one.side }}_sealed_days using (_day)
        where _seal = _head and {{ condition }}
        {% endfor %}
{% endmacro %}


{# A subquery that gives `rows` of a match's `table` their columns, each as text under `named_<column>`. #}
{% macro _parsed_items(table, rows) -%}
    (
        select
            {% for name in ['item', 'side', 'amount', 'status', 'pass', 'difference', 'match_id'] %}
            {{ rowledger._sealed_value(table, name, 'string', '_cells') }} as named_{{ name }},
            {% endfor %}
            {{ rowledger._sealed_value(table, 'raw_row_id', 'string', '_cells') }} as named_id,
            *
        from (select *, {{ rowledger._dialect('split_tabs', 'cells') }} as _cells from ({{ rows }}) as unsplit) as split_rows
    ) as parsed
{%- endmacro %}


{# Whether `named_amount` is this amount. Reading a wide decimal is slow, so the texts are compared first. #}
{% macro _is_named_amount(amount) %}
    {% do return(
        'case when named_amount = cast(' ~ amount ~ ' as string) then true'
        ~ ' else try_cast(named_amount as decimal(38, 12)) is not distinct from try_cast(' ~ amount ~ ' as decimal(38, 12)) end'
    ) %}
{% endmacro %}


{#
    After `listed`. Nearly all closed pairs are `untouched`: their records are accepted under the same ids and amounts, and
    nothing else is decided of them. The others, and the items that were carried forward, are `named` beside the decisions.
#}
{% macro _sealed_item_steps(match, sides) %}
{% set table, texts = sides[0].table, 'named_side, named_id, named_item, named_pass, named_status' %}
{% set once = 'select cells, max(_booked_at) as _booked_at from (' ~ rowledger._sealed_item_rows(match, sides, "cells like 'true%'") ~ ') as all_sides group by cells' %}
-- The records of the pairs that closes have signed, each with whether it is still accepted as it was.
kept as {{ rowledger._dialect('materialized') }}(
    select
        {{ texts }}, named_amount, named_difference, named_match_id, _booked_at,
        records.raw_row_id is not null and {{ rowledger._is_named_amount('records._amount') }} as _is_same
    from {{ rowledger._parsed_items(table, once) }}
    left join records on named_side = records._side and named_id = records.raw_row_id and not records._held
),
-- The records of the items that closes have carried forward.
carried as {{ rowledger._dialect('materialized') }}(
    select {{ texts }}, named_amount, named_difference, _booked_at
    from {{ rowledger._parsed_items(table, rowledger._sealed_item_rows(match, sides, "cells like '%carried forward'")) }}
),
-- The records that something other than one unchanged pair speaks of.
spoken_of as {{ rowledger._dialect('materialized') }}(
    select named_side, named_id from listed where decision in ('pair', 'unpair', 'keep')
    union all
    select named_side, named_id from kept group by named_side, named_id having count(*) > 1 or not bool_and(_is_same)
),
-- The records that may have a successor.
followed as {{ rowledger._dialect('materialized') }}(
    select named_side, named_id from listed
    union all
    select named_side, named_id from carried
    union all
    select named_side, named_id from spoken_of
),
{{ rowledger._successor_steps(match, 'followed') }}
-- The signed pairs that have such a record, or its successor.
touched as {{ rowledger._dialect('materialized') }}(
    select distinct named_item as touched_item
    from kept
    inner join (
        select named_side, named_id from spoken_of
        union all
        select _side, raw_row_id from successors inner join spoken_of on _side = named_side and successors.named_id = spoken_of.named_id
    ) as spoken using (named_side, named_id)
),
untouched as (
    select *, case when named_status = 'agreed' then 0 else try_cast(named_difference as {{ match.amount_type }}) end as _signed_difference
    from kept
    left join touched on named_item = touched_item
    where touched_item is null
),
-- All that has to be ranked. A seal's rows have no `decided_by`.
named as {{ rowledger._dialect('materialized') }}(
    select * from listed
    {% for decision, rows in {'keep': 'kept inner join touched on named_item = touched_item', 'carry': 'carried'}.items() %}
    union all
    select
        '{{ decision }}', cast(_booked_at as {{ rowledger.instant_type() }}), null, null,
        {{ texts }}, try_cast(named_amount as decimal(38, 12)), try_cast(named_difference as decimal(38, 12))
    from {{ rows }}
    {% endfor %}
),
{% endmacro %}


{# The records of signed pairs that the match now lacks or shows otherwise, as {entity, day, raw_row_id, …}, by the side that signed them. #}
{% macro _changed_pairs(match) %}
    {% set sides, matched = rowledger._sealed_sides(match), rowledger._relation('match_' ~ match.name) %}
    {% if not sides %}{% do return(none) %}{% endif %}
    {% set as_sealed = rowledger._each("coalesce(cast({0} as string), '%00')", [
        '_side', 'raw_row_id', 'business_day', '_amount', '_status', '_pass', '_difference', '_match_id', "replace(_settled, 'carried', 'carried forward')",
    ]) %}
    {# Past its first two cells, the row of an unchanged record is one of the match's own. Only the others are read. #}
    {% set unlike %}
        select cells, _day, _closed_by
        from ({{ rowledger._sealed_item_rows(match, sides, "cells like 'true%'") }}) as all_sides
        left join (select {{ rowledger._hash(['concat_ws(chr(9), ' ~ as_sealed | join(', ') ~ ')']) }} as _row from {{ matched }}) as present
            on {{ rowledger._hash(['substr(cells, 23)']) }} = _row
        where _row is null
    {% endset %}
    {% set sql %}
with
{% for side, entity in match.entity.items() if rowledger._closed_days(entity) %}
{{ rowledger._sealed_days_step(entity, side ~ '_') }}
{% endfor %}
suspects as {{ rowledger._dialect('materialized') }}(
    select _closed_by, _day, named_side, named_id, named_status, named_amount from {{ rowledger._parsed_items(sides[0].table, unlike) }}
),
{{ (rowledger._successor_steps(match, 'suspects') | trim).removesuffix(',') }}
select distinct
    _closed_by as entity, _day as day, named_side as side, suspects.named_id as raw_row_id, named_status as status, named_amount as amount,
    matched._status as status_now, cast(matched._amount as string) as amount_now
from suspects
left join successors on named_side = successors._side and suspects.named_id = successors.named_id
left join {{ matched }} as matched on named_side = matched._side and successors.raw_row_id = matched.raw_row_id
-- A pair that was carried forward as differing may be completed by hand.
where matched.raw_row_id is null or not {{ rowledger._is_named_amount('matched._amount') }} or named_status not in ('differs', matched._status)
    {% endset %}
    {% do return(rowledger._as_subquery(sql, 'match_' ~ match.name ~ '_changed')) %}
{% endmacro %}


{% macro _find_closed_pairs_unchanged(contract, scope) %}
    {% set match = rowledger._match_terms(contract.entity, scope.part) %}
    {% set sql, rows = rowledger._changed_pairs(match), [] %}
    {% if not sql %}{% do return(none) %}{% endif %}
    {% set found = rowledger._query_result(sql) %}
    {% for row in found.first_rows %}
        {% set now = 'is now ' ~ row.status_now ~ ' at ' ~ (row.amount_now or 'no amount') if row.status_now else 'is no longer accepted' %}
        {% do rows.append({'side': row.entity, 'day': row.day, 'message':
            'The close of ' ~ row.entity ~ ' for ' ~ row.day ~ ' has ' ~ match.entity[row.side] ~ ' ' ~ row.raw_row_id ~ ' as ' ~ row.status
            ~ ' at ' ~ (row.amount or 'no amount') ~ '. It ' ~ now ~ '.'
        }) %}
    {% endfor %}
    {% do return(dict(found, first_rows=rows)) %}
{% endmacro %}
