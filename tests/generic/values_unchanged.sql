{% test values_unchanged(model, source=none, id='raw_row_id', columns=none, entity=none, reads=[]) %}
    {%- if entity -%}
        {{ rowledger._contract_test(entity, 'values_unchanged') }}
    {%- else -%}
        {%- do rowledger._require('values_unchanged', {'source': source, 'columns': columns}) -%}
        {{ rowledger._tidy(rowledger._changed_values(model, source, id, rowledger._as_list(columns))) }}
    {%- endif -%}
{% endtest %}
