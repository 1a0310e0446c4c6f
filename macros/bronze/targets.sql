{#
    The files that have landed for an entity, for any target: {path, name, size, modified, batch_id, md5, target_name, target}.
    A stray file has no batch_id, and one of an earlier release no target.
#}
{% macro _all_landed_files(entity) %}
    {% set listed = rowledger._node_cache('landing') %}
    {% if entity not in listed %}
        {% do listed.update({entity: []}) %}
        {% for file in rowledger._list_landing(entity) | sort(attribute='name') if not file.name.startswith('.') %}
            {% set name = rowledger._groups('(\\w+)\\.([0-9a-f]{32})(?:\\.(\\w*)-([0-9a-f]{8}))?\\.parquet', file.name) %}
            {% set _, batch_id, md5, target_name, mark = name or [none] * 5 %}
            {% do listed[entity].append(dict(file, batch_id=batch_id, md5=md5, target_name=target_name if mark else none, target=mark or none)) %}
        {% endfor %}
    {% endif %}
    {% do return(listed[entity]) %}
{% endmacro %}


{#
    Those that count in this target: its own, those of the targets that rowledger_landing_of names, and those that its
    Bronze already holds, as after `dbt clone`.
#}
{% macro _landed_files(entity) %}
    {% set files = rowledger._all_landed_files(entity) %}
    {% set own = rowledger._own_marks(files) %}
    {% if not files | rejectattr('target', 'in', own) | list %}{% do return(files) %}{% endif %}
    {% set taken = dict.fromkeys(rowledger._seen_totals(entity) if entity.endswith('.totals') else rowledger._taken_batches(entity)) %}
    {% set others = files | rejectattr('target', 'in', own) | rejectattr('batch_id', 'in', taken) | map(attribute='name') %}
    {% do return(files | rejectattr('name', 'in', dict.fromkeys(others)) | list) %}
{% endmacro %}


{% macro _own_marks(files) %}
    {% set own, named = [none] + rowledger._map(rowledger._target_mark, rowledger._target_places()), var('rowledger_landing_of', none) or [] %}
    {% for name in ([named] if named is string else named) | map('string') %}
        {% do own.append(rowledger._target_mark(name)) %}
        {% do own.extend(files | selectattr('target_name', 'eq', modules.re.sub('[^A-Za-z0-9_]', '_', name)[:40]) | map(attribute='target') | unique) %}
    {% endfor %}
    {% do return(own) %}
{% endmacro %}


{#
    Records what has landed as a build begins. For an entity that is its newest batch, and Bronze takes no later one:
    a replacement that lands during the build would be taken without the withdrawal of the old file. For control
    totals it is every batch. They enter no table, so nothing else would show that one has gone.
#}
{% macro _record_landing(entities) %}
    {% set seen = rowledger._latest('landing').state.copy() %}
    {% for entity in entities %}
        {% set ids = rowledger._landed_files(entity) | map(attribute='batch_id') | select | sort(case_sensitive=true) %}
        {% do seen.update({entity: ids[-1]}) if ids %}
        {% set folder = entity ~ '.totals' %}
        {% set totals = rowledger._seen_totals(folder) + rowledger._landed_files(folder) | map(attribute='batch_id') | select | list %}
        {% do seen.update({folder: totals | unique | sort}) if totals %}
    {% endfor %}
    {% do rowledger._save_progress('landing', seen) %}
{% endmacro %}


{#
    A deferred build selects Bronze when the package has changed, or when another dbt wrote production's manifest.
    With no batch of its own it would pass on 0 = 0. So that Bronze starts as a copy of production's, as after `dbt clone`.
#}
{% macro _copy_deferred_bronze(entities) %}
    {% for entity in entities if not rowledger.contract(entity).source and not rowledger._landed_files(entity) %}
        {% set node, totals = rowledger._node('bronze_' ~ entity), entity ~ '.totals' %}
        {% set own, other = rowledger._relation(node), rowledger._deferred_relation(node) %}
        {% if other and not rowledger._exists(own) and rowledger._exists(other) %}
            {% do rowledger._save_progress(rowledger._subject(own), rowledger._latest(rowledger._subject(own), true).state) %}
            {% do rowledger._save_progress('landing', dict(rowledger._latest('landing').state, **{totals: rowledger._seen_totals(totals, true)})) %}
            {% do adapter.execute('create table ' ~ own ~ rowledger._table_options() ~ ' as select * from ' ~ other) %}
            {% do adapter.cache_added(own) %}
            {% do rowledger._relation_cache(own).clear() %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _seen_totals(folder, deferred=false) %}
    {% do return(rowledger._latest('landing', deferred).state.get(folder, [])) %}
{% endmacro %}
