{# The contract's own SQL: derived columns, exclusions, rules, warnings and deletions. #}
{% macro _read_rules(contract) %}
    {% set written, places = contract.written, contract.places %}
    {% set readable = contract.value_columns | reject('in', written.get('derived', {})) | list + ['_arrived_at', '_source_file'] %}
    {% set read = {'derived': [], 'delete_when': none} %}
    {% for name, text in written.get('derived', {}).items() %}
        {% set sql = rowledger._read_expression(rowledger._within(places.derived, name), text, readable, contract.lookups) %}
        {% do read.derived.append({'name': name, 'sql': sql}) %}
        {% do readable.append(name) %}
    {% endfor %}

    {% set reasons = rowledger._built_in_reasons(contract) %}
    {% for key in ['exclude', 'rules', 'business_rules', 'warnings'] %}
        {% do read.update({key: rowledger._read_expressions(places[key], written.get(key, {}), readable, contract.lookups)}) %}
        {% for rule in read[key] %}
            {% if rule.name in reasons %}
                {% do rowledger._refuse(places[key], "the name '" ~ rule.name ~ "' is taken by another reason. Choose another.") %}
            {% endif %}
            {% do reasons.append(rule.name) %}
        {% endfor %}
    {% endfor %}

    {% if 'delete_when' in written %}
        {% do read.update({'delete_when': rowledger._read_expression(places.delete_when, written.delete_when, readable, contract.lookups)}) %}
    {% endif %}
    {% for lookup in contract.lookups.values() %}
        {% do lookup.update({'reads': lookup.reads | unique | list}) %}
    {% endfor %}
    {% do return(dict(read, reasons=reasons)) %}
{% endmacro %}


{% macro _built_in_reasons(contract) %}
    {% set reasons = ['withdrawn', 'malformed_row', 'period_closed', 'exact_replay', 'key_conflict', 'superseded', 'deleted', 'waived'] %}
    {% for column in contract.columns %}
        {% set applies = {
            'missing_': column.required,
            'invalid_': column.type != 'text',
            'ambiguous_': column.type not in ('text', 'boolean'),
            'out_of_range_': column['min'] is not none or column['max'] is not none,
            'unexpected_': column['values'] or column.pattern,
            'unknown_': column.references,
        } %}
        {% for prefix in applies if applies[prefix] %}
            {% do reasons.append(prefix ~ column.name) %}
        {% endfor %}
    {% endfor %}
    {% for lookup in contract.lookups.values() if lookup.may_match_many %}
        {% do reasons.append('several_' ~ lookup.name) %}
    {% endfor %}
    {% do return(reasons) %}
{% endmacro %}
