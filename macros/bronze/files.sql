{# Lists the landed files once, so that a build works on the batches that were there when it began. #}
{% macro _landed_files(entity) %}
    {% set memory = rowledger._memory('landing') %}
    {% if 'files' not in memory %}
        {% set files = {} %}
        {% for file in rowledger._list_landing(rowledger._entities()) | sort(attribute='name') if not file.name.startswith('.') %}
            {% set name = modules.re.fullmatch('(\\w+)\\.([0-9a-f]{32})\\.parquet', file.name) %}
            {% do files.setdefault(file.entity, []).append(dict(file, batch_id=name[1] if name else none, md5=name[2] if name else none)) %}
        {% endfor %}
        {% do memory.update({'files': files}) %}
    {% endif %}
    {% do return(memory.files.get(entity, [])) %}
{% endmacro %}


{# The landed files that Bronze does not hold yet. It stops at one that is not as `rowledger load` wrote it. #}
{% macro _new_files(contract) %}
    {% set entity = contract.entity %}
    {% set files = rowledger._landed_files(entity) %}
    {% for file in files if not file.batch_id %}
        {% do exceptions.raise_compiler_error(file.path ~ ' is no landed batch. Move it out of that folder, and run: rowledger load ' ~ entity ~ ' FILE') %}
    {% endfor %}
    {% set held = dict.fromkeys(rowledger._batch_ids(entity)) %}
    {% set new = files | rejectattr('batch_id', 'in', held) | list %}
    {% for file in rowledger._altered(new) %}
        {% do exceptions.raise_compiler_error(
            file.path ~ ' was altered after it landed, so nothing was taken from it. Restore it, or remove it and load its source file again.'
        ) %}
    {% endfor %}
    {% do rowledger._review_files(entity, files | selectattr('batch_id', 'in', held) | list, files) %}
    {% if new %}
        {% do rowledger._expect_format(rowledger._rows('select max(_format) as format from ' ~ rowledger._read_landed(new))[0].format, 'A landed batch of ' ~ entity) %}
    {% endif %}
    {% do return(new) %}
{% endmacro %}


{# Warns of files that changed or went after Bronze took them. They are read again only if a size or a time has changed. #}
{% macro _review_files(entity, taken, files) %}
    {% set verified = rowledger._state(this).get('files') %}
    {% set altered = rowledger._altered(taken) if rowledger._listing_digest(taken) != verified else [] %}
    {% for file in altered %}
        {% do rowledger._notice(entity, 'landed_file_altered', file.path ~ ' was altered after it landed. Bronze holds it as it came; restore the file from a backup.') %}
    {% endfor %}
    {% set present = dict.fromkeys(files | map(attribute='batch_id')) %}
    {% for batch in rowledger._landed_batches(entity) if batch.batch_id not in present %}
        {% do rowledger._notice(
            entity, 'landed_file_missing',
            'the landed file of batch ' ~ batch.batch_id ~ ' (' ~ batch.source_file ~ ') is missing. Bronze still holds its deliveries; restore it from a backup.'
        ) %}
    {% endfor %}
    {% do rowledger._memory('verified_files').update({entity: none if altered else files}) %}
{% endmacro %}


{% macro _listing_digest(files) %}
    {% do return(local_md5([files | map(attribute='name') | list, files | map(attribute='size') | list, files | map(attribute='modified') | list] | string)) %}
{% endmacro %}


{# The files whose bytes do not give the checksum in their name. Both engines read a file whole, so those past 1 GB are left out. #}
{% macro _altered(files) %}
    {% set readable = files | selectattr('size', 'le', 2 ** 30) | list %}
    {% if not readable %}
        {% do return([]) %}
    {% endif %}
    {% set intact = {} %}
    {% for row in rowledger._rows(rowledger._file_checksums(readable)) if row.path.endswith(row.md5 ~ '.parquet') %}
        {% do intact.update({modules.re.split('[/\\\\]', row.path)[-1]: true}) %}
    {% endfor %}
    {% do return(readable | rejectattr('name', 'in', intact) | list) %}
{% endmacro %}
