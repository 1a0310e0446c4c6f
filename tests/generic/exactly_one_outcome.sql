{% test exactly_one_outcome(model, id='raw_row_id', outcomes=none, entity=none, reads=[]) %}
    {%- if entity -%}
        {{ rowledger._contract_test(entity, 'exactly_one_outcome') }}
    {%- else -%}
        {%- do rowledger._require('exactly_one_outcome', {'outcomes': outcomes}) -%}
        {{ rowledger._tidy(rowledger._one_outcome_faults(model, id, rowledger._as_list(outcomes))) }}
    {%- endif -%}
{% endtest %}
