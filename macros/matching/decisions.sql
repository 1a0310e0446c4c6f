{#
    The decisions on a match are rows of the decisions file under the entity `match:<name>`. Each lists its `records` in
    `details`, as {side, id, item, amount, difference, pass}, where those of one `item` belong together.
        pair, unpair, waive, undo   a person's. All but undo lapse when an amount changes
        keep, carry, note           the pairs, reconciling items and waived items of a day that an earlier release closed.
                                    Later closes have theirs in their seals: see sealed.sql
    Gives a digest of those rows, or '' if there are none.
#}
{% macro _match_rows_digest(match) %}
    {% if rowledger._decisions_relation() is none %}{% do return('') %}{% endif %}
    {% set row = rowledger._hash(['decision', 'business_day', 'reason', 'details', 'decided_by', 'decided_at', 'note', 'format']) %}
    {% set digest = rowledger._ask_decisions(match.subject, 'select ' ~ rowledger._sum_of_hashes(row) ~ ' as digest from decisions')[0].digest %}
    {% do return('' if digest == '0' else digest) %}
{% endmacro %}


{# The same with the seals that hold its pairs. #}
{% macro _match_decided(match) %}
    {% set digests = [rowledger._match_rows_digest(match)] %}
    {% for side in rowledger._sealed_sides(match) %}
        {% do digests.append(rowledger._books_digest(side.entity)) %}
    {% endfor %}
    {% do return(digests | join) %}
{% endmacro %}


{#
    After `records`:
        current_records  each record that a decision names, as it is now
        items            the same for pair, unpair and keep, with whether the item is the `_last` word and why it has `_lapsed`
        placed           the records that those take out of the passes
        excused          the records that are waived or carried forward, while their pair has that `_difference`
#}
{% macro _match_decision_steps(match) %}
{% set exact, sealed = 'decimal(38, 12)', rowledger._sealed_sides(match) %}
{{ rowledger._decisions_step(match.subject) }}
{% for side, entity in match.entity.items() if rowledger._closed_days(entity) %}
{{ rowledger._sealed_days_step(entity, side ~ '_') }}
{% endfor %}
-- The days of either side whose items are in the decisions file.
closes as (
    select '' as closed_by, '' as closed_day, {{ rowledger._instant_literal(none) }} as closed_at
    {% for side, entity in match.entity.items() if rowledger._closed_days(entity) %}
    union all
    select '{{ entity }}', _day, cast(_closed_at as {{ rowledger.instant_type() }}) from {{ side }}_sealed_days where _head = _close
    {% endfor %}
),
-- One row for each record of each decision.
entries as (
    select decision, instant, decided_by, note, {{ rowledger._dialect('unnest', rowledger._dialect('json_elements', 'details', 'records')) }} as entry
    from decisions
    left join closes on reason = closed_by and business_day = closed_day and instant = closed_at
    where decision not in ('keep', 'carry', 'note') or (closed_at is not null and decision <> 'note')
),
-- What the decision recorded about it.
listed as {{ rowledger._dialect('materialized') }}(
    select distinct
        decision, instant, decided_by, note,
        {% for key in ['side', 'id', 'item', 'pass', 'status'] %}
        {{ rowledger._dialect('json_text', 'entry', key) }} as named_{{ key }},
        {% endfor %}
        try_cast({{ rowledger._dialect('json_text', 'entry', 'amount') }} as {{ exact }}) as named_amount,
        try_cast({{ rowledger._dialect('json_text', 'entry', 'difference') }} as {{ exact }}) as named_difference
    from entries
),
{% if sealed %}
{{ rowledger._sealed_item_steps(match, sealed) }}
{% else %}
{{ rowledger._successor_steps(match, 'listed') }}
{% endif %}
-- Each as it is now. One that is no longer accepted has no raw_row_id.
current_records as {{ rowledger._dialect('materialized') }}(
    select
        named.*,
        records.raw_row_id,
        records._amount,
        coalesce(records.raw_row_id, named.named_id) as _subject,
        named.named_amount is not distinct from try_cast(records._amount as {{ exact }}) as _same_amount,
        named.decision not in ('keep', 'carry') and coalesce(
            named.instant <= max(case when named.decision = 'undo' then named.instant end)
                over (partition by named.named_side, coalesce(records.raw_row_id, named.named_id)),
            false
        ) as _undone
    from {{ 'named' if sealed else 'listed as named' }}
    left join successors on named.named_side = successors._side and named.named_id = successors.named_id
    left join records on successors._side = records._side and successors.raw_row_id = records.raw_row_id
),
-- The amounts of each pair, and why a decision no longer holds.
judged as (
    select
        *,
        min(case when named_side = 'own' then raw_row_id end) over item as _match_id,
        cast(sum(case when named_side = 'own' then _amount end) over item as {{ match.amount_type }}) as _own_sum,
        cast(sum(case when named_side = 'theirs' then _amount end) over item as {{ match.amount_type }}) as _their_sum,
        bool_or(_amount is null) over item as _lacks,
        case when decision = 'keep' and bool_and(_same_amount) over item then named_status end as _signed_status,
        case
            when bool_or(raw_row_id is null) over item then 'one of its records is no longer accepted'
            when decision <> 'keep' and not bool_and(_same_amount) over item then 'an amount has changed'
            when decision <> 'unpair' and min(named_side) over item = max(named_side) over item then 'it has records of one side only'
        end as _lapsed
    from current_records
    where decision in ('pair', 'unpair', 'keep')
    window item as (partition by decision, instant, named_item)
),
-- For each record, a pair that a close kept comes first, unless it was kept as differing. Then comes the latest decision.
ranked as (
    select
        *,
        row_number() over (
            partition by named_side, _subject
            order by decision = 'keep' and _lapsed is null and named_status is distinct from 'differs' desc, instant desc, decision, named_item, named_id
        ) as _turn
    from judged
),
-- An item falls as a whole when one of its records is decided otherwise.
items as (
    select *, bool_and(_turn = 1 and not _undone) over (partition by decision, instant, named_item) as _last from ranked
),
-- The records that the passes leave alone.
placed as {{ rowledger._dialect('materialized') }}(
    select
        named_side as _side,
        raw_row_id,
        decision as _decision,
        case when decision <> 'unpair' then coalesce(named_pass, 'manual') end as _pass,
        case when decision <> 'unpair' then _match_id end as _match_id,
        _own_sum,
        _their_sum,
        _lacks,
        _signed_status
    from items
    where _last and _lapsed is null
    {% if sealed %}
    union all
    select named_side, named_id, 'keep', named_pass, named_match_id, _signed_difference, 0, false, named_status from untouched
    {% endif %}
),
-- The latest waiver of each record, and the latest close that carried it forward.
excuses as (
    select *, row_number() over (partition by named_side, _subject, decision order by instant desc, named_id) as _turn
    from current_records
    where decision in ('waive', 'carry') and not _undone
),
-- Those that were given for the amount that it has now.
excused as (
    select named_side as _side, raw_row_id, named_difference, max(case when decision = 'waive' then 'waived' else 'carried' end) as _settled
    from excuses
    where _turn = 1 and _same_amount
    group by named_side, raw_row_id, named_difference
),
{% endmacro %}


{# The decisions that no longer hold, and the changed pairs of an earlier release's closes. Those whose records are all gone, or now agree, are left out. #}
{% macro _lapsed_decisions(match, matched, scope={}) %}
    {% if not rowledger._match_rows_digest(match) %}{% do return([]) %}{% endif %}
    {% set sql %}
with
{{ rowledger._records_step(match, held=false) }}
{{ rowledger._match_decision_steps(match) }}
lapsed as (
    select decision, instant, named_item, named_side, raw_row_id, decided_by, _lapsed from items
    where _last and _lapsed is not null and raw_row_id is not null and decided_by is not null
    union all
    select decision, instant, named_item, named_side, items.raw_row_id, decided_by,
        'it was ' || named_status || ', and is now ' || _status || ' with a difference of ' || cast(_difference as string) as _lapsed
    from items
    inner join {{ matched }} as matched on items.named_side = matched._side and items.raw_row_id = matched.raw_row_id
    where decision = 'keep' and decided_by is not null and _last and _lapsed is null and (named_status <> _status or not _same_amount)
    union all
    select decision, instant, named_item, named_side, excuses.raw_row_id, decided_by, 'an amount or a counterpart has changed' as _lapsed
    from excuses
    inner join {{ matched }} as matched on excuses.named_side = matched._side and excuses.raw_row_id = matched.raw_row_id
    where decision = 'waive' and _turn = 1 and _settled is null and {{ rowledger._is_open_item() }}
)
select decision, min(decided_by) as decided_by, min(_lapsed) as why, min(named_side || ' ' || raw_row_id) as record
from lapsed
left join (select _side, raw_row_id as dated_id, business_day from {{ matched }}) as days on named_side = _side and raw_row_id = dated_id
group by decision, instant, named_item
having coalesce(bool_or({{ rowledger._within_days(scope) }}), true)
order by instant, 4
    {% endset %}
    {% set found = [] %}
    {% for row in rowledger._rows(rowledger._as_subquery(sql, 'match_' ~ match.name ~ '_lapsed')) %}
        {% set side, _, id = row.record.partition(' ') %}
        {% set what = 'The pair that a close kept for' if row.decision == 'keep' else 'The decision of ' ~ row.decided_by ~ ' to ' ~ row.decision %}
        {% set fate = 'has changed since' if row.why.startswith('it was') else 'has lapsed' %}
        {% do found.append({'raw_row_id': id, 'message': [what, match.entity[side], id, fate] | join(' ') ~ ': ' ~ row.why ~ '.'}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{% macro _find_match_decisions(contract, scope) %}
    {% do return(rowledger._lapsed_decisions(rowledger._match_terms(contract.entity, scope.part), rowledger._relation('match_' ~ scope.part), scope)) %}
{% endmacro %}
