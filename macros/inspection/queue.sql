{#
    Quarantined deliveries by deadline, or the deliveries with these `ids` (JSON). `value_<n>` is the text of the n-th
    column with all recorded repairs applied, and `mark_<n>` the decimal mark by which it is read.
#}
{% macro _ask_queue(entity, recorded=none, ids=none, reason=none, owner=none, waived=false, limit=none) %}
    {% set contract = rowledger.contract(entity) %}
    {% set quarantine, columns = rowledger._relation('quarantine_' ~ entity), rowledger._fed_columns(contract) %}
    {% do rowledger._expect_built(entity) %}
    {% if not rowledger._exists(quarantine) %}
        {% do exceptions.raise_compiler_error(quarantine.identifier ~ ' has not been built on this target. Run: dbt build') %}
    {% elif reason and reason not in contract.reasons %}
        {% do exceptions.raise_compiler_error(entity ~ " has no reason '" ~ reason ~ "'. " ~ rowledger._nearest(reason, contract.reasons)) %}
    {% endif %}
    {% set unbuilt = {} %}
    {% for row in (rowledger._assume_recorded(entity, recorded).added if recorded else []) %}
        {% do unbuilt.update({row.raw_row_id or row.batch_id: row.decision}) %}
    {% endfor %}
    {% set deciding = rowledger._decisions_relation() is not none %}
    {% set chosen = ['true' if waived else "_status = 'open'", '_reason = ' ~ rowledger.literal(reason) if reason, '_owner = ' ~ rowledger.literal(owner) if owner] | select | join(' and ') %}
    {% set scope = rowledger.literals(fromjson(ids)) if ids else 'select raw_row_id from ' ~ quarantine ~ ' where ' ~ chosen %}
    {% set sql %}
with
{{ rowledger._decisions_step(entity) ~ rowledger._standing_steps(columns) if deciding }}
{{ rowledger._delivered_step(contract, columns, ['bronze.raw_row_id in (' ~ scope ~ ')'], decisions='' if deciding else none) }}
queued as (
    select
        delivered.raw_row_id,
        held._reason as reason,
        {{ rowledger._joined('held._dq_failed_rules') }} as failed_rules,
        held._status as status,
        held._owner as owner,
        {{ rowledger._canonical_text('held._due_at', rowledger.instant_type()) }} as due_at,
        cast(held._keep_until as string) as keep_until,
        cast({{ 'held.business_day' if contract.business_day and 'business_day' in rowledger._columns_of(quarantine) else 'null' }} as string) as business_day,
        held._related_raw_row_id as related_raw_row_id,
        delivered._batch_id as batch_id,
        delivered._source_file as source_file,
        delivered._line as line,
        {% for column in columns %}
        {{ adapter.quote('_raw__' ~ column.name) }} as value_{{ loop.index }},
        {{ rowledger._decimal_mark(column, contract.settings) ~ ' as mark_' ~ loop.index ~ ',' if column.type in ('integer', 'decimal') }}
        {% endfor %}
        delivered._raw_text as raw_text,
        count(*) over () as chosen
    from delivered
    left join (
        select {{ rowledger._columns_of(quarantine) | select('in', ['raw_row_id', '_reason', '_dq_failed_rules', '_status', '_owner', '_due_at', '_keep_until', 'business_day', '_related_raw_row_id']) | join(', ') }}
        from {{ quarantine }}
    ) as held on delivered.raw_row_id = held.raw_row_id
)
select * from queued order by due_at, batch_id, line, raw_row_id{{ ' limit ' ~ limit | int if limit }}
    {% endset %}
    {% set types = {} %}
    {% for column in columns %}
        {% do types.update({column.name: column.type}) %}
    {% endfor %}
    {% do return({'columns': types.items() | list, 'time_zone': contract.time_zone, 'unbuilt': unbuilt, 'rows': rowledger._plain_rows(sql)}) %}
{% endmacro %}
