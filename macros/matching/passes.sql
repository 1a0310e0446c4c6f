{#
    One pass, from the CTE `open_<n>` to `tried_<n>`. That has the same records, and adds to each:
        _match_id                      where this pass paired it
        _own_sum, _their_sum, _lacks   the amounts of its pair, and whether one of them is NULL
        _had_one, _one_is_held         whether it has had a candidate so far, and one in quarantine
#}
{% macro _pass_steps(match, pass, last) %}
{% set compares = pass.window or pass.must_agree %}
{% set kept = rowledger._dialect('not_materialized' if last else 'materialized') %}
{% do return(rowledger._candidate_steps(match, pass, kept) if compares else rowledger._block_steps(match, pass, kept)) %}
{% endmacro %}


{% macro _record_columns_of(match, table=none) %}
    {% do return(rowledger._lines(rowledger._names(['_side', 'raw_row_id', 'business_day', '_amount'] + match.columns | list + ['_held'], table))) %}
{% endmacro %}


{# A pass that needs only equal values. Counting the records with each value is enough, so none are compared in pairs. #}
{% macro _block_steps(match, pass, kept) %}
{% set n, keys = pass.number, pass.by_names | join(', ') %}
{% set own, theirs = "_side = 'own' and not _held", "_side = 'theirs' and not _held" %}
{% set own_count, their_count = '>= 1' if pass.group in ('own', 'both') else '= 1', '>= 1' if pass.group in ('theirs', 'both') else '= 1' %}
{% set paired = 'blocks._own_count ' ~ own_count ~ ' and blocks._their_count ' ~ their_count %}
-- Pass {{ n }}, {{ pass.name }}: the open records that share its values.
blocks_{{ n }} as (
    select
        {{ keys }},
        count(case when {{ own }} then 1 end) as _own_count,
        count(case when {{ theirs }} then 1 end) as _their_count,
        min(case when {{ own }} then raw_row_id end) as _first_id,
        sum(case when {{ own }} then _amount end) as _own_sum,
        sum(case when {{ theirs }} then _amount end) as _their_sum,
        bool_or(_amount is null and not _held) as _lacks,
        bool_or(_side = 'own' and _held) as _own_is_held,
        bool_or(_side = 'theirs' and _held) as _theirs_is_held
    from open_{{ n }}
    where {{ pass.by_names | join(' is not null and ') }} is not null
    group by {{ keys }}
),
-- They are a pair if each side has just one{{ ', or is summed' if pass.group }}.
tried_{{ n }} as {{ kept }}(
    select
        {{ rowledger._record_columns_of(match, 'records') }},
        case when {{ paired }} and not records._held then blocks._first_id end as _match_id,
        cast(blocks._own_sum as {{ match.amount_type }}) as _own_sum,
        cast(blocks._their_sum as {{ match.amount_type }}) as _their_sum,
        blocks._lacks,
        records._had_one or coalesce(blocks._own_count > 0 and blocks._their_count > 0, false) as _had_one,
        records._one_is_held or coalesce(case when records._side = 'own' then blocks._theirs_is_held else blocks._own_is_held end, false) as _one_is_held
    from open_{{ n }} as records
    left join blocks_{{ n }} as blocks on {{ rowledger._equal(pass.by_names, 'records', 'blocks') }}
),
{% endmacro %}


{#
    Where time or amounts count too, records are compared. Time is cut into slots as long as the window, so that a record
    meets only those of two slots. The comparisons are counted first, and a pass that needs too many is refused.
#}
{% macro _candidate_steps(match, pass, kept) %}
{% set n, moment, slot = pass.number, pass.get('moment'), (pass.before + pass.after + 1) if pass.window else none %}
{% set exact = pass.must_agree and not (match.tolerance.amount or match.tolerance.share or pass.group) %}
{% set values = pass.by_names + (['_sum'] if exact else []) %}
{% set keys = values + (['_slot'] if pass.window else []) %}
{% set unit = ['_side', '_held', '_unit', '_lacks'] + pass.by_names + ['_sum'] + ([moment] if moment else []) %}
{% set block = 'over (partition by _side, _held, ' ~ pass.by_names | join(', ') ~ ')' %}
{% set summed = "case when _side in ('" ~ ("own', 'theirs" if pass.group == 'both' else pass.group) ~ "') then " %}
-- Pass {{ n }}, {{ pass.name }}: each open record, and the unit that it is compared as{{ ', which may be a sum' if pass.group }}.
members_{{ n }} as {{ rowledger._dialect('materialized') }}(
    select
        *,
        {% if pass.group %}
        {{ summed }}min(raw_row_id) {{ block }} else raw_row_id end as _unit,
        cast({{ summed }}sum(_amount) {{ block }} else _amount end as {{ match.amount_type }}) as _sum,
        {{ summed }}bool_or(_amount is null) {{ block }} else _amount is null end as _lacks
        {% else %}
        raw_row_id as _unit,
        _amount as _sum,
        _amount is null as _lacks
        {% endif %}
    from open_{{ n }}
),
-- The units{{ ', each in the slots of time where a candidate can be' if moment }}.
units_{{ n }} as {{ rowledger._dialect('materialized') }}(
    {% set usable = 'raw_row_id = _unit and ' ~ (values + ([moment] if moment else [])) | join(' is not null and ') ~ ' is not null' %}
    {% if moment %}
    {% set first, last = "(" ~ moment ~ " - case when _side = 'own' then " ~ pass.before ~ ' else 0 end)', '(' ~ moment ~ ' + ' ~ pass.after ~ ')' %}
    select
        {{ unit | join(', ') }},
        {{ first }} - {{ first }} % {{ slot }} as _slot
    from members_{{ n }}
    where {{ usable }}
    union all
    select
        {{ unit | join(', ') }},
        {{ last }} - {{ last }} % {{ slot }} as _slot
    from members_{{ n }}
    where {{ usable }} and _side = 'own' and {{ last }} - {{ last }} % {{ slot }} <> {{ first }} - {{ first }} % {{ slot }}
    {% else %}
    select {{ unit | join(', ') }} from members_{{ n }} where {{ usable }}
    {% endif %}
),
-- How many units of each side would meet.
sizes_{{ n }} as (
    select
        count(case when _side = 'own' then 1 end) as own_count,
        count(case when _side = 'theirs' then 1 end) as their_count
    from units_{{ n }}
    group by {{ keys | join(', ') }}
),
-- The own units, unless that is too many.
allowed_{{ n }} as {{ rowledger._dialect('materialized') }}(
    select * from units_{{ n }}
    {# Raised inside the subquery, the message would be wrapped in one of Spark's own. #}
    where _side = 'own' and case
        when (select sum(own_count * their_count) > 50000000 + 50 * sum(own_count + their_count) from sizes_{{ n }})
            then {{ rowledger._dialect('raise', rowledger.literal(
                match.file ~ ': matches.' ~ match.name ~ ': the pass ' ~ pass.name
                ~ ' would compare too many records with each other: over 50 million pairs, and over 50 for each record. '
                ~ 'Add a column to its `by`' ~ (', or shorten its window.' if moment else ', or give it a window.')
            )) }}
        else true
    end
),
-- Each two that are candidates of each other.
candidates_{{ n }} as {{ rowledger._dialect('not_materialized') }}(
    select
        own._unit as _own_unit,
        own._held as _own_held,
        own._sum as _own_sum,
        theirs._unit as _their_unit,
        theirs._held as _their_held,
        theirs._sum as _their_sum,
        own._lacks or theirs._lacks as _lacks
    from allowed_{{ n }} as own
    inner join units_{{ n }} as theirs on {{ rowledger._equal(keys, 'own', 'theirs') }}
    where
        theirs._side = 'theirs'
        {% if moment %}
        and theirs.{{ moment }} between own.{{ moment }} - {{ pass.before }} and own.{{ moment }} + {{ pass.after }}
        {% endif %}
        {% if pass.must_agree and not exact %}
        {# What a held delivery would add to a sum is not known, so in a group its values are enough. #}
        and ({{ 'own._held or theirs._held or ' if pass.group }}not (own._lacks or theirs._lacks)
            and {{ rowledger._within(match.tolerance, 'own._sum', 'theirs._sum') }})
        {% endif %}
),
-- How many candidates each unit has and, for where that is one, which.
counted_{{ n }} as {{ rowledger._dialect('materialized') }}(
    {% for side, other, mine, its in [('own', 'theirs', '_own', '_their'), ('theirs', 'own', '_their', '_own')] %}
    {{ 'union all' if not loop.first }}
    select
        '{{ side }}' as _side,
        '{{ other }}' as _other_side,
        {{ mine }}_unit as _unit,
        count(case when not {{ its }}_held then 1 end) as _candidates,
        min(case when not {{ its }}_held then {{ its }}_unit end) as _other_unit,
        min({{ mine }}_sum) as _sum,
        bool_or(_lacks and not {{ its }}_held) as _lacks,
        bool_or({{ its }}_held) as _one_is_held
    from candidates_{{ n }}
    where not {{ mine }}_held
    group by {{ mine }}_unit
    {% endfor %}
),
-- Two are a pair if each is the other's only candidate.
tried_{{ n }} as {{ kept }}(
    select
        {{ rowledger._record_columns_of(match, 'records') }},
        case
            when mine._candidates = 1 and its._candidates = 1 then case when records._side = 'own' then mine._unit else its._unit end
        end as _match_id,
        case when records._side = 'own' then mine._sum else its._sum end as _own_sum,
        case when records._side = 'own' then its._sum else mine._sum end as _their_sum,
        mine._lacks,
        records._had_one or coalesce(mine._candidates > 0, false) as _had_one,
        records._one_is_held or coalesce(mine._one_is_held, false) as _one_is_held
    from members_{{ n }} as records
    left join counted_{{ n }} as mine on records._side = mine._side and records._unit = mine._unit
    left join counted_{{ n }} as its on mine._other_side = its._side and mine._other_unit = its._unit
),
{% endmacro %}
