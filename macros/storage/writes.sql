{#
    A model's SQL, with a last line that tells the materialization how to write it. Compiling a model only reads.
        write          none, create (which fails rather than replace a table), replace, append or merge
        before, after  the states to record around the write. A new table's is first cleared, unless `before` is false
        tracked        false for a table that has no state and needs no lease
        key, columns   for a merge; its rows carry _gone where they are to be deleted, if `tombstones`
        within         for a merge: a condition that all the stored rows that it can match are known to meet
        changed, sets  for a merge: when a matched row is updated, and columns that take another value than the source's
        rereads        true if its kept CTEs are each read several times, as those of a merge are
        varied         for a new table: the columns that mostly differ from row to row, from `_varied_columns`
        intake         for Bronze: what it was offered, to be held against what it took
        built_decisions  the arguments of `_record_built_decisions`, where decisions go into the table
#}
{% macro _planned(sql) %}
    {% set plan = dict(kwargs) %}
    {% do plan.update({'before': {} }) if plan.write in ('create', 'replace') and plan.get('before') is none %}
    {% if rowledger._is_empty_or_sample_run() %}
        {% do plan.update({'write': 'none' if rowledger._exists(this) else 'create', 'empty': true}) %}
        {% do plan.update({'after': none, 'new_columns': [], 'varied': [], 'intake': none, 'built_decisions': none}) %}
    {% endif %}
    {% do plan.update({'latest': rowledger._latest(rowledger._subject(this))}) if rowledger._building() and plan.get('tracked', true) %}
    {% do return(rowledger._tidy(sql) ~ ('-- How this is written: ' ~ tojson(plan) ~ '\n' if rowledger._building() else '')) %}
{% endmacro %}


{# The plan in a model's compiled code, with its defaults and its `sql`. #}
{% macro _plan_of(code) %}
    {% set sql, _, written = code.rpartition('\n-- How this is written: ') %}
    {% set plan = fromjson(written) or exceptions.raise_compiler_error(model.original_file_path ~ ' was edited. Run: rowledger sync') %}
    {% do return(rowledger._whole_plan(dict(plan, sql=sql ~ '\n'))) %}
{% endmacro %}


{% macro _whole_plan(plan) %}
    {% do return(dict({
        'tracked': true, 'before': none, 'after': none, 'latest': none, 'empty': false, 'intake': none, 'built_decisions': none,
        'cluster_by': [], 'new_columns': [], 'columns': [], 'varied': [], 'rereads': false,
        'key': [], 'tombstones': false, 'within': none, 'changed': none, 'sets': {},
    }, **plan)) %}
{% endmacro %}


{% macro _write_statement(relation, plan, sql) -%}
{%- if plan.write in ('create', 'replace') and plan.varied -%}
begin;
create {{ 'or replace ' if plan.write == 'replace' }}table {{ relation }} {{ rowledger._compressed_columns(sql, plan.varied) }};
insert into {{ relation }}
{{ sql }};
commit
{%- elif plan.write in ('create', 'replace') -%}
create {{ 'or replace ' if plan.write == 'replace' }}table {{ relation }}{{ rowledger._table_options(plan.cluster_by) }} as
{{ 'select * from (\n' ~ sql ~ '\n) as none_of limit 0' if plan.empty else sql }}
{%- elif plan.write == 'append' -%}
insert into {{ relation }} ({{ rowledger._names(plan.columns) | join(', ') }})
{{ sql }}
{%- else -%}
{%- set names = rowledger._names(plan.columns) -%}
merge into {{ relation }} as stored
using (
{{ sql }}
) as fresh
on {{ 'stored.raw_row_id = fresh.raw_row_id' if plan.key == ['raw_row_id'] else rowledger._null_safe_equal(plan.key, 'stored', 'fresh') }}
    {{- ' and ' ~ plan.within if plan.within }}
{%- if plan.tombstones %}
when matched and fresh._gone then delete
{%- endif %}
when matched{{ ' and ' ~ plan.changed if plan.changed }} then update set
    {%- for name in names %}
    {{ name }} = {{ plan.sets.get(name, 'fresh.' ~ name) }}{{ ',' if not loop.last }}
    {%- endfor %}
when not matched{{ ' and not fresh._gone' if plan.tombstones }} then insert ({{ names | join(', ') }})
values ({{ rowledger._names(plan.columns, 'fresh') | join(', ') }})
{%- endif -%}
{%- endmacro %}
