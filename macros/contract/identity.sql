{#
    What makes two deliveries the same record. `dedup` is one of:
        quarantine, latest (by a column), arrival    with a key
        batch, line                                  without one
#}
{% macro _read_identity(shape) %}
    {% set written, places = shape.written, shape.places %}
    {% set key = rowledger._read_column_names(places.key, written.get('key', []), shape.column) %}
    {% set ignored = rowledger._read_column_names(places.ignore_for_replay, written.get('ignore_for_replay', []), shape.column) %}
    {% set on_change = rowledger._expect_one_of(places.on_change, written.get('on_change', 'quarantine'), ['quarantine', 'latest'], 'value') %}
    {% set replays = rowledger._expect_one_of(places.replays, written.get('replays', 'batch'), ['batch', 'line'], 'value') %}
    {% set sequence_by = written.get('sequence_by') %}

    {% if key and 'replays' in written %}
        {% do rowledger._refuse(places.replays, 'this is for a contract with no key. Remove one of the two.') %}
    {% elif not key and on_change == 'latest' %}
        {% do rowledger._refuse(places.on_change, 'latest needs a key. Add one.') %}
    {% elif on_change == 'latest' and sequence_by is none %}
        {% do rowledger._refuse(places.on_change, 'latest needs sequence_by: a column, or arrival.') %}
    {% endif %}
    {% for name in ['sequence_by', 'delete_when'] if name in written and on_change != 'latest' %}
        {% do rowledger._refuse(places[name], 'this works only with `on_change: latest`. Add that, or remove this.') %}
    {% endfor %}
    {% for name in ignored if name in key %}
        {% do rowledger._refuse(places.ignore_for_replay, name ~ ' is part of the key, so it always counts. Remove it here.') %}
    {% endfor %}
    {% if ignored | length == shape.columns | length %}
        {% do rowledger._refuse(places.ignore_for_replay, 'no column is left to tell deliveries apart. Remove some.') %}
    {% endif %}

    {% set sequence = none %}
    {% if sequence_by not in (none, 'arrival') %}
        {% set sequence = rowledger._expect_one_of(places.sequence_by, sequence_by, shape.column | list + ['arrival'], 'column') %}
    {% endif %}
    {% for name in key + ([sequence] if sequence else []) %}
        {% do shape.column[name].update({'required': true}) %}
    {% endfor %}
    {% do return({
        'key': key,
        'dedup': replays if not key else 'arrival' if sequence_by == 'arrival' else on_change,
        'sequence': sequence,
        'content': shape.column | reject('in', ignored) | list,
    }) %}
{% endmacro %}


{% macro _read_column_names(place, written, known) %}
    {% set names = rowledger._expect_texts(place, written) %}
    {% for name in names %}
        {% if rowledger._expect_one_of(place, name, known, 'column') in names[:loop.index0] %}
            {% do rowledger._refuse(place, name ~ ' is listed twice. Remove one.') %}
        {% endif %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}
