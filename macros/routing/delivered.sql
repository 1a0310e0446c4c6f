{#
    The CTE `<prefix>delivered`: rows of Bronze with the text of each column, ready for typing.
    `scopes` are conditions on Bronze that share no row; with none, every row is taken.
#}
{% macro _delivered_step(contract, columns, scopes=[], prefix='', decisions=none, repairs=true) %}
{% set joined = decisions is not none %}
{% set repairing = joined and repairs %}
{% set bronze = rowledger._relation('bronze_' ~ contract.entity) %}
{% if scopes | length > 1 %}
-- The deliveries that are new, and those that must be typed again.
{{ prefix }}in_scope as (
    {% for scope in scopes %}
    {{ 'union all' if not loop.first }}
    select * from {{ bronze }} as bronze where {{ scope }}
    {% endfor %}
),
{% endif %}
-- The deliveries of {{ contract.entity }} as text{{ ', with their repairs' if repairing else ', as they came' }}.
{{ prefix }}delivered as (
    select
        {{ rowledger._lines(rowledger._names(
            ['raw_row_id', '_batch_id', '_source_file', '_line', '_place', '_arrived_at', '_content_id', '_decimal_mark', '_date_order',
            '_native', '_format'], 'bronze'
        )) }},
        {{ 'case when decided.repaired then null else bronze._raw_text end as _raw_text' if repairing else 'bronze._raw_text' }},
        {% if rowledger._has_marked_lines(contract.entity) %}
        {{ 'case when decided.repaired then null else bronze._line_kind end as _line_kind' if repairing else 'bronze._line_kind' }},
        {% endif %}
        {% for name, sql in rowledger._standing_columns(true).items() if joined %}
        {{ sql }} as {{ name }},
        {% endfor %}
        {% for column in columns %}
        {% set came = rowledger._raw_value(column) %}
        {% set repair = 'decided.' ~ adapter.quote('_repair__' ~ column.name) if repairing and rowledger._is_repaired(contract.entity, column) %}
        {{ 'coalesce(' ~ repair ~ ', ' ~ came ~ ')' if repair else came }} as {{ adapter.quote('_raw__' ~ column.name) }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ prefix ~ 'in_scope' if scopes | length > 1 else bronze }} as bronze
    {{ rowledger._join_standing('bronze', decisions) if joined }}
    {{ 'where ' ~ scopes[0] if scopes | length == 1 }}
),
{% endmacro %}


{# A query for Silver's columns of the repaired deliveries, as they would be with no repair. #}
{% macro _unrepaired(contract) %}
    {% set columns, run = rowledger._fed_columns(contract), {'contract': contract, 'decided': {}, 'last': 'typed'} %}
    {% set sql %}
with
{{ rowledger._decisions_step(contract.entity) }}
{{ rowledger._standing_steps(contract.entity, columns, '', contract) }}
{{ rowledger._parent_steps(contract) }}
{{ rowledger._delivered_step(contract, columns, ['decided.repaired'], decisions='', repairs=false) }}
{{ rowledger._typing_steps(columns, contract.settings, 'delivered') }}
{{ rowledger._dated_step(run) }}
{{ rowledger._related_step(run) }}
{{ rowledger._derived_steps(run) }}
unrepaired as (
    select {{ rowledger._names(['raw_row_id'] + contract.value_columns) | join(', ') }},
        {{ rowledger._dialect('no_words') }} as _dq_warnings from {{ run.last }}
)
select * from unrepaired
    {% endset %}
    {% do return(rowledger._as_subquery(sql, 'unrepaired_' ~ contract.entity)) %}
{% endmacro %}
