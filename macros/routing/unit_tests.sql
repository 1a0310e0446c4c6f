{% macro _is_unit_test() %}
    {% do rowledger._carry_graph_into_unit_test() if model.resource_type == 'unit_test' %}
    {% do return(model.resource_type == 'unit_test' and execute) %}
{% endmacro %}


{# Has the routing read the rows that a unit test gives for Bronze and the parents, with no decisions. Returns their CTEs. #}
{% macro _fixture_steps(contract) %}
    {% set entities, given = ([contract.entity] + contract.bronze_parents) | unique | list, [] %}
    {% for entity in entities %}
        {% set columns = rowledger._columns_of(rowledger._relation('bronze_' ~ entity)) %}
        {% set defaults = {
            'raw_row_id': "'row-' || cast(_nth as string)", '_batch_id': "'batch'", '_line': '_nth', '_format': rowledger._batch_format(),
            '_arrived_at': rowledger._instant_literal(rowledger._utc(run_started_at)),
        } %}
        {% set selected = [] %}
        {% for name in rowledger._names(columns) %}
            {% do selected.append('coalesce(' ~ name ~ ', ' ~ defaults[name] ~ ') as ' ~ name if name in defaults else name) %}
        {% endfor %}
        {% set numbered = 'select *, row_number() over (order by 1 + 0) as _nth from ' ~ ref('bronze_' ~ entity) %}
        {% do given.append('given_' ~ entity ~ ' as (select ' ~ selected | join(', ') ~ ' from (' ~ numbered ~ ') as numbered)') %}
        {% do rowledger._stand_in('bronze_' ~ entity, 'given_' ~ entity, columns) %}
        {% do rowledger._decision_cache('decided').update({entity: {'deliveries': '', 'batches': '', 'periods': ''} }) %}
    {% endfor %}
    {% do rowledger._relation_cache(rowledger._relation('bronze_' ~ contract.entity)).update({'batches': [], 'copied': [], 'empty': {} }) %}
    {% for lookup in contract.lookups.values() if lookup.reads_history %}
        {% do rowledger._node_cache('given_history').update({lookup.to: ref('history_' ~ lookup.to).identifier}) %}
    {% endfor %}
    {% for parent in contract.silver_parents %}
        {% do rowledger._stand_in('silver_' ~ parent, ref('silver_' ~ parent).identifier) %}
    {% endfor %}
    {% do return(given | join(',\n')) %}
{% endmacro %}
