{#
    The query of roll_forward: each account and period at fault, with its `problem`. It takes no running sum, and sorts no record.
    `steps` end in `due`, which has for each account and period's `_number` what the records say of it: `_increase`, `_decrease`,
    and, where they fix them, `_opening`, `_closing` and `_difference`. `number` is SQL for the number of a line's business_period.
#}
{% macro _roll_forward_faults(lines, balance, number, steps) %}
{% set account, figures = rowledger._account(balance), rowledger._balance_figures() %}
{% set in_order = 'over (' ~ rowledger._by_account(balance) ~ ' order by _number)' %}
with
{{ steps }}
-- Each line beside what is due for it.
beside as (
    select
        {{ account }}_number, max(_period) as _period, sum(_is_line) as _lines, count(*) - sum(_is_line) as _dues,
        {% for name in figures %}
        max(case when _is_line = 1 then _{{ name }} end) as _{{ name }},
        max(case when _is_line = 0 then _{{ name }} end) as _due_{{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from (
        select
            {{ rowledger._account(balance, '{1} as {0}') }}{{ number }} as _number, cast(business_period as string) as _period, 1 as _is_line,
            {{ rowledger._each('{0} as _{0}', figures) | join(', ') }}
        from {{ lines }}
        union all
        select {{ account }}_number, null, 0, {{ rowledger._each('_{0}', figures) | join(', ') }} from due
    ) as both_sides
    group by {{ account }}_number
),
chained as (
    select *, lag(_number) {{ in_order }} as _number_before, lag(_closing) {{ in_order }} as _closing_before, lead(_number) {{ in_order }} as _number_after
    from beside
),
judged as (
    select
        {{ rowledger._account(balance, '{0} as {1}') }}coalesce(_period, {{ rowledger._name_of_period(balance.contract, '_number') }}) as business_period,
        case
            when _number is null then 'it is no period'
            when _lines = 0 then 'the period is missing'
            when _lines > 1 then 'the period has several lines'
            when _number_after is null and _number < _last_number then 'the periods after it are missing'
            when _number_before < _number - 1 then 'the period before it is missing'
            {% for name in ['increase', 'decrease'] %}
            when (_{{ name }} = coalesce(_due_{{ name }}, 0)) is not true
                then concat_ws(' ', '{{ name }} is', cast(_{{ name }} as string), 'and the records give', cast(coalesce(_due_{{ name }}, 0) as string))
            {% endfor %}
            when (_closing = _opening + _increase - _decrease + _difference) is not true then 'closing is not opening + increase - decrease + difference'
            when _opening <> _closing_before then 'opening is not the closing before it'
            {% if balance.amounts %}
            when _opening <> _due_opening or _closing <> _due_closing then 'it is not what the stated balances give'
            when _difference <> coalesce(_due_difference, 0) then 'difference is not that of its stated balances'
            when _dues = 0 and (_number_before is null or _number > _last_due) then 'no record gives this period'
            {% endif %}
        end as problem
    from chained
    cross join (select max(_number) as _last_number, max(case when _dues > 0 then _number end) as _last_due from beside) as last_period
)
select * from judged where problem is not null
{% endmacro %}


{# The start of `due`: the sums of the `change` of some `records`, by account and by the period of their `day`. #}
{% macro _moved_step(records, balance, change, day) %}
moved as (
    select
        {{ rowledger._account(balance) }}_number,
        sum(case when _change > 0 then _change else 0 end) as _increase,
        sum(case when _change < 0 then -_change else 0 end) as _decrease
    from (
        select {{ rowledger._account(balance, '{1} as {0}') }}{{ rowledger._period_number(balance.contract, day) }} as _number, {{ change }} as _change
        from {{ records }}
    ) as records
    group by {{ rowledger._account(balance) }}_number
),
{% endmacro %}


{# The generic test on a table of the user's, by months. #}
{% macro _own_roll_forward(lines, detail, by, change, day) %}
    {% set balance = {'by': by, 'account': rowledger._each('_by_{n}', by), 'contract': {} } %}
    {% set steps %}
{{ rowledger._moved_step(detail, balance, '(' ~ change ~ '\n)', rowledger._column(day)) }}
due as (
    select *, null as _opening, null as _closing, null as _difference from moved
),
    {% endset %}
    {% do return(rowledger._tidy(rowledger._roll_forward_faults(lines, balance, rowledger._number_of_period({}, 'cast(business_period as string)'), steps))) %}
{% endmacro %}


{#
    A period that has a stated balance must close with its last one plus the changes after that. An account's first such period
    must open with its first one less the changes before that. With none, or where an earlier period is signed, its start is known.
#}
{% macro _find_roll_forward(contract, scope) %}
    {% set balance = rowledger._balance_terms(contract.entity, scope.part) %}
    {% set account, type, signed, number = rowledger._account(balance), balance.type, rowledger._signed_groups(balance), rowledger._period_number(contract, 'business_day') %}
    {% set by_account, keys = 'over (' ~ rowledger._by_account(balance) ~ ')', rowledger._point_order(balance) %}
    {% set fields = rowledger._each_row(rowledger._engine().sql.field, zip(rowledger._each('_key_{n}', keys), keys)) %}
    {% set before = fields + [rowledger._dialect('field', '_balance', 'coalesce(_opening, _closing - _change)')] %}
    {% set after = fields + [rowledger._dialect('field', '_balance', 'coalesce(_closing, _opening + _change)')] %}
    {% set steps %}
{{ rowledger._point_steps(balance) }}
{{ rowledger._signed_start_steps(balance) if signed }}
{{ rowledger._moved_step(rowledger._relation('silver_' ~ contract.entity), balance, rowledger._balance_amount(balance, 'change'), 'business_day') }}
-- Each point with its place in its account, and the balance before and after it where it states one.
marked as {{ rowledger._dialect('not_materialized') }}(
    select
        {{ account }}{{ number }} as _number, _change, _opening is not null or _closing is not null as _states,
        {{ rowledger._dialect('struct', before | join(', ')) }} as _before,
        {{ rowledger._dialect('struct', after | join(', ')) }} as _after
    from points
    {{ 'where false' if balance.amounts | length == 1 }}
),
ends as (
    select {{ account }}_number, min(_before) as _first, max(_after) as _last from marked where _states and _number is not null group by {{ account }}_number
),
-- The changes before a period's first stated balance, and after its last.
outside as (
    select
        {{ rowledger._account(balance, 'ends.{0}') }}ends._number,
        sum(case when _before < _first then _change else 0 end) as _earlier,
        sum(case when _after > _last then _change else 0 end) as _later
    from (select * from marked where not _states) as marked
    inner join ends on {{ rowledger._null_safe_equal(balance.account + ['_number'], 'marked', 'ends') }}
    group by {{ rowledger._account(balance, 'ends.{0}') }}ends._number
),
known as (
    select
        {{ account }}_number, {{ rowledger._each('cast(sum({0}) as {1}) as {0}', ['_increase', '_decrease', '_opening', '_closing', '_difference'], type) | join(', ') }}
    from (
        select {{ account }}_number, _increase, _decrease, null as _opening, null as _closing, null as _difference from moved
        union all
        select {{ account }}_number, null, null, _first._balance, _last._balance, null from ends
        union all
        select {{ account }}_number, null, null, -_earlier, _later, null from outside
        union all
        select {{ rowledger._account(balance, '{1}') }}{{ number }}, null, null, null, null, difference
        from {{ rowledger._relation('rowledger_stated_' ~ balance.name) }}
        where {{ number }} is not null
    ) as parts
    group by {{ account }}_number
),
due as (
    select
        {{ rowledger._account(balance, 'known.{0}') }}_number, _increase, _decrease, _closing, _difference,
        case
            when _first_stated is null then case when _number = _first_number then 0 end
            {{ 'when _signed_number < _first_stated then case when _number = _first_number then _signed_start end' if signed }}
            when _number = _first_stated then _opening
        end as _opening
    from (
        select *, min(_number) {{ by_account }} as _first_number, min(case when _closing is not null then _number end) {{ by_account }} as _first_stated
        from known
    ) as known
    {{ 'left join signed_starts on ' ~ rowledger._null_safe_equal(balance.account, 'known', 'signed_starts') if signed }}
),
    {% endset %}
    {% set sql = rowledger._roll_forward_faults(rowledger._relation('balance_' ~ balance.name), balance, rowledger._number_of_period(contract, 'business_period'), steps) %}
    {% do return(rowledger._as_subquery(sql, 'balance_' ~ balance.name ~ '_check')) %}
{% endmacro %}


{% macro _find_closed_balances_unchanged(contract, scope) %}
    {% set signed, rows = rowledger._signed_periods(contract.balances[scope.part]), [] %}
    {% if not signed %}{% do return(none) %}{% endif %}
    {% set balance = rowledger._balance_terms(contract.entity, scope.part) %}
    {% for one in signed if one.by | sort != balance.by | sort %}
        {% do rows.append({'message': balance.name ~ ' was signed for ' ~ one.period ~ ' by other accounts. That can only be restated.'}) %}
    {% endfor %}
    {% if rows %}{% do return(rows) %}{% endif %}
    {% set found = rowledger._query_result(rowledger._changed_balances(balance)) %}
    {% for row in found.first_rows %}
        {% set changes = [] %}
        {% for name in rowledger._balance_figures() if row[name].strip('-0.') %}
            {% do changes.append(name ~ ' by ' ~ rowledger._amount_text(row[name])) %}
        {% endfor %}
        {% do rows.append({'message':
            rowledger._account_text(balance, rowledger._map(row.get, balance.by)) ~ ', ' ~ row.business_period ~ ': '
            ~ ('this would change its ' ~ changes | join(', ') if changes else 'it would no longer begin where the last signed period ended') ~ '.'
        }) %}
    {% endfor %}
    {% do return(dict(found, first_rows=rows)) %}
{% endmacro %}


{# A close answers again for the breaks that an earlier one acknowledged. #}
{% macro _find_balance_breaks(contract, scope) %}
    {% set written, rows = contract.balances[scope.part], [] %}
    {% if written.amounts | length == 1 or not rowledger._balance_is_readable(written) %}{% do return(none) %}{% endif %}
    {% set balance = rowledger._balance_terms(contract.entity, scope.part) %}
    {% set chosen = "_settled is distinct from 'waived' and " ~ rowledger._bears_on(balance, scope.days) if scope.days else '_settled is null' %}
    {% set found = rowledger._listed_breaks(balance, chosen, 20) if balance.is_built else [] %}
    {% for row in found %}
        {% do rows.append({'balance': balance.name, 'side': balance.stated_in, 'raw_row_id': row.raw_row_id, 'message': row.message}) %}
    {% endfor %}
    {% do return({'failing_rows': found[0].all_breaks | int if found else 0, 'first_rows': rows}) %}
{% endmacro %}


{#
    As when an adjustment has skipped an open period, or when a period has changed after a later one was signed. A close asks
    of the periods that have its days, and cancels the adjustments of all the days that it is signing.
#}
{% macro _find_booked_later(contract, scope) %}
    {% set written, later, rows = contract.balances[scope.part], [], [] %}
    {% set first, last = scope.days or ['', ''] %}
    {% set signing = scope.signing or [first, last] %}
    {% for made in rowledger._books(contract.entity).adjustments if made.booked_on > last %}
        {% do later.append(made) if made.days[0] < signing[0] or made.days[-1] > signing[1] %}
    {% endfor %}
    {% if not (later and rowledger._booked_groups(written) and rowledger._balance_is_readable(written)) %}{% do return(none) %}{% endif %}
    {% set balance = rowledger._balance_terms(contract.entity, scope.part) %}
    {% set sql %}
with
{{ rowledger._booked_line_steps(balance) | trim }},
-- An account keeps its closing after the last period that has a record.
own_closings as (
    select {{ rowledger._account(balance) }}_number, _closing, lead(_number) over ({{ rowledger._by_account(balance) }} order by _number) is null as _is_last
    from own_lines
)
select
    periods._period as business_period, {{ rowledger._account(balance, 'booked_lines.{0} as {1}') }}booked_lines._closing as closing,
    coalesce(own_closings._closing, 0) as expected
from booked_lines
inner join periods on booked_lines._number = periods._number
left join own_closings on {{ rowledger._null_safe_equal(balance.account, 'booked_lines', 'own_closings') }}
    and (booked_lines._number = own_closings._number or (_is_last and booked_lines._number > own_closings._number))
where
    booked_lines._closing <> coalesce(own_closings._closing, 0)
    and {{ "_last_day >= date '" ~ first ~ "' and periods._number <= " ~ rowledger._period_number(contract, "date '" ~ last ~ "'") if scope.days else 'not _is_signed' }}
    {% endset %}
    {% set found = rowledger._query_result(rowledger._as_subquery(sql, 'balance_' ~ balance.name ~ '_later')) %}
    {% for row in found.first_rows %}
        {% do rows.append({'message':
            rowledger._account_text(balance, rowledger._map(row.get, balance.by)) ~ ' ends ' ~ row.business_period ~ ' with '
            ~ rowledger._amount_text(row.expected) ~ ' by its records, and is published with ' ~ rowledger._amount_text(row.closing)
            ~ '. An adjustment books the rest in a later period.'
        }) %}
    {% endfor %}
    {% do return(dict(found, first_rows=rows)) %}
{% endmacro %}
