{# Rows that agree on all the `distinct` columns count once; the grain and the measures then read only those. #}
{% test source_balance(model, totals=none, grain=none, measures=none, tolerance=none, distinct=none, entity=none, reads=[]) %}
    {{- config(severity='warn') -}}
    {%- if entity and execute and flags.WHICH not in ('build', 'test') and rowledger._control_terms(rowledger.contract(entity)).mistake -%}
        {{ rowledger._no_rows('worked out once the control totals are built') }}
    {%- elif entity and execute and rowledger._control_terms(rowledger.contract(entity)).unloaded -%}
        select {{ rowledger.literal(rowledger._control_terms(rowledger.contract(entity)).mistake) }} as problem
    {%- elif entity -%}
        {{ rowledger._contract_test(entity, 'source_balance') }}
    {%- else -%}
        {%- do rowledger._require('source_balance', {'totals': totals, 'measures': measures}) -%}
        {%- set terms = {
            'grain': rowledger._as_list(grain), 'measures': rowledger._given_measures('source_balance', measures, tolerance), 'tolerance': tolerance or {},
            'settings': {'time_zone': 'UTC', 'date_order': none, 'decimal_mark': none, 'null_values': []}, 'typed_by': model,
        } -%}
        {%- set same = rowledger._names(rowledger._as_list(distinct)) | join(', ') -%}
        {%- set arrived = '(select distinct ' ~ same ~ ' from ' ~ model ~ ')' if distinct else model -%}
        {{ rowledger._tidy(rowledger._source_faults(arrived, totals, terms)) if execute }}
    {%- endif -%}
{% endtest %}
