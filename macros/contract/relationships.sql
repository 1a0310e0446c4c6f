{# What a contract reads of other entities: `references` and `lookups`. #}
{% macro _read_references(contract) %}
    {% set references = [] %}
    {% for column in contract.columns if column.references is not none %}
        {% set place = rowledger._within(rowledger._within(contract.places.columns, column.name), 'references') %}
        {% set written = column.references if column.references is mapping else {'to': column.references} %}
        {% set names = (rowledger._expect_mapping(place, written, ['to', 'accepted']).get('to') | string).split('.') %}
        {% if names | length != 2 %}
            {% do rowledger._refuse(place, 'write entity.column, or {to: entity.column, accepted: true}.') %}
        {% endif %}
        {% set accepted = rowledger._expect_flag(place, written.get('accepted', false)) %}
        {% set parent = rowledger._read_parent(place, names[0]) %}
        {% do rowledger._expect_one_of(place, names[1], parent.value_columns if accepted else parent.column, 'column of ' ~ parent.entity) %}
        {% do rowledger._expect_comparable(place, column, parent, names[1]) %}
        {% do references.append({'column': column.name, 'to': parent.entity, 'parent_column': names[1], 'accepted': accepted}) %}
    {% endfor %}

    {% set lookups = {} %}
    {% for name, written in rowledger._expect_mapping(contract.places.lookups, contract.written.get('lookups', {})).items() %}
        {% set place = rowledger._within(contract.places.lookups, rowledger._expect_name(contract.places.lookups, name)) %}
        {% do lookups.update({name: rowledger._read_lookup(place, contract, name, written)}) %}
    {% endfor %}

    {% set through_silver = references | selectattr('accepted') | list + lookups.values() | list %}
    {% do return({
        'references': references,
        'lookups': lookups,
        'silver_parents': through_silver | map(attribute='to') | unique | sort,
        'bronze_parents': references | rejectattr('accepted') | map(attribute='to') | unique | sort,
    }) %}
{% endmacro %}


{% macro _read_lookup(place, contract, name, written) %}
    {% do rowledger._expect_mapping(place, written, ['to', 'by', 'measures']) %}
    {% if not written.get('to') or not written.get('by') %}
        {% do rowledger._refuse(place, 'write {to: entity, by: {own column: its column}}.') %}
    {% endif %}
    {% set parent = rowledger._read_parent(place, written.to) %}
    {% set own_columns = contract.column | list + (['business_day'] if contract.business_day else []) %}
    {% set by = rowledger._within(place, 'by') %}
    {% for own, its in rowledger._expect_mapping(by, written.by).items() %}
        {% do rowledger._expect_one_of(by, own, own_columns, 'column') %}
        {% do rowledger._expect_one_of(by, its, parent.value_columns, 'column of ' ~ parent.entity) %}
        {% do rowledger._expect_comparable(by, contract.column.get(own, {'name': own, 'type': 'date'}), parent, its) %}
    {% endfor %}
    {% set measures = rowledger._read_expressions(rowledger._within(place, 'measures'), written.get('measures') or {}, parent.silver_columns) %}
    {% do return({
        'name': name,
        'to': parent.entity,
        'by': written.by,
        'measures': measures,
        'may_match_many': not measures and (not parent.key or parent.key | reject('in', written.by.values() | list) | list != []),
        'offers': measures | map(attribute='name') | list or parent.silver_columns,
        'reads': [],
    }) %}
{% endmacro %}


{% macro _read_parent(place, entity) %}
    {% if entity not in rowledger._entities() %}
        {% do rowledger._refuse(place, "unknown entity '" ~ entity ~ "'. " ~ rowledger._nearest(entity, rowledger._entities()) ~ ' If its contract is new, run: rowledger sync') %}
    {% endif %}
    {% do return(rowledger._shape(entity)) %}
{% endmacro %}


{% macro _expect_comparable(place, column, parent, parent_column) %}
    {% set other = parent.column.get(parent_column) %}
    {% if other and other.type != column.type and [other.type, column.type] | sort != ['decimal', 'integer'] %}
        {% do rowledger._refuse(
            place, column.name ~ ' is ' ~ column.type ~ ' and ' ~ parent.entity ~ '.' ~ parent_column ~ ' is ' ~ other.type ~ '. Give both one type.'
        ) %}
    {% endif %}
{% endmacro %}


{# The entities whose Silver this one reads, directly or through others. #}
{% macro _silver_ancestors(entity, path=[]) %}
    {% if entity in path %}
        {% do exceptions.raise_compiler_error(
            rowledger.contract(path[-1]).file ~ ": these read each other's Silver in a cycle: " ~ (path + [entity]) | join(' -> ')
            ~ '. Drop `accepted: true` or a lookup from one of them.'
        ) %}
    {% endif %}
    {% set ancestors = [] %}
    {% for parent in rowledger.contract(entity).silver_parents %}
        {% do ancestors.extend([parent] + rowledger._silver_ancestors(parent, path + [entity])) %}
    {% endfor %}
    {% do return(ancestors | unique | sort) %}
{% endmacro %}
