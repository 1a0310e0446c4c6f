{# `reads` names the other models that the conditions read, so that dbt runs it after them. #}
{% test gate_conditions(model, entity, reads=[]) -%}
    {{ rowledger._conditions_test(entity) }}
{% endtest %}
