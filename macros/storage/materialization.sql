{#
    A table that is written in at most one statement per build, outside any transaction, alike on both engines.
    The model's macro chooses the write while it compiles, and hands it over with `_planned`.
#}
{% materialization rowledger_table, default %}
    {% set relation = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {% set plan = rowledger._memory('plans').pop(model.unique_id) %}
    {% set subject = relation.identifier %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {% do rowledger._run_hooks_in_transaction(pre_hooks) %}

    {% if plan.write == 'none' %}
        {% do store_raw_result('main', message='nothing new', code='OK', rows_affected=0) %}
    {% else %}
        {% if plan.tracked %}
            {% do rowledger._hold_lease() %}
            {% do rowledger._record(subject, plan.before) if plan.before is mapping %}
        {% endif %}
        {% do rowledger._add_text_columns(relation, plan.new_columns) if plan.new_columns %}
        {% set query = rowledger._in_parts(sql, relation, keep=plan.write == 'merge') %}
        {% call statement('main', auto_begin=false) -%}
            {{ rowledger._write_statement(relation, plan, query.sql) }}
        {%- endcall %}
        {% for scratch in query.scratch %}
            {% do adapter.execute('drop table ' ~ scratch) %}
        {% endfor %}
        {% do rowledger._facts(relation).clear() %}
        {% do rowledger._memory('written').update({rowledger._address(relation): true}) %}
    {% endif %}
    {% if plan.after is not none %}
        {% do rowledger._record(subject, plan.after(relation) if plan.after is callable else plan.after) %}
    {% endif %}

    {% do rowledger._run_hooks_in_transaction(post_hooks) %}
    {% if config.get('grants') or config.get('persist_docs') %}
        {% call statement('begin') %}select 1{% endcall %}
        {% do apply_grants(relation, config.get('grants'), should_revoke=existing is not none) %}
        {% do persist_docs(relation, model) %}
        {% do adapter.commit() %}
    {% endif %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do rowledger._forget_checks(model.config.meta.get('rowledger_entity')) if pre_hooks or post_hooks %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{# A hook may have changed any table, so what was verified of the entity before it no longer counts. #}
{% macro _forget_checks(entity) %}
    {% do rowledger._memory('results').pop(entity, none) %}
    {% for node in rowledger._index().entities.get(entity, []) %}
        {% do rowledger._facts(rowledger._relation(node)).pop('fingerprint', none) %}
    {% endfor %}
{% endmacro %}


{% macro _run_hooks_in_transaction(hooks) %}
    {% if hooks | selectattr('transaction') | list %}
        {% call statement('begin') %}select 1{% endcall %}
        {% do run_hooks(hooks, inside_transaction=true) %}
        {% do adapter.commit() %}
    {% endif %}
{% endmacro %}


{#
    Hands the write to the materialization and returns the model's SQL.
        write          none, create (which fails rather than replace a table), replace, append or merge
        before, after  the states to record around the write. A new table's is first cleared, unless `before` is false;
                       `after` may be a macro that takes the relation
        key, columns   for a merge; its rows carry _gone where they are to be deleted, if `tombstones`
        within         for a merge: a condition that all the stored rows that it can match are known to meet
        changed, sets  for a merge: when a matched row is updated, and columns that take another value than the source's
#}
{% macro _planned(sql) %}
    {% set plan = dict({
        'tracked': true, 'before': none, 'after': none, 'cluster_by': [], 'new_columns': [],
        'key': [], 'columns': [], 'tombstones': false, 'within': none, 'changed': none, 'sets': {}, 'empty': false,
    }, **kwargs) %}
    {% if plan.write in ('create', 'replace') and plan.before is none %}
        {% do plan.update({'before': {}}) %}
    {% endif %}
    {% if rowledger._rehearsing() %}
        {% do plan.update({'write': 'none' if rowledger._exists(this) else 'create', 'empty': true, 'after': none, 'new_columns': []}) %}
    {% endif %}
    {% do rowledger._memory('plans').update({model.unique_id: plan}) %}
    {% do return(rowledger._tidy(sql)) %}
{% endmacro %}


{% macro _write_statement(relation, plan, sql) -%}
{%- if plan.write in ('create', 'replace') -%}
create {{ 'or replace ' if plan.write == 'replace' }}table {{ relation }}{{ rowledger._table_options(plan.cluster_by) }} as
{{ 'select * from (\n' ~ sql ~ '\n) as rehearsed limit 0' if plan.empty else sql }}
{%- elif plan.write == 'append' -%}
insert into {{ relation }} ({{ rowledger._names(plan.columns) | join(', ') }})
{{ sql }}
{%- else -%}
{%- set names = rowledger._names(plan.columns) -%}
merge into {{ relation }} as stored
using (
{{ sql }}
) as fresh
on {{ 'stored.raw_row_id = fresh.raw_row_id' if plan.key == ['raw_row_id'] else rowledger._alike(plan.key, 'stored', 'fresh') }}{{ ' and ' ~ plan.within if plan.within }}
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
