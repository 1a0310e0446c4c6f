{% test grain_balance(model, detail=none, grain=none, measures=none, tolerance=none, entity=none, report=none, reads=[]) %}
    {%- if entity -%}
        {{ rowledger._contract_test(entity, 'grain_balance:' ~ report) }}
    {%- else -%}
        {%- do rowledger._require('grain_balance', {'detail': detail, 'measures': measures}) -%}
        {%- set listed = rowledger._given_measures('grain_balance', measures, tolerance) -%}
        {{ rowledger._tidy(rowledger._grain_faults(model, detail, rowledger._as_list(grain), listed, tolerance or {})) }}
    {%- endif -%}
{% endtest %}
