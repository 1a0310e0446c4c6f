{#
    Ends in `points`: each record that changes an account or states its balance, with its `_change`, `_opening` and `_closing`,
    and the columns of `_point_order`. A record of another entity gives a point at the start of its day and one at the end.
#}
{% macro _point_steps(balance) %}
{% set is_own = balance.stated_in == balance.entity %}
{{ rowledger._placed_steps(balance, balance.entity, 'own') }}
{{ rowledger._placed_steps(balance, balance.stated_in, 'other') if not is_own }}
-- All that bears on the accounts.
points as {{ rowledger._dialect('not_materialized') }}(
    select *, 1 as _slot from own_placed
    {% for kind, slot in {'opening': 0, 'closing': 2}.items() if kind in balance.amounts and not is_own %}
    union all
    select
        {{ rowledger._account(balance) }}business_day, raw_row_id, {{ 'null, ' * (balance.order_by | length) }}_change,
        {{ '_opening, null' if kind == 'opening' else 'null, _closing' }}, _turn, _spot, {{ slot }}
    from other_placed
    where _{{ kind }} is not null
    {% endfor %}
),
{% endmacro %}


{# The order of an account's points. A row that was copied from a table may have no line, and then goes by its id. #}
{% macro _point_order(balance) %}
    {% set keys, contracts = ['business_day'], rowledger._map(rowledger.contract, [balance.entity, balance.stated_in]) %}
    {% do keys.append('_slot') if balance.stated_in != balance.entity %}
    {% for name in rowledger._each('_order_{n}', balance.order_by) %}
        {% do keys.extend([name ~ ' is null', name]) %}
    {% endfor %}
    {% do return(keys + ['_turn', '_spot'] + (['length(raw_row_id)', 'raw_row_id'] if contracts | selectattr('source') | list else [])) %}
{% endmacro %}


{# Ends in `<prefix>_placed`: an entity's accepted records, each with the `_turn` of its file and its `_spot` there. #}
{% macro _placed_steps(balance, entity, prefix) %}
{% set staging, account, is_own = rowledger._relation('stg_' ~ entity), rowledger._account(balance), entity == balance.entity %}
{% set has_places = balance.is_built and rowledger._rows('select 1 as one from ' ~ rowledger._relation('bronze_' ~ entity) ~ ' where _place is not null limit 1') %}
{% set has_copies = balance.is_built and rowledger._rows('select 1 as one from ' ~ staging ~ " where _reason = 'exact_replay' limit 1") %}
{% set place = "case when _batch_id || '-' || _line || '-' || right(raw_row_id, 10) = raw_row_id then cast(right(raw_row_id, 10) as int) else 0 end" %}
{% set record = account ~ 'business_day, raw_row_id, ' ~ rowledger._each('_order_{n}, ', balance.order_by) | join ~ '_change' %}
-- Every line of {{ entity }} that has a day.
{{ prefix }}_lines as {{ rowledger._dialect('not_materialized') }}(
    select
        {{ rowledger._account(balance, '{1} as {0}') }}business_day, raw_row_id,
        {% for name in rowledger._names(balance.order_by) %}
        {{ name if is_own else 'null' }} as _order_{{ loop.index }},
        {% endfor %}
        {{ 'coalesce(' ~ rowledger._balance_amount(balance, 'change') ~ ', 0)' if is_own else 'cast(0 as ' ~ balance.type ~ ')' }} as _change,
        {% for kind in ['opening', 'closing'] %}
        {{ rowledger._balance_amount(balance, kind if entity == balance.stated_in else none) }} as _{{ kind }},
        {% endfor %}
        {{ 'coalesce(_line, 0)' ~ (' * 2147483648 + ' ~ place if has_places else '') }} as _line,
        _batch_id, _arrived_at, _outcome, _reason, _related_raw_row_id
    from {{ staging }}
    where business_day is not null
),
-- The files in the order of their arrival. One runs backwards if most of its accounts go from their last day to their first.
{{ prefix }}_files as {{ rowledger._dialect('materialized') }}(
    select
        _batch_id,
        _arrived_at,
        cast(row_number() over (order by {{ rowledger._arrival_keys(entity)[:-2] | join(', ') }}) as int) as _turn,
        case
            when sum(_vote) > 0 then -1
            when sum(abs(_vote)) = 0 and min_by(_first_day, _first_line) = max(_first_day) and max_by(_first_day, _last_line) < max(_first_day) then -1
            else 1
        end as _direction
    from (
        select
            _batch_id, _arrived_at, min(_line) as _first_line, max(_line) as _last_line, min(business_day) as _first_day,
            case
                when min(business_day) = max(business_day) then 0
                when min(_line) < max(_line) and min_by(business_day, _line) = max(business_day) and max_by(business_day, _line) = min(business_day) then 1
                else -1
            end as _vote
        from {{ prefix }}_lines
        group by {{ account }}_batch_id, _arrived_at
    ) as by_account
    group by _batch_id, _arrived_at
),
{{ prefix }}_in_turn as {{ rowledger._dialect('not_materialized') }}(
    select *, _line * _direction as _spot from {{ prefix }}_lines inner join {{ prefix }}_files using (_batch_id, _arrived_at)
),
{% if has_copies %}
{% set same_day = rowledger._null_safe_equal(balance.account + ['business_day'], 'accepted', 'resent') %}
-- The copies of accepted records in other files.
{{ prefix }}_copies as {{ rowledger._dialect('materialized') }}(
    select
        {{ rowledger._account(balance, 'accepted.{0}') }}accepted.business_day, accepted.raw_row_id, copies._turn, min(copies._spot) as _spot,
        min(copies._opening) as _opening, min(copies._closing) as _closing
    from {{ prefix }}_in_turn as copies
    inner join {{ prefix }}_in_turn as accepted on copies._related_raw_row_id = accepted.raw_row_id and copies._turn <> accepted._turn
    where copies._reason = 'exact_replay' and accepted._outcome = 'accepted'
    group by {{ rowledger._account(balance, 'accepted.{0}') }}accepted.business_day, accepted.raw_row_id, copies._turn
),
-- For each account and day with such a copy: how many of its records each file has, and how many there are.
{{ prefix }}_coverage as (
    select *, sum(_accepted) over (partition by {{ account }}business_day) as _all
    from (
        select {{ account }}business_day, _turn, count(*) as _has, sum(_accepted) as _accepted
        from (
            select {{ account }}business_day, _turn, 0 as _accepted from {{ prefix }}_copies
            union all
            select {{ rowledger._account(balance, 'accepted.{0}') }}accepted.business_day, _turn, 1
            from {{ prefix }}_in_turn as accepted
            inner join (select distinct {{ account }}business_day from {{ prefix }}_copies) as resent on {{ same_day }}
            where _outcome = 'accepted'
        ) as parts
        group by {{ account }}business_day, _turn
    ) as by_file
),
-- Where a file has an account's whole day again, the last such file gives the order of that day and what it states.
{{ prefix }}_moved as {{ rowledger._dialect('materialized') }}(
    select raw_row_id as _moved_id, _turn as _new_turn, _spot as _new_spot, _opening as _new_opening, _closing as _new_closing
    from {{ prefix }}_copies as accepted
    inner join (
        select {{ account }}business_day, max(_turn) as _whole from {{ prefix }}_coverage where _has = _all group by {{ account }}business_day
    ) as resent on {{ same_day }} and _turn = _whole
),
{% endif %}
{{ prefix }}_placed as {{ rowledger._dialect('not_materialized') }}(
    select {{ record }}, {{ rowledger._each('coalesce(_new_{0}, _{0}) as _{0}' if has_copies else '_{0}', ['opening', 'closing', 'turn', 'spot']) | join(', ') }}
    from {{ prefix }}_in_turn
    {{ 'left join ' ~ prefix ~ '_moved on raw_row_id = _moved_id' if has_copies }}
    where _outcome = 'accepted'
),
{% endmacro %}
