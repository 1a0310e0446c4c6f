{#
    The landed `files` that Bronze does not hold yet, and the `empty` batches. `verified` is a digest of the folder's
    listing if no file in it was altered. A new file that is not as `rowledger load` wrote it stops the build.
#}
{% macro _new_files(contract) %}
    {% set entity = contract.entity %}
    {% set files = rowledger._landed_files(entity) %}
    {% for file in files if not file.batch_id %}
        {% do exceptions.raise_compiler_error(file.path ~ ' is no landed batch. Move it out of that folder, and run: rowledger load ' ~ entity ~ ' FILE') %}
    {% endfor %}
    {% set held = dict.fromkeys(rowledger._batch_ids(entity)) %}
    {% set newest = rowledger._latest('landing').state.get(entity, '') if rowledger._building() else '~' %}
    {% set new = files | rejectattr('batch_id', 'in', held) | selectattr('batch_id', 'le', newest) | list %}
    {% for file in rowledger._altered(new) %}
        {% do exceptions.raise_compiler_error(
            file.path ~ ' was altered after it landed, so nothing was taken from it. Restore it, or move it out of that folder and load its source file again.'
        ) %}
    {% endfor %}
    {% set taken = files | selectattr('batch_id', 'in', held) | list %}
    {% set altered = rowledger._altered_since_taken(entity, taken) %}
    {% set counted = rowledger._counted_files(entity, new) %}
    {% for file in counted | sort(attribute='row_count') if file.row_count != file.notes.get('deliveries') %}
        {% for twin in files | selectattr('md5', 'eq', file.md5) | rejectattr('name', 'eq', file.name) %}
            {% do exceptions.raise_compiler_error(file.path ~ ' is a copy of ' ~ twin.name ~ ', so nothing was taken. Move it out of that folder.') %}
        {% endfor %}
        {% do exceptions.raise_compiler_error(
            file.path ~ ' holds ' ~ file.row_count ~ ' deliveries of batch ' ~ file.batch_id ~ ' where rowledger load counted '
            ~ file.notes.get('deliveries', 'another number') ~ ', so nothing was taken. '
            ~ 'Restore its name and content, or move it out of that folder and load its source file again.'
        ) %}
    {% endfor %}
    {% set filled = new | selectattr('batch_id', 'in', dict.fromkeys(counted | selectattr('row_count') | map(attribute='batch_id'))) | list %}
    {% set empty, cutoff = rowledger._empty_batches(entity).copy(), rowledger._cutoff() %}
    {% for file in counted if not file.row_count %}
        {% set arrived_at = rowledger._utc(file.notes.get('arrived_at') or rowledger._landed_at(file.batch_id)) %}
        {% do empty.update({file.batch_id: {
            'batch_id': file.batch_id, 'source_file': file.notes.get('source_file'), 'arrived_at': file.notes.get('ranked_at', arrived_at),
        }}) if not cutoff or arrived_at <= cutoff %}
    {% endfor %}
    {% set sound = [] if altered else (taken + filled) | sort(attribute='name') %}
    {% do return({'files': filled, 'empty': empty, 'verified': rowledger._listing_digest(sound) if sound else none}) %}
{% endmacro %}


{# These files, each with the loader's `notes` and the `row_count` of the batch that its name gives. #}
{% macro _counted_files(entity, files) %}
    {% if not files %}{% do return([]) %}{% endif %}
    {% set counts = 'select _batch_id, count(*) as row_count, max(_batch_notes) as notes, max(_format) as format from ' %}
    {% set batches, counted = rowledger._rows(counts ~ rowledger._read_landed(files) ~ ' group by _batch_id'), [] %}
    {% for batch in batches %}
        {% do rowledger._expect_format(batch.format, 'A landed batch of ' ~ entity, rowledger._batch_format()) %}
    {% endfor %}
    {% set found = rowledger._by('_batch_id', batches) %}
    {% for file in files %}
        {% set batch = found.get(file.batch_id, {'row_count': 0}) %}
        {% set notes = batch.get('notes') or rowledger._footer_notes(file) or '{}' %}
        {% do counted.append(dict(file, row_count=batch.row_count | int, notes=fromjson(notes, {}))) %}
    {% endfor %}
    {% do return(counted) %}
{% endmacro %}


{# The ids of the landed batches that Bronze does not hold. One with no delivery never enters it, and waits only if it is a full extract. #}
{% macro _batches_waiting(entity) %}
    {% set files = rowledger._landed_files(entity) | selectattr('batch_id') | list %}
    {% set new = files | rejectattr('batch_id', 'in', dict.fromkeys(rowledger._batch_ids(entity))) | list if files else [] %}
    {% if rowledger.contract(entity).full_extract %}
        {% do return(new | map(attribute='batch_id') | reject('in', rowledger._empty_batches(entity)) | sort) %}
    {% endif %}
    {% set altered = rowledger._altered(new) %}
    {% set sound = new | reject('in', altered) | list %}
    {% set filled = rowledger._rows('select distinct _batch_id as batch_id from ' ~ rowledger._read_landed(sound)) if sound else [] %}
    {% do return((filled + altered) | map(attribute='batch_id') | sort) %}
{% endmacro %}


{# The files that changed after Bronze took them. They are read again only if a size or a time has changed. #}
{% macro _altered_since_taken(entity, taken) %}
    {% if not taken or rowledger._listing_digest(taken) == rowledger._state(rowledger._relation('bronze_' ~ entity)).get('files') %}
        {% do return([]) %}
    {% endif %}
    {% set listed, altered = rowledger._listed_batches(entity), rowledger._altered(taken) %}
    {% for file in taken if (listed.get(file.batch_id, {}).get('checksum') or file.md5) != file.md5 %}
        {% do altered.append(file) if file not in altered %}
    {% endfor %}
    {% do return(altered) %}
{% endmacro %}


{% macro _listing_digest(files) %}
    {% do return(local_md5((files | map(attribute='name') | list + files | map(attribute='size') | list + files | map(attribute='modified') | list) | join(' '))) %}
{% endmacro %}


{# The files whose bytes do not give the checksum in their name. Both engines read a file whole, so those past 1 GB are left out. #}
{% macro _altered(files) %}
    {% set readable = files | selectattr('size', 'le', 2 ** 30) | list %}
    {% if not readable %}{% do return([]) %}{% endif %}
    {% set intact = {} %}
    {% for row in rowledger._rows(rowledger._dialect('checksums', rowledger._file_list(readable))) if '.' ~ row.md5 ~ '.' in row.path %}
        {% do intact.update({modules.re.split('[/\\\\]', row.path)[-1]: true}) %}
    {% endfor %}
    {% do return(readable | rejectattr('name', 'in', intact) | list) %}
{% endmacro %}
