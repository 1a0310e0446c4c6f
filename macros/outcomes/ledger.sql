{# ledger_<entity>: every attempt. A delivery gains one when its outcome or reason is not that of its last. #}
{% macro ledger(entity) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['stg_' ~ entity], strategy='append')) %}{% endif %}
    {% set follow = rowledger._incremental_plan(entity, none) %}
    {% set first = not rowledger._exists(this) %}
    {% set columns = {
        'raw_row_id': 'staged.raw_row_id',
        '_attempt': '1' if first else 'coalesce(latest._attempt, 0) + 1',
        '_outcome': 'staged._outcome',
        '_reason': 'staged._reason',
        '_related_raw_row_id': 'staged._related_raw_row_id',
        '_previous_attempt': 'cast(null as int)' if first else 'latest._attempt',
        '_previous_outcome': 'cast(null as string)' if first else 'latest._outcome',
        '_previous_reason': 'cast(null as string)' if first else 'latest._reason',
        '_decision': 'staged._decision',
        '_decided_by': 'staged._decided_by',
        '_decided_at': 'staged._decided_at',
        '_decided_note': 'staged._decided_note',
        '_run_id': "'" ~ invocation_id ~ "'",
        '_recorded_at': rowledger._instant_literal(rowledger._build_start()),
        '_format': rowledger._format(),
    } %}
    {% set sql %}
with
-- The deliveries whose outcome may have changed.
staged as (
    select * from {{ rowledger._relation('stg_' ~ entity) }}{{ ' where _revision > ' ~ follow.since if follow.since }}
{% if not first %}
),
-- The last attempt of each.
latest as (
    {{ rowledger._latest_attempts(this, follow.from_id ~ ' and raw_row_id in (select raw_row_id from staged)' if follow.since) }}
{% endif %}
)
select
    {% for name, expression in columns.items() %}
    {{ expression }} as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
from staged
{% if not first %}
left join latest on staged.raw_row_id = latest.raw_row_id
where staged._outcome is distinct from latest._outcome or staged._reason is distinct from latest._reason
{% endif %}
    {% endset %}
    {% do return(rowledger._planned(
        sql,
        write='none' if follow.write == 'none' else 'create' if first else 'append',
        after=follow.after,
        columns=columns | list,
        cluster_by=['raw_row_id'],
        varied=rowledger._varied_deliveries(entity) if first and follow.write != 'none' else [],
    )) %}
{% endmacro %}


{# Each delivery's last attempt. Few have more than one, so only later attempts are joined. #}
{% macro _latest_attempts(ledger, condition=none) -%}
    select raw_row_id, _attempt, _outcome, _reason
    from {{ '(select * from ' ~ ledger ~ ' where ' ~ condition ~ ')' if condition else ledger }} as attempt
    where not exists (
        select 1 from {{ ledger }} as later
        where later._attempt > 1 and later.raw_row_id = attempt.raw_row_id and later._attempt > attempt._attempt
    )
{%- endmacro %}
