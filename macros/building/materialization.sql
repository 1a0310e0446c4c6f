{#
    A table that is written in at most one statement per build, outside any transaction, alike on both engines.
    Only a large new table on DuckDB takes two, in one transaction, since `create table as` cannot choose a compression.
    The model's macro chooses the write while it compiles, and says so with `_planned`.
#}
{% materialization rowledger_table, default %}
    {% set relation = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {% set plan = rowledger._plan_of(sql) %}
    {% set subject, entity = rowledger._subject(relation), model.config.meta.rowledger_entity %}
    {% set publishes = entity and model.name.startswith('published_') %}

    {% do rowledger._refuse_ignored_configs() %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {% do rowledger._run_hooks_in_transaction(pre_hooks) %}

    {% do rowledger._record_built_decisions(*plan.built_decisions) if plan.built_decisions %}
    {% if plan.write == 'none' %}
        {% do store_raw_result('main', message='nothing new', code='OK', rows_affected=0) %}
    {% else %}
        {% if plan.tracked %}
            {% do rowledger._hold_lease() %}
            {% do plan.update({'latest': rowledger._save_progress(subject, plan.before, plan.latest)}) if plan.before is mapping %}
        {% endif %}
        {% do rowledger._add_text_columns(relation, plan.new_columns) if plan.new_columns %}
        {# What `dbt clone` made cannot be replaced: a view on DuckDB, and a shallow clone on Databricks. #}
        {% do adapter.drop_relation(existing) if plan.write == 'replace' and existing and existing.is_view %}
        {% do rowledger._drop_table(relation) if plan.write == 'replace' and existing and existing.is_shallow_clone %}
        {% set query = rowledger._split_query(plan.sql, relation, keep=plan.write == 'merge' or plan.rereads) %}
        {% call statement('main', auto_begin=false) -%}
            {{ rowledger._in_session(rowledger._write_statement(relation, plan, query.sql)) }}
        {%- endcall %}
        {% for scratch in query.scratch %}
            {% do adapter.execute('drop table ' ~ scratch) %}
        {% endfor %}
        {% do rowledger._relation_cache(relation).clear() %}
        {% do adapter.cache_added(relation) if not rowledger._exists(relation) %}
        {% do rowledger._check_cache(entity).fingerprints.pop(model.name, none) if entity %}
    {% endif %}
    {% do rowledger._save_progress(subject, plan.after, plan.latest) if plan.after is not none %}
    {% do rowledger._record_intake(entity, plan.intake) if plan.intake %}

    {% do rowledger._run_hooks_in_transaction(post_hooks) %}
    {% if config.get('grants') or config.get('persist_docs') %}
        {% call statement('begin') %}select 1{% endcall %}
        {% do apply_grants(relation, config.get('grants'), should_revoke=existing is not none) %}
        {# rowledger_progress gets no comment: on Delta that would conflict with another build's claim of the lease. #}
        {% do persist_docs(relation, model) if model.name != 'rowledger_progress' %}
        {% do adapter.commit() %}
    {% endif %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {# A hook may have changed any table, so what was verified of the entity before it no longer counts. #}
    {% for verified in (['findings', 'fingerprints'] if entity and (pre_hooks or post_hooks) else []) %}
        {% do rowledger._check_cache(entity)[verified].clear() %}
    {% endfor %}
    {% if not rowledger._is_empty_or_sample_run() %}
        {% do rowledger._record_early([entity]) if publishes %}
        {% do rowledger._end_early() if model.name == 'rowledger_progress' %}
    {% endif %}
    {% do rowledger._invocation_cache(model.unique_id).clear() %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{% macro _run_hooks_in_transaction(hooks) %}
    {% if hooks | selectattr('transaction') | list %}
        {% call statement('begin') %}select 1{% endcall %}
        {% do run_hooks(hooks, inside_transaction=true) %}
        {% do adapter.commit() %}
    {% endif %}
{% endmacro %}
