{# Whether the rows of a contract's `from` can be held against Bronze. A full extract follows its changes by itself. #}
{% macro _copies_rows(contract) %}
    {% do return(contract.source and not contract.full_extract and rowledger._is_there(contract.source.node)) %}
{% endmacro %}


{#
    The source's rows with a value that differs from both the text in Bronze and the delivery's typed value. So a repair
    to the new value ends the finding, and 100.0 for 100 is no change.
#}
{% macro _find_source_changed(contract, scope) %}
    {% set source = rowledger._source_intake(contract) if rowledger._copies_rows(contract) %}
    {% if not source or 'raw_row_id' not in source.texts %}{% do return(none) %}{% endif %}
    {% set columns, differs, texts = [], [], [] %}
    {% for column in rowledger._fed_columns(contract) if column.name in contract.content and column.headers | select('in', source.headers) | list %}
        {% set in_source = dict(column, headers=column.headers | select('in', source.headers) | list) %}
        {% do columns.append(dict(column, now=rowledger._raw_value(in_source, 'identified'))) %}
        {% do differs.append('(' ~ columns[-1].now ~ ' is distinct from ' ~ rowledger._raw_value(column) ~ ')') %}
        {% set now, staged = rowledger._names([column.name], 'changed_typed')[0], rowledger._names([column.name], 'staged')[0] %}
        {% set text = rowledger._working_column('text', column) %}
        {% set is_unreadable = now ~ ' is null and ' ~ text ~ " is not null and staged._outcome = 'accepted'" %}
        {% do texts.append(
            'case when _differs_' ~ loop.index ~ ' and ((' ~ now ~ ' is distinct from ' ~ staged ~ ') or (' ~ is_unreadable ~ ')) then '
            ~ rowledger.literal(column.name ~ ' is now ') ~ ' || coalesce(' ~ text ~ ", 'empty') || ' and was ' || coalesce(cast(" ~ staged
            ~ " as string), 'empty') end"
        ) %}
    {% endfor %}
    {% if not columns %}{% do return(none) %}{% endif %}
    {% set changed %}
{{ rowledger._source_steps(source) }}
changed as (
    select
        identified.raw_row_id,
        {% for column in columns %}
        {{ column.now }} as {{ rowledger._working_column('raw', column) }},
        {{ differs[loop.index0] }} as _differs_{{ loop.index }},
        {% endfor %}
        bronze._decimal_mark, bronze._date_order, bronze._format,
        {{ rowledger.literal(',' ~ source.numeric | join(',') ~ ',') }} as _native
    from identified
    inner join {{ rowledger._relation('bronze_' ~ contract.entity) }} as bronze on identified.raw_row_id = bronze.raw_row_id
    where {{ differs | join(' or ') }}
),
    {% endset %}
    {% if not rowledger._rows_after(changed, 'select raw_row_id from changed limit 1') %}{% do return([]) %}{% endif %}
    {% set steps %}
{{ changed }}
{{ rowledger._typing_steps(columns, contract.settings, 'changed', 'changed_') }}
suspects as (
    select staged.raw_row_id, staged._batch_id{{ ', staged.business_day' if contract.business_day }}, concat_ws(', ', {{ texts | join(', ') }}) as detail
    from changed_typed
    inner join {{ rowledger._relation('stg_' ~ contract.entity) }} as staged on changed_typed.raw_row_id = staged.raw_row_id
    where staged._reason is distinct from 'withdrawn'
),
    {% endset %}
    {% do return(rowledger._source_rows_by_batch(contract, steps, source.name ~ ' has changed')) %}
{% endmacro %}


{# An accepted row that has gone is not missed while a copy of it is still there. #}
{% macro _find_source_gone(contract, scope) %}
    {% if not rowledger._copies_rows(contract) %}{% do return(none) %}{% endif %}
    {% set source, staging = rowledger._source_intake(contract), rowledger._relation('stg_' ~ contract.entity) %}
    {% set values = [] %}
    {% for name in contract.content[:6] %}
        {% do values.append(rowledger.literal(name ~ ' ') ~ ' || cast(' ~ adapter.quote(name) ~ ' as string)') %}
    {% endfor %}
    {% set steps %}
{{ rowledger._source_steps(source) }}
present as (
    select case when staged._reason = 'exact_replay' then staged._related_raw_row_id else staged.raw_row_id end as present_id
    from {{ staging }} as staged
    inner join identified on staged.raw_row_id = identified.raw_row_id
),
suspects as (
    select raw_row_id, _batch_id{{ ', business_day' if contract.business_day }}, concat_ws(', ', {{ values | join(', ') }}) as detail
    from {{ staging }} as _staged
    where
        _outcome = 'accepted'
        and raw_row_id in (select raw_row_id from {{ rowledger._relation('bronze_' ~ contract.entity) }} where _content_id is null)
        and not exists (select 1 from present where present.present_id = _staged.raw_row_id)
),
    {% endset %}
    {% do return(rowledger._source_rows_by_batch(contract, steps, source.name ~ (' has lost' if 'raw_row_id' in source.texts else ' has changed or lost'))) %}
{% endmacro %}


{# Groups the CTE `suspects`, in which `steps` end, by batch. Rows that a close of an earlier release signed are left out. #}
{% macro _source_rows_by_batch(contract, steps, what) %}
    {% set spares, rows = rowledger._has_earlier_close(contract.entity), [] %}
    {% set sql %}
with
{{ rowledger._decisions_step(contract.entity) ~ rowledger._period_steps() if spares }}
{{ steps }}
by_batch as (
    select
        suspects._batch_id, count(*) as row_count, min(raw_row_id) as example, min_by(detail, raw_row_id) as detail,
        {{ rowledger._sum_of_digests(rowledger._digest(['raw_row_id', 'detail'])) }} as evidence
    from suspects
    {{ rowledger._join_periods('suspects') if spares }}
    where detail <> ''{{ ' and not ' ~ rowledger._is_signed_earlier() if spares }}
    group by suspects._batch_id
)
select * from by_batch order by 1
    {% endset %}
    {% for found in rowledger._rows(rowledger._as_subquery(sql, 'source_of_' ~ contract.entity)) %}
        {% do rows.append({
            'batch_id': found['_batch_id'], 'raw_row_id': found.example, 'evidence': found.evidence,
            'message': what ~ ' ' ~ found.row_count ~ ' of its rows since Bronze copied them, such as ' ~ found.example ~ ' (' ~ found.detail[:300] ~ ').',
        }) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{# With `within: [plant]`, a table that has lost all the rows of plant P2 removes none of them. This reports those rows. #}
{% macro _find_scope_gone(contract, scope) %}
    {% set extracts = rowledger._active_extracts(contract) if contract.full_extract and contract.full_extract.within %}
    {% if not (extracts and rowledger._is_there(contract.source.node)) %}{% do return(none) %}{% endif %}
    {% set gone = 'known as _known where _scope not in (select _scope from present) and not exists (select 1 from present where present._key = _known._key)' %}
    {% set count = rowledger._count_differences(contract, rowledger._source_intake(contract), extracts, gone) %}
    {% set message = count ~ ' of its rows are gone from the source and still count, since it has no row left with their '
        ~ contract.full_extract.within | join(' and ') ~ '.' %}
    {% do return([{'message': message}] if count else []) %}
{% endmacro %}
