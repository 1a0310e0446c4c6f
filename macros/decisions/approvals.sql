{# The requests on an entity or a match, up to the cutoff. `read_requests` says what each holds. #}
{% macro _requests(subject) %}
    {% set cache, relation = rowledger._decision_cache('requests'), rowledger._decisions_relation() %}
    {% if 'rows' not in cache %}
        {% set cutoff, time = rowledger._cutoff(), rowledger._instant('trim(cast(decided_at as string))') %}
        {% set sql %}
            select
                trim(entity) as entity, trim(decision) as decision, trim(cast(decided_at as string)) as decided_at,
                coalesce(trim(decided_by), '') as decided_by, details, cast(format as string) as format
            from {{ relation }}
            where trim(decision) in ('request', 'approve', 'reject')
            {{ 'and ' ~ time ~ ' <= ' ~ rowledger._instant_literal(cutoff) if cutoff }}
            order by {{ time }}
        {% endset %}
        {% do cache.update({'rows': [] if relation is none else rowledger._rows(sql), 'by_subject': {} }) %}
    {% endif %}
    {% if subject not in cache.by_subject %}
        {% do rowledger.read_requests(cache.rows | selectattr('entity', 'eq', subject) | list, cache.by_subject.setdefault(subject, {})) %}
    {% endif %}
    {% do return(cache.by_subject[subject]) %}
{% endmacro %}


{# The times of the requests that are approved. #}
{% macro _approved_requests(subject) %}
    {% do return(rowledger._requests(subject).values() | selectattr('is_approved') | map(attribute='row.decided_at') | list) %}
{% endmacro %}


{# SQL that is true of a decision that needs no approval, or has it. A row of format 2 needs it. #}
{% macro _is_approved(entity) %}
    {% set approved = rowledger._approved_requests(entity) %}
    {% set answered = " or decided_at in (" ~ rowledger.literals(approved) ~ ") and decision is distinct from 'request'" if approved else '' %}
    {% do return("(format_version <> '2'" ~ answered ~ ')') %}
{% endmacro %}


{# The values of the column `entity` that belong to a contract: `tickets`, `match:<name>` and `balance:<name>`. #}
{% macro _subjects(contract) %}
    {% do return([contract.entity] + (contract.matches.values() | list + contract.balances.values() | list) | map(attribute='subject') | list) %}
{% endmacro %}


{# The newest version of a row of the decisions file. #}
{% macro _decision_format() %}{% do return(2) %}{% endmacro %}
