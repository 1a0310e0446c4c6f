{#
    A query for a report's lines as they are to be published, each with its `_period_status`. A closed line is read from its
    seal. Any other is Gold's, less what adjustments have moved out of it and plus what they have booked in it.
    Without `as_signed` the closed lines are worked out in that way too, which shows how they would change.

    What an adjustment moves is worked out from its records in each build, so that a report which is added later is
    adjusted too. Only the rest, which comes from rounding or an edited measure, is stored as an amount. Closed lines
    come from the seals, so that `published_balance` holds three sources against each other.
#}
{% macro _report_lines(contract, report, as_signed=true, run_id=none) %}
{% set names = rowledger._lines(rowledger._names(report.grain + report.measures | map(attribute='name') | list) + (["'" ~ run_id ~ "' as _run_id"] if run_id else []), 4) %}
{% if rowledger._has_closed_lines(contract, report) %}
with
{{ (rowledger._line_steps(contract, report, as_signed) | trim).removesuffix(',') }}
select
    {{ names }},
    case when _closed then 'closed' else 'open' end as _period_status
from report_lines
{% else %}
select
    {{ names }},
    'open' as _period_status
from {{ rowledger._relation('gold_' ~ report.name) }}
{% endif %}
{% endmacro %}


{% macro _has_closed_lines(contract, report) %}
    {% do return(rowledger._has_closed_days(contract, report) if report.calendar.columns else false) %}
{% endmacro %}


{% macro _has_closed_days(contract, report) %}
    {% set gold = rowledger._columns_of(rowledger._relation('gold_' ~ report.name)) if rowledger._days_closed_for(contract.entity, report) %}
    {% do return(true if gold and not report.grain | reject('in', gold) | list else false) %}
{% endmacro %}


{#
    What the steps below share: Gold's `types`, the seals that have the report's `closed` lines by its present grain, those
    that have a `rest` for it, and its `measures`. Each of those has its `type`, whether adjustments `moves` it, and the seals that sign it.
    A measure `is_live` if it reads an unsigned column and no close has signed it. Every line then shows Gold's value, with no adjustment.
#}
{% macro _line_terms(contract, report) %}
    {% set entity, types = contract.entity, rowledger._columns_of(rowledger._relation('gold_' ~ report.name)) %}
    {% set terms, families = {'types': types, 'closed': [], 'rest': [], 'measures': []}, [] %}
    {% for name in report.grain %}
        {% do families.append(rowledger._type_family(types[name])) %}
    {% endfor %}
    {% for key, groups in {
        'closed': rowledger._seals_with(entity, rowledger._standing_seals(entity, 'close'), 'closed_lines/' ~ report.name, empty=true),
        'rest': rowledger._adjustments_with(entity, 'rest/' ~ report.name),
    }.items() if 'other' not in families %}
        {% for group in groups if group.table.grain | sort == report.grain | sort %}
            {% do terms[key].append(group) %}
        {% endfor %}
    {% endfor %}
    {% for measure in report.measures %}
        {% set type, signed_by = rowledger._wide_enough(types.get(measure.name, 'string'), measure.name, terms.closed + terms.rest), [] %}
        {% for group in terms.closed if measure.name in group.table.signed and rowledger._type_family(type) != 'other' %}
            {% do signed_by.extend(group.ids) %}
        {% endfor %}
        {% set is_number = rowledger._is_exact_number(type) or rowledger._is_float(type) %}
        {% set is_live = rowledger._reads_unsigned(contract, measure) and not signed_by %}
        {% do terms.measures.append(dict(measure, type=type, moves=measure.adds_up and is_number, signed_by=signed_by, is_live=is_live)) %}
    {% endfor %}
    {% do return(terms) %}
{% endmacro %}


{# Ends in `report_lines`, which are those of `all_lines` that are shown. Each has the `periods` columns and, for each measure that moves, what was `_worked_<n>` out for it. #}
{% macro _line_steps(contract, report, as_signed=true) %}
{% set terms, gold, is_daily = rowledger._line_terms(contract, report), rowledger._relation('gold_' ~ report.name), rowledger._is_daily(contract, report) %}
{% set grain, moving = rowledger._names(report.grain) | join(', '), terms.measures | selectattr('moves') | list %}
{% set adjusting, closed = moving and rowledger._books(contract.entity).adjustments, terms.closed if as_signed else [] %}
{{ rowledger._booking_steps(contract, report, terms) if adjusting else rowledger._line_period_steps(contract, report) }}
{% set before_adjustments = rowledger._measures_before_adjustments(contract, report, terms) %}
{% if before_adjustments %}
{{ rowledger._signed_records_step(contract) }}
-- The measures that take no adjustment, over those records.
unadjusted as (
{{ rowledger._summed('signed_records', rowledger._names(report.grain), before_adjustments) | indent(4, true) }}
),
{% endif %}
{% if closed %}
-- The lines as their closes signed them.
sealed_lines as (
    {% for group in closed %}
    {{ 'union all' if not loop.first }}
    select
        {% for name in report.grain %}
        {{ rowledger._sealed_value(group.table, name, terms.types[name]) }} as {{ adapter.quote(name) }},
        {% endfor %}
        {% for measure in terms.measures if measure.signed_by %}
        {{ rowledger._sealed_value(group.table, measure.name, measure.type) }} as {{ adapter.quote(measure.name) }},
        {% endfor %}
        _seal
    from {{ rowledger._seal_rows(contract.entity, group.ids, ['closed_lines/' ~ report.name]) }} as sealed
    {% endfor %}
),
{% endif %}
-- Each line of any of these, with Gold's sums{{ ' and what is booked out of it and into it' if adjusting }}.
worked as (
    select
        {{ grain }},
        {% for measure in moving %}
        cast(sum(_amount_{{ loop.index }}) as {{ measure.type }}) as _worked_{{ loop.index }},
        {% endfor %}
        bool_or(_kind = 'gold') as _in_gold,
        bool_or(_kind = 'unadjusted') as _was_signed,
        bool_or(_kind = 'in') as _is_booked_in,
        coalesce(sum(case when _kind = 'out' then _records end), 0) as _records_out
    from (
        select {{ grain }}, 'gold' as _kind, 0 as _records{% for measure in moving %}, {{ adapter.quote(measure.name) }} as _amount_{{ loop.index }}{% endfor %}

        from {{ gold }}
        {% if adjusting %}
        union all
        select {{ grain }}, _kind, _records, {{ rowledger._each('_amount_{n}', moving) | join(', ') }} from bookings where _closes
        {% endif %}
        {% if before_adjustments %}
        union all
        select {{ grain }}, 'unadjusted', 0{{ ', null' * (moving | length) }} from unadjusted
        {% endif %}
        {% if closed %}
        union all
        select {{ grain }}, 'sealed', 0{{ ', null' * (moving | length) }} from sealed_lines
        {% endif %}
    ) as parts
    group by {{ grain }}
),
{{ rowledger._calendar_steps(contract, report, 'worked') if is_daily }}
-- Each line with its figures.
all_lines as (
    {% set unsigned_amounts, sealed = [], closed | map(attribute='ids') | sum(start=[]) %}
    select
        {{ rowledger._lines(rowledger._names(report.grain, 'worked')) }},
        {% for measure in terms.measures %}
        {% set name, number = adapter.quote(measure.name), terms.measures[:loop.index] | selectattr('moves') | list | length %}
        {% set fixed = 'case when periods._closed then unadjusted.' ~ name ~ ' else gold.' ~ name ~ ' end' if measure in before_adjustments else 'gold.' ~ name %}
        {% set value = '_worked_' ~ number if measure.moves else fixed %}
        {% set is_signed = 'coalesce(periods._seal in (' ~ rowledger.literals(measure.signed_by) ~ '), false)' if closed and measure.signed_by else 'false' %}
        {% do unsigned_amounts.append('(not ' ~ is_signed ~ ' and coalesce(' ~ value ~ ', 0) <> 0)') if measure.moves %}
        {% if is_signed == 'false' %}
        {{ value }} as {{ name }},
        {% else %}
        {# A seal has a float to twelve digits, and Gold's own is kept while it agrees that far. #}
        {% set agrees = ' and not coalesce(abs(' ~ value ~ ' - sealed_lines.' ~ name ~ ') <= abs(' ~ value ~ ') * 1e-11, false)' if rowledger._is_float(measure.type) %}
        case when {{ is_signed }}{{ agrees or '' }} then sealed_lines.{{ name }} else {{ value }} end as {{ name }},
        {% endif %}
        {{ value ~ ',' if measure.moves }}
        {% endfor %}
        periods._first_day,
        periods._last_day,
        coalesce(periods._closed, false) as _closed,
        periods._seal,
        {{ 'sealed_lines._seal is not null or' if closed }}
        {{ unsigned_amounts | join(' or ') ~ ' or' if unsigned_amounts }}
        ({{ 'not coalesce(periods._seal in (' ~ rowledger.literals(sealed) ~ '), false) and ' if closed }}(
            _is_booked_in or {{ 'case when periods._closed then _was_signed else _in_gold end' if before_adjustments else '(_in_gold and _records_out <= 0)' }}
        )) as _is_shown
    from worked
    left join periods on {{ rowledger._null_safe_equal(report.calendar.columns, 'worked', 'periods') }}
    {% if terms.measures | rejectattr('moves') | list %}
    left join {{ gold }} as gold on {{ rowledger._null_safe_equal(report.grain, 'worked', 'gold') }}
    {% endif %}
    {% if before_adjustments %}
    left join unadjusted on {{ rowledger._null_safe_equal(report.grain, 'worked', 'unadjusted') }}
    {% endif %}
    {% if closed %}
    left join sealed_lines on {{ rowledger._null_safe_equal(report.grain, 'worked', 'sealed_lines') }} and periods._seal = sealed_lines._seal
    {% endif %}
),
-- A line that only an adjusted record gives in a closed period is left out.
report_lines as (
    select * from all_lines where _is_shown
),
{% endmacro %}


{#
    The measures, such as an average, whose closed lines are worked out from the records as they were signed, since no
    adjustment moves them. There are none until an adjustment is booked. One that reads a column which a seal lacks stays Gold's.
#}
{% macro _measures_before_adjustments(contract, report, terms) %}
    {% set found, groups = [], rowledger._adjusted_closes(contract.entity) %}
    {% for measure in terms.measures if groups and not (measure.moves or measure.is_live) %}
        {% set lacking = [] %}
        {% for group in groups %}
            {% do lacking.extend((report.grain + measure.reads) | reject('in', group.table.columns)) %}
        {% endfor %}
        {% do found.append(measure) if not lacking %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}
