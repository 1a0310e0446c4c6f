{# The relations that a contract reads besides its landed batches: `from` and `control_totals`. #}
{% macro _read_sources(contract) %}
    {% do return({'source': rowledger._read_from(contract), 'control_totals': rowledger._read_control_totals(contract)}) %}
{% endmacro %}


{# The four expressions may stand under `from`, next to `relation`, or beside it. #}
{% macro _read_from(contract) %}
    {% set place = contract.places['from'] %}
    {% set keys = ['raw_row_id', 'batch_id', 'arrived_at', 'line'] %}
    {% set written = contract.written.get('from') %}
    {% if written is none %}
        {% for key in keys if key in contract.written %}
            {% do rowledger._refuse(contract.places[key], 'this describes the rows of `from`. Add that, or remove this.') %}
        {% endfor %}
        {% do return(none) %}
    {% endif %}
    {% set written = rowledger._expect_mapping(place, written if written is mapping else {'relation': written}, ['relation'] + keys) %}
    {% set source = {'node': rowledger._pointed_node(place, written.get('relation')), 'expressions': {}} %}
    {% for key in keys if key in written or key in contract.written %}
        {% set text = written.get(key, contract.written.get(key)) %}
        {% do source.expressions.update({key: rowledger._read_expression(rowledger._within(place, key), text, none)}) %}
    {% endfor %}
    {% do return(source) %}
{% endmacro %}


{# `grain` and `measures` are none where they are to be found from the relation's own columns. #}
{% macro _read_control_totals(contract) %}
    {% set place = contract.places.control_totals %}
    {% set written = contract.written.get('control_totals') %}
    {% if written is none %}
        {% do return(none) %}
    {% endif %}
    {% set written = written if written is mapping else {'relation': written} %}
    {% do rowledger._expect_mapping(place, written, ['relation', 'grain', 'measures', 'tolerance']) %}
    {% set totals = {'node': rowledger._pointed_node(place, written.get('relation')), 'grain': none, 'measures': none} %}
    {% if 'grain' in written %}
        {% do totals.update({'grain': rowledger._read_column_names(rowledger._within(place, 'grain'), written.grain, contract.value_columns)}) %}
    {% endif %}
    {% if 'measures' in written %}
        {% do totals.update({'measures': rowledger._read_expressions(rowledger._within(place, 'measures'), written.measures, contract.value_columns)}) %}
    {% endif %}
    {% set tolerance = rowledger._expect_mapping(rowledger._within(place, 'tolerance'), written.get('tolerance') or {}) %}
    {% do return(dict(totals, tolerance=rowledger._read_tolerance(rowledger._within(place, 'tolerance'), tolerance, written.get('measures') or tolerance))) %}
{% endmacro %}
