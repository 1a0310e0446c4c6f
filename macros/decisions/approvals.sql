{#
    A row of format 2 has no effect until it is approved. The rows that were recorded together share their decided_at with a
    `request`, which names who may approve them. An `approve` or `reject` names that time as what it is `of`.

    Gives the requests on an entity by their time, as {by, approvers, approved, rejected, disputed}. The first valid answer
    stands. A command answers only what waits, so an opposite one comes from another branch, and makes it `disputed`.
#}
{% macro _requests(entity) %}
    {% set memory = rowledger._noted('requests') %}
    {% if 'all' not in memory %}
        {% set cutoff, found = rowledger._cutoff(), {} %}
        {% set time = rowledger._instant('trim(cast(decided_at as string))') %}
        {% set rows = rowledger._rows(
            'select trim(entity) as entity, trim(decision) as decision, trim(cast(decided_at as string)) as decided_at, coalesce(trim(decided_by), \'\') as name, details, '
            ~ "coalesce(cast(format as string), '') as format from "
            ~ rowledger._decisions_relation() ~ " where trim(decision) in ('request', 'approve', 'reject')"
            ~ (' and ' ~ time ~ ' <= ' ~ rowledger._instant_literal(cutoff) if cutoff else '') ~ " order by trim(decision) <> 'request', " ~ time
        ) if rowledger._decisions_relation() is not none else [] %}
        {% for row in rows %}
            {% set details, requests = fromjson(row.details or '{}', {}), found.setdefault(row.entity, {}) %}
            {% do row.update({'who': row.name | lower}) %}
            {% set details = details if details is mapping else {} %}
            {% set request = requests.get(details.get('of') | string) %}
            {% if row.decision == 'request' %}
                {% do requests.update({row.decided_at: {'name': row.name, 'by': row.who, 'approvers': details.get('approvers', []) | map('lower') | list, 'approved': false, 'rejected': false, 'disputed': false} }) %}
            {% elif request and (row.decision == 'reject' if row.who == request.by else row.who in request.approvers) %}
                {% set answer, opposite = ('approved', 'rejected') if row.decision == 'approve' else ('rejected', 'approved') %}
                {% do request.update({'disputed': request.disputed or ' after ' in row.format} if request[opposite] else {answer: true}) %}
            {% endif %}
        {% endfor %}
        {% do memory.update({'all': found}) %}
    {% endif %}
    {% do return(memory.all.get(entity, {})) %}
{% endmacro %}


{# The times of an entity's requests that are in this state. #}
{% macro _requests_that_are(entity, state) %}
    {% set times = [] %}
    {% for time, request in rowledger._requests(entity).items() if request[state] %}
        {% do times.append(time) %}
    {% endfor %}
    {% do return(times) %}
{% endmacro %}


{# The condition on a row of an entity's decisions that it is one, and needs no approval or has it. #}
{% macro _is_approved(entity) %}
    {% set approved = rowledger._requests_that_are(entity, 'approved') %}
    {% set answered = " or decided_at in (" ~ rowledger.literals(approved) ~ ") and decision is distinct from 'request'" if approved else '' %}
    {% do return("(format_version <> '2'" ~ answered ~ ')') %}
{% endmacro %}


{# The names under which an entity and the matches of its contract stand in the decisions. #}
{% macro _subjects(contract) %}
    {% do return([contract.entity] + contract.matches.values() | map(attribute='subject') | list) %}
{% endmacro %}


{# The requests on an entity and its matches that nobody has answered, each with a `message`. #}
{% macro _unanswered(contract) %}
    {% set waiting = [] %}
    {% for subject in rowledger._subjects(contract) %}
        {% for time, request in rowledger._requests(subject).items() if not (request.approved or request.rejected or time in rowledger._made_elsewhere(subject)) %}
            {% do waiting.append({'decided_at': time, 'message': 'What ' ~ request.name ~ ' decided at ' ~ time ~ ' has no effect until ' ~ request.approvers | reject('eq', request.by) | join(' or ') ~ ' approves it.'}) %}
        {% endfor %}
    {% endfor %}
    {% do return(waiting) %}
{% endmacro %}


{# The newest version of a row of the decisions file. #}
{% macro _decision_format() %}{% do return(2) %}{% endmacro %}
