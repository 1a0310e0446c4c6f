{# breaks_<name>: the stated balances that the changes miss by more than the tolerance. It is small, and every build writes it. #}
{% macro breaks(entity, name) %}
    {% if not execute %}
        {% do rowledger._declare_decisions() %}
        {% do return(rowledger._declare(entity, ['rowledger_stated_' ~ name])) %}
    {% endif %}
    {% do rowledger._work_in_utc() %}
    {% set balance = rowledger._balance_terms(entity, name) %}
    {% set is_decided = rowledger._writing() and rowledger._has_waivers(balance) %}
    {% do rowledger._refuse_bad_item_decisions(balance.subject) if is_decided %}
    {% set columns = rowledger._names(balance.by) + ['business_day, raw_row_id, expected, stated, difference, _kind, _since, _settled, _decided_by, _decided_note'] %}
    {% do return(rowledger._planned(
        'with\n' ~ rowledger._break_steps(balance) | trim ~ '\nselect ' ~ columns | join(', ') ~ ' from breaks',
        write='replace', after={'run_id': invocation_id}, built_decisions=[entity, balance.subject, [balance.stated_in]] if is_decided else none,
    )) %}
{% endmacro %}


{% macro _has_waivers(balance) %}
    {% do return(rowledger._decisions_relation() is not none and rowledger._ask_decisions(balance.subject, 'select 1 as one from decisions limit 1') != []) %}
{% endmacro %}


{#
    Ends in `breaks`, each with how it is `_settled`. A waiver is a row of the decisions file under the entity `balance:<name>`,
    and names a break by `_break`: a digest of its account, its day, the stated balance and the difference. So it follows its
    record into a file that replaces the old one, and ends when an amount changes. A close lists those that it has acknowledged.
#}
{% macro _break_steps(balance) %}
{% set table, texts = rowledger._relation('rowledger_stated_' ~ balance.name), [] %}
{% set types, is_decided = rowledger._columns_of(table), rowledger._has_waivers(balance) %}
{% set sealed = rowledger._seals_with(balance.entity, rowledger._standing_seals(balance.entity, 'close'), 'breaks/' ~ balance.name) %}
{% for name in balance.by | sort + ['business_day', 'stated', 'difference'] %}
    {% do texts.append(rowledger._figure_text(adapter.quote(name), types.get(name, 'string'), false)) %}
{% endfor %}
{% set nth = 'row_number() over (partition by ' ~ rowledger._names(balance.by + ['business_day', 'stated', 'difference']) | join(', ') ~ ' order by raw_row_id, _kind)' %}
named_breaks as (
    select *, substr({{ rowledger._digest(texts + ['cast(_nth as string)']) }}, 1, 16) as _break
    from (select *, {{ nth }} as _nth from {{ table }} where abs(difference) > cast('{{ balance.tolerance }}' as decimal(23, 8))) as beyond
),
{% if is_decided %}
{{ rowledger._decisions_step(balance.subject) }}
waivers as (
    select {{ rowledger._dialect('json_text', 'entry', 'break') }} as _waived, max_by(decided_by, instant) as _decided_by, max_by(note, instant) as _decided_note
    from (select *, {{ rowledger._dialect('unnest', rowledger._dialect('json_elements', 'details', 'records')) }} as entry from decisions) as entries
    group by 1
    having max_by(decision, instant) = 'waive'
),
{% endif %}
{% if sealed %}
{{ rowledger._sealed_days_step(balance.entity) }}
-- Those that a close has listed on or after their own day.
sealed_breaks as (
    select _sealed, bool_or(_how = 'acknowledged') as _is_acknowledged
    from (
        {% for group in sealed %}
        {{ 'union all' if not loop.first }}
        select {{ rowledger._sealed_value(group.table, '_break') }} as _sealed, {{ rowledger._sealed_value(group.table, '_settled') }} as _how
        from {{ rowledger._seal_rows(balance.entity, group.ids, ['breaks/' ~ balance.name]) }} as sealed
        inner join sealed_days using (_day)
        where _seal = _close and {{ rowledger._sealed_value(group.table, 'business_day') }} <= _day
        {% endfor %}
    ) as listed
    group by _sealed
),
{% endif %}
breaks as (
    select
        named_breaks.*,
        case
            {{ "when _waived is not null then 'waived'" if is_decided else 'when false then cast(null as string)' }}
            {{ "when _is_acknowledged then 'acknowledged'" if sealed }}
        end as _settled,
        {{ '_sealed is not null' if sealed else 'false' }} as _is_sealed,
        {{ '_decided_by, _decided_note' if is_decided else 'cast(null as string) as _decided_by, cast(null as string) as _decided_note' }}
    from named_breaks
    {{ 'left join waivers on _break = _waived' if is_decided }}
    {{ 'left join sealed_breaks on _break = _sealed' if sealed }}
)
{% endmacro %}


{#
    Over `breaks`: those that a close of these `days` answers for. What is missing may lie on any day since the stated balance
    before, so a later break can be among them. So is one on a closed day that no close has answered for, as after an adjustment.
#}
{% macro _bears_on(balance, days) %}
    {% set earlier = rowledger._books(balance.entity).days | select('lt', days[0]) | list %}
    {% set on_closed_day = ' or ((_settled is null or not _is_sealed) and cast(business_day as string) in (' ~ rowledger.literals(earlier) ~ '))' if earlier else '' %}
    {% do return("((business_day >= date '" ~ days[0] ~ "' and coalesce(_first_day <= date '" ~ days[1] ~ "', true))" ~ on_closed_day ~ ')') %}
{% endmacro %}


{#
    The breaks that meet a condition, the oldest first, with every value as text. Each has its `account`, where it is stated, how
    many there are in `all_breaks`, and the quarantined lines of its account and its days: how many are `held`, and the one or
    all of them that it would be `explained_by`.
#}
{% macro _listed_breaks(balance, condition='true', limit=none) %}
    {% set types, names = rowledger._columns_of(rowledger._relation('rowledger_stated_' ~ balance.name)), [] %}
    {% for name in balance.by %}
        {% do names.append(rowledger._canonical_text('chosen.' ~ adapter.quote(name), types[name]) ~ ' as _by_' ~ loop.index) %}
    {% endfor %}
    {% set order = (['business_day'] + rowledger._names(balance.by) + ['length(raw_row_id)', 'raw_row_id', '_kind desc']) | join(', ') %}
    {% set sql %}
with
{{ rowledger._break_steps(balance) | trim }},
chosen as (
    select * from (select *, row_number() over (order by {{ order }}) as _place, count(*) over () as _all from breaks where {{ condition }}) as numbered
    {{ 'where _place <= ' ~ limit if limit }}
),
-- A line may be of any account or day that cannot be read. One that has another's key would take that record's place.
held_lines as (
    select
        {{ rowledger._account(balance, '{1} as {0}') }}business_day as _day, raw_row_id as _id, _reason,
        try_{{ rowledger._balance_amount(balance, 'change') }} - coalesce(_replaced_change, 0) as _change
    from {{ rowledger._relation('stg_' ~ balance.entity) }}
    left join (
        select raw_row_id as _replaced_id, {{ rowledger._balance_amount(balance, 'change') }} as _replaced_change from {{ rowledger._relation('silver_' ~ balance.entity) }}
    ) as accepted on _related_raw_row_id = _replaced_id
    where {{ rowledger._has_status(balance.contract, 'open') }} or {{ rowledger._has_status(balance.contract, 'waived') }}
),
candidates as (
    select
        _break,
        count(*) as held,
        min(_id) as held_example,
        case
            when bool_or(_change = difference) then min(case when _change = difference then _id end)
            when sum(_change) = min(difference) then 'all'
        end as explained_by
    from chosen
    inner join held_lines on coalesce(_day <= business_day, true) and coalesce(_day >= _first_day, true)
        {{- rowledger._each_row(' and coalesce({0} = {1}, {0} is null)', zip(balance.account, rowledger._names(balance.by))) | join }}
    where _reason not in ('total_line', 'repeated_header')
    group by _break
)
select
    {{ rowledger._each('{0}, ', names) | join }}chosen._break as id, chosen.raw_row_id, _kind as kind, _settled as settled,
    chosen._decided_by as decided_by, chosen._decided_note as note, _source_file as source_file, held_example, explained_by,
    {% for name, sql in {
        'business_day': 'chosen.business_day', 'since': '_since', 'expected': 'chosen.expected', 'stated': 'chosen.stated', 'difference': 'chosen.difference',
        'line': '_line', 'held': 'coalesce(held, 0)', 'all_breaks': '_all',
    }.items() %}
    cast({{ sql }} as string) as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
from chosen
left join candidates on chosen._break = candidates._break
left join (select raw_row_id, _source_file, _line from {{ rowledger._relation('stg_' ~ balance.stated_in) }}) as staged on chosen.raw_row_id = staged.raw_row_id
order by _place
    {% endset %}
    {% set found = rowledger._rows(sql) %}
    {% for row in found %}
        {% do row.update({'account': dict(zip(balance.by, rowledger._map(row.get, balance.account)))}) %}
        {% do row.update({'message': rowledger._break_text(balance, row)}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{% macro _break_text(balance, row) %}
    {% set where = [rowledger._account_text(balance, row.account.values() | list), row.business_day] | join(', ') %}
    {% set amounts = rowledger._map(rowledger._amount_text, [row.stated, row.expected, row.difference]) %}
    {% set held = rowledger._counted(row.held, 'quarantined line') ~ ' of ' ~ balance.entity %}
    {% if row.explained_by %}
        {% set hint = ' The ' ~ (held if row.explained_by == 'all' else 'quarantined line ' ~ row.explained_by) ~ ' would explain it.' %}
    {% else %}
        {% set hint = ' ' ~ held ~ ' may be part of it, such as ' ~ row.held_example ~ '.' if row.held_example else '' %}
    {% endif %}
    {% do return(
        where ~ ': ' ~ row.raw_row_id ~ ' states ' ~ amounts[0] ~ ', and the changes' ~ (' since ' ~ row.since if row.since else '') ~ ' give ' ~ amounts[1]
        ~ ', a difference of ' ~ amounts[2] ~ '.' ~ hint
    ) %}
{% endmacro %}


{# As in "stock P1 STEEL". #}
{% macro _account_text(balance, values) %}
    {% set words = [balance.name] %}
    {% for value in values %}
        {% do words.append('(empty)' if value is none else value | string) %}
    {% endfor %}
    {% do return(words | join(' ')) %}
{% endmacro %}
