{#
    match_<name>: one row for each Silver record of either side. A late record can undo an early pair, so it is always
    made whole. The arguments show the contract's terms to a reviewer.
#}
{% macro match(entity, name, theirs, amount, tolerance, passes) %}
    {% if not execute %}
        {% do rowledger._declare_decisions() %}
        {% do return(rowledger._declare_match(entity, name, theirs, ['silver_' ~ entity, 'silver_' ~ theirs])) %}
    {% endif %}
    {% do rowledger._work_in_utc() %}
    {% set contract = rowledger.contract(entity) %}
    {% set writing = rowledger._writing() %}
    {% do rowledger._expect_loaded_decisions('matched') if writing %}
    {% do rowledger._expect_matchable(contract.matches[name]) if writing %}
    {% set match = rowledger._match_terms(entity, name) %}
    {% do return(rowledger._planned(
        rowledger._matching(match), write='replace', rereads=true,
        built_decisions=[entity, match.subject, [entity, theirs]] if writing and rowledger._match_rows_digest(match) else none,
        varied=['raw_row_id', '_match_id'] if writing and rowledger._varied_deliveries(entity) else [],
        after={'run_id': invocation_id, 'of': rowledger._match_inputs(match)} if writing else none,
    )) %}
{% endmacro %}


{% macro _declare_match(entity, name, theirs, parents) %}
    {% do config(materialized='rowledger_table', tags=['rowledger'],
        meta={'rowledger_match': {'name': name, 'subject': 'match:' ~ name, 'entity': entity, 'other': theirs} }) %}
    {% for parent in parents %}
        {% do ref(parent) %}
    {% endfor %}
    {% do return('') %}
{% endmacro %}


{% macro _expect_matchable(match) %}
    {% for entity in match.entity.values() %}
        {% do rowledger._expect_sound_silver(entity, 'The match ' ~ match.name) %}
    {% endfor %}
    {% do rowledger._refuse_bad_item_decisions(match.subject) if rowledger._match_rows_digest(match) %}
{% endmacro %}


{# A digest of all that the result is a function of. Silver's state moves with that of the staging table, and so with the quarantine and the closes. #}
{% macro _match_inputs(match) %}
    {% set parts = [rowledger.contract(match.entity.own).matches[match.name], rowledger.version(), rowledger._match_decided(match)] %}
    {% do parts.extend(rowledger._map(rowledger._silver_state, match.entity.values())) %}
    {% do return(rowledger._digest_of(parts)) %}
{% endmacro %}


{% macro _match_is_current(match) %}
    {% do return(rowledger._state(rowledger._relation('match_' ~ match.name)).get('of') == rowledger._match_inputs(match)) %}
{% endmacro %}


{# The whole match as a query that can stand inside another. #}
{% macro _matching_to_read(match) %}
    {% do return(rowledger._as_subquery(rowledger._matching(match), 'match_' ~ match.name ~ '_read')) %}
{% endmacro %}


{% macro _matching(match) %}
{% set decided = rowledger._match_decided(match) %}
{% set outcome = '_match_id, _own_sum, _their_sum, _lacks, _had_one, _one_is_held' %}
with
{{ rowledger._records_step(match) }}
{{ rowledger._match_decision_steps(match) if decided }}
-- What the passes begin with.
open_1 as {{ rowledger._dialect('not_materialized') }}(
    select
        {{ rowledger._record_columns_of(match, 'records') }},
        false as _had_one,
        false as _one_is_held
    from records
    {% if decided %}
    left join placed on records._side = placed._side and records.raw_row_id = placed.raw_row_id
    where placed.raw_row_id is null
    {% endif %}
),
{% for pass in match.passes %}
{{ rowledger._pass_steps(match, pass, loop.last) }}
{% if not loop.last %}
-- What is still unpaired.
open_{{ pass.number + 1 }} as {{ rowledger._dialect('not_materialized') }}(
    select
        {{ rowledger._record_columns_of(match) }},
        _had_one,
        _one_is_held
    from tried_{{ pass.number }}
    where _match_id is null
),
{% endif %}
{% endfor %}
-- Each record once: from the pass that paired it, or else from the last{{ ', or as it was decided' if decided }}.
ended as (
    {% for pass in match.passes %}
    {{ 'union all' if not loop.first }}
    select
        _side, raw_row_id, business_day, _amount, {{ outcome }},
        case when _match_id is not null then '{{ pass.name }}' end as _pass,
        {{ 'cast(null as string) as _signed_status,' if decided }}
        cast(null as string) as _decision
    from tried_{{ pass.number }}
    where {{ 'not _held' if loop.last else '_match_id is not null' }}
    {% endfor %}
    {% if decided %}
    union all
    select
        records._side, records.raw_row_id, records.business_day, records._amount, placed._match_id, placed._own_sum, placed._their_sum, placed._lacks,
        false as _had_one, false as _one_is_held, placed._pass, placed._signed_status, placed._decision
    from records
    inner join placed on records._side = placed._side and records.raw_row_id = placed.raw_row_id
    {% endif %}
),
-- Its status.
matched as (
    select
        _side,
        raw_row_id,
        business_day,
        _amount,
        case
            when _match_id is null and _had_one then 'ambiguous'
            when _match_id is null and _one_is_held then 'counterpart_held'
            when _match_id is null then 'unmatched'
            {{ 'when _signed_status is not null then _signed_status' if decided }}
            when _lacks then 'differs'
            when _own_sum = _their_sum then 'agreed'
            {% if match.tolerance.amount or match.tolerance.share %}
            when {{ rowledger._within(match.tolerance, '_own_sum', '_their_sum') }} then 'within_tolerance'
            {% endif %}
            else 'differs'
        end as _status,
        _pass,
        _match_id,
        case when _match_id is not null then cast(coalesce(_own_sum, 0) - coalesce(_their_sum, 0) as {{ match.amount_type }}) end as _difference,
        _decision
    from ended
)
{% if decided %}
select
    matched.*,
    case when {{ rowledger._is_open_item('matched._status') }} then excused._settled end as _settled
from matched
left join excused
    on
        matched._side = excused._side and matched.raw_row_id = excused.raw_row_id
        and try_cast(matched._difference as decimal(38, 12)) is not distinct from excused.named_difference
{% else %}
select *, cast(null as string) as _settled from matched
{% endif %}
{% endmacro %}
