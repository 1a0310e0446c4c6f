{# The model has _side, raw_row_id, _amount, _status and _match_id. With no `tolerance`, any unequal pair may be within_tolerance. #}
{% test match_balance(model, own=none, theirs=none, amount=none, tolerance=none, entity=none, match=none, reads=[]) %}
    {%- if entity -%}
        {{ rowledger._match_test(entity, match) }}
    {%- else -%}
        {%- do rowledger._require('match_balance', {'own': own, 'theirs': theirs, 'amount': amount}) -%}
        {%- do rowledger._require('match_balance', {'amount.own': amount.get('own'), 'amount.theirs': amount.get('theirs')}) -%}
        {%- set records -%}
records as (
    select 'own' as _side, raw_row_id, {{ amount.own }} as _amount from {{ own }}
    union all
    select 'theirs' as _side, raw_row_id, {{ amount.theirs }} as _amount from {{ theirs }}
),
        {%- endset -%}
        {{ rowledger._tidy(rowledger._match_faults(model, records, tolerance)) }}
    {%- endif -%}
{% endtest %}
