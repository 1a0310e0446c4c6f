{# quarantine_<entity>: the deliveries that were set aside, as they came, each with an owner and its dates. #}
{% macro quarantine(entity) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['stg_' ~ entity], strategy='merge')) %}{% endif %}
    {% set contract = rowledger.contract(entity) %}
    {% set terms = contract.quarantine %}
    {% set follow = rowledger._incremental_plan(entity, terms) %}

    {% set columns = {'raw_row_id': 'staged.raw_row_id', '_reason': 'staged._reason', '_dq_failed_rules': 'staged._dq_failed_rules'} %}
    {% for column in rowledger._fed_columns(contract) %}
        {% do columns.update({column.name: rowledger._raw_value(column)}) %}
    {% endfor %}
    {% do columns.setdefault('business_day', 'staged.business_day') if contract.business_day %}
    {% for name in ['_related_raw_row_id', '_batch_id', '_source_file', '_line', '_arrived_at'] %}
        {% do columns.update({name: 'staged.' ~ name}) %}
    {% endfor %}
    {% set owners = rowledger._each_row("when '{0}' then {1}", zip(terms.owners, rowledger._map(rowledger.literal, terms.owners.values()))) %}
    {% do columns.update({
        '_raw_text': 'bronze._raw_text',
        '_owner': 'case staged._reason ' ~ owners | join(' ') ~ ' else ' ~ rowledger.literal(terms.owner) ~ ' end'
            if owners else rowledger.literal(terms.owner),
        '_due_at': ('staged._open_since' if contract.full_extract else 'staged._arrived_at') ~ " + interval '" ~ terms.fix_within_days * 24 ~ "' hour",
        '_keep_until': 'staged._arrival_day + ' ~ terms.keep_days,
        '_status': rowledger._quarantine_status(contract),
    }) %}

    {% set sql %}
with
-- The deliveries that are quarantined{{ ', or may have been' if follow.since }}.
staged as (
    select *, {{ rowledger._business_day({'name': '_arrived_at', 'type': 'timestamp'}, contract.time_zone, none) }} as _arrival_day
    from {{ rowledger._relation('stg_' ~ entity) }}
    where {{ rowledger._rows_of_outcome('quarantined', follow) }}
)
select
    {% for name, expression in columns.items() %}
    {{ expression }} as {{ rowledger._names([name])[0] }}{{ ',' if follow.since or not loop.last }}
    {% endfor %}
    {{ "staged._outcome <> 'quarantined' as _gone" if follow.since }}
from staged
left join {{ rowledger._relation('bronze_' ~ entity) }} as bronze on staged.raw_row_id = bronze.raw_row_id{{ ' and bronze.' ~ follow.from_id if follow.since }}
    {% endset %}
    {% do return(rowledger._planned_outcome(sql, follow, columns | list)) %}
{% endmacro %}
