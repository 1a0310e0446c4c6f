{#
    After a write to Bronze: adds the new rows to its recorded fingerprint, and compares what it took with what it was
    `offered`. A batch that it took in part is recorded as `unlike_files`. One that it missed is left for the next build.
#}
{% macro _record_intake(entity, offered) %}
    {% set bronze = rowledger._relation('bronze_' ~ entity) %}
    {% set state = rowledger._state(bronze).copy() %}
    {% if state.get('hash_version') != rowledger._hash_version() %}
        {% do state.update({'hash_version': rowledger._hash_version(), 'intake': 0, 'sums': {} }) %}
    {% endif %}
    {% if rowledger._last_intake(entity) > state.intake %}
        {% set sums = state.sums.copy() %}
        {% for name, amount in rowledger._bronze_fingerprint(entity, state.intake).items() %}
            {% do sums.update({name: (sums.get(name, 0) | int + amount) | string}) %}
        {% endfor %}
        {% do state.update({'intake': rowledger._last_intake(entity), 'sums': sums}) %}
    {% endif %}

    {% set missed, unlike = {}, state.get('unlike_files', []) | list %}
    {% if (offered.files or offered.new) and not rowledger._cutoff() %}
        {% set summed = 'select _batch_id, count(*) as row_count, ' ~ rowledger._sum_of_hashes(rowledger._hash(['_line', '_place'])) ~ ' as line_sum from ' %}
        {% set taken = rowledger._by('_batch_id', rowledger._rows(summed ~ bronze ~ ' where _intake = ' ~ offered.number ~ ' group by _batch_id')) %}
        {% for batch in (rowledger._rows(summed ~ rowledger._read_landed(offered.files) ~ ' group by _batch_id') if offered.files else []) %}
            {% set held = taken.pop(batch['_batch_id'], none) %}
            {% do missed.update({batch['_batch_id']: 'Bronze took none of its deliveries'}) if held is none %}
            {% do unlike.append(batch['_batch_id']) if held and held != batch %}
        {% endfor %}
        {% set copied = taken.values() | map(attribute='row_count') | sum %}
        {% do missed.update({'(copied)': 'Bronze took ' ~ copied ~ ' of the ' ~ offered.new ~ ' new rows of the source'}) if copied < offered.new %}
    {% endif %}
    {% do state.update({'empty': offered.empty}) if offered.empty %}
    {% do rowledger._check_cache(entity).intake.update({'missed': missed, 'number': offered.number, 'new_headers': offered.new_headers}) %}
    {% do rowledger._save_progress(rowledger._subject(bronze), dict(state, files=offered.verified, **({'unlike_files': unlike} if unlike else {}))) %}
{% endmacro %}
