{#
    From `screened` to `reached`, for a `full_extract`. Each delivery gets the number of its `_extract`, whether its key
    `_is_present`, a digest of its `_content`, and `_next_list`: the next extract that removes the key if it lacks it.
#}
{% macro _key_presence_steps(run) %}
{% set contract, since = run.contract, run.since %}
{% set within = [] if contract.source else rowledger._names(contract.full_extract.within) %}
{% set content = ['cast(_deletes as string)'] if contract.deletion else [] %}
{% for name in contract.content if name not in contract.key %}
    {% do content.append(rowledger._canonical_text(adapter.quote(name), contract.column[name].sql_type)) %}
{% endfor %}
{{ rowledger._extracts_step(rowledger._extracts(contract)) }}
{% if since %}
-- The new deliveries, and the stored ones that a later extract can change.
candidates as (
    select *, true as _intact, cast(null as boolean) as _was_first, _arrived_at as _since from screened
    union all
    select
        {{ rowledger._lines(rowledger._names(rowledger._varying_columns(contract))) }},
        {% for name in rowledger._routed_columns() %}
        case when _outcome = 'quarantined' then {{ name }} end,
        {% endfor %}
        _row_hash is not distinct from {{ rowledger._row_hash(contract) }},
        _is_first,
        _open_since
    from {{ rowledger._relation('stg_' ~ contract.entity) }}
    where _may_change
),
{% endif %}
-- Each with its extract. A NULL key does not count as present.
placed as {{ rowledger._dialect('materialized') }}(
    select
        deliveries.*,
        {{ 'cast(null as boolean) as _was_first, _arrived_at as _since,' if not since }}
        coalesce(extracts._extract, 0) as _extract,
        _contends and _outcome is not null as _stays_quarantined,
        _outcome is distinct from 'excluded' and {{ (rowledger._names(contract.key) + within) | join(' is not null and ') }} is not null as _is_present,
        {{ rowledger._digest(content) }} as _content
    from {{ 'candidates' if since else 'screened' }} as deliveries
    left join extracts on _batch_id = _extract_id
),
{% if contract.source %}
{{ rowledger._reach_of_changes(contract) }}
{% else %}
-- The extracts that may remove keys. One with an open line whose key is NULL may not: that line could be any key.
lists as (
    select _extract
    from extracts
    where _is_active and _extract > {{ since.routed if since else 0 }}
        and _extract not in (select _extract from placed where {{ rowledger._blocks_removal(contract) }})
),
{% if within %}
{% set scopes = rowledger._each('_scope_{n}', within) %}
{# A file with only plant P1's vendors removes none of P2's. #}
-- For each value of {{ contract.full_extract.within | join(', ') }}, the extracts that hold it, each with the one before.
scopes as (
    select *, coalesce(lag(_next_list) over (partition by {{ scopes | join(', ') }} order by _next_list), 0) as _after
    from (
        select distinct {% for name in within %}{{ name }} as _scope_{{ loop.index }}, {% endfor %}_extract as _next_list
        from placed
        where _extract in (select _extract from lists) and _reason is distinct from 'withdrawn'
    ) as covered
),
-- Each present delivery, with the next extract that holds its values of `within`.
reached as (
    select placed.*, case when _is_present then _next_list end as _next_list
    from placed
    left join scopes on {% for name in within %}{{ name }} = _scope_{{ loop.index }} and {% endfor %}_extract >= _after and _extract < _next_list
),
{% else %}
-- For each extract, the next that may remove keys, and the next that is not withdrawn.
next_lists as (
    {% set later = 'over (order by extracts._extract desc rows between unbounded preceding and 1 preceding)' %}
    select
        extracts._extract as _after,
        min(lists._extract) {{ later }} as _removing,
        min(case when _is_active then extracts._extract end) {{ later }} as _next_active
    from extracts
    left join lists on extracts._extract = lists._extract
),
-- A line with no key is replaced by any later list.
reached as (
    select placed.*, case when _is_present then _removing else _next_active end as _next_list
    from placed
    inner join next_lists on _extract = _after
),
{% endif %}
{% endif %}
{% endmacro %}


{# Over `placed`: an open line whose key is NULL. #}
{% macro _blocks_removal(contract) %}
    {% set decided = rowledger._decision_summary(contract.entity) %}
    {% do return("_outcome = 'quarantined' and not _is_present" ~ (" and _decision is distinct from 'waive'" if decided.deliveries else '')) %}
{% endmacro %}


{#
    Ends in `reached`, for batches that were copied from a relation. Each holds only the keys that changed, so a row
    lasts until the next batch that has its key. Keys are compared as the source wrote them.
#}
{% macro _reach_of_changes(contract) %}
{% set key = rowledger._trimmed_texts(rowledger._fed_columns(contract), contract.key, 'bronze') %}
-- The batch that ends each row.
endings as (
    select
        raw_row_id as _ended_id,
        min(case when _is_active then _extract end) over (
            partition by {{ key | join(', ') }} order by _extract desc range between unbounded preceding and 1 preceding
        ) as _ends
    from {{ rowledger._relation('bronze_' ~ contract.entity) }} as bronze
    inner join extracts on _batch_id = _extract_id
),
-- The batches as of which the source had an undecided row whose key cannot be read. They remove nothing.
blocked as (
    select distinct extracts._extract
    from placed
    inner join endings on raw_row_id = _ended_id
    inner join extracts on extracts._extract >= placed._extract and extracts._extract < coalesce(_ends, extracts._extract + 1)
    where {{ rowledger._blocks_removal(contract) }}
),
-- For each batch, the first from it on that does remove.
next_lists as (
    select
        extracts._extract as _from,
        min(case when _is_active and blocked._extract is null then extracts._extract end) over (order by extracts._extract desc) as _removing
    from extracts
    left join blocked on extracts._extract = blocked._extract
),
-- Each delivery with the batch that takes it out.
reached as (
    select placed.*, case when _is_present then _removing else _ends end as _next_list
    from placed
    left join endings on raw_row_id = _ended_id
    left join next_lists on _ends = _from
),
{% endmacro %}
