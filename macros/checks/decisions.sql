{% macro _find_decisions_apply(contract, scope) %}
    {% do return(none) if not rowledger._decided(contract.entity).deliveries %}
select raw_row_id, _reason as reason, _decided_by as decided_by
from {{ rowledger._relation('stg_' ~ contract.entity) }}
where _decision = 'accept' and _outcome = 'quarantined' and _reason in ({{ rowledger.literals(rowledger._unacceptable(contract)) }})
{% endmacro %}


{% macro _find_awaiting_approval(contract, scope) %}
    {% do return(rowledger._unanswered(contract) or none) %}
{% endmacro %}


{# Commands only add to the decisions file, so if it has fewer than the write before the last one had, it was cut or is an older one. #}
{% macro _find_decisions_lost(contract, scope) %}
    {% set state, rows = rowledger._state(rowledger._relation('stg_' ~ contract.entity)), [] %}
    {% for kind, count in state.get('decided_before', {}).items() if count > state.decided.get(kind, 0) %}
        {% do rows.append({'message':
            rowledger._decisions_node().original_file_path ~ ' has lost ' ~ (count - state.decided.get(kind, 0))
            ~ (' of the rows that close or reopen days. Days that were signed may now be open.' if kind == 'periods' else ' of the decisions on ' ~ kind ~ '.')
        }) %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{# Decisions on an entity that the project lacks are told of under its first one. #}
{% macro _find_decided_elsewhere(contract, scope) %}
    {% set entity, messages = contract.entity, [] %}
    {% set elsewhere = rowledger._state(rowledger._relation('stg_' ~ entity)).get('elsewhere') %}
    {% if elsewhere %}
        {% do messages.append(
            elsewhere.count ~ ' of its decisions name a batch or a source row that this target does not have (such as ' ~ elsewhere.example ~ '), and have no effect here.'
        ) %}
    {% elif rowledger._decided(entity) and rowledger._decision_counts(entity) and not rowledger._last_intake(entity) %}
        {% do messages.append('There are decisions but no deliveries. Is the landing folder missing?') %}
    {% endif %}
    {% for name in (rowledger._unknown_subjects() if entity == rowledger._entities()[0] else []) %}
        {% do messages.append(rowledger._decisions_node().original_file_path ~ ": a decision names the entity '" ~ name ~ "', which has no contract. It is kept, and has no effect.") %}
    {% endfor %}
    {% do return(rowledger._as_rows('message', messages) or none) %}
{% endmacro %}
