{#
    Ends in `successors`: for each `named_id` and `named_side` of the CTE `named`, the accepted record that stands for it now.
    A decision follows its record to a later version of its key or, with no key, into the file that replaced its own.
#}
{% macro _successor_steps(match, named) %}
{% for side, entity in match.entity.items() %}
{{ rowledger._side_successor_steps(side, rowledger.contract(entity), named) }}
{% endfor %}
successors as {{ rowledger._dialect('materialized') }}(
    select * from own_successors union all select * from theirs_successors
),
{% endmacro %}


{% macro _side_successor_steps(side, contract, named) %}
{% set staging, silver = rowledger._relation('stg_' ~ contract.entity), rowledger._relation('silver_' ~ contract.entity) %}
{% set is_named = "raw_row_id in (select named_id from " ~ named ~ " where named_side = '" ~ side ~ "')" %}
{% if contract.key %}
-- The record that stands for each named delivery of {{ contract.entity }}: the one with its key.
{{ side }}_successors as (
    select '{{ side }}' as _side, _named.raw_row_id as named_id, _successor.raw_row_id
    from {{ staging }} as _named
    inner join {{ silver }} as _successor on {{ rowledger._equal(rowledger._names(contract.key), '_named', '_successor') }}
    where _named.{{ is_named }}
),
{% else %}
{% set content = rowledger._names(contract.content) | join(', ') %}
-- The lines of {{ contract.entity }} that equal a named one which was withdrawn, numbered within their batch.
{{ side }}_copies as {{ rowledger._dialect('materialized') }}(
    select
        raw_row_id, _batch_id, _outcome, _reason, {{ content }},
        row_number() over (partition by _batch_id, {{ content }} order by raw_row_id) as _nth
    from {{ staging }} as _line
    where exists (
        select 1 from (select {{ content }} from {{ staging }} where _reason = 'withdrawn' and {{ is_named }}) as _gone
        where {{ rowledger._null_safe_equal(contract.content, '_gone', '_line') }}
    )
),
-- The record that stands for each named delivery: itself, or the same line of a later batch.
{{ side }}_successors as (
    select '{{ side }}' as _side, raw_row_id as named_id, raw_row_id from {{ silver }} where {{ is_named }}
    union all
    select '{{ side }}' as _side, _named.raw_row_id as named_id, min(_successor.raw_row_id) as raw_row_id
    from {{ side }}_copies as _named
    inner join {{ side }}_copies as _successor on {{ rowledger._null_safe_equal(contract.content + ['_nth'], '_named', '_successor') }}
    where _named._reason = 'withdrawn' and _successor._outcome = 'accepted' and _successor._batch_id > _named._batch_id
    group by _named.raw_row_id
),
{% endif %}
{% endmacro %}
