{#
    A seal is all that a close or an adjustment has signed: a `head` of JSON, and tables of text. Its id is the SHA-256 of its
    head. It lands in <entity>.seals, and a build adds it to rowledger_seals. seals/format.py writes it.
#}
{% macro _seal_columns() %}
    {% do return({
        'entity': 'string', 'seal': 'string', 'part': 'string', 'place': 'bigint', 'business_day': 'string', 'cells': 'string',
        'other_cells': 'string', '_format': 'int',
    }) %}
{% endmacro %}


{% macro _seal_files(entity) %}
    {% do return(rowledger._all_landed_files(entity ~ '.seals') | selectattr('batch_id') | list) %}
{% endmacro %}


{# The rows of landed seals, with the columns of rowledger_seals. A file cannot hold its own digest. #}
{% macro _landed_seal_rows(entity, files) %}
    {% set selects = [] %}
    {% for file in files %}
        {% do selects.append(
            "select '" ~ entity ~ "' as entity, '" ~ file.batch_id ~ "' as seal, part, place, business_day, cells, other_cells, _format from "
            ~ rowledger._read_landed([file])
        ) %}
    {% endfor %}
    {% do return(selects | join('\n        union all\n        ')) %}
{% endmacro %}


{# Adds this target's new seals to the table. Each file goes in by one statement, so a seal whose head is there is whole. #}
{% macro _take_seals(entities) %}
    {% set table = rowledger._relation('rowledger_seals') %}
    {% for entity in entities if rowledger._seal_files(entity) %}
        {% set held = rowledger._rows('select seal from ' ~ table ~ " where part = 'head' and entity = '" ~ entity ~ "'") | map(attribute='seal') | list %}
        {% set new = rowledger._seal_files(entity) | rejectattr('batch_id', 'in', held) | list %}
        {% set own = new | selectattr('target', 'in', rowledger._own_marks(new)) | list %}
        {% for files in own | reject('in', rowledger._altered(own)) | unique(attribute='batch_id') | batch(20) %}
            {% do adapter.execute('insert into ' ~ table ~ '\n' ~ rowledger._landed_seal_rows(entity, files)) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{#
    Each of these seals by its id, as {source, head}, or none where it is nowhere. Its `source` is this target's table, the
    table that --defer names, or its landed file. Its `head` is none if that was changed.
#}
{% macro _seals(entity, ids) %}
    {% set known = rowledger._node_cache('seals').setdefault(entity, {}) %}
    {% if not ids | reject('in', known) | list %}{% do return(known) %}{% endif %}
    {% set node = rowledger._find_node('rowledger_seals') %}
    {% set tables = [rowledger._relation(node), rowledger._deferred_relation(node) if invocation_args_dict.get('defer') else none] if node else [] %}
    {% for table in tables if table and rowledger._exists(table) %}
        {% do rowledger._read_heads(entity, ids | reject('in', known) | list, table | string) %}
    {% endfor %}
    {% set wanted = ids | reject('in', known) | list %}
    {% set files = rowledger._seal_files(entity) | selectattr('batch_id', 'in', wanted) | list if wanted else [] %}
    {% for file in files | reject('in', rowledger._altered(files)) | list %}
        {% do rowledger._read_heads(entity, [file.batch_id], '(' ~ rowledger._landed_seal_rows(entity, [file]) ~ ') as landed') %}
    {% endfor %}
    {% do known.update(dict.fromkeys(ids | reject('in', known) | list)) %}
    {% do return(known) %}
{% endmacro %}


{% macro _read_heads(entity, ids, source) %}
    {% set sql = 'select seal, cells, _format, ' ~ rowledger._dialect('sha256', 'cells') ~ ' as digest from ' ~ source
        ~ " where part = 'head' and entity = '" ~ entity ~ "' and seal in (" ~ rowledger.literals(ids) ~ ')' %}
    {% for row in (rowledger._rows(sql) if ids else []) %}
        {% do rowledger._expect_format(row['_format'], 'A seal of ' ~ entity) %}
        {% do rowledger._node_cache('seals')[entity].update({row.seal: {'source': source, 'head': fromjson(row.cells) if row.digest == row.seal else none} }) %}
    {% endfor %}
{% endmacro %}


{# A subquery for the rows of some `parts` of seals that were found, or for all of their rows. #}
{% macro _seal_rows(entity, ids, parts=none) %}
    {% set seals, by_source, selects = rowledger._seals(entity, ids), {}, [] %}
    {% for id in ids %}
        {% do by_source.setdefault(seals[id].source, []).append(id) %}
    {% endfor %}
    {% for source, own in by_source.items() %}
        {% do selects.append(
            'select seal as _seal, part, place, business_day as _day, cells, other_cells from ' ~ source ~ "\n        where entity = '" ~ entity
            ~ "' and seal in (" ~ rowledger.literals(own) ~ ')' ~ (' and part in (' ~ rowledger.literals(parts) ~ ')' if parts else '')
        ) %}
    {% endfor %}
    {% do return('(\n        ' ~ selects | join('\n        union all\n        ') ~ '\n    )') %}
{% endmacro %}


{# The seals that have rows in a `part`, grouped by its columns: [{ids, table}]. With `empty`, also those that have it with no row. #}
{% macro _seals_with(entity, ids, part, empty=false) %}
    {% set seals, groups = rowledger._seals(entity, ids), {} %}
    {% for id in ids %}
        {% set table = seals[id].head.tables.get(part) %}
        {% if table and (table.rows or empty) %}
            {% set group = groups.setdefault((table.signed + [''] + table.others) | join(' '), {'ids': [], 'table': table, 'places': {} }) %}
            {% do group.ids.append(id) %}
            {% for name, places in table.places.items() %}
                {% do group.places.update({name: [places, group.places.get(name, 0)] | max}) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% do return(groups.values() | list) %}
{% endmacro %}


{# A column of a seal's `table` as a value of this type, or NULL if it lacks the column. `split` is an array of the row's cells, if there is one. #}
{% macro _sealed_value(table, name, type='string', split=none) %}
    {% if name not in table.signed + table.others or rowledger._type_family(type) == 'other' %}{% do return('null') %}{% endif %}
    {% set holder, names = ('cells', table.signed) if name in table.signed else ('other_cells', table.others) %}
    {% set place = dict(zip(names, range(1, names | length + 1)))[name] %}
    {% set cell = 'nullif(' ~ (rowledger._dialect('element', split, place) if split else 'split_part(' ~ holder ~ ', chr(9), ' ~ place ~ ')') ~ ", '%00')" %}
    {% if rowledger._type_family(type) == 'text' %}{% do return('replace(replace(' ~ cell ~ ", '%09', chr(9)), '%25', '%')") %}{% endif %}
    {% do return('try_cast(' ~ cell ~ ' as ' ~ type ~ ')') %}
{% endmacro %}


{# A column's type, or a wider one where that would round what some `groups` of seals hold. #}
{% macro _wide_enough(type, name, groups) %}
    {% set scale, places = (rowledger._groups('decimal\\(\\d+, ?(\\d+)\\)', type) or [0, 0])[1] | int, [0] %}
    {% for group in groups %}
        {% do places.append(group.places.get(name, 0)) %}
    {% endfor %}
    {% do return('decimal(38, ' ~ [places | max, 18] | min ~ ')' if rowledger._is_exact_number(type) and places | max > scale else type) %}
{% endmacro %}
