{# The landed Parquet files of these entities, as a list of {entity, path, name, size, modified}. #}
{% macro _list_landing(entities) %}
    {% do return(adapter.dispatch('list_landing', 'rowledger')(entities)) %}
{% endmacro %}

{% macro default__list_landing(entities) %}
    {% set folder = rowledger._landing_setting(volume=false) or 'landing' %}
    {% set absolute = modules.re.match('/|[A-Za-z]:[/\\\\]|\\w+://', folder) %}
    {% set root = folder if absolute else rowledger._project_folder() ~ '/' ~ folder %}
    {% set files = [] %}
    {% for file in rowledger._rows(
        'select filename, size, epoch_us(last_modified) as modified from read_blob('
        ~ rowledger.literal(rowledger._without_globs(root) ~ '/*/*.parquet') ~ ')'
    ) %}
        {% set parts = modules.re.split('[/\\\\]', file.filename) %}
        {% if parts[-2] in entities %}
            {% do files.append({'entity': parts[-2], 'path': file.filename, 'name': parts[-1], 'size': file.size, 'modified': file.modified}) %}
        {% endif %}
    {% endfor %}
    {% do return(files) %}
{% endmacro %}

{# `list` fails on a folder that is not there, so each level is found in the one above it, from the volume down. #}
{% macro databricks__list_landing(entities) %}
    {% set root = rowledger._landing_setting(volume=true) %}
    {% if not root %}
        {% do return([]) %}
    {% endif %}
    {% set parts = root.split('/') %}
    {% for depth in range(5, parts | length) %}
        {% if parts[depth] not in rowledger._volume_names(parts[:depth] | join('/')) %}
            {% do return([]) %}
        {% endif %}
    {% endfor %}
    {% set files = [] %}
    {% for entity in rowledger._volume_names(root) if entity in entities %}
        {% for file in rowledger._rows('list ' ~ rowledger.literal(root ~ '/' ~ entity)) if file.name.endswith('.parquet') %}
            {% do files.append({
                'entity': entity, 'path': root ~ '/' ~ entity ~ '/' ~ file.name, 'name': file.name, 'size': file.size, 'modified': file.modification_time,
            }) %}
        {% endfor %}
    {% endfor %}
    {% do return(files) %}
{% endmacro %}

{% macro _volume_names(folder) %}
    {% do return(rowledger._rows('list ' ~ rowledger.literal(folder)) | map(attribute='name') | map('trim', '/') | list) %}
{% endmacro %}


{# A path under /Volumes/ is for Databricks and any other for DuckDB, so one project can have both. #}
{% macro _landing_setting(volume) %}
    {% for setting in [var('rowledger_landing', ''), env_var('ROWLEDGER_LANDING', '')] if setting and setting.startswith('/Volumes/') == volume %}
        {% do return(setting.rstrip('/')) %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{% macro _project_folder() %}
    {% do return((invocation_args_dict.get('project_dir') or '.') | string) %}
{% endmacro %}

{% macro _without_globs(path) %}
    {% do return(modules.re.sub('([*?\\[])', '[\\1]', path)) %}
{% endmacro %}

{% macro _path_list(files) -%}
    [
    {%- for file in files %}
        {{ rowledger.literal(rowledger._without_globs(file.path)) }}{{ ',' if not loop.last }}
    {%- endfor %}
    ]
{%- endmacro %}

{% macro _path_glob(files) %}
    {% set folder = files[0].path.rsplit('/', 1)[0] %}
    {% do return(rowledger.literal(folder ~ '/{' ~ files | map(attribute='name') | join(',') ~ '}')) %}
{% endmacro %}


{# The rows of one entity's landed files, with every column that any of them has. #}
{% macro _read_landed(files) %}
    {% do return(adapter.dispatch('read_landed', 'rowledger')(files)) %}
{% endmacro %}

{% macro default__read_landed(files) -%}
    read_parquet({{ rowledger._path_list(files) }}, union_by_name = true, hive_partitioning = false)
{%- endmacro %}

{% macro databricks__read_landed(files) -%}
    read_files({{ rowledger._path_glob(files) }}, format => 'parquet', mergeSchema => true, schemaEvolutionMode => 'none')
{%- endmacro %}


{# A query for the `path` and `md5` of each file. #}
{% macro _file_checksums(files) %}
    {% do return(adapter.dispatch('file_checksums', 'rowledger')(files)) %}
{% endmacro %}

{% macro default__file_checksums(files) -%}
    select filename as path, md5(content) as md5 from read_blob({{ rowledger._path_list(files) }})
{%- endmacro %}

{% macro databricks__file_checksums(files) -%}
    select path, md5(content) as md5 from read_files({{ rowledger._path_glob(files) }}, format => 'binaryFile')
{%- endmacro %}


{# The project's YAML files that mention rowledger, as {filename, content}. A remote engine cannot see them. #}
{% macro _contract_files(folders) %}
    {% do return(adapter.dispatch('contract_files', 'rowledger')(folders)) %}
{% endmacro %}

{% macro default__contract_files(folders) %}
    {% set globs = [] %}
    {% for folder in folders %}
        {% do globs.append(rowledger._without_globs(rowledger._project_folder() ~ '/' ~ folder) ~ '/**/*.y*ml') %}
    {% endfor %}
    {% do return(rowledger._rows(
        'select filename, content from read_text([' ~ rowledger.literals(globs) ~ "]) where contains(content, 'rowledger:')"
    )) %}
{% endmacro %}

{% macro databricks__contract_files(folders) %}{% do return([]) %}{% endmacro %}
