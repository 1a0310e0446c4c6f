{% macro _find_decisions_apply(contract, scope) %}
    {% if not rowledger._decision_summary(contract.entity).deliveries %}{% do return(none) %}{% endif %}
select raw_row_id, _reason as reason, _decided_by as decided_by
from {{ rowledger._relation('stg_' ~ contract.entity) }}
where _decision = 'accept' and _outcome = 'quarantined' and _reason in ({{ rowledger.literals(rowledger._unacceptable(contract)) }})
{% endmacro %}


{# The requests on an entity and its matches that nobody has answered, each with a `message`. #}
{% macro _find_awaiting_approval(contract, scope) %}
    {% set waiting = [] %}
    {% for subject in rowledger._subjects(contract) %}
        {% for time, request in rowledger._requests(subject).items() if not (request.answer or time in rowledger._made_elsewhere(subject)) %}
            {% set what, who = 'What ' ~ request.row.decided_by ~ ' decided at ' ~ time, request.may.approve | join(' or ') %}
            {% do waiting.append({'decided_at': time, 'message': what ~ ' has no effect until ' ~ who ~ ' approves it.'}) %}
        {% endfor %}
    {% endfor %}
    {% do return(waiting or none) %}
{% endmacro %}


{# A row for each command whose decisions have gone. #}
{% macro _find_decisions_lost(contract, scope) %}
    {% set rows = [] %}
    {% for time, lost in rowledger._lost_decisions(contract) | groupby('decided_at') %}
        {% set first = (lost | rejectattr('decision', 'in', ['request', 'saw']) | list or lost)[0] %}
        {% set subject = first.raw_row_id or first.business_day or first.batch_id %}
        {% set what = [first.decision, subject, '(' ~ lost | length ~ ' rows)' if lost | length > 1] | select | join(' ') %}
        {% do rows.append({'message':
            rowledger._decisions_node().original_file_path ~ ' no longer has what ' ~ first.decided_by ~ ' decided at ' ~ time
            ~ ', which this target has built: ' ~ what ~ '.'
        }) %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{#
    One row for each thing in conflict. The column that names it, such as `raw_row_id` or `day`, picks the lines of the
    cure that are printed. A conflict on a line of a replaced file is settled by deciding on its batch. Waivers of breaks
    are left out: no figure depends on one, so the later decision stands.
#}
{% macro _find_decisions_conflict(contract, scope) %}
    {% set rows = [] %}
    {% for subject in rowledger._subjects(contract) if not subject.startswith('balance:') %}
        {% set match = contract.matches.get(subject.partition(':')[2]) %}
        {% for _, on_topic in rowledger._conflicts(subject) | groupby('topic', case_sensitive=true) %}
            {% set sides = on_topic | selectattr('aspect', 'eq', on_topic[0].aspect) | list %}
            {% set named = sides | rejectattr('kind', 'eq', 'its batch') | first | default(sides[0]) %}
            {% set batch = sides | selectattr('kind', 'eq', 'its batch') | first or none %}
            {% set texts = rowledger._map(rowledger._claim_text, sides, named.named) %}
            {% set where = ('In ' ~ match.name ~ ', on ' if match else 'On ') ~ named.named %}
            {% set row = {'message': where ~ ', ' ~ texts | join(', and ') ~ '. Neither knew of the other.'} %}
            {% if match %}
                {% do row.update({'match': match.name, 'side': match.entity[named.kind], 'record': named.named}) %}
            {% elif batch %}
                {% do row.update({'earlier_batch_id': batch.named, 'raw_row_id': none if batch.choice == 'replace' else named.named}) %}
            {% else %}
                {% do row.update({ {'line': 'raw_row_id', 'batch': 'batch_id', 'day': 'day'}[named.kind]: named.named }) %}
            {% endif %}
            {% do rows.append(row) %}
        {% endfor %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{# One side of a conflict on the line, batch or day `named`, as in "ana decided to set kg to '12' (<time>)". #}
{% macro _claim_text(claim, named) %}
    {% if claim.aspect %}
        {% set what = 'set ' ~ claim.aspect ~ " to '" ~ claim.choice[:80] ~ "'" %}
    {% elif claim.choice == 'reject' %}
        {% do return('another person rejected that') %}
    {% else %}
        {% set object = ' its file' if claim.kind == 'its batch' else ' ' ~ claim.named if claim.named != named %}
        {% set what = claim.choice.split()[0] ~ object ~ (' it to ' ~ claim.repaired_to[:200] if claim.repaired_to) %}
    {% endif %}
    {% do return(claim.decided_by ~ ' decided to ' ~ what ~ ' (' ~ claim.made_at ~ ')') %}
{% endmacro %}


{# Decisions on an entity that the project lacks are reported once, under the project's first entity. #}
{% macro _find_decided_elsewhere(contract, scope) %}
    {% set entity, messages = contract.entity, [] %}
    {% set elsewhere = rowledger._state(rowledger._relation('stg_' ~ entity)).get('elsewhere') %}
    {% if elsewhere %}
        {% do messages.append(
            elsewhere.count ~ ' of its decisions name a batch or a source row that this target does not have (such as ' ~ elsewhere.example
            ~ '), and have no effect here.'
        ) %}
    {% elif not rowledger._last_intake(entity) and rowledger._ask_decisions(entity, 'select decision from decisions limit 1') %}
        {% do messages.append('There are decisions but no deliveries. Is the landing folder missing?') %}
    {% endif %}
    {% for made in rowledger._made_elsewhere(entity).values() | rejectattr('decision', 'eq', 'reopen') | unique(attribute='decision') %}
        {% set on_batch = ('The replacement of batch ' if made.replaced_by else 'A decision on batch ') ~ made.batch_id %}
        {% set what = {'close': 'A close', 'seal': 'A seal', 'adjust': 'An adjustment'}.get(made.decision, on_batch) %}
        {% do messages.append(what ~ ' (' ~ made.decided_at ~ ') rests on batches that this target does not have, and has no effect here.') %}
    {% endfor %}
    {% for name in (rowledger._unknown_subjects() if entity == rowledger._entities()[0] else []) %}
        {% do messages.append(rowledger._decisions_node().original_file_path ~ ": a decision names the entity '" ~ name
            ~ "', which has no contract. It is kept, and has no effect.") %}
    {% endfor %}
    {% do return(rowledger._as_rows('message', messages) or none) %}
{% endmacro %}
