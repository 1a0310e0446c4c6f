{#
    Bronze's row count, and for each source column the sum of a hash of every (id, value). Sums add up over intakes, and a
    column that comes later starts from 0, so the record of old rows is never worked out again from rows that may have
    been changed since. One of the whole table also serves this invocation's checks.
#}
{% macro _bronze_fingerprint(relation, after_intake=0) %}
    {% set facts = rowledger._facts(relation) %}
    {% set names = rowledger._columns_of(relation) | reject('in', rowledger._bronze_columns()) | list %}
    {% set sql %}
select
    count(*) as deliveries,
    {% for name in rowledger._names(names) %}
    {{ rowledger._sum_of_hashes(rowledger._hash(['_id_hash', name]), name ~ ' is not null') }} as sum_{{ loop.index }},
    {% endfor %}
    {{ rowledger._sum_of_hashes(rowledger._hash(['_id_hash'] + (rowledger._bronze_columns() | list)[1:])) }} as origins,
    {{ rowledger._sum_of_hashes('_id_hash') }} as ids
from (select *, {{ rowledger._hash(['raw_row_id']) }} as _id_hash from {{ relation }}) as bronze
{{ 'where _intake > ' ~ after_intake if after_intake }}
    {% endset %}
    {% set found = rowledger._rows(sql)[0] %}
    {% set sums = {'(rows)': found.deliveries | int, 'raw_row_id': found.ids | int, '(origins)': found.origins | int} %}
    {% for name in names %}
        {% do sums.update({name: found['sum_' ~ loop.index] | int}) %}
    {% endfor %}
    {% do facts.update({'fingerprint': {'row_count': sums['(rows)'], 'ids': sums.raw_row_id, 'sums': sums}}) if not after_intake %}
    {% do return(sums) %}
{% endmacro %}


{# Changes when the engine's hash function does, which makes every stored hash void. Add a probe when what is hashed changes. #}
{% macro _hash_version() %}
    {% set memory = rowledger._memory('engine') %}
    {% if 'hash' not in memory %}
        {% set probes = [
            "'row'", "'a text that is too long to be kept inline'", 'cast(1 as bigint)', 'cast(1.5 as decimal(9, 2))', 'cast(1.5 as decimal(38, 2))',
            'cast(1.5 as double)', "date '2000-01-01'", rowledger._instant("'2000-01-01'"), 'true', 'cast(null as string)', rowledger._words("'a b'"),
        ] %}
        {% do memory.update({'hash': rowledger._rows('select cast(' ~ rowledger._hash(probes) ~ ' as string) as probe')[0].probe}) %}
    {% endif %}
    {% do return(memory.hash) %}
{% endmacro %}


{# Bronze's state after a write: the recorded fingerprint, with that of the intakes since added to it. #}
{% macro _bronze_state(relation) %}
    {% set entity = model.config.meta.rowledger_entity %}
    {% set state = rowledger._state(relation).copy() %}
    {% if state.get('hash_version') != rowledger._hash_version() %}
        {% do state.update({'hash_version': rowledger._hash_version(), 'intake': 0, 'sums': {}}) %}
    {% endif %}
    {% if rowledger._last_intake(entity) > state.intake %}
        {% set sums = state.sums.copy() %}
        {% for name, amount in rowledger._bronze_fingerprint(relation, state.intake).items() %}
            {% do sums.update({name: sums.get(name, 0) + amount}) %}
        {% endfor %}
        {% do state.update({'intake': rowledger._last_intake(entity), 'sums': sums}) %}
    {% endif %}
    {% set verified = rowledger._memory('verified_files').get(entity) %}
    {% set held = dict.fromkeys(rowledger._batch_ids(entity)) %}
    {% do return(dict(state, files=rowledger._listing_digest(verified | selectattr('batch_id', 'in', held) | list) if verified else none)) %}
{% endmacro %}
