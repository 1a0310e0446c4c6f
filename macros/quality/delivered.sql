{#
    The CTE `<prefix>delivered`: rows of Bronze with the text of each column, ready for typing.
    `scopes` are conditions on Bronze that share no row; with none, every row is taken.
#}
{% macro _delivered_step(contract, columns, scopes=[], prefix='', decisions=none, repairs=true) %}
{% set joined = decisions is not none %}
{% set repairing = joined and repairs %}
{% set bronze = rowledger._relation('bronze_' ~ contract.entity) %}
{% if scopes | length > 1 %}
{{ prefix }}in_scope as (
    {% for scope in scopes %}
    {{ 'union all' if not loop.first }}
    select * from {{ bronze }} as bronze where {{ scope }}
    {% endfor %}
),
{% endif %}
{{ prefix }}delivered as (
    select
        {{ rowledger._lines(rowledger._names(
            ['raw_row_id', '_batch_id', '_source_file', '_line', '_place', '_arrived_at', '_content_id', '_decimal_mark', '_date_order', '_native'], 'bronze'
        )) }},
        {{ 'case when decided.repaired then null else bronze._raw_text end as _raw_text' if repairing else 'bronze._raw_text' }},
        {% for name, sql in rowledger._standing_columns(true).items() if joined %}
        {{ sql }} as {{ name }},
        {% endfor %}
        {% for column in columns %}
        {% set came = rowledger._as_it_came(column) %}
        {{ 'coalesce(decided.' ~ adapter.quote('_repair__' ~ column.name) ~ ', ' ~ came ~ ')' if repairing else came }} as {{ adapter.quote('_raw__' ~ column.name) }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ prefix ~ 'in_scope' if scopes | length > 1 else bronze }} as bronze
    {{ rowledger._join_standing('bronze', decisions) if joined }}
    {{ 'where ' ~ scopes[0] if scopes | length == 1 }}
),
{% endmacro %}
