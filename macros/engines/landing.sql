{# An entity's landed Parquet files, as a list of {path, name, size, modified}. #}
{% macro _list_landing(entity) %}
    {% do return(adapter.dispatch('list_landing', 'rowledger')(entity)) %}
{% endmacro %}

{% macro default__list_landing(entity) %}
    {% set folder = rowledger._landing_setting(volume=false) or 'landing' %}
    {% set absolute = modules.re.search('^(?:/|[A-Za-z]:[/\\\\]|\\w+://)', folder) %}
    {% set root = folder if absolute else rowledger._project_folder() ~ '/' ~ folder %}
    {% set files = [] %}
    {% for file in rowledger._rows(
        'select filename, size, epoch_us(last_modified) as modified from read_blob('
        ~ rowledger.literal(rowledger._without_globs(root) ~ '/' ~ entity ~ '/*.parquet') ~ ')'
    ) %}
        {% set name = modules.re.split('[/\\\\]', file.filename)[-1] %}
        {% do files.append({'path': file.filename, 'name': name, 'size': file.size | int, 'modified': file.modified | string}) %}
    {% endfor %}
    {% do return(files) %}
{% endmacro %}

{# `list` fails on a folder that is not there, so each level is found in the one above it, from the volume down. #}
{% macro databricks__list_landing(entity) %}
    {% set root = rowledger._landing_setting(volume=true) %}
    {% if not root %}{% do return([]) %}{% endif %}
    {% set parts, files = root.split('/') + [entity], [] %}
    {% for depth in range(5, parts | length) %}
        {% if parts[depth] not in rowledger._volume_names(parts[:depth] | join('/')) %}{% do return([]) %}{% endif %}
    {% endfor %}
    {% for file in rowledger._listed(root ~ '/' ~ entity) if file.name.endswith('.parquet') %}
        {% set path = root ~ '/' ~ entity ~ '/' ~ file.name %}
        {% do files.append({'path': path, 'name': file.name, 'size': file.size | int, 'modified': file.modification_time | string}) %}
    {% endfor %}
    {% do return(files) %}
{% endmacro %}

{# Some runtimes end a `list` at 1,001 entries and do not say so. Then the files are counted another way. #}
{% macro _listed(folder) %}
    {% set entries = rowledger._rows('list ' ~ rowledger.literal(folder)) %}
    {% if entries | length == 1001 and rowledger._rows(
        'select count(*) as files from read_files(' ~ rowledger.literal(folder ~ '/*') ~ ", format => 'binaryFile')"
    )[0].files > 1001 %}
        {% do exceptions.raise_compiler_error(
            'This runtime lists only 1,001 of the files in ' ~ folder ~ ', so batches would be missed. Build on one whose LIST has no such limit, '
            ~ 'or move batches that Bronze already holds to another folder.'
        ) %}
    {% endif %}
    {% do return(entries) %}
{% endmacro %}

{% macro _volume_names(folder) %}
    {% set known = rowledger._node_cache('volume') %}
    {% do known.update({folder: rowledger._listed(folder) | map(attribute='name') | map('trim', '/') | list}) if folder not in known %}
    {% do return(known[folder]) %}
{% endmacro %}


{# A path under /Volumes/ is for Databricks and any other for DuckDB, so one project can have both. #}
{% macro _landing_setting(volume) %}
    {% for setting in [var('rowledger_landing', ''), env_var('ROWLEDGER_LANDING', ''), env_var('DBT_ROWLEDGER_LANDING', '')] | select %}
        {% if setting.startswith('/Volumes/') == volume %}{% do return(setting.rstrip('/')) %}{% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{% macro _project_folder() %}
    {% do return((invocation_args_dict.get('project_dir') or '.') | string) %}
{% endmacro %}

{% macro _without_globs(path) %}
    {% do return(modules.re.sub('([*?\\[])', '[\\1]', path)) %}
{% endmacro %}

{# Several files of one folder, as the argument of a function that reads files. #}
{% macro _file_list(files) %}
    {% do return(adapter.dispatch('file_list', 'rowledger')(files)) %}
{% endmacro %}

{% macro default__file_list(files) -%}
    [
    {%- for file in files %}
        {{ rowledger.literal(rowledger._without_globs(file.path)) }}{{ ',' if not loop.last }}
    {%- endfor %}
    ]
{%- endmacro %}

{% macro databricks__file_list(files) %}
    {% set folder = files[0].path.rsplit('/', 1)[0] %}
    {% do return(rowledger.literal(folder ~ '/{' ~ files | map(attribute='name') | join(',') ~ '}')) %}
{% endmacro %}


{# The rows of one entity's landed files, with every column that any of them has. #}
{% macro _read_landed(files) %}
    {% do return(rowledger._dialect('read_parquet', rowledger._file_list(files))) %}
{% endmacro %}


{# The loader's notes in the footer of a landed file, as JSON text or none. A file with no row has them nowhere else. #}
{% macro _footer_notes(file) %}
    {% set found = rowledger._rows(rowledger._dialect('parquet_notes', rowledger._file_list([file]))) %}
    {% do return(found[0].notes if found else none) %}
{% endmacro %}

{# Where this target builds, as text, and then any other place whose batches it takes. project/profiles.py gives the same. #}
{% macro _target_places() %}
    {% do return(adapter.dispatch('target_places', 'rowledger')()) %}
{% endmacro %}

{# Schema `dev` of a DuckDB file takes the batches loaded for `main`. `main` takes none loaded for `dev`. #}
{% macro default__target_places() %}
    {% set path = modules.re.sub('(?<![^/])(?:[.]/)+', '', target.path.replace('\\', '/').partition('?')[0]) %}
    {% do return([path] if target.schema | lower == 'main' else [path ~ ':' ~ target.schema | lower, path]) %}
{% endmacro %}

{% macro databricks__target_places() %}
    {% do return([(target.database ~ '.' ~ target.schema) | lower]) %}
{% endmacro %}


{# What batches and decisions name a target by. #}
{% macro _target_mark(place=none) %}
    {% do return(local_md5(place or rowledger._target_places()[0])[:8]) %}
{% endmacro %}
