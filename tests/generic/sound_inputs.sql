{# It reads nothing after Silver, so that dbt skips every model that is made from a Silver whose inputs are held. #}
{% test sound_inputs(model, entity, reads=[]) -%}
    {{ rowledger._inputs_test(entity) }}
{% endtest %}
