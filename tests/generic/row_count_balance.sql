{% test row_count_balance(model, outcomes=none, entity=none, reads=[]) %}
    {%- if entity -%}
        {{ rowledger._contract_test(entity, 'row_count_balance') }}
    {%- else -%}
        {%- do rowledger._require('row_count_balance', {'outcomes': outcomes}) -%}
        {{ rowledger._tidy(rowledger._row_count_faults(model, rowledger._as_list(outcomes))) }}
    {%- endif -%}
{% endtest %}
