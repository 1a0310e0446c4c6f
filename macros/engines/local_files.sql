{# The MD5 of a file on the machine that runs dbt. None if it is not there, or if the engine is on another machine. #}
{% macro _local_file_digest(path) %}
    {% do return(adapter.dispatch('local_file_digest', 'rowledger')(path)) %}
{% endmacro %}

{% macro default__local_file_digest(path) %}
    {% set found = rowledger._rows('select md5(content) as digest from read_blob(' ~ rowledger.literal(rowledger._without_globs(path)) ~ ')') %}
    {% do return(found[0].digest if found else none) %}
{% endmacro %}

{% macro databricks__local_file_digest(path) %}{% do return(none) %}{% endmacro %}


{# The first line of such a file, or none. #}
{% macro _local_first_line(path) %}
    {% do return(adapter.dispatch('local_first_line', 'rowledger')(path)) %}
{% endmacro %}

{% macro default__local_first_line(path) %}
    {% set found = rowledger._rows("select split_part(cast(content[:400] as string), '\\x0A', 1) as line from read_blob(" ~ rowledger.literal(rowledger._without_globs(path)) ~ ')') %}
    {% do return(found[0].line if found else none) %}
{% endmacro %}

{% macro databricks__local_first_line(path) %}{% do return(none) %}{% endmacro %}


{# Stops if dbt would load a seed from another file than `path`. #}
{% macro _expect_own_file(seed, path) %}
    {% do adapter.dispatch('expect_own_file', 'rowledger')(seed, path) %}
{% endmacro %}

{# dbt-duckdb's quick load takes the path from dbt's saved parse, which still names the old folder of a copied project. #}
{% macro default__expect_own_file(seed, path) %}
    {% set parsed = seed.root_path ~ '/' ~ seed.original_file_path %}
    {% if seed.config.get('fast', true) and 'rowledger_version' not in seed.config.meta and parsed != path and rowledger._local_file_digest(parsed) != rowledger._local_file_digest(path) %}
        {% do exceptions.raise_compiler_error(
            'This project was copied or moved, and dbt would load ' ~ seed.original_file_path ~ ' from ' ~ seed.root_path ~ '. Build once with --no-partial-parse.'
        ) %}
    {% endif %}
{% endmacro %}

{% macro databricks__expect_own_file(seed, path) %}{% endmacro %}


{# Stops if a seed's table does not have as many rows as its file at `path`. #}
{% macro _expect_whole_seed(seed, path, relation) %}
    {% do adapter.dispatch('expect_whole_seed', 'rowledger')(seed, path, relation) %}
{% endmacro %}

{# The quick load guesses the file's quotes, and runs together the lines between two apostrophes. #}
{% macro default__expect_whole_seed(seed, path, relation) %}
    {% if seed.config.get('fast', true) %}
        {% set counts = rowledger._rows(
            'select count(*) as in_file, (select count(*) from ' ~ relation ~ ') as loaded from read_csv(' ~ rowledger.literal(rowledger._without_globs(path))
            ~ ', header = true, all_varchar = true, skip = 0, comment = \'\', quote = \'"\', escape = \'"\', delim = ' ~ rowledger.literal(seed.config.delimiter) ~ ')'
        )[0] %}
        {% if counts.in_file != counts.loaded %}
            {% do exceptions.raise_compiler_error(
                seed.original_file_path ~ ' has ' ~ counts.in_file ~ ' rows and dbt loaded ' ~ counts.loaded ~ ', since it guessed the quotes wrongly. '
                ~ 'Nothing was copied. Give that seed the config `fast: false`.'
            ) %}
        {% endif %}
    {% endif %}
{% endmacro %}

{% macro databricks__expect_whole_seed(seed, path, relation) %}{% endmacro %}


{# The project's YAML files that match these globs and hold a contract, as {filename, content}. A remote engine cannot see them. #}
{% macro _contract_files(globs) %}
    {% do return(adapter.dispatch('contract_files', 'rowledger')(globs)) %}
{% endmacro %}

{% macro default__contract_files(globs) %}
    {% set paths = [] %}
    {% for glob in globs %}
        {% do paths.append(rowledger._without_globs(rowledger._project_folder()) ~ '/' ~ glob) %}
    {% endfor %}
    {% do return(rowledger._rows('select filename, content from read_text([' ~ rowledger.literals(paths) ~ "]) where contains(content, 'rowledger:')")) %}
{% endmacro %}

{% macro databricks__contract_files(globs) %}{% do return([]) %}{% endmacro %}


{# The pre-hook of the decisions seed. #}
{% macro _load_as_parsed() %}
    {% do adapter.dispatch('load_as_parsed', 'rowledger')() if execute %}
    {% do return('') %}
{% endmacro %}

{#
    dbt-duckdb's quick load would guess the file's quotes, and read it from where the project was first parsed.
    It is turned off here, since dbt warns of `fast: false` in YAML when the target is Databricks.
    The slow load asks three macros for the ? of each cell, which is half a minute for 20,000 rows. This node asks the adapter.
#}
{% macro default__load_as_parsed() %}
    {% do config.model.config.extra.update({'fast': false}) %}
    {% do context.update({'get_binding_char': adapter.get_binding_char}) %}
{% endmacro %}

{% macro databricks__load_as_parsed() %}{% endmacro %}
