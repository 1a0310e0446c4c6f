{% test fan_out_balance(model, children=none, id='raw_row_id', parent_id=none, expected=none) %}
    {%- do rowledger._require('fan_out_balance', {'children': children, 'expected': expected}) -%}
    {{ rowledger._tidy(rowledger._fan_out_faults(model, id, children, parent_id or id, expected)) }}
{% endtest %}
