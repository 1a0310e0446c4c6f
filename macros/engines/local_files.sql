{# Jinja cannot read a file, but an engine on dbt's machine can. On any other engine these macros find nothing. #}


{# A column of the row that `read_blob` gives for a file, or none. #}
{% macro _of_local_file(path, sql) %}
    {% if not rowledger._engine().reads_local_files %}{% do return(none) %}{% endif %}
    {% set found = rowledger._rows('select ' ~ sql ~ ' as value from read_blob(' ~ rowledger.literal(rowledger._without_globs(path)) ~ ')') %}
    {% do return(found[0].value if found else none) %}
{% endmacro %}


{% macro _local_file_digest(path) %}
    {% do return(rowledger._of_local_file(path, 'md5(content)')) %}
{% endmacro %}


{% macro _local_first_line(path) %}
    {% do return(rowledger._of_local_file(path, "split_part(cast(content[:400] as string), '\\x0A', 1)")) %}
{% endmacro %}


{% macro _is_loaded_quickly(seed) %}
    {% do return(rowledger._engine().reads_local_files and seed.config.get('fast', true)) %}
{% endmacro %}


{# In a copied project, dbt's saved parse still names the old folder, and the quick load would read the seed from there. #}
{% macro _expect_own_file(seed, path) %}
    {% set parsed = seed.root_path ~ '/' ~ seed.original_file_path %}
    {% if parsed == path or not rowledger._is_loaded_quickly(seed) or seed.config.meta.rowledger_version %}{% do return(none) %}{% endif %}
    {% if rowledger._local_file_digest(parsed) != rowledger._local_file_digest(path) %}
        {% do exceptions.raise_compiler_error(
            'This project was copied or moved, and dbt would load ' ~ seed.original_file_path ~ ' from ' ~ seed.root_path
            ~ '. Build once with --no-partial-parse.'
        ) %}
    {% endif %}
{% endmacro %}


{# The project's YAML files that match these globs and hold a contract, as {filename, content}. #}
{% macro _contract_files(globs) %}
    {% if not (globs and rowledger._engine().reads_local_files) %}{% do return([]) %}{% endif %}
    {% set paths = rowledger._each('{1}/{0}', globs, rowledger._without_globs(rowledger._project_folder())) %}
    {% do return(rowledger._rows(
        'select filename, content from read_text([' ~ rowledger.literals(paths) ~ "]) where contains(content, 'rowledger:')"
    )) %}
{% endmacro %}
