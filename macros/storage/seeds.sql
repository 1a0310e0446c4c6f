{#
    A seed's table is only a copy of its file. It is old when a selection leaves the seed out, and dbt reloads it into
    the column types of its first load, which rounds 3300.49 to 3300. So each seed that a contract reads is dropped
    before dbt loads a changed file, and is trusted only while its file and its rows are those recorded at that load.
#}
{% macro _seeds_behind(node) %}
    {% set above = rowledger._map(rowledger._nodes().get, rowledger._reached([node.unique_id], rowledger._parents())) %}
    {% do return(above | select | selectattr('resource_type', 'eq', 'seed') | list) %}
{% endmacro %}


{# The files of the seeds that a node is made from, and that the warehouse does not hold as they stand. #}
{% macro _unloaded_seeds(node) %}
    {% set files = [] %}
    {% for seed in rowledger._seeds_behind(node) if not (rowledger._holds_no_decision(seed) or rowledger._is_loaded(seed)) %}
        {% do files.append(seed.original_file_path) %}
    {% endfor %}
    {% do return(files) %}
{% endmacro %}


{% macro _is_loaded(seed) %}
    {% set relation = rowledger._relation(seed) %}
    {% set recorded = rowledger._state(relation) %}
    {% if recorded.get('run_id') == invocation_id %}{% do return(true) %}{% endif %}
    {% set file = rowledger._seed_digest(seed) %}
    {% if file is none and flags.WHICH in ('build', 'run', 'seed') %}{% do return(false) %}{% endif %}
    {% do return('rows' in recorded and recorded.file == file and recorded.rows == rowledger._seed_rows(relation)) %}
{% endmacro %}


{# A digest of a seed's file and of how it is read. None where neither dbt (past 1 MB) nor the engine has read the file. #}
{% macro _seed_digest(seed) %}
    {% set file = seed.checksum.checksum if seed.checksum.name != 'path' else rowledger._local_file_digest(rowledger._seed_path(seed)) %}
    {% set reading = [seed.config.column_types or {}, seed.config.delimiter or ',', rowledger._hash_version()] %}
    {% do return(none if file is none else rowledger._digest_of([file] + reading)) %}
{% endmacro %}


{% macro _seed_path(seed) %}
    {% do return((rowledger._project_folder() if seed.package_name == project_name else seed.root_path) ~ '/' ~ seed.original_file_path) %}
{% endmacro %}


{% macro _seed_rows(relation) %}
    {% set facts = rowledger._relation_cache(relation) %}
    {% if 'rows' not in facts %}
        {% set texts = rowledger._canonical_texts(rowledger._columns_of(relation)) %}
        {% do facts.update({'rows': rowledger._rows(
            "select cast(count(*) as string) || '/' || " ~ rowledger._sum_of_hashes(rowledger._hash(texts)) ~ ' as digest from ' ~ relation
        )[0].digest}) %}
    {% endif %}
    {% do return(facts.rows) %}
{% endmacro %}


{# Drops each changed seed before dbt loads it. `dbt retry` has no selection: it loads only those whose last load did not end. #}
{% macro _renew_seeds(seeds) %}
    {% for seed in seeds %}
        {% set relation = rowledger._relation(seed) %}
        {% set recorded = rowledger._latest(rowledger._subject(relation)).state %}
        {% set is_half_loaded = recorded and 'rows' not in recorded and not rowledger._is_empty_or_sample_run() %}
        {% if (selected_resources or is_half_loaded) and not rowledger._is_deferred(relation) %}
            {% do rowledger._expect_own_file(seed, rowledger._seed_path(seed)) %}
            {% if not rowledger._is_loaded(seed) %}
                {% do rowledger._save_progress(rowledger._subject(relation), {'run_id': invocation_id, 'file': rowledger._seed_digest(seed)}) %}
                {% do rowledger._drop_table(relation) if rowledger._exists(relation) %}
            {% endif %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Records the rows of each seed that dbt has just loaded. #}
{% macro _record_seeds(seeds) %}
    {% for seed in seeds if not rowledger._is_empty_or_sample_run() %}
        {% set relation = rowledger._relation(seed) %}
        {% set recorded = rowledger._state(relation) %}
        {% if recorded.get('run_id') == invocation_id and 'rows' not in recorded %}
            {% do rowledger._save_progress(rowledger._subject(relation), dict(recorded, rows=rowledger._seed_rows(relation))) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The decisions seed with no row. Nothing reads its table, so its load is not recorded. #}
{% macro _holds_no_decision(node) %}
    {% do return(node.resource_type == 'seed' and node.checksum.checksum == node.config.meta.rowledger_checksum_when_empty) %}
{% endmacro %}
