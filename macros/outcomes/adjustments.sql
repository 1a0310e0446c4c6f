{# adjustments_<entity>: each record that an adjustment in effect has changed, with its signed values before and after. #}
{% macro adjustments(entity) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['silver_' ~ entity])) %}{% endif %}
    {% do rowledger._work_in_utc() %}
    {% set contract = rowledger.contract(entity) %}
    {% set groups, made = rowledger._adjustments_with(entity, 'changes'), rowledger._books(entity).adjustments %}
    {% set signed = contract.signed + groups | map(attribute='table.signed') | sum(start=[]) %}
    {% set values = contract.value_columns | select('in', signed) | reject('in', contract.key) | list %}
    {% set sql %}
with
{{ rowledger._adjusted_records_step(contract) }}
-- Who booked each adjustment, and why.
signers as (
    {% for one in made or [{'seal': none, 'decided_by': none, 'note': none}] %}
    {{ 'union all' if not loop.first }}
    select {{ rowledger.literal(one.seal) }} as _signed, {{ rowledger.literal(one.decided_by) }} as _decided_by, {{ rowledger.literal(one.note) }} as _decided_note
    {% endfor %}
)
select
    max_by(raw_row_id, _sign) as raw_row_id,
    {% for name in rowledger._names(contract.key) %}
    max_by({{ name }}, _sign) as {{ name }},
    {% endfor %}
    {% for name in values %}
    max(case when _sign < 0 then {{ adapter.quote(name) }} end) as {{ adapter.quote(name ~ '_before') }},
    max(case when _sign > 0 then {{ adapter.quote(name) }} end) as {{ adapter.quote(name ~ '_after') }},
    {% endfor %}
    case sum(_sign) when 1 then 'added' when -1 then 'removed' else 'changed' end as _change,
    _adjusts,
    _booked_on,
    _decided_by,
    _decided_note,
    _seal
from adjusted_records
inner join signers on _seal = _signed
group by _seal, _booked_on, _adjusts, _record, _decided_by, _decided_note
    {% endset %}
    {% set state = {'of': local_md5(rowledger._tidy(sql) ~ rowledger._silver_state(entity).get('generation'))} %}
    {% do return(rowledger._planned(sql, write='none' if rowledger._state(this) == state and not flags.FULL_REFRESH else 'replace', after=state)) %}
{% endmacro %}


{#
    The CTE `adjusted_records`: with Silver's columns, each changed record as it was (`_sign` -1) and as it became (+1).
    The two rows of a record share their `_seal` and `_record`.
#}
{% macro _adjusted_records_step(contract) %}
{% set silver, groups = rowledger._relation('silver_' ~ contract.entity), rowledger._adjustments_with(contract.entity, 'changes') %}
{% set types = rowledger._columns_of(silver) %}
-- The records that adjustments have changed, before and after.
adjusted_records as (
    select
        cast(null as string) as _seal, cast(null as string) as _day, cast(null as date) as _booked_on, cast(null as string) as _adjusts,
        cast(null as string) as _record, cast(null as int) as _sign,
        {{ rowledger._lines(rowledger._names(contract.silver_columns)) }}
    from {{ silver }}
    where false
    {% for group in groups %}
    union all
    select
        _seal, _day, _booked_on,
        {{ rowledger._sealed_value(group.table, '_adjusts') }},
        {{ rowledger._sealed_value(group.table, '_record') }},
        {{ rowledger._sealed_value(group.table, '_sign', 'int') }},
        {% for name in contract.silver_columns %}
        {% set type = rowledger._wide_enough(types.get(name, 'string'), name, groups) %}
        {{ rowledger._sealed_value(group.table, name, type) }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ rowledger._booked_rows(contract.entity, group.ids, 'changes') }}
    {% endfor %}
),
{% endmacro %}


{# The seals of the closes that have an adjusted day, grouped as `_seals_with` does. #}
{% macro _adjusted_closes(entity) %}
    {% set books, ids = rowledger._books(entity), {} %}
    {% for day in books.adjustments | map(attribute='days') | sum(start=[]) if not books.days[day].lacks_seal %}
        {% do ids.update({books.days[day].close: true}) %}
    {% endfor %}
    {% do return(rowledger._seals_with(entity, ids | list, 'deliveries', empty=true)) %}
{% endmacro %}


{# After `sealed_days`, the CTE `signed_records`: Silver, but each adjusted day as its close signed it. #}
{% macro _signed_records_step(contract) %}
{% set silver, groups = rowledger._relation('silver_' ~ contract.entity), rowledger._adjusted_closes(contract.entity) %}
-- The records, with no adjusted change.
signed_records as (
    select {{ rowledger._names(contract.silver_columns) | join(', ') }}
    from {{ silver }}
    where cast(business_day as string) not in (select _day from sealed_days where _head <> _close)
    {% for group in groups %}
    union all
    select
        {% for name in contract.silver_columns %}
        {{ rowledger._sealed_value(group.table, name, rowledger._wide_enough(rowledger._columns_of(silver).get(name, 'string'), name, groups)) }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ rowledger._seal_rows(contract.entity, group.ids, ['deliveries']) }} as sealed
    inner join sealed_days using (_day)
    where _seal = _close and _head <> _close and {{ rowledger._sealed_value(group.table, '_outcome') }} = 'accepted'
    {% endfor %}
),
{% endmacro %}
