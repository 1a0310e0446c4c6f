{# The contract of an entity, checked and with its defaults. Every other macro reads contracts through this one. #}
{% macro contract(entity) %}
    {% set contracts = rowledger._memory('contracts') %}
    {% if entity not in contracts %}
        {% set contract = rowledger._shape(entity).copy() %}
        {% do contract.update(rowledger._read_references(contract)) %}
        {% do contract.update(rowledger._read_rules(contract)) %}
        {% do contract.update(rowledger._read_ownership(contract)) %}
        {% do contract.update(rowledger._read_reports(contract)) %}
        {% do contract.update(rowledger._read_sources(contract)) %}
        {% do contracts.update({entity: contract}) %}
    {% endif %}
    {% do return(contracts[entity]) %}
{% endmacro %}


{% macro _contract_keys() %}
    {% do return([
        'columns', 'key', 'replays', 'time_zone', 'business_day', 'day_starts_at', 'date_order', 'decimal_mark',
        'null_values', 'derived', 'exclude', 'rules', 'business_rules', 'warnings', 'lookups', 'on_change',
        'sequence_by', 'delete_when', 'ignore_for_replay', 'quarantine', 'reports', 'close', 'control_totals',
        'from', 'raw_row_id', 'batch_id', 'arrived_at', 'line',
    ]) %}
{% endmacro %}


{# The part of a contract that needs no other: its columns, spellings and identity. Entities may refer to each other. #}
{% macro _shape(entity) %}
    {% set shapes = rowledger._memory('shapes') %}
    {% if entity not in shapes %}
        {% set shape = rowledger._read_written(entity) %}
        {% do shape.update(rowledger._read_columns(shape)) %}
        {% do shape.update(rowledger._read_spellings(shape)) %}
        {% do shape.update(rowledger._read_business_day(shape)) %}
        {% do shape.update(rowledger._read_identity(shape)) %}
        {% do shape.update(rowledger._read_silver_columns(shape)) %}
        {% do shapes.update({entity: shape}) %}
    {% endif %}
    {% do return(shapes[entity]) %}
{% endmacro %}


{% macro _read_columns(shape) %}
    {% set place = shape.places.columns %}
    {% if not shape.written.get('columns') %}
        {% do rowledger._refuse(place, 'a contract lists at least one column, as `name: type`.') %}
    {% endif %}
    {% set by_name, claimed = {}, {} %}
    {% for name, written in rowledger._expect_mapping(place, shape.written.columns).items() %}
        {% set here = rowledger._within(place, rowledger._expect_name(place, name)) %}
        {% if name == 'raw_row_id' %}
            {% do rowledger._refuse(here, "that name is taken by the delivery's own id. Call the column source_raw_row_id.") %}
        {% endif %}
        {% set column = rowledger._read_column(here, name, written) %}
        {% do column.update({'spellings': []}) %}
        {% for header in [name] + column.aliases %}
            {% set letters = rowledger._letters(header) %}
            {% if claimed.setdefault(letters, name) != name %}
                {% do rowledger._refuse(here, "the header '" ~ header ~ "' would also match " ~ claimed[letters] ~ '. Rename one, or remove the alias.') %}
            {% endif %}
            {% do column.spellings.append(letters) %}
        {% endfor %}
        {% do by_name.update({name: column}) %}
    {% endfor %}
    {% do return({'columns': by_name.values() | list, 'column': by_name}) %}
{% endmacro %}


{# Headers match by their letters and digits alone. #}
{% macro _letters(header) %}
    {% do return(modules.re.sub('[\\W_]', '', header | lower)) %}
{% endmacro %}


{% macro _read_spellings(shape) %}
    {% set written, places = shape.written, shape.places %}
    {% set settings = {
        'time_zone': rowledger._expect_text(places.time_zone, written.get('time_zone', 'UTC')),
        'date_order': none,
        'decimal_mark': none,
        'null_values': rowledger._expect_texts(places.null_values, written.get('null_values', [])),
    } %}
    {% do rowledger._check_time_zone(places.time_zone, settings.time_zone) %}
    {% for key, choices in [('date_order', ['dmy', 'mdy']), ('decimal_mark', ['.', ','])] if key in written %}
        {% do settings.update({key: rowledger._expect_one_of(places[key], written[key], choices, 'value')}) %}
    {% endfor %}
    {% do return({'settings': settings, 'time_zone': settings.time_zone}) %}
{% endmacro %}


{% macro _read_business_day(shape) %}
    {% set places = shape.places %}
    {% set name, starts_at = shape.written.get('business_day'), shape.written.get('day_starts_at') %}
    {% if name is not none %}
        {% set column = shape.column[rowledger._expect_one_of(places.business_day, name, shape.column, 'column')] %}
        {% if column.type not in ('date', 'timestamp') %}
            {% do rowledger._refuse(places.business_day, name ~ ' is ' ~ column.type ~ '. Name a date or timestamp column.') %}
        {% elif 'business_day' in shape.column and (name != 'business_day' or column.type != 'date') %}
            {% do rowledger._refuse(places.business_day, 'this adds a column business_day, and there is one. Rename yours, and keep its header under aliases.') %}
        {% endif %}
        {% do column.update({'required': true}) %}
    {% endif %}
    {% if starts_at is not none %}
        {% if not modules.re.fullmatch('([01]?\\d|2[0-3]):[0-5]\\d', rowledger._expect_text(places.day_starts_at, starts_at)) %}
            {% do rowledger._refuse(places.day_starts_at, 'write a time of day, such as "06:00".') %}
        {% elif name is none or shape.column[name].type != 'timestamp' %}
            {% do rowledger._refuse(places.day_starts_at, 'this needs business_day to name a timestamp column.') %}
        {% endif %}
    {% endif %}
    {% do return({'business_day': name, 'day_starts_at': starts_at.zfill(5) if starts_at else none}) %}
{% endmacro %}


{% macro _read_silver_columns(shape) %}
    {% set names = shape.column | list + (['business_day'] if shape.business_day not in (none, 'business_day') else []) %}
    {% for name in rowledger._expect_mapping(shape.places.derived, shape.written.get('derived', {})) %}
        {% if rowledger._expect_name(shape.places.derived, name) in names + ['raw_row_id'] %}
            {% do rowledger._refuse(shape.places.derived, 'there is a column ' ~ name ~ ' already. Give this one another name.') %}
        {% endif %}
        {% do names.append(name) %}
    {% endfor %}
    {% do return({
        'value_columns': names,
        'silver_columns': ['raw_row_id'] + names + (['_dq_warnings'] if shape.written.get('warnings') else []),
    }) %}
{% endmacro %}
