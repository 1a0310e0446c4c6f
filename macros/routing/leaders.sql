{#
    A delivery that was repaired, waived or accepted leads its repeats: they become its exact replays, so a daily
    resend does not reopen it. A repeat is one with the leader's content as it came, before any repair.
#}
{% macro _leader_steps(contract, columns) %}
{% set leading = "select raw_row_id from decided where decision in ('repair', 'waive', 'accept')" %}
{% set scope = 'bronze.raw_row_id in (' ~ leading ~ ')' %}
{% if contract.dedup == 'line' %}
{% set scope = 'bronze._batch_id in (select _batch_id from ' ~ rowledger._relation('bronze_' ~ contract.entity) ~ ' where raw_row_id in (' ~ leading ~ '))' %}
{% endif %}
{% set copy = ', _copy' if contract.dedup == 'line' else '' %}
{{ rowledger._delivered_step(contract, columns, [scope], prefix='unrepaired_', decisions='', repairs=false) }}
{{ rowledger._typing_steps(columns, contract.settings, 'unrepaired_delivered', 'unrepaired_') }}
as_it_came as (
    select
        raw_row_id,
        _decision,
        {{ rowledger._copy_number(contract) ~ ' as _copy,' if copy }}
        {{ rowledger._key_hash(contract) }} as _key_hash,
        {{ rowledger._likeness(contract) }} as _likeness
    from unrepaired_typed
),
leaders as (
    select _likeness{{ copy }}, min(decided.raw_row_id) as raw_row_id, bool_or(decided.settles_repeats) as settles_repeats
    from as_it_came
    inner join decided on as_it_came.raw_row_id = decided.raw_row_id
    where as_it_came._decision in ('repair', 'waive', 'accept')
    group by _likeness{{ copy }}
),
{% endmacro %}


{# A digest of a delivery's content that also covers values that do not fit their type. #}
{% macro _likeness(contract) %}
    {% set texts = ['_raw_text'] %}
    {% if contract.dedup == 'batch' %}
        {% do return(rowledger._digest(['coalesce(_content_id, raw_row_id)', 'cast(_line as string)', 'cast(_place as string)'])) %}
    {% endif %}
    {% for name in contract.content %}
        {% set column = contract.column[name] %}
        {% do texts.append(rowledger._canonical_text(adapter.quote(name), column.sql_type)) %}
        {% do texts.append(rowledger._unread_text(name)) if column.type != 'text' %}
    {% endfor %}
    {% do return(rowledger._digest(texts)) %}
{% endmacro %}
