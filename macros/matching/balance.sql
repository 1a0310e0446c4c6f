{#
    The rows at fault in a table of matches, as (raw_row_id, side, problem). It pairs nothing: it holds the table against the
    two sides in `records_step`, and each pair against its own amounts and, given `passes`, against the terms of its pass.
#}
{% macro _match_faults(matched, records_step, tolerance, passes=none, ids_agree=false) %}
{% set statuses = ['agreed', 'within_tolerance', 'differs'] %}
{% set sums = 'decimal(28, 12)' if not passes else passes.amount_type %}
with
{{ records_step }}
{% if not ids_agree %}
-- How often each record stands in its side and in the match, and with which amount.
counted as (
    select
        _side,
        raw_row_id,
        count(case when is_source then 1 end) as accepted,
        count(case when not is_source then 1 end) as listed,
        (min(case when is_source then _amount end) is distinct from min(case when not is_source then _amount end)) as other_amount
    from (
        select _side, raw_row_id, _amount, true as is_source from records
        union all
        select _side, raw_row_id, _amount, false as is_source from {{ matched }}
    ) as occurrences
    group by _side, raw_row_id
),
{% endif %}
-- Each paired record{{ ', with what its pass compares' if passes }}.
members as (
    select
        matched._match_id,
        matched._side = 'own' as is_own,
        matched._amount,
        case matched._status {% for status in statuses %}when '{{ status }}' then {{ loop.index }} {% endfor %}else 0 end as said,
        {% if passes %}
        matched._difference,
        matched._decision = 'keep' as is_kept,
        case
            when matched._decision is not null then 0
            {% for pass in passes.passes %}
            when matched._pass = '{{ pass.name }}'
                and {{ rowledger._names(pass.by_names, 'records') | join(' is not null and ') }} is not null then {{ pass.number }}
            {% endfor %}
            else -1
        end as pass_number,
        {% for pass in passes.passes if pass.window %}
        case when matched._pass = '{{ pass.name }}' then records.{{ pass.moment }} end as {{ pass.moment }},
        {% endfor %}
        case
            when matched._decision is not null then null
            {% for pass in passes.passes %}
            {% set values = [] %}
            {% for name in pass.by_names %}
                {% do values.append('cast(records.' ~ name ~ ' as string)' if passes.wide[name] else 'records.' ~ name) %}
            {% endfor %}
            when matched._pass = '{{ pass.name }}' then {{ rowledger._hash(values) }}
            {% endfor %}
        end as by_values,
        {% endif %}
        matched._amount is null as lacks
    from {{ matched }} as matched
    {% if passes %}
    inner join records on matched._side = records._side and matched.raw_row_id = records.raw_row_id
    {% endif %}
    where matched._match_id is not null
),
-- Each pair, summed again.
pairs as (
    select
        _match_id,
        count(case when is_own then 1 end) as own_count,
        count(case when not is_own then 1 end) as their_count,
        cast(coalesce(sum(case when is_own then _amount end), 0) as {{ sums }}) as own_sum,
        cast(coalesce(sum(case when not is_own then _amount end), 0) as {{ sums }}) as their_sum,
        {% if passes %}
        case when min(_difference) = max(_difference) and count(_difference) = count(*) then min(_difference) end as difference,
        case when min(pass_number) = max(pass_number) then min(pass_number) else -1 end as pass_number,
        bool_and(is_kept) as is_kept,
        min(by_values) = max(by_values) as same_values,
        {% for pass in passes.passes if pass.window %}
        min(case when not is_own then {{ pass.moment }} end) - min(case when is_own then {{ pass.moment }} end) as {{ pass.moment }},
        {% endfor %}
        {% endif %}
        case when min(said) = max(said) then min(said) end as said,
        bool_or(lacks) as lacks
    from members
    group by _match_id
),
-- What is wrong with it, if anything.
judged_pairs as (
    select
        _match_id,
        {{ 'difference' if passes else 'own_sum - their_sum as difference' }},
        case
            when own_count = 0 or their_count = 0 then 'wrongly paired: its pair has one side only'
            {% if passes %}
            when pass_number = -1 then 'wrongly paired: no pass gives its pair'
            {% for pass in passes.passes %}
            when
                pass_number = {{ pass.number }} and (
                    same_values
                    {{ 'and own_count = 1' if pass.group not in ('own', 'both') }}
                    {{ 'and their_count = 1' if pass.group not in ('theirs', 'both') }}
                    {{ 'and ' ~ pass.moment ~ ' between -' ~ pass.before ~ ' and ' ~ pass.after if pass.window }}
                    {{ 'and said < 3' if pass.must_agree }}
                ) is not true
                then 'wrongly paired: it does not meet the pass {{ pass.name }}'
            {% endfor %}
            when (difference is distinct from (own_sum - their_sum)) then 'its difference is not that of its amounts'
            {% endif %}
            when
                coalesce(said, 0) <> case
                    when lacks then 3
                    when own_sum = their_sum then 1
                    {# A pair that a close kept was judged by the tolerance of its day. #}
                    {{ 'when is_kept and said > 1 then said' if passes }}
                    {{ 'when said = 2 then 2' if tolerance is none else 'when ' ~ rowledger._within(tolerance, 'own_sum', 'their_sum') ~ ' then 2' }}
                    else 3
                end
                then 'its status is not that of its amounts'
        end as problem
    from pairs
),
-- The pairs that are at fault, one by one, and all the others as one row.
pair_sums as {{ rowledger._dialect('materialized') }}(
    select case when problem is not null then _match_id end as _match_id, problem, sum(difference) as difference
    from judged_pairs
    group by case when problem is not null then _match_id end, problem
),
-- The gap between the two totals, less all that the match explains it by.
unexplained as (
    select sum(amount) as amount
    from (
        select case when _side = 'own' then _amount else -_amount end as amount from records
        union all
        select -cast(difference as {{ sums }}) from pair_sums
        union all
        select case when _side = 'own' then -_amount else _amount end from {{ matched }} where _match_id is null
    ) as parts
)
{% if not ids_agree %}
select
    raw_row_id,
    _side as side,
    case
        when accepted = 0 then 'unknown'
        when listed = 0 then 'lost'
        when listed > 1 or accepted > 1 then 'doubled'
        else 'its amount is not that of the record'
    end as problem
from counted
where accepted <> 1 or listed <> 1 or other_amount
union all
{% endif %}
select matched.raw_row_id, matched._side as side, pair_sums.problem
from {{ matched }} as matched
inner join pair_sums on matched._match_id = pair_sums._match_id
union all
select raw_row_id, _side as side, 'it is in no pair, and its status is not that of an unpaired record' as problem
from {{ matched }}
where _match_id is null and coalesce(_status, '') not in ('ambiguous', 'counterpart_held', 'unmatched')
union all
select cast(null as string) as raw_row_id, cast(null as string) as side, cast(amount as string) || ' of the gap is not explained' as problem
from unexplained
where amount <> 0
{% endmacro %}


{#
    The query of match_balance for a contract's match. A table that this invocation did not write is also held against the
    passes, run again: only that shows a pair which was made or undone by hand, and breaks no rule.
#}
{% macro _match_balance_query(match, ids_agree=false) %}
    {% set matched, wide = rowledger._relation('match_' ~ match.name), {} %}
    {% for pass in match.passes %}
        {% for name, (own, theirs) in zip(pass.by_names, pass.by.items()) %}
            {% set types = [match.types.own.get(own, ''), match.types.theirs.get(theirs, '')] %}
            {% do wide.update({name: types[0].startswith(('decimal', 'huge')) or types[1].startswith(('decimal', 'huge'))}) %}
        {% endfor %}
    {% endfor %}
    {% set faults = rowledger._match_faults(matched, rowledger._records_step(match, held=false), match.tolerance, dict(match, wide=wide), ids_agree) %}
    {% if rowledger._state(matched).get('run_id') == invocation_id %}{% do return(rowledger._tidy(faults)) %}{% endif %}
    {% set columns = '_side, raw_row_id, business_day, _status, _pass, _match_id, _decision, _settled' %}
    {% do return(
        'select * from (\n' ~ rowledger._tidy(faults) ~ ') as faults\nunion all\n'
        ~ "select raw_row_id, _side as side, 'the passes and the decisions give another result' as problem\nfrom (\nselect " ~ columns ~ ' from ' ~ matched
        ~ '\nexcept\nselect ' ~ columns ~ ' from (\n' ~ rowledger._matching_to_read(match) ~ ') as again\n) as changed\n'
    ) %}
{% endmacro %}


{# Whether the count and a sum of hashes show that each record has one row, with its amount. #}
{% macro _match_ids_agree(match) %}
    {% set sums = 'count(*) as records, ' ~ rowledger._sum_of_hashes(rowledger._hash(['_side', 'raw_row_id', 'cast(_amount as string)'])) ~ ' as hashes' %}
    {% set rows = rowledger._rows_after(
        rowledger._records_step(match, held=false),
        'select ' ~ sums ~ ' from records union all select ' ~ sums ~ ' from ' ~ rowledger._relation('match_' ~ match.name),
    ) %}
    {% do return(rows[0] == rows[1]) %}
{% endmacro %}


{% macro _find_match_balance(contract, scope) %}
    {% set match = rowledger._match_terms(contract.entity, scope.part) %}
    {% do return(rowledger._match_balance_query(match, rowledger._match_ids_agree(match))) %}
{% endmacro %}


{# The open holds of a match, as for an entity. #}
{% macro _match_holds(match) %}
    {% if not rowledger._match_is_current(match) %}
        {% do return([rowledger._as_finding(match.entity.own, 'up_to_date:' ~ match.name, [{'behind': 'match_' ~ match.name}])]) %}
    {% endif %}
    {% do return(rowledger._open_holds(rowledger._match_findings(match, {'levels': ['hold']}))) %}
{% endmacro %}


{# All its findings. `scope` is as for an entity's. #}
{% macro _match_findings(match, scope={}) %}
    {% if not rowledger._match_is_current(match) %}{% do return(rowledger._match_holds(match)) %}{% endif %}
    {% set findings = [] %}
    {% for name, entry in rowledger._catalogue().findings.items() if entry.about == 'match' and entry.level in scope.get('levels', [entry.level]) %}
        {% do findings.append(rowledger._finding(match.entity.own, name ~ ':' ~ match.name, scope)) %}
    {% endfor %}
    {% do return(findings | select | list) %}
{% endmacro %}


{# The generic test as `rowledger sync` attaches it. #}
{% macro _match_test(entity, name) %}
    {% if not execute or rowledger._is_empty_or_sample_run() %}
        {% do return(rowledger._no_rows('nothing is built or published under --empty and --sample')) %}
    {% endif %}
    {% do rowledger._work_in_utc() %}
    {% set match = rowledger._match_terms(entity, name) %}
    {% if rowledger._building() and not rowledger._match_is_current(match) %}
        {% do return(rowledger._no_rows('the selection leaves the match behind, and its gate says so')) %}
    {% elif rowledger._building() and not rowledger._finding(entity, 'match_balance:' ~ name).failing_rows %}
        {% do return(rowledger._no_rows('match_balance was verified in this build; dbt test and dbt compile give its exact query')) %}
    {% endif %}
    {% do return(rowledger._as_test(rowledger._match_balance_query(match))) %}
{% endmacro %}
