{# It stands on the parents and names the `children`, or on the children and names the `parents`. #}
{% test fan_out_balance(model, children=none, parents=none, id='raw_row_id', parent_id=none, expected=none) %}
    {%- do rowledger._require('fan_out_balance', {'children': children or parents, 'expected': expected}) -%}
    {{ rowledger._tidy(rowledger._fan_out_faults(parents or model, id, children or model, parent_id or id, expected)) }}
{% endtest %}
