{# `reads` names the other models that the check reads, so that dbt runs it after them. #}
{% test outcomes_follow_rules(model, entity, reads=[]) -%}
    {{ rowledger._contract_test(entity, 'outcomes_follow_rules') }}
{% endtest %}
