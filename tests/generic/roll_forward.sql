{# The model has the `by` columns, business_period as in 2025-10, opening, increase, decrease, difference and closing. #}
{% test roll_forward(model, detail=none, by=none, change=none, day='business_day', entity=none, balance=none, reads=[]) %}
    {%- if entity -%}
        {{ rowledger._contract_test(entity, 'roll_forward:' ~ balance) }}
    {%- else -%}
        {%- do rowledger._require('roll_forward', {'detail': detail, 'change': change}) -%}
        {{ rowledger._own_roll_forward(model, detail, rowledger._as_list(by), change, day) }}
    {%- endif -%}
{% endtest %}
